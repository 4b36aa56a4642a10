"""Compiling kernels with numba, and loading them again quickly."""

from collections.abc import Callable
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class _QuickCache(FunctionCache):
    """numba's own imports its whole compiler, and SciPy, before it loads anything: half of a worker's start."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def compiled(allocates: bool = False, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """numba's njit, cached on disk and releasing the GIL.

    A kernel that makes no array is spared the atomic reference counts that every slice and call would cost.
    """

    def decorate(function: Callable[..., Any]) -> Any:
        kernel = njit(nogil=True, no_cfunc_wrapper=True, _nrt=allocates, **options)(function)
        kernel._cache = _QuickCache(function)
        return kernel

    return decorate
