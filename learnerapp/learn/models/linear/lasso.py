"""The lasso, by coordinate descent on a growing set of columns."""

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.gram import solve_gram, weighted_gram
from learnerapp.learn.models.linear.coordinate_descent import lasso_passes

_ROUNDS = 60
_ALTERNATIONS, _PASSES = 20, 100
_WORK = 3_000_000_000
"""The multiplications that one series of exact solutions may take."""


def solve_lasso(x: FloatArray, y: FloatArray, weights: FloatArray, penalty: float) -> FloatArray:
    """The b that minimizes sum(weights (y - x b)²) / 2 + penalty sum(|b|)."""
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
        gram, right = weighted_gram(columns, weights), (weights * y) @ columns
        for _ in range(_ALTERNATIONS):
            if lasso_passes(gram, right - gram @ values, values, level, _PASSES):
                break
            _solve_with_signs_held(gram, right, values, level)
        coefficients[active] = values
        pulls = (weights * (y - columns @ values)) @ x
    return coefficients


def _solve_with_signs_held(gram: FloatArray, right: FloatArray, values: FloatArray, penalty: float) -> None:
    """Head for the exact solution with the present signs, in place, dropping each coefficient that reaches zero.

    Coordinate descent alone crawls on columns as alike as those of a spectrum.
    """
    for _ in range(_WORK // (np.count_nonzero(values) + 1) ** 3 + 1):
        used = np.flatnonzero(values)
        old = values[used]
        new = solve_gram(gram[np.ix_(used, used)], right[used] - penalty * np.sign(old))
        lengths = np.divide(old, old - new, out=np.ones(len(old)), where=old * new < 0)
        length = lengths.min(initial=1)
        values[used] = old + length * (new - old)
        if length == 1:
            return
        values[used[lengths.argmin()]] = 0
