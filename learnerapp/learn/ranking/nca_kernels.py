"""Sums of differences between rows, for NCA.

Tables are float32, predictors by rows, so that loops over rows vectorize. Predictor r differs by
min(|a - b|, caps[r]): the cap is infinite for a number, and the cost of a mismatch for a category. Numbers come first.
"""

import numpy as np

from learnerapp.common.types import FloatArray, IntArray, Singles
from learnerapp.learn.kernels.compiling import compiled

_TILE = 1024
"""Rows that stay in the fastest cache together."""


@compiled(allocates=False, fastmath={"nnan", "nsz"})
def distances(table: Singles, caps: Singles, queries: IntArray, out: Singles) -> None:
    """Set out[i, j] to the distance between rows queries[i] and j."""
    grouped = _numbers(caps) // 8 * 8
    out.fill(0)
    for low in range(0, out.shape[1], _TILE):
        high = min(low + _TILE, out.shape[1])
        rows = slice(low, high)
        for r in range(0, grouped, 8):
            x0, x1, x2, x3 = table[r, rows], table[r + 1, rows], table[r + 2, rows], table[r + 3, rows]
            x4, x5, x6, x7 = table[r + 4, rows], table[r + 5, rows], table[r + 6, rows], table[r + 7, rows]
            for i in range(len(out)):
                own, total = table[r : r + 8, queries[i]], out[i, low:high]
                a0, a1, a2, a3, a4, a5, a6, a7 = own[0], own[1], own[2], own[3], own[4], own[5], own[6], own[7]
                for j in range(len(total)):
                    front = (abs(x0[j] - a0) + abs(x1[j] - a1)) + (abs(x2[j] - a2) + abs(x3[j] - a3))
                    back = (abs(x4[j] - a4) + abs(x5[j] - a5)) + (abs(x6[j] - a6) + abs(x7[j] - a7))
                    total[j] += front + back
        for r in range(grouped, len(table)):
            x, cap = table[r, rows], caps[r]
            for i in range(len(out)):
                a, total = table[r, queries[i]], out[i, low:high]
                for j in range(len(total)):
                    total[j] += min(abs(x[j] - a), cap)


@compiled(allocates=False, fastmath={"nnan", "nsz", "reassoc", "contract"})
def add_differences(table: Singles, caps: Singles, queries: IntArray, weights: Singles, sums: FloatArray) -> None:
    """Add to each predictor's sum its differences between rows queries[i] and j, times weights[i, j]."""
    grouped = _numbers(caps) // 4 * 4
    for r in range(0, grouped, 4):
        x0, x1, x2, x3 = table[r], table[r + 1], table[r + 2], table[r + 3]
        for i in range(len(weights)):
            own, weight = table[r : r + 4, queries[i]], weights[i]
            a0, a1, a2, a3 = own[0], own[1], own[2], own[3]
            s0 = s1 = s2 = s3 = np.float32(0)
            for j in range(len(weight)):
                s0 += weight[j] * abs(x0[j] - a0)
                s1 += weight[j] * abs(x1[j] - a1)
                s2 += weight[j] * abs(x2[j] - a2)
                s3 += weight[j] * abs(x3[j] - a3)
            sums[r] += s0
            sums[r + 1] += s1
            sums[r + 2] += s2
            sums[r + 3] += s3
    for r in range(grouped, len(table)):
        x, cap = table[r], caps[r]
        for i in range(len(weights)):
            a, weight, total = table[r, queries[i]], weights[i], np.float32(0)
            for j in range(len(weight)):
                total += weight[j] * min(abs(x[j] - a), cap)
            sums[r] += total


@compiled(inline="always")
def _numbers(caps: Singles) -> int:
    count = 0
    while count < len(caps) and caps[count] == np.inf:
        count += 1
    return count
