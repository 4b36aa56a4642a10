"""Wild values: a few that lie so far from all the others that they alone would decide any mean or distance."""

from collections.abc import Iterator

import numpy as np

from learnerapp.common.types import FloatArray

_SAMPLE = 201
_FEWEST = 8
_MOST_WILD = 0.08
_FAR = 20
"""In widths of the bulk of the values."""
_JUMP = 10
"""A wild value is this many times as far from the median as any tame one. A long tail has no such jump."""


def spaced_rows(count: int) -> slice:
    return slice(None, None, 1 + count // _SAMPLE)


def bulk(sample: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Of each column: the median, and the range without the few most extreme values at each end."""
    ordered, last = np.sort(sample, axis=0), (~np.isnan(sample)).sum(axis=0) - 1
    ends = np.ceil(_MOST_WILD * last).astype(np.int64)
    low, middle, high = np.take_along_axis(ordered, np.stack([ends, last // 2, last - ends]).clip(0), axis=0)
    return middle, np.where(last + 1 >= _FEWEST, high - low, 0)


def tame_ranges(columns: list[FloatArray]) -> Iterator[tuple[int, float, float]]:
    """For each column that has wild values: its place, and the lowest and the highest of its other values."""
    if not columns:
        return
    rows = spaced_rows(len(columns[0]))
    middles, widths = bulk(np.array([values[rows] for values in columns]).T)
    for index in np.flatnonzero(widths > 0).tolist():
        values, middle, width = columns[index], float(middles[index]), float(widths[index])
        if max(float(np.fmax.reduce(values)) - middle, middle - float(np.fmin.reduce(values))) > _FAR * width:
            known = values[~np.isnan(values)]
            distances = np.abs(known - middle)
            tail = np.sort(distances)[-1 - int(np.ceil(_MOST_WILD * len(known))) :]
            if len(jumps := np.flatnonzero((tail[1:] / _JUMP > tail[:-1]) & (tail[1:] > _FAR * width))):
                tame = known[distances <= tail[jumps[0]]]
                yield index, float(tame.min()), float(tame.max())
