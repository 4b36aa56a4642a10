"""What tables ask of their arrays most often, done several times as fast as NumPy's general functions do it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.types import FloatArray, IntArray

_GLANCE = 100
_SPARSEST = 4
"""Whole numbers are counted, and not sorted, if their range is at most this many times their number."""


def has_fractions(values: NDArray[Any]) -> bool:
    """Gaps aside. The first few values mostly tell."""
    if values.dtype.kind != "f" or not len(values):
        return False
    return values.item(0) % 1 > 0 or any((part > np.floor(part)).any() for part in (values[:_GLANCE], values))


def zero_filled(values: FloatArray) -> FloatArray:
    gaps = np.isnan(values)
    return np.where(gaps, 0.0, values) if gaps.any() else values


def ranked(values: NDArray[Any]) -> tuple[NDArray[Any], IntArray]:
    """The distinct values, ascending and with NaN last, and the place of each value among them."""
    if len(values) > _GLANCE and not has_fractions(values):
        low = np.fmin.reduce(values).item()
        if (span := np.fmax.reduce(values).item() - low) < _SPARSEST * len(values):
            places = values - low
            places = np.fmin(places, span + 1, out=places).astype(np.int64, copy=False)
            seen = np.zeros(int(span) + 2, bool)
            seen[places] = True
            distinct = np.flatnonzero(seen[:-1]) + low
            codes = places if seen[:-1].all() else (np.cumsum(seen) - 1).take(places)
            return np.append(distinct, np.nan) if seen[-1] else distinct, codes
    return np.unique(values, return_inverse=True)


def distinct_count(values: NDArray[Any]) -> int:
    """Of values that have no gaps."""
    ordered = np.sort(values)
    return min(len(values), 1) + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


def code_counts(codes: IntArray, bound: int) -> IntArray:
    """How often each code below the bound occurs. A code of -1 is not counted."""
    return np.bincount(codes + 1, minlength=bound + 1)[1:]


def order_of(codes: IntArray) -> IntArray:
    """A stable argsort of codes from -1 up, which are no larger than a table is long."""
    keys = codes << 32
    keys |= np.arange(len(codes))
    keys.sort()
    return keys & 0xFFFFFFFF
