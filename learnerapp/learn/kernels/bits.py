"""Counting bits inside a kernel, where int.bit_length() is not to be had."""

import numpy as np

from learnerapp.learn.kernels.compiling import compiled


@compiled()
def bit_length(value: int) -> int:
    """Of a number from 1 to 2^53 or a higher power of 2, read from its exponent as a float."""
    return int(np.float64(value).view(np.int64) >> 52) - 1022
