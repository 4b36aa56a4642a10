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
    known = np.flatnonzero(~np.isnan(values))
    order = known[np.argsort(values[known])]
    ordered = values[order]
    # Placing the few edges among the values is several times faster than the reverse.
    ends = np.searchsorted(ordered, _edges(ordered, bins), side="right")
    codes = np.full(len(values), GAP)
    codes[order] = np.repeat(np.arange(len(ends) + 1), np.diff(ends, prepend=0, append=len(order)))
    return codes


def _edges(ordered: FloatArray, bins: int) -> FloatArray:
    if not len(ordered):
        return ordered
    ranks = -(-np.arange(1, bins + 1) * len(ordered) // bins)
    return np.unique(ordered[ranks - 1])[:-1]
