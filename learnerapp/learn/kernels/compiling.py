"""Compiling kernels with numba, into a cache that cannot go stale.

numba notices an edit to a kernel's own file, but not to a kernel or a constant that it takes from another. So the
cache's folder is named by a hash of all the kernels' files, and any edit starts a new one.
"""

import hashlib
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import numba
from numba.core.errors import NumbaError
from platformdirs import user_cache_path

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_UNUSED_SECONDS = 60 * 24 * 3600
"""Another version's folder is deleted once no process has started on it for this long."""
_stand_ins: list[object] = []
"""numba forgets compiled code along with the function that it was compiled for."""


def compiled(
    allocates: bool = True, **options: Any
) -> Callable[[Callable[Arguments, Returned]], Callable[Arguments, Returned]]:
    """numba's njit with these options, cached on disk and releasing the GIL.

    A kernel that makes no array, and calls none that does, can do without counting references. The counts are atomic,
    and can take half the time of one that passes many arrays to short calls.
    """
    options["_nrt"] = allocates

    def decorate(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
        folder, usual = cache_folder(), numba.config.CACHE_DIR
        # numba reads this as it decorates. Putting it back leaves a host program's own kernels where they were.
        numba.config.CACHE_DIR = str(folder or "")
        try:
            kernel = numba.njit(nogil=True, cache=folder is not None, **options)(function)
        finally:
            numba.config.CACHE_DIR = usual
        if folder and not numba.config.DISABLE_JIT:
            kernel.compile = partial(_compile_despite_cache, kernel, kernel.compile, options)
        return kernel

    return decorate


def _compile_despite_cache(kernel: Any, compile: Callable[[Any], Any], options: dict[str, Any], types: Any) -> Any:
    """numba raises if a cache file is damaged, as a power cut leaves it, or if one cannot be written."""
    try:
        return compile(types)
    except NumbaError:
        raise
    except Exception:  # noqa: BLE001 - unpickling raises all kinds, and any other fault recurs below
        for file in Path(kernel.stats.cache_path).glob(f"*.{kernel.py_func.__name__}-*.nb[ic]"):
            with suppress(OSError):
                file.unlink()
    if tuple(types) not in kernel.overloads:
        uncached = numba.njit(nogil=True, **options)(kernel.py_func)
        _stand_ins.append(uncached)
        uncached.compile(types)
        kernel.add_overload(uncached.overloads[tuple(types)])
    return compile(types)


def kernel_sources() -> dict[Path, bytes]:
    """The files that hold "@compiled", as this one does. A kernel may take constants from these files only."""
    sources = {path: path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))}
    return {path: source for path, source in sources.items() if b"@compiled" in source}


@cache
def cache_folder() -> Path | None:
    """None where it cannot be written to, and then every process compiles for itself."""
    build = f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode()
    digest = hashlib.sha256(b"\0".join([build, *kernel_sources().values()])).hexdigest()
    root = Path(numba.config.CACHE_DIR or user_cache_path("learnerapp", appauthor=False)) / "learnerapp-kernels"
    folder = root / digest[:12]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "used").write_bytes(b"")
    except OSError:
        return None
    for mark in root.glob("*/used"):
        # Other processes may be clearing up too.
        with suppress(OSError):
            if time.time() - mark.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(mark.parent)
    return folder
