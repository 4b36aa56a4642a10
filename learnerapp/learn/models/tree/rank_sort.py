"""Putting some of a column's rows in order, from their ranks in the whole column.

A key holds a rank in its upper half, and the row's place among the chosen rows in its lower half.
"""

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.bits import bit_length
from learnerapp.learn.kernels.compiling import compiled

Indices = NDArray[np.uint32]
Keys = NDArray[np.uint64]

HALF = np.uint64(32)
PADDING = 8
"""Keys are compared this many at a time, so arrays of them must be this much longer than the column."""
_FEW = 40
"""Up to this many keys, comparing all pairs in vector registers beats counting digits."""


@compiled(allocates=False)
def rank_columns(table: FloatArray, order: IntArray, ranks: Indices, values: FloatArray, last_ranks: IntArray) -> None:
    """From columns by rows and their ascending order: ranks from the largest down, each one's value, and the last."""
    for column in range(len(table)):
        rank, latest = 0, table[column, order[column, -1]]
        for row in order[column, ::-1]:
            rank += table[column, row] < latest
            ranks[column, row] = rank
            values[column, rank] = latest = table[column, row]
        last_ranks[column] = rank


@compiled(allocates=False)
def sort_rows(ranks: Indices, last_rank: int, members: Indices, keys: Keys, spare: Keys, tally: Indices) -> int:
    """Write the members' keys in order, and give their number. Those of the last rank are left out."""
    found = np.uint64(0)
    for i in range(len(members)):
        rank = ranks[members[i]]
        keys[found] = np.uint64(rank) << HALF | np.uint64(i)
        found += np.uint64(rank < last_rank)
    count = int(np.int64(found))
    if last_rank <= 1 or count <= 1:
        return count
    if count <= _FEW:
        _by_comparing(keys, count, spare)
        return count
    bits = bit_length(last_rank - 1)
    # Tallies that outnumber the keys by far take longer to clear and add up than another pass would.
    widest = bits if last_rank <= 4 * count else min(bit_length(count) + 1, 12)
    passes = (bits + widest - 1) // widest
    width = (bits + passes - 1) // passes
    source, target = keys, spare
    for step in range(passes):
        _by_digit(source, count, np.uint64(32 + step * width), width, tally[: min(1 << width, last_rank)], target)
        source, target = target, source
    if passes % 2:
        for i in range(count):
            keys[i] = spare[i]
    return count


@compiled(allocates=False)
def _by_comparing(keys: Keys, count: int, spare: Keys) -> None:
    for i in range(count):
        spare[i] = keys[i]
    padded = (count + PADDING - 1) & -PADDING
    for i in range(count, padded):
        spare[i] = 1 << 62
    for i in range(count):
        own, place = np.int64(spare[i]), 0
        for j in range(padded):
            place += int(np.int64(spare[j]) < own)
        keys[np.uint64(place)] = own


@compiled(allocates=False)
def _by_digit(source: Keys, count: int, shift: np.uint64, width: int, tally: Indices, target: Keys) -> None:
    mask = np.uint64((1 << width) - 1)
    for digit in range(len(tally)):
        tally[digit] = 0
    for i in range(count):
        tally[source[i] >> shift & mask] += 1
    start = 0
    for digit in range(len(tally)):
        tally[digit], start = start, start + tally[digit]
    for i in range(count):
        key = source[i]
        place = tally[key >> shift & mask]
        tally[key >> shift & mask] = place + 1
        target[place] = key
