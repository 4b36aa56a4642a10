"""A flag for each byte of a text, 64 to a word, so that a file of millions of cells is gone through quickly."""

from functools import reduce
from operator import ior
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.threads import in_threads
from learnerapp.common.types import BoolArray, IntArray

Bits: TypeAlias = NDArray[np.uint64]
"""The lowest bit comes first. At least one unset bit follows the last flag."""

PIECE = 1 << 20
"""So many bytes stay in the cache."""


def packed(flags: BoolArray) -> Bits:
    words = np.zeros(len(flags) // 64 + 1, "<u8")
    words.view(np.uint8)[: -(-len(flags) // 8)] = np.packbits(flags, bitorder="little")
    return words


def unpacked(bits: Bits, start: int, stop: int) -> BoolArray:
    flags = np.unpackbits(bits.view(np.uint8)[start // 8 : stop // 8 + 1], bitorder="little").view(np.bool_)
    return flags[start % 8 :][: stop - start]


def places_of(text: NDArray[np.uint8], *wanted: int) -> Bits:
    def of_piece(start: int) -> Bits:
        return packed(reduce(ior, (text[start : start + PIECE] == byte for byte in wanted)))[: PIECE // 64]

    return np.concatenate([*in_threads(of_piece, range(0, len(text) + 1, PIECE))])


def are_set(bits: Bits, places: IntArray) -> BoolArray:
    return bits.view(np.uint8)[places >> 3] >> (places & 7) & 1 == 1


def count_before(bits: Bits, places: IntArray) -> IntArray:
    later = np.bitwise_count(bits[places >> 6] >> (places & 63).astype(np.uint64))
    return np.cumsum(np.bitwise_count(bits), dtype=np.int64)[places >> 6] - later


def delayed(bits: Bits) -> Bits:
    """Each flag one place later, and the first one set."""
    return bits << 1 | np.append(np.uint64(1), bits[:-1] >> 63)


def running_parity(bits: Bits) -> Bits:
    """Set where an odd number of flags have been, up to and including that place."""
    parity = bits.copy()
    for shift in (1, 2, 4, 8, 16, 32):
        parity ^= parity << shift
    parity[1:] ^= -np.bitwise_xor.accumulate(parity[:-1] >> 63)
    return parity
