"""How long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Told the share of the work that is done, from 0 to 1. Cheap enough to call in an outer loop."""


def no_progress(share: float) -> None:
    """The progress callback of a caller that is not watching."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))
