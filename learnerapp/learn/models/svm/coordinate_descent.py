"""One pass of coordinate descent for a linear support vector machine."""

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.compiling import compiled


@compiled(fastmath=True, error_model="numpy")
def dual_pass(
    x: FloatArray,
    squares: FloatArray,
    targets: FloatArray,
    low: FloatArray,
    high: FloatArray,
    epsilon: float,
    rows: IntArray,
    duals: FloatArray,
    coefficients: FloatArray,
    bias: float,
    stiffness: float,
) -> FloatArray:
    """Optimize each row's dual in place. Gives how far each was from optimal, negative if firmly at a bound."""
    violations = np.empty(len(rows))
    for row in range(len(duals)):
        bias += stiffness * duals[row]
    for position in range(len(rows)):
        row = rows[position]
        old, error = duals[row], targets[row] - bias
        for column in range(len(coefficients)):
            error -= x[row, column] * coefficients[column]
        rise = error - (epsilon if old >= 0 else -epsilon) if old < high[row] else -1e30
        fall = (-epsilon if old <= 0 else epsilon) - error if old > low[row] else -1e30
        violations[position] = max(rise, fall)
        if violations[position] > 0:
            curvature = squares[row] + stiffness
            pull = error + curvature * old
            duals[row] = min(max((pull - min(max(pull, -epsilon), epsilon)) / curvature, low[row]), high[row])
            change = duals[row] - old
            bias += stiffness * change
            for column in range(len(coefficients)):
                coefficients[column] += change * x[row, column]
    return violations
