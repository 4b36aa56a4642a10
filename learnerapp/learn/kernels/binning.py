"""Equal-count bins. NumPy only."""

import numpy as np

from learnerapp.common.types import FloatArray, IntArray

GAP = -1


def equal_count_edges(values: FloatArray, bins: int) -> FloatArray:
    """The ascending inner edges of at most `bins` bins, none of them empty. Gaps are ignored.

    A value's bin is the number of edges strictly below it: `np.searchsorted(edges, value)`.
    """
    return _edges(np.sort(values[~np.isnan(values)]), bins)


def equal_count_codes(values: FloatArray, bins: int) -> IntArray:
    """Each value's bin, or GAP."""
    if (gaps := np.isnan(values)).any():
        codes = np.full(len(values), GAP)
        codes[~gaps] = equal_count_codes(values[~gaps], bins)
        return codes
    order = np.argsort(values)
    ordered = values.take(order)
    # Placing the few edges among the values is several times faster than the reverse.
    ends = np.searchsorted(ordered, _edges(ordered, bins), side="right")
    codes = np.empty_like(order)
    codes[order] = np.repeat(np.arange(len(ends) + 1), np.diff(np.concatenate([[0], ends, [len(order)]])))
    return codes


def _edges(ordered: FloatArray, bins: int) -> FloatArray:
    if not len(ordered):
        return ordered
    ranks = -(-np.arange(1, bins + 1) * len(ordered) // bins)
    tops = ordered[ranks - 1]
    return tops[:-1][tops[:-1] < tops[1:]]
