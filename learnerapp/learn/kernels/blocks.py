"""Working through a long table a few rows at a time, so that memory does not grow with it. NumPy only."""

from collections.abc import Callable, Iterator

import numpy as np

from learnerapp.common.types import FloatArray

_BLOCK_CELLS = 1 << 19
_FEWEST_ROWS = 32


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """At least one slice, each of so few rows that `width` numbers for each of them take a few megabytes."""
    step = max(_BLOCK_CELLS // max(width, 1), _FEWEST_ROWS)
    return (slice(start, start + step) for start in range(0, max(rows, 1), step))


def by_blocks(function: Callable[[FloatArray], FloatArray], x: FloatArray, width: int) -> FloatArray:
    """function(x), for a function that treats rows separately and needs `width` numbers for each."""
    return np.concatenate([function(x[block]) for block in row_blocks(len(x), width)])
