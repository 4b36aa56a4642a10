"""What must be the same on two computers for them to give the same scores.

A cluster's workers are asked for BUILD by name, so every version keeps that name and its form.
"""

import hashlib
from importlib.metadata import version
from pathlib import Path

from learnerapp.common.version import VERSION


def _source_hash() -> str:
    """Copies from between two releases have one version number."""
    # These two are inside the package only once it has been installed.
    paths = (
        path for path in Path(__file__).parents[1].rglob("*.py") if path.parent.name not in ("resources", "manual")
    )
    sources = (path.read_bytes().replace(b"\r\n", b"\n") for path in paths)
    return hashlib.sha256(b"\0".join(sorted(sources))).hexdigest()[:8]


BUILD = (
    f"Learner {VERSION} ({_source_hash()})",
    *(f"{library} {version(library)}" for library in ("numpy", "scipy", "scikit-learn", "numba")),
)
