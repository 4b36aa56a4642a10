"""ReliefF's search for each row's nearest rows in every class.

Distances are in fixed point. Whole numbers add up exactly in any order, so that ties are the same on every machine,
and |a - b| = 2 max(a, b) - a - b then costs two of the processor's fastest operations.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.learn.kernels.compiling import compiled

Fixed = NDArray[np.int32]

FAR = 2**30 + 2**20
"""Beyond any distance between two rows."""
_TILE = 1024
_LANES = 64


class PackedRows(NamedTuple):
    numbers: Fixed
    """Predictors by rows, doubled, with zeros up to a multiple of 8 predictors."""
    sums: Fixed
    """Of each row's numbers, before doubling."""
    categories: Fixed
    unit: int
    """The distance of a whole range, or of a different category."""
    rounding: int
    """Distances this close are equal."""


def aligned(height: int, width: int) -> Fixed:
    """Zeros, widened so that every row starts a cache line and ends with a whole pass of a vector loop."""
    width += -width % _LANES
    memory = np.zeros(height * width + _LANES, np.int32)
    start = -memory.ctypes.data % _LANES // memory.itemsize
    return memory[start : start + height * width].reshape(height, width)


def fixed_point(x: FloatArray, categorical: BoolArray, order: IntArray) -> PackedRows:
    """The rows of x in this order. Its numbers run from 0 to 1."""
    unit = 2**30 // x.shape[1]
    # Scales of up to ten steps, such as grades and genotypes, then need no rounding at all.
    unit = unit - unit % 2520 or unit
    count = int(np.count_nonzero(~categorical))
    numbers, categories = aligned(count + -count % 8, len(x)), aligned(x.shape[1] - count, len(x))
    for first in range(0, len(x), 256):
        rows = x[order[first : first + 256]].T
        numbers[:count, first : first + rows.shape[1]] = rows[~categorical] * unit + 0.5
        categories[:, first : first + rows.shape[1]] = rows[categorical]
    sums = numbers.sum(axis=0, dtype=np.int32)
    numbers *= 2
    return PackedRows(numbers, sums, categories, unit, min(2 * count, int(8 * math.sqrt(count))))


@compiled(allocates=False)
def distances(table: PackedRows, queries: IntArray, out: Fixed) -> None:
    """Set out[i, j] to the distance between rows queries[i] and j, or FAR where they are the same row.

    Queries come in pairs, which share their loads.
    """
    numbers, sums, categories = table.numbers, table.sums, table.categories
    for low in range(0, out.shape[1], _TILE):
        rows = slice(low, low + _TILE)
        for i in range(len(out)):
            total, theirs, own = out[i, rows], sums[rows], sums[queries[i]]
            for j in range(len(total)):
                total[j] = -own - theirs[j]
            for r in range(len(categories)):
                x, own = categories[r, rows], categories[r, queries[i]]
                for j in range(len(total)):
                    total[j] += table.unit * (x[j] != own)
        for r in range(0, len(numbers), 8):
            x0, x1, x2, x3 = numbers[r, rows], numbers[r + 1, rows], numbers[r + 2, rows], numbers[r + 3, rows]
            x4, x5, x6, x7 = numbers[r + 4, rows], numbers[r + 5, rows], numbers[r + 6, rows], numbers[r + 7, rows]
            for i in range(0, len(out), 2):
                a, b = _eight(numbers, r, queries[i]), _eight(numbers, r, queries[i + 1])
                to_a, to_b = out[i, rows], out[i + 1, rows]
                for j in range(len(to_a)):
                    values = x0[j], x1[j], x2[j], x3[j], x4[j], x5[j], x6[j], x7[j]
                    to_a[j] += _maxima(values, a)
                    to_b[j] += _maxima(values, b)
    for i in range(len(out)):
        out[i, queries[i]] = FAR


@compiled(allocates=False)
def _eight(x: Fixed, r: int, j: int) -> tuple[int, ...]:
    return x[r, j], x[r + 1, j], x[r + 2, j], x[r + 3, j], x[r + 4, j], x[r + 5, j], x[r + 6, j], x[r + 7, j]


@compiled(allocates=False)
def _maxima(a: tuple[int, ...], b: tuple[int, ...]) -> int:
    front = max(a[0], b[0]) + max(a[1], b[1]) + max(a[2], b[2]) + max(a[3], b[3])
    return front + max(a[4], b[4]) + max(a[5], b[5]) + max(a[6], b[6]) + max(a[7], b[7])


@compiled(allocates=False)
def shortlist(block: Fixed, rounding: int, bounds: IntArray, slots: IntArray, scratch: Fixed, out: IntArray) -> None:
    """Fill out[i, slots[c]:slots[c + 1]] with the nearest of the rows from bounds[c] up to bounds[c + 1].

    The nearest comes first, and equal distances go to the earlier row. `scratch` is aligned(4, block.shape[1]).
    """
    kept, minima, lanes, near = scratch[0], scratch[1, :_LANES], scratch[2], scratch[3]
    for i in range(len(out)):
        for c in range(len(bounds) - 1):
            segment, chosen = block[i, bounds[c] : bounds[c + 1]], out[i, slots[c] : slots[c + 1]]
            # Rows are dealt into lanes. The kth smallest of the lanes' minima rules out most lanes unread.
            minima.fill(FAR)
            for low in range(0, len(segment), _LANES):
                part = segment[low : low + _LANES]
                for j in range(len(part)):
                    minima[j] = min(minima[j], part[j])
            limit = _kth_smallest(minima, len(chosen), lanes) + rounding
            open_lanes = found = count = 0
            for lane in range(_LANES):
                lanes[open_lanes] = lane
                open_lanes += minima[lane] <= limit
            for low in range(0, len(segment), _LANES):
                for lane in range(open_lanes):
                    row = np.uint32(low + lanes[lane])
                    if row < len(segment):
                        near[np.uint32(found)] = row
                        found += segment[row] <= limit
            for index in range(found):
                row, place = np.uint32(near[index]), count
                while place > 0 and segment[row] + rounding < kept[place - 1]:
                    if place < len(chosen):
                        kept[place], chosen[place] = kept[place - 1], chosen[place - 1]
                    place -= 1
                if place < len(chosen):
                    kept[place], chosen[place] = segment[row], bounds[c] + row
                    count = min(count + 1, len(chosen))


@compiled(allocates=False)
def _kth_smallest(minima: Fixed, k: int, at_most: Fixed) -> int:
    """FAR where there are fewer than k. `at_most` is scratch."""
    for lane in range(_LANES):
        at_most[lane] = 0
    for j in range(_LANES):
        other = minima[j]
        for lane in range(len(minima)):
            at_most[lane] += other <= minima[lane]
    found = FAR
    for lane in range(len(minima)):
        found = min(found, minima[lane] if at_most[lane] >= k else FAR)
    return found


@compiled(allocates=False, fastmath={"nnan", "nsz"})
def add_differences(
    x: FloatArray, queries: IntArray, neighbors: IntArray, weights: FloatArray, sums: FloatArray
) -> None:
    """Add to each predictor's sum its differences, at most 1, between queries[i] and neighbors[i, j], weighted."""
    for i in range(len(neighbors)):
        own = x[queries[i]]
        # Two neighbors at a time, so that the waits for their rows overlap. An odd last one is paired with itself.
        for j in range(0, neighbors.shape[1], 2):
            k = min(j + 1, neighbors.shape[1] - 1)
            a, b, of_a, of_b = x[neighbors[i, j]], x[neighbors[i, k]], weights[i, j], weights[i, k] * (k - j)
            for r in range(len(sums)):
                sums[r] += of_a * min(abs(a[r] - own[r]), 1.0) + of_b * min(abs(b[r] - own[r]), 1.0)
