"""Recognizing rows that have been seen before."""

import numpy as np

from learnerapp.common.messages import Message, message
from learnerapp.common.types import FloatArray, IntArray

_MIXER = np.uint64(0x9E3779B97F4A7C15)
# Rounded to about 11 digits, so that a row is still known after a spreadsheet has saved it.
_DROPPED_BITS = 16
_CACHED_CELLS, _FEWEST_ROWS = 50_000, 1_000


def fingerprints(x: FloatArray, exact: bool = False) -> IntArray:
    """A 64-bit hash of each row."""
    hashes, step = np.zeros(len(x), dtype=np.uint64), max(_CACHED_CELLS // max(x.shape[1], 1), _FEWEST_ROWS)
    for start in range(0, len(x), step):
        # Adding 0 makes -0 the same as 0.
        columns, own = np.add(x[start : start + step].T, 0.0, order="C"), hashes[start : start + step]
        bits = np.fmin(columns, np.inf, out=columns).view(np.uint64)
        for kept in bits ^ (bits >> 32) if exact else (bits + (1 << _DROPPED_BITS - 1)) >> _DROPPED_BITS:
            own ^= kept
            own *= _MIXER
            own ^= own >> 29
    return hashes.view(np.int64)


def training_row_notices(known: IntArray, x: FloatArray) -> tuple[Message, ...]:
    """Says so where rows to be scored are among the training rows, whose fingerprints are `known`."""
    count = int(np.isin(fingerprints(x), known).sum())
    if not count:
        return ()
    return (
        message(
            "training-rows",
            "Rows that the model was trained on make up {count} of these {total} rows. Scores on such rows are too "
            "good, and are not a test.",
            count=count,
            total=len(x),
        ),
    )
