"""Growing one tree of gradient boosting, best leaf first, from histograms of binned columns.

A histogram holds the sums of gradients, of curvatures and of rows for every bin of every column; the bins of column c
are offsets[c] to offsets[c + 1].
"""

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.compiling import compiled

Codes = NDArray[np.uint8]
Indices = NDArray[np.uint32]

_LEAST_CURVATURE = 1e-3
"""A Newton step on less curvature than this would be wild."""


@compiled(allocates=False)
def _count(codes: Codes, offsets: Indices, members: Indices, slopes: FloatArray, histogram: FloatArray) -> None:
    histogram.fill(0)
    for row in members:
        gradient, curvature = slopes[0, row], slopes[1, row]
        for column in range(codes.shape[1]):
            bin = offsets[column] + codes[row, column]
            histogram[bin, 0] += gradient
            histogram[bin, 1] += curvature
            histogram[bin, 2] += 1


@compiled(allocates=False, error_model="numpy")
def _best_cut(histogram: FloatArray, offsets: Indices, min_leaf: int) -> tuple[float, int, int]:
    """The gain, the column and the last bin on the lower side."""
    gradient = curvature = size = 0.0
    for bin in range(offsets[1]):
        gradient += histogram[bin, 0]
        curvature += histogram[bin, 1]
        size += histogram[bin, 2]
    if curvature < 2 * _LEAST_CURVATURE:
        return 0.0, 0, 0
    unsplit = gradient * gradient / curvature
    best, best_column, best_bin = unsplit, 0, 0
    for column in range(len(offsets) - 1):
        bins = histogram[offsets[column] : offsets[column + 1]]
        lower_gradient = lower_curvature = lower_size = 0.0
        for bin in range(len(bins) - 1):
            lower_gradient += bins[bin, 0]
            lower_curvature += bins[bin, 1]
            lower_size += bins[bin, 2]
            upper_gradient, upper_curvature = gradient - lower_gradient, curvature - lower_curvature
            # The two fractions are compared over a common denominator, which spares a division for every bin.
            above = lower_gradient**2 * upper_curvature + upper_gradient**2 * lower_curvature
            below = lower_curvature * upper_curvature
            if above > best * below:
                if size - lower_size < min_leaf or upper_curvature < _LEAST_CURVATURE:
                    break
                if lower_size >= min_leaf and lower_curvature >= _LEAST_CURVATURE:
                    best, best_column, best_bin = above / below * (1 + 1e-12), column, bin
    return best - unsplit, best_column, best_bin


@compiled(allocates=False, error_model="numpy")
def grow(
    codes: Codes,
    offsets: Indices,
    slopes: FloatArray,
    min_leaf: int,
    rate: float,
    histograms: FloatArray,
    rows: Indices,
    spare: Indices,
    nodes: IntArray,
    gains: FloatArray,
    steps: FloatArray,
    sums: FloatArray,
) -> int:
    """Grow at most as many leaves as there are `histograms`, add their steps to `sums`, and give the number of nodes.

    `slopes` holds the gradients, then the curvatures. A row of `nodes` is a node's column, bin, first child (or 0),
    start and end in `rows`, and histogram.
    """
    nodes[0, 3], nodes[0, 4], nodes[0, 5] = 0, len(rows), 0
    _count(codes, offsets, rows, slopes, histograms[0])
    count = 1
    for leaves in range(1, len(histograms)):
        for node in range(max(0, count - 2), count):
            if nodes[node, 4] - nodes[node, 3] >= 2 * min_leaf:
                gains[node], nodes[node, 0], nodes[node, 1] = _best_cut(histograms[nodes[node, 5]], offsets, min_leaf)
        parent = 0
        for node in range(count):
            if gains[node] > gains[parent]:
                parent = node
        if gains[parent] <= 0:
            break
        gains[parent], nodes[parent, 2] = 0, count
        column, bin, start, end = nodes[parent, 0], nodes[parent, 1], nodes[parent, 3], nodes[parent, 4]
        middle, uppers = start, 0
        for row in rows[start:end]:
            upper = int(codes[row, column] > bin)
            spare[uppers] = rows[middle] = row
            uppers += upper
            middle += 1 - upper
        for i in range(uppers):
            rows[middle + i] = spare[i]
        nodes[count, 3], nodes[count, 4], nodes[count + 1, 3], nodes[count + 1, 4] = start, middle, middle, end
        # Only the smaller child is counted; the larger takes over the parent's histogram, less the smaller's.
        small, large = (count, count + 1) if middle - start < uppers else (count + 1, count)
        nodes[small, 5], nodes[large, 5] = leaves, nodes[parent, 5]
        if max(middle - start, uppers) >= 2 * min_leaf and leaves + 1 < len(histograms):
            whole, part = histograms[nodes[parent, 5]], histograms[leaves]
            _count(codes, offsets, rows[nodes[small, 3] : nodes[small, 4]], slopes, part)
            for i in range(len(whole)):
                for j in range(3):
                    whole[i, j] -= part[i, j]
        count += 2
    for node in range(count):
        if nodes[node, 2] == 0:
            members = rows[nodes[node, 3] : nodes[node, 4]]
            gradient = curvature = 0.0
            for row in members:
                gradient += slopes[0, row]
                curvature += slopes[1, row]
            steps[node] = -rate * gradient / max(curvature, _LEAST_CURVATURE)
            for row in members:
                sums[row] += steps[node]
    return count
