"""What a split gains, by each criterion."""

import math

from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.compiling import compiled

SQUARES, DEVIANCE, TWOING = range(3)
"""Gini's index is the sum of squares of the class indicators, so SQUARES serves it and least squares alike."""

LIGHTEST_SIDE = 1e-9
"""With less than this share of a node's weight, a side's sums are rounding error."""


@compiled(allocates=False, error_model="numpy")
def split_gain(criterion: int, upper: FloatArray, totals: FloatArray, upper_mass: float, mass: float) -> float:
    """From each class's sum on one side and in the whole node."""
    lower_mass, gain = mass - upper_mass, 0.0
    for k in range(len(totals)):
        above, below = upper[k] / upper_mass, (totals[k] - upper[k]) / lower_mass
        if criterion == SQUARES:
            gain += (above - below) ** 2
        elif criterion == TWOING:
            gain += abs(above - below)
        else:
            if above > 0:
                gain += upper_mass * above * math.log(above * mass / totals[k])
            if below > 0:
                gain += lower_mass * below * math.log(below * mass / totals[k])
    if criterion == DEVIANCE:
        return gain
    return (gain * gain if criterion == TWOING else gain) * upper_mass * lower_mass / mass
