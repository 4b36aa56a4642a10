"""Linear support vector machines, with an unpenalized bias. The columns must be centered."""

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.gram import solve_gram, weighted_gram
from learnerapp.learn.models.svm.coordinate_descent import dual_pass
from learnerapp.learn.models.svm.costs import NEWTON_RANK
from learnerapp.learn.models.svm.margins import Margins
from learnerapp.learn.models.svm.smo import solve_dual

_DUAL_PASSES = 300
_DUAL_TOLERANCE = 0.01
_NEWTON_STEPS = 80
_PAIR_PASSES = 30
_FEW_ROWS = 300
_LARGEST_TERMS = 1e3
"""Where the terms of a row's sum are no larger, their rounding stays far below the solver's tolerance."""
_LEAST_SPREAD = 1.0
"""Of the fitted values. The tolerance is absolute, and too coarse for the faint fit that a small box allows."""


def solve_linear(x: FloatArray, margins: Margins, classes: int = 0) -> tuple[FloatArray, float]:
    """The coefficients and the bias. `classes` are those of the model that this machine is part of.

    `x` may be in single precision, which serves all but the interior-point method.
    """
    if min(x.shape) > NEWTON_RANK:
        return _by_coordinates(x, margins) or solve_interior(x, margins)
    # Several classes make many small machines, on which the calls of each Newton step would take most of the time.
    few_rows = len(x) < x.shape[1] or (classes > 2 and len(x) <= _FEW_ROWS)
    return (_by_pairs(x, margins) if few_rows else None) or solve_interior(x, margins)


def _by_pairs(x: FloatArray, margins: Margins) -> tuple[FloatArray, float] | None:
    """As a kernel machine, for a few rows. None where that is not sure to find the best fit."""
    gram = x @ x.T
    longest = gram.diagonal().max()
    if not 1e-20 < longest < 1e20:
        return None
    duals, bias, converged = solve_dual(gram.astype(np.float32), margins, budget=_PAIR_PASSES * (len(x) + 100) ** 2)
    precise = longest * np.linalg.norm(duals) < _LARGEST_TERMS and np.ptp(gram @ duals) > _LEAST_SPREAD
    # Only a row that lies on its margin settles the bias.
    anchored = ((duals != 0) & (duals > margins.low) & (duals < margins.high)).any()
    if not (converged and precise and anchored):
        return None
    return (duals.astype(x.dtype, copy=False) @ x).astype(np.float64), bias


def _by_coordinates(x: FloatArray, margins: Margins) -> tuple[FloatArray, float] | None:
    """Dual coordinate descent (Hsieh et al., 2008): quick on wide tables, but it can stall, and then gives None."""
    squares = np.einsum("ij,ij->i", x, x).astype(np.float64)
    # The bias is the multiplier of "the duals sum to 0" in an augmented Lagrangian of this stiffness.
    stiffness = 0.1 * float(squares.mean()) or 1.0
    duals, coefficients, bias = np.zeros(len(x)), np.zeros(x.shape[1]), 0.0
    random = np.random.default_rng(0)
    rows, budget = np.arange(len(x)), _DUAL_PASSES * len(x)
    while budget > 0:
        random.shuffle(rows)
        budget -= len(rows) + 50
        violations = dual_pass(
            x,
            squares,
            margins.targets,
            margins.low,
            margins.high,
            margins.epsilon,
            rows,
            duals,
            coefficients,
            bias,
            stiffness,
        )
        drift = stiffness * float(duals.sum())
        bias += drift
        worst = max(violations.max(), abs(drift))
        if len(rows) == len(x):
            if worst < _DUAL_TOLERANCE:
                return coefficients, bias
            goal = max(0.1 * worst, 0.5 * _DUAL_TOLERANCE)
        # Rows that sit firmly at a bound are passed over until the others have settled.
        rows = rows[violations > -0.5 * worst]
        if worst < goal or not len(rows):
            rows = np.arange(len(x))
    return None


def solve_interior(x: FloatArray, margins: Margins) -> tuple[FloatArray, float]:
    """Mehrotra's interior-point method: a few dozen steps, whatever the box and the units."""
    x = x.astype(np.float64, copy=False)
    if x.shape[1] > len(x):
        values, vectors = np.linalg.eigh(x @ x.T)
        kept = values > 1e-13 * max(values[-1], 0)
        roots, vectors = np.sqrt(values[kept]), vectors[:, kept]
        coefficients, bias = solve_interior(vectors * roots, margins)
        return vectors @ (coefficients / roots) @ x, bias
    path = _CentralPath(x, margins)
    lowest, best = np.inf, (path.coefficients, path.bias)
    for _ in range(_NEWTON_STEPS):
        value = float(path.coefficients @ path.coefficients) / 2 + margins.price(path.fit)
        if value < lowest:
            lowest, best = value, (path.coefficients, path.bias)
        if path.gap() <= 1e-9 * lowest + 1e-30:
            break
        path.advance()
    return best


class _CentralPath:
    """One constraint, sign * fit + shortfall - surplus = goal, for each priced side of each row."""

    def __init__(self, x: FloatArray, margins: Margins) -> None:
        below, above = np.flatnonzero(margins.high), np.flatnonzero(margins.low)
        self._x = x
        self._rows = np.concatenate([below, above])
        self._signs = np.repeat([1.0, -1.0], [len(below), len(above)])
        self._goals = self._signs * margins.targets[self._rows] - margins.epsilon
        half = np.concatenate([margins.high[below], -margins.low[above]]) / 2
        # Each dual is complementary to the slack in the same place: the surplus, then the shortfall.
        self._duals = np.stack([half, half])
        self._slacks = np.maximum(np.stack([-self._goals, self._goals]), 0) + 1
        self.coefficients, self.bias, self.fit = np.zeros(x.shape[1]), 0.0, np.zeros(len(x))

    def gap(self) -> float:
        return float(np.vdot(self._duals, self._slacks))

    def advance(self) -> None:
        x, duals, slacks = self._x, self._duals, self._slacks
        ease = 1 / (slacks / duals).sum(axis=0)
        weights = self._by_row(ease)
        system = np.empty((x.shape[1] + 1,) * 2)
        system[:-1, :-1] = weighted_gram(x, weights) + np.eye(x.shape[1])
        system[-1] = system[:, -1] = np.append(weights @ x, weights.sum())
        excess = self._signs * self.fit[self._rows] + slacks[1] - slacks[0] - self._goals

        def newton(pull: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray, float]:
            need = pull[0] - pull[1] - excess
            force = self._by_row(self._signs * (duals[0] + ease * need))
            step = solve_gram(system, np.append(force @ x - self.coefficients, force.sum()))
            dual_step = ease * (need - self._signs * (x @ step[:-1] + step[-1])[self._rows])
            dual_steps = np.stack([dual_step, -dual_step])
            relative = dual_steps / duals
            slack_steps = pull - slacks * relative
            return step, dual_steps, slack_steps, 1 / max(-relative.min(), -(slack_steps / slacks).min(), 1.0)

        _, dual_steps, slack_steps, length = newton(-slacks)
        predicted = np.vdot(duals + length * dual_steps, slacks + length * slack_steps)
        aim = (predicted / self.gap()) ** 3 * self.gap() / duals.size
        step, dual_steps, slack_steps, length = newton((aim - length * dual_steps * slack_steps) / duals - slacks)
        length *= 0.995
        duals += length * dual_steps
        slacks += length * slack_steps
        self.coefficients = self.coefficients + length * step[:-1]
        self.bias += length * float(step[-1])
        self.fit = x @ self.coefficients + self.bias

    def _by_row(self, values: FloatArray) -> FloatArray:
        return np.asarray(np.bincount(self._rows, values, len(self._x)), np.float64)
