"""Exact nearest neighbors, with equal distances going to the earlier row.

Only the rows that a quick lower bound cannot rule out are measured, in double precision, so the result is that of
measuring them all.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.types import FloatArray, IntArray, Singles
from learnerapp.learn.kernels.bits import bit_length
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.kernels.compiling import compiled
from learnerapp.learn.kernels.distance_bounds import ABSOLUTE, CUBES, LARGEST, SQUARES, TILE, UNEQUAL, lower_bounds_for

_RUN = 32
"""Bounds that are tested together, in vector registers, before any is looked at alone."""


def search(
    training: FloatArray, queries: FloatArray, count: int, measure: int
) -> Iterator[tuple[slice, FloatArray, IntArray]]:
    """For each block of queries, the distances and indices of their `count` nearest training rows, nearest first."""
    training, queries = (np.require(table, np.float64, ["C", "W"]) for table in (training, queries))
    lower = lower_bounds_for(training, measure)
    for block in row_blocks(len(queries), max(count, 2 * TILE)):
        part = queries[block]
        prepared, offsets = lower.prepare(part)
        totals, indices = np.full((len(part), count), np.inf), np.zeros((len(part), count), np.int64)
        for start in range(0, len(training), TILE):
            bounds = lower.of_tile(prepared, start)
            if not start and count * _RUN <= min(len(training), TILE):
                _start_near(training[:TILE], part, measure, bounds.view(np.int32), totals)
            _offer(training[start : start + TILE], start, part, measure, bounds, offsets, lower.factor, totals, indices)
        _sort(totals, indices)
        yield block, totals ** {SQUARES: 1 / 2, CUBES: 1 / 3}.get(measure, 1), indices


@compiled(fastmath={"reassoc", "contract", "nsz", "nnan"})
def _total(tile: FloatArray, row: int, queries: FloatArray, query: int, measure: int) -> float:
    total = 0.0
    if measure == SQUARES:
        for i in range(tile.shape[1]):
            difference = tile[row, i] - queries[query, i]
            total += difference * difference
    elif measure == CUBES:
        for i in range(tile.shape[1]):
            difference = tile[row, i] - queries[query, i]
            total += difference * difference * abs(difference)
    elif measure == ABSOLUTE:
        for i in range(tile.shape[1]):
            total += abs(tile[row, i] - queries[query, i])
    elif measure == LARGEST:
        for i in range(tile.shape[1]):
            total = max(total, abs(tile[row, i] - queries[query, i]))
    else:
        for i in range(tile.shape[1]):
            total += tile[row, i] != queries[query, i]
    return total


@compiled()
def _start_near(
    tile: FloatArray, queries: FloatArray, measure: int, bounds: NDArray[np.int32], totals: FloatArray
) -> None:
    """Fill each heap with a total that enough rows beat, so that the others are never measured.

    It is just above that of the row with about the least bound, in each of as many parts as the heap has places.
    """
    count = totals.shape[1]
    size = len(tile) // count
    for query in range(len(queries)):
        farthest = 0.0
        for first in range(0, count * size, size):
            # Integers that sort as the bounds do, and end in the row: their minimum compiles to vector code.
            least = np.int32(0x7FFFFFFF)
            for row in range(first, first + size):
                bits = bounds[query, np.uint64(row)]
                least = min(least, np.int32((bits ^ ((bits >> 31) & 0x7FFFFFFF)) & -TILE | row))
            farthest = max(farthest, _total(tile, int(least) & (TILE - 1), queries, query, measure))
        for place in range(count):
            totals[query, place] = farthest + (1 if measure == UNEQUAL else 1e-9 * farthest + 1e-300)


@compiled()
def _replace_top(totals: FloatArray, indices: IntArray, query: int, size: int, total: float, index: int) -> None:
    """A query's first `size` entries are a heap with the farthest, and of those the latest, on top."""
    hole, child = 0, 1
    while child < size:
        other = min(child + 1, size - 1)
        a, b = totals[query, child], totals[query, other]
        child += (b > a) | ((b == a) & (indices[query, other] > indices[query, child]))
        if totals[query, child] < total or (totals[query, child] == total and indices[query, child] < index):
            break
        totals[query, hole], indices[query, hole] = totals[query, child], indices[query, child]
        hole, child = child, 2 * child + 1
    totals[query, hole], indices[query, hole] = total, index


@compiled()
def _limit(worst: float, measure: int, factor: float, offset: float) -> np.float32:
    """The largest bound that a nearer row can have, rounded up."""
    limit = (worst ** (2 / 3) if measure == CUBES else worst) * factor
    return np.float32(limit - offset + 1e-6 * (limit + abs(offset)))


@compiled()
def _offer(
    tile: FloatArray,
    start: int,
    queries: FloatArray,
    measure: int,
    bounds: Singles,
    offsets: FloatArray,
    factor: float,
    totals: FloatArray,
    indices: IntArray,
) -> None:
    """Offer the rows of a tile to each query's heap."""
    count = totals.shape[1]
    for query in range(len(queries)):
        limit = _limit(totals[query, 0], measure, factor, offsets[query])
        for first in range(0, len(tile), _RUN):
            length = min(_RUN, len(tile) - first)
            candidates = (1 << length) - 1
            if length == _RUN:
                bits = np.uint32(0)
                for i in range(length):
                    near = bounds[query, np.uint64(first + i)] <= limit
                    bits = np.uint32(bits | np.uint32(np.uint32(near) << np.uint32(i & 31)))
                candidates = int(bits)
            worst = totals[query, 0]
            while candidates:
                row = first + bit_length(candidates & -candidates) - 1
                candidates &= candidates - 1
                total = _total(tile, row, queries, query, measure)
                if total < totals[query, 0]:
                    _replace_top(totals, indices, query, count, total, start + row)
            if totals[query, 0] < worst:
                limit = _limit(totals[query, 0], measure, factor, offsets[query])


@compiled()
def _sort(totals: FloatArray, indices: IntArray) -> None:
    for query in range(len(totals)):
        for last in range(totals.shape[1] - 1, 0, -1):
            total, index = totals[query, last], indices[query, last]
            totals[query, last], indices[query, last] = totals[query, 0], indices[query, 0]
            _replace_top(totals, indices, query, last, total, index)


@compiled(error_model="numpy")
def vote(
    distances: FloatArray,
    indices: IntArray,
    y: FloatArray,
    weights: FloatArray,
    power: int,
    counts: IntArray,
    sums: FloatArray,
    scores: FloatArray,
) -> None:
    """Set scores[i] to the class shares, or the mean, among the counts[i] nearest rows, for ascending counts.

    A row's say is its weight over its distance to the power. Where there are exact matches, they take all the say.
    """
    for query in range(len(distances)):
        sums.fill(0)
        mass, done, nearest = 0.0, 0, distances[query, 0]
        for i in range(len(counts)):
            for j in range(done, counts[i]):
                row = indices[query, j]
                say = weights[row]
                if distances[query, j] > nearest:
                    for _ in range(power):
                        say *= nearest / distances[query, j]
                mass += say
                if len(sums) > 1:
                    sums[int(y[row])] += say
                else:
                    sums[0] += say * y[row]
            done = counts[i]
            for k in range(len(sums)):
                scores[i, query, k] = sums[k] / mass
