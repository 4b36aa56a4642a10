"""The lasso, by coordinate descent on a growing set of columns."""

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.numerics.coordinate_descent import lasso_passes
from learnerapp.numerics.gram import weighted_gram

_ROUNDS = 60
_WORK = 200_000_000
"""The multiplications that one round may take."""


def solve_lasso(x: FloatArray, y: FloatArray, weights: FloatArray, penalty: float) -> FloatArray:
    """The b that minimises sum(weights (y - x b)²) / 2 + penalty sum(|b|)."""
    coefficients = np.zeros(x.shape[1])
    pulls = (weights * y) @ x
    level = float(np.abs(pulls).max(initial=0))
    for _ in range(_ROUNDS):
        # Lowering the penalty by stages keeps few columns in play, and starts each stage near its answer.
        level = max(level / 3, penalty)
        excess = np.where(coefficients == 0, np.abs(pulls) - level * (1 + 1e-5), 0)
        used = np.flatnonzero(coefficients)
        entering = np.argsort(-excess, kind="stable")[: min(np.count_nonzero(excess > 0), max(len(used), 50))]
        settled = np.abs(pulls[used] - penalty * np.sign(coefficients[used])).max(initial=0) <= 1e-3 * penalty
        if level == penalty and settled and not len(entering):
            break
        active = np.union1d(used, entering)
        columns, values = x.take(active, axis=1), coefficients[active]
        passes = min(_WORK // (len(active) + 1) ** 2 + 10, 20_000)
        lasso_passes(weighted_gram(columns, weights), pulls[active], values, level, passes)
        coefficients[active] = values
        pulls = (weights * (y - columns @ values)) @ x
    return coefficients
