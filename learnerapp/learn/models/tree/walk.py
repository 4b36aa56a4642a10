"""Sending rows down decision trees."""

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.compiling import compiled

_BLOCK = 2048
"""Rows that stay in the cache while every tree visits them."""


@compiled()
def add_leaf_values(
    x: FloatArray,
    roots: IntArray,
    weights: FloatArray,
    targets: IntArray,
    columns: NDArray[np.int32],
    thresholds: FloatArray,
    children: NDArray[np.int32],
    values: FloatArray,
    sums: FloatArray,
) -> None:
    """Add to `sums` what each tree says of each row. The arrays are the fields of a Forest."""
    for start in range(0, len(x), _BLOCK):
        for tree in range(len(roots)):
            for row in range(start, min(start + _BLOCK, len(x))):
                node = np.uint32(roots[tree])
                while columns[node] >= 0:
                    node = np.uint32(children[node] + (x[row, np.uint32(columns[node])] >= thresholds[node]))
                for k in range(values.shape[1]):
                    sums[row, targets[tree] + k] += weights[tree] * values[children[node], k]
