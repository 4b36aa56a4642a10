"""Limited-memory BFGS, with an optional lasso penalty (the orthant-wise method of Andrew and Gao, 2007)."""

import math
from collections.abc import Callable

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.compiling import compiled

Objective = Callable[[FloatArray], tuple[float, FloatArray]]
"""Gives the value and a new array with the gradient."""

_MEMORY = 10
_SLOTS = _MEMORY + 1
"""The spare one takes each step before it is known to be worth keeping."""
_TRIALS = 30


def minimize(
    objective: Objective,
    start: FloatArray,
    iterations: int,
    gradient_tolerance: float,
    floor: float = -math.inf,
    lasso: FloatArray | None = None,
) -> FloatArray:
    """The lowest point found of objective + sum(lasso |point|). It stops early at a value below `floor`."""

    def penalized(point: FloatArray) -> tuple[float, FloatArray]:
        assert lasso is not None
        value, gradient = objective(point)
        return value + float(lasso @ np.abs(point)), gradient

    point, evaluate = start, objective if lasso is None else penalized
    value, gradient = evaluate(point)
    steps, changes = np.empty((2, _SLOTS, len(start)))
    curvatures, stored = np.empty(_SLOTS), 0
    for _ in range(iterations):
        slope = gradient if lasso is None else _steepest(point, gradient, lasso)
        if value < floor or _is_level(slope, gradient_tolerance):
            break
        direction = _direction(slope, steps, changes, curvatures, stored)
        if lasso is not None:
            direction[(point == 0) & (direction * slope >= 0)] = 0
        found = _search(evaluate, point, value, slope, direction, lasso)
        if found is None:
            if not stored:
                break
            stored = 0
            continue
        reached, value, new_gradient = found
        slot = stored % _SLOTS
        step, change = np.subtract(reached, point, steps[slot]), np.subtract(new_gradient, gradient, changes[slot])
        if lasso is not None:
            # Coefficients that stay at zero say nothing about the curvature among the others.
            change[step == 0] = 0
        curvatures[slot] = curvature = step.dot(change)
        if curvature > 1e-10 * change.dot(change) > 0:
            stored += 1
        point, gradient = reached, new_gradient
    return point


def _steepest(point: FloatArray, gradient: FloatArray, lasso: FloatArray) -> FloatArray:
    """The penalized objective's smallest subgradient."""
    return gradient + np.where(point == 0, np.clip(-gradient, -lasso, lasso), lasso * np.sign(point))


def _search(
    evaluate: Objective,
    point: FloatArray,
    value: float,
    slope: FloatArray,
    direction: FloatArray,
    lasso: FloatArray | None,
) -> tuple[FloatArray, float, FloatArray] | None:
    """A lower point along the direction, with its value and gradient, by the weak Wolfe conditions."""
    descent = float(slope.dot(direction))
    if not descent < -1e-15 * abs(value):
        return None
    length, shortened, found = 1.0, False, None
    for _ in range(_TRIALS):
        trial = point + (direction if length == 1 else length * direction)
        if lasso is not None:
            trial[(trial * point < 0) & (lasso > 0)] = 0
        reached, gradient = evaluate(trial)
        if reached < value + 1e-4 * length * descent and (found is None or reached < found[1]):
            found = trial, reached, gradient
            if shortened or lasso is not None or gradient.dot(direction) >= 0.9 * descent:
                break
            length *= 3
        elif found:
            break
        else:
            rise = reached - value - length * descent
            length *= min(max(-0.5 * length * descent / rise, 0.1), 0.5) if 0 < rise < math.inf else 0.1
            shortened = True
    return found


@compiled()
def _is_level(slope: FloatArray, tolerance: float) -> bool:
    """The first entry nearly always settles it."""
    index = 0
    while index < len(slope) and abs(slope[index]) <= tolerance:
        index += 1
    return index == len(slope)


@compiled(fastmath=True, error_model="numpy")
def _direction(
    slope: FloatArray, steps: FloatArray, changes: FloatArray, curvatures: FloatArray, stored: int
) -> FloatArray:
    """Minus the slope times the inverse Hessian that the latest steps imply."""
    size = len(slope)
    direction, shares = np.empty(size), np.empty(_SLOTS)
    total = 0.0
    for i in range(size):
        direction[i] = -slope[i]
        total += slope[i] * slope[i]
    factor = 1 / math.sqrt(total)
    oldest = max(stored - _MEMORY, 0)
    for age in range(stored - 1, oldest - 1, -1):
        slot, total, squares = age % _SLOTS, 0.0, 0.0
        for i in range(size):
            total += steps[slot, i] * direction[i]
        share = shares[slot] = total / curvatures[slot]
        for i in range(size):
            direction[i] -= share * changes[slot, i]
            squares += changes[slot, i] * changes[slot, i]
        if age == stored - 1:
            factor = curvatures[slot] / squares
    for i in range(size):
        direction[i] *= factor
    for age in range(oldest, stored):
        slot, total = age % _SLOTS, 0.0
        for i in range(size):
            total += changes[slot, i] * direction[i]
        share = shares[slot] - total / curvatures[slot]
        for i in range(size):
            direction[i] += share * steps[slot, i]
    return direction
