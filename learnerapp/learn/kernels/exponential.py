"""The exponential function for compiled loops in float32."""

import numpy as np

from learnerapp.learn.kernels.compiling import compiled

_ONE = np.float32(1)


@compiled(fastmath=True, error_model="numpy")
def exp32(value: np.float32) -> np.float32:
    """exp() to float32 precision between -30 and 30, in arithmetic that compiles to vector code."""
    value = min(max(value, np.float32(-30)), np.float32(30))
    power = np.int32(value * np.float32(1.442695041) + np.float32(127.5))
    rest = value - np.float32(power - 127) * np.float32(0.693147181)
    series = np.float32(1 / 24) + rest * (np.float32(1 / 120) + rest * np.float32(1 / 720))
    series = _ONE + rest * (_ONE + rest * (np.float32(1 / 2) + rest * (np.float32(1 / 6) + rest * series)))
    return series * np.int32(power << 23).view(np.float32)
