"""Picking the nearest rows of each class out of a block of distances."""

import numpy as np
from numba import njit

from learnerapp.common.types import IntArray
from learnerapp.numerics.differences import Singles

_LANES = 64
_TIE = np.float32(1 + 2**-20)
"""Distances within this ratio are equal but for rounding."""


@njit(cache=True, nogil=True, fastmath={"nnan", "nsz"})
def shortlist(distances: Singles, bounds: IntArray, slots: IntArray, out: IntArray) -> None:
    """Fill out[i, slots[c]:slots[c + 1]] with the nearest of the rows from bounds[c] up to bounds[c + 1].

    The nearest comes first, and equal distances go to the earlier row.
    """
    kept = np.empty(out.shape[1], np.float32)
    lanes = np.empty(_LANES, np.float32)
    for i in range(len(distances)):
        for c in range(len(bounds) - 1):
            segment, chosen = distances[i, bounds[c] : bounds[c + 1]], out[i, slots[c] : slots[c + 1]]
            limit = np.float32(np.inf)
            if len(chosen) <= _LANES // 2 and len(segment) >= 2 * _LANES:
                # The kth smallest of the lanes' minima is cheap to find, and rules out nearly every row.
                lanes.fill(np.inf)
                for low in range(0, len(segment), _LANES):
                    part = segment[low : low + _LANES]
                    for j in range(len(part)):
                        lanes[j] = min(lanes[j], part[j])
                limit = _kth_smallest(lanes, len(chosen)) * _TIE * _TIE
            _keep_nearest(segment, limit, bounds[c], kept, chosen)


@njit(cache=True, nogil=True)
def _kth_smallest(values: Singles, k: int) -> np.float32:
    found = np.float32(np.inf)
    for value in values:
        at_most = np.int32(0)
        for j in range(len(values)):
            at_most = np.int32(at_most + (values[j] <= value))
        found = min(found, value if at_most >= k else np.float32(np.inf))
    return found


@njit(cache=True, nogil=True)
def _keep_nearest(segment: Singles, limit: np.float32, offset: int, kept: Singles, chosen: IntArray) -> None:
    count = 0
    for j in range(len(segment)):
        if segment[j] > limit:
            continue
        place = count
        while place > 0 and segment[j] * _TIE < kept[place - 1]:
            if place < len(chosen):
                kept[place], chosen[place] = kept[place - 1], chosen[place - 1]
            place -= 1
        if place < len(chosen):
            kept[place], chosen[place] = segment[j], offset + j
            count = min(count + 1, len(chosen))
        if count == len(chosen):
            limit = min(limit, kept[count - 1])
