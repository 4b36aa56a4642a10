"""The folder that every artefact of a system holds: the runtime, Learner and the license notices."""

import shutil
import zipfile
from pathlib import Path

from building.runtime import compile_bytecode, runtime
from building.targets import LINUX, Target
from building.tools import uv
from building.workshop import FILES, Source, Workshop, link_tree, run

# Nothing but the standard library is imported, so the Linux Python can list the Windows bundle's packages too.
_WRITE_NOTICES = """
import pathlib, sys
sys.prefix, site_packages, output = sys.argv[1:]
sys.path.append(site_packages)
from learnerapp.common.licenses import license_notices
pathlib.Path(output).write_text(license_notices(), "utf-8")
"""


def assemble(workshop: Workshop, source: Source, target: Target, folder: Path) -> None:
    linux_runtime = runtime(workshop, source, LINUX)
    link_tree(runtime(workshop, source, target), folder / "runtime")
    site_packages = folder / "runtime" / target.site_packages
    with workshop.scratch() as scratch:
        uv(workshop, "build", "--wheel", "--no-build-isolation", f"--out-dir={scratch}", source.folder)
        with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
            wheel.extractall(scratch / "app")
        shutil.copy(FILES / "sitecustomize.py", scratch / "app")
        compile_bytecode(linux_runtime, scratch / "app")
        link_tree(scratch / "app", site_packages)
    paths = (folder / "runtime", site_packages, folder / "THIRD-PARTY-NOTICES.txt")
    run(linux_runtime / "bin/python", "-I", "-S", "-B", "-c", _WRITE_NOTICES, *paths)
