"""The numbers and labels that commonly stand for "no value", and finding them in new rows."""

import numpy as np

from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.data.dataset import Variable
from learnerapp.data.table import Kind

_NINES = {float("9" * digits + end) for digits in range(2, 11) for end in ("", ".9", ".99", ".999", ".9999")}
CODES = _NINES | {999.25, 32767.0, 32768.0, 65535.0, 2147483647.0, 2147483648.0, 4294967295.0}
SURELY_APART, APART = 4, 1.5
"""How far a code lies from the other values, in widths of their range."""
NO_CLASS = {"na", "n.a", "null", "nan", "/", "-99", "-999", "-9999"}
_ABSURD = 1e15


def unmeasured(values: FloatArray, trained: Variable) -> BoolArray:
    """Where new rows hold what training would have taken for a gap, or what would overflow in a model.

    Each row is judged by itself, so that its prediction does not depend on the rest of its file.
    """
    found, sizes = np.zeros(len(values), dtype=bool), np.abs(values)
    if trained.kind is Kind.CATEGORY:
        return found
    largest = max(abs(trained.low), abs(trained.high))
    if trained.mended and trained.low < trained.high:
        distances = np.maximum(trained.low - values, values - trained.high)
        is_far = (distances > SURELY_APART * (trained.high - trained.low)) & (sizes > max(100, APART * largest))
        found = is_far | ((values < 0) & (trained.low >= 0))
        found[found] = np.isin(sizes[found], list(CODES))
    return found | (sizes > _ABSURD * max(largest, 1))
