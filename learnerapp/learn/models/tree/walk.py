"""Sending rows down decision trees."""

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.bits import bit_length
from learnerapp.learn.kernels.compiling import compiled

_BLOCK = 2048
"""Rows that stay in the cache while every tree visits them."""


@compiled(allocates=False)
def add_leaf_values(
    x: FloatArray,
    roots: IntArray,
    weights: FloatArray,
    targets: IntArray,
    columns: NDArray[np.int32],
    thresholds: FloatArray,
    children: NDArray[np.int32],
    values: FloatArray,
    sets: IntArray,
    sums: FloatArray,
) -> None:
    """Add to `sums` what each tree says of each row. The arrays are a Forest's fields; `sets` may be empty."""
    for start in range(0, len(x), _BLOCK):
        for tree in range(len(roots)):
            for row in range(start, min(start + _BLOCK, len(x))):
                node = np.uint32(roots[tree])
                while columns[node] >= 0:
                    column = np.uint32(columns[node])
                    value = x[row, column]
                    if len(sets) and sets[node]:
                        value, bits = 0.0, sets[node]
                        while bits:
                            value += x[row, np.uint32(column + bit_length(bits & -bits) - 1)]
                            bits &= bits - 1
                    node = np.uint32(children[node] + (value >= thresholds[node]))
                for k in range(values.shape[1]):
                    sums[row, targets[tree] + k] += weights[tree] * values[children[node], k]
