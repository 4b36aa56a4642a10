"""Sharing one job's work between threads. Kernels and NumPy release the GIL, so the threads run side by side."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import numpy as np

from learnerapp.common.limits import usable_cores
from learnerapp.common.types import IntArray

Part = TypeVar("Part")
Result = TypeVar("Result")

_MOST_READING = 6
_team: ContextVar[tuple[int, ThreadPoolExecutor | None]] = ContextVar("team", default=(1, None))


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    """Within it, in_threads() uses so many. A part that is shared out does its own parts one after another."""
    pool = ThreadPoolExecutor(count)
    token = _team.set((count, pool if count > 1 else None))
    try:
        yield
    finally:
        _team.reset(token)
        pool.shutdown(cancel_futures=True)


@contextmanager
def using_some_cores() -> Iterator[None]:
    """For reading and checking a table, which memory limits before many threads would."""
    with using_threads(min(usable_cores(), _MOST_READING)):
        yield


def shared_out(indices: IntArray, fewest: int = 1) -> list[IntArray]:
    """A part for each thread, or fewer parts so that each has at least `fewest` of the indices."""
    return np.array_split(indices, max(1, min(_team.get()[0], len(indices) // fewest)))


def in_threads(function: Callable[[Part], Result], parts: Sequence[Part]) -> Iterator[Result]:
    """The results in the order of the parts, so that their sum does not depend on the number of threads."""
    pool = _team.get()[1]
    return pool.map(function, parts) if pool and len(parts) > 1 else map(function, parts)
