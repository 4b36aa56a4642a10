"""The nearest training rows once a few columns of a wide table are altered, without going through the others."""

from collections.abc import Callable

import numpy as np

from learnerapp.common.types import Columns, FloatArray, IntArray

Distances = Callable[[Columns, FloatArray], FloatArray | None]
"""Rows by training rows, given other values for some columns. None where too few digits would be left."""
_WIDEST_RANGE = 1e4


def minkowski(training: FloatArray, x: FloatArray, exponent: int) -> Distances:
    """The distances to the power of `exponent`."""

    def totals(rows: FloatArray, others: FloatArray) -> FloatArray:
        if exponent == 2:
            rows, others = rows - others[0], others - others[0]
            return (rows * rows).sum(axis=1, keepdims=True) - 2 * rows @ others.T + (others * others).sum(axis=1)
        sums = np.zeros((len(rows), len(others)))
        for ours, theirs in zip(rows.T, others.T, strict=True):
            apart = abs(ours[:, None] - theirs)
            sums += apart if exponent == 1 else apart * apart * apart
        return sums

    whole = totals(x, training)
    if not 0 < whole.max() < _WIDEST_RANGE * (usual := np.median(whole)):
        return lambda columns, values: None
    return lambda columns, values: _rounded(
        whole + (totals(values, training[:, columns]) - totals(x[:, columns], training[:, columns])), usual
    )


def cosine(training: FloatArray, x: FloatArray) -> Distances:
    products, squares, lengths = x @ training.T, (x * x).sum(axis=1), np.linalg.norm(training, axis=1)

    def distances(columns: Columns, values: FloatArray) -> FloatArray | None:
        old = x[:, columns]
        now = squares + (values * values - old * old).sum(axis=1)
        if not (lengths.all() and (_WIDEST_RANGE * now > squares).all()):
            return None
        return _rounded(1 - (products + (values - old) @ training[:, columns].T) / np.outer(np.sqrt(now), lengths), 1)

    return distances


def smallest(distances: FloatArray, count: int) -> tuple[FloatArray, IntArray]:
    """Of each row, ascending, with their places. Of equal ones the earlier comes first, as in a search."""
    rows, places = np.nonzero(distances <= np.partition(distances, count - 1, axis=1)[:, count - 1, None])
    near = distances[rows, places]
    chosen = np.lexsort((near, rows))[rows.searchsorted(np.arange(len(distances)))[:, None] + np.arange(count)]
    return near[chosen], places[chosen]


def _rounded(distances: FloatArray, usual: float) -> FloatArray:
    """So that equal distances tie, and a row that matches is at 0, however the sums were rounded."""
    grain = 2.0 ** (np.frexp(usual)[1] - 34)
    return np.abs(np.rint(distances / grain)) * grain
