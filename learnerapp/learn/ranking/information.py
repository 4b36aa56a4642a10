"""Mutual information by adaptive partitioning (Darbellay and Vajda 1999), between variables coded in bins."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.threads import in_threads
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.kernels.compiling import compiled

Codes = NDArray[np.int32]

_TWO_PARTS, _FOUR_PARTS = 4.709, 8.947
"""The 3% points of chi-square, above which a cell is cut."""
_MOST_CELLS = 64
"""Waiting at once: each of at most 16 halvings leaves three."""


class Variables(NamedTuple):
    codes: Codes
    """Variables by rows: the bin or category, negative for a gap."""
    orders: Codes
    """For each variable, the rows in ascending order of code."""
    sizes: IntArray
    categorical: BoolArray
    halves: NDArray[np.uint64]
    """Variables by 2 by words: a bit for each row in the lower, and in the upper, half of the bins."""


def pack(codes: Codes, categorical: BoolArray) -> Variables:
    sizes = codes.max(axis=1).astype(np.int64) + 1
    middles = (sizes // 2).astype(np.int32)[:, None]
    bits = np.zeros((len(codes), 2, -(-codes.shape[1] // 64) * 64), dtype=bool)
    bits[:, 0, : codes.shape[1]] = (codes >= 0) & (codes < middles)
    bits[:, 1, : codes.shape[1]] = codes >= middles
    orders = np.empty_like(codes)

    def sort(some: slice) -> None:
        # NumPy sorts 16-bit integers by radix, in linear time.
        orders[some] = np.argsort(
            codes[some].astype(np.int16 if sizes[some].max() < 2**15 else np.int32), kind="stable"
        )

    list(in_threads(sort, list(row_blocks(len(codes), 2 * codes.shape[1]))))
    return Variables(codes, orders, sizes, categorical, np.packbits(bits, axis=2).view(np.uint64))


@compiled()
def informations(variables: Variables, one: int, others: IntArray, look_ahead: FloatArray, out: FloatArray) -> None:
    """The information between one variable and each of the others.

    A starting cell is also cut if the statistic of its parts' parts exceeds look_ahead[their number], where given.
    """
    codes, orders, sizes, categorical, halves = variables
    sequence = np.empty(codes.shape[1], np.int32)
    cells = np.empty((_MOST_CELLS, 4), np.int64)
    for index in range(len(others)):
        a, b = (others[index], one) if categorical[others[index]] else (one, others[index])
        out[index] = 0.0
        halved = not categorical[a] and not len(look_ahead) and sizes[a] > 1 and sizes[b] > 1
        if halved and _first_cut(halves[a], halves[b], sizes[a], sizes[b]) <= _FOUR_PARTS:
            continue
        below_a, below_b = np.zeros(sizes[a] + 1, np.int64), np.zeros(sizes[b] + 1, np.int64)
        _arrange(codes[a], codes[b], orders[a], sequence, below_a, below_b)
        total = 0.0
        if categorical[b]:
            total = _across_categories(sequence, below_a, below_b)
        else:
            step = 1 if categorical[a] else sizes[a]
            for low in range(0, sizes[a], step):
                cells[0, 0], cells[0, 1], cells[0, 2], cells[0, 3] = low, low + step, 0, sizes[b]
                total += _partition(sequence, below_a, below_b, cells, look_ahead)
        if total > 1e-12 * below_a[-1]:
            out[index] = total / below_a[-1]


@compiled()
def _first_cut(a: NDArray[np.uint64], b: NDArray[np.uint64], width: int, height: int) -> float:
    """Pearson's statistic of the whole table's quarters, from bit counts alone. It settles most pairs."""
    count, squares = 0, 0.0
    for i in range(2):
        for j in range(2):
            part = 0
            for word in range(a.shape[1]):
                part += int(_bits(a[i, word] & b[j, word]))
            count += part
            squares += part * part / (((width + i) // 2) * ((height + j) // 2))
    return squares * width * height / max(count, 1) - count


@compiled()
def _bits(word: np.uint64) -> np.int64:
    # The compiler knows this sequence, and makes one instruction of it.
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))


@compiled()
def _arrange(a: Codes, b: Codes, order: Codes, sequence: Codes, below_a: IntArray, below_b: IntArray) -> None:
    """List b in the order of a, where both are known, and count the rows below each code of either."""
    count = 0
    for position in range(len(order)):
        row = np.uint32(order[position])
        if a[row] >= 0 and b[row] >= 0:
            sequence[np.uint64(count)] = b[row]
            count += 1
            below_a[np.uint32(a[row] + 1)] = count
            below_b[np.uint32(b[row] + 1)] += 1
    for code in range(1, len(below_a)):
        below_a[code] = max(below_a[code], below_a[code - 1])
    for code in range(1, len(below_b)):
        below_b[code] += below_b[code - 1]


@compiled()
def _across_categories(sequence: Codes, below_a: IntArray, below_b: IntArray) -> float:
    """Visits only the cells that hold rows, as two columns of many levels have a vast table."""
    counts = np.zeros(len(below_b), np.int64)
    total = 0.0
    for a in range(len(below_a) - 1):
        rows = sequence[below_a[a] : below_a[a + 1]]
        for b in rows:
            counts[b] += 1
        for b in rows:
            if counts[b]:
                total += counts[b] * math.log(counts[b] / len(rows) * below_a[-1] / (below_b[b + 1] - below_b[b]))
                counts[b] = 0
    return total


@compiled()
def _partition(sequence: Codes, below_a: IntArray, below_b: IntArray, cells: IntArray, look_ahead: FloatArray) -> float:
    """Cut cells[0] for as long as its parts are uneven. Gives the final cells' information times the rows."""
    total, waiting, starting = 0.0, 1, True
    while waiting:
        waiting -= 1
        left, right, low, high = cells[waiting, 0], cells[waiting, 1], cells[waiting, 2], cells[waiting, 3]
        count, squares, parts = _cut(sequence, below_a, left, right, low, high)
        if not count:
            continue
        middle, center = (left + right) // 2, (low + high) // 2
        top = waiting
        for a, a_end in ((left, middle), (middle, right)):
            for b, b_end in ((low, center), (center, high)):
                if a < a_end and b < b_end:
                    cells[top, 0], cells[top, 1], cells[top, 2], cells[top, 3] = a, a_end, b, b_end
                    top += 1
        scale = (right - left) * (high - low) / count
        uneven = parts > 1 and squares * scale - count > (_FOUR_PARTS if parts == 4 else _TWO_PARTS)
        if starting and len(look_ahead) and parts > 1 and not uneven:
            squares, parts = 0.0, 0
            for k in range(top):
                finer = _cut(sequence, below_a, cells[k, 0], cells[k, 1], cells[k, 2], cells[k, 3])
                squares, parts = squares + finer[1], parts + finer[2]
            uneven = squares * scale - count > look_ahead[parts]
        starting = False
        if uneven:
            waiting = top
        else:
            expected = (below_a[right] - below_a[left]) / below_a[-1] * (below_b[high] - below_b[low])
            total += count * math.log(count / expected)
    return total


@compiled()
def _cut(sequence: Codes, below_a: IntArray, left: int, right: int, low: int, high: int) -> tuple[int, float, int]:
    """A cell's rows, the sum of its parts' squared counts over their areas, and the number of parts."""
    count, squares, parts = 0, 0.0, 0
    middle, center = (left + right) // 2, (low + high) // 2
    bottom, between, top = np.int32(low), np.int32(center), np.int32(high)
    for a, a_end in ((left, middle), (middle, right)):
        if a == a_end:
            continue
        rows = sequence[below_a[a] : below_a[a_end]]
        lower = upper = np.int32(0)
        for j in range(len(rows)):
            lower = np.int32(lower + ((rows[j] >= bottom) & (rows[j] < between)))
            upper = np.int32(upper + ((rows[j] >= between) & (rows[j] < top)))
        for part, height in ((int(lower), center - low), (int(upper), high - center)):
            if height:
                count, squares, parts = count + part, squares + part / height * part / (a_end - a), parts + 1
    return count, squares, parts
