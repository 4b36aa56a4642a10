"""Logistic regression with a ridge penalty, by Newton's method with conjugate gradients. NumPy only.

Tables of coefficients are outputs by columns, and then the intercepts. Two classes have one output, the log odds.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.gram import center_columns, weighted_gram
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import UNSETTLED, Linear, Link

Operator = Callable[[FloatArray], FloatArray]

_STEPS, _HALVINGS, _INNER_STEPS = 100, 30, 100
_TOLERANCE = 1e-8
"""The fit ends with a step that promises to lower the mean loss by less."""
_FEW_COLUMNS, _MOST_FACTORED_CELLS = 100, 4_000_000
"""Inverting each output's own curvature is quickest up to the first, and the last resort up to the second."""


def fit_newton(data: TrainingSet, strength: float) -> Linear:
    """Minimize the mean loss plus strength |b|²/2."""
    design = np.column_stack([data.x, np.ones(len(data.x))])
    means = center_columns(design[:, :-1], data.weights)
    units = np.sqrt(np.einsum("ij,ij->j", design, design) / len(design) + strength)
    design /= units
    search = _Search(design, data, np.append(strength / units[:-1] ** 2, 0))
    settled = any(search.advance() for _ in range(_STEPS))
    table = _for_each_class(search.table / units)
    return Linear(
        table[:, :-1].T.copy(),
        table[:, -1] - table[:, :-1] @ means,
        Link.SOFTMAX,
        notices=() if settled else (UNSETTLED,),
    )


def _for_each_class(outputs: FloatArray) -> FloatArray:
    return np.vstack([np.zeros_like(outputs), outputs]) if len(outputs) == 1 else outputs


class _Search:
    def __init__(self, design: FloatArray, data: TrainingSet, ridges: FloatArray) -> None:
        self._design, self._ridges, self._shares = design, ridges, data.weights / len(design)
        self._truth = data.y == np.arange(data.classes)[:, None]
        self._factored = design.shape[1] <= _FEW_COLUMNS
        # The curvature only steers the steps, so its rounding does not reach the result.
        self._rough: Any = design if self._factored else design.astype(np.float32)
        self.table = np.zeros((data.classes if data.classes > 2 else 1, design.shape[1]))
        self._sums = np.zeros((len(self.table), len(design)))
        self._loss, self._chances = self._evaluate(self.table, self._sums)
        self._promised = 1.0

    def advance(self) -> bool:
        """Take a step, and tell whether the fit has settled."""
        chances = self._chances[-len(self.table) :]
        downhill = ((self._truth[-len(chances) :] - chances) * self._shares) @ self._design - self._ridges * self.table
        step, solved = _conjugate_gradients(
            self._curvature(chances), self._preconditioner(chances), downhill, min(0.1, self._promised**0.5)
        )
        self._promised, change = abs(float(np.vdot(step, downhill))), step @ self._design.T
        for halving in range(_HALVINGS):
            length = 0.5**halving
            table, sums = self.table + length * step, self._sums + length * change
            loss, chances = self._evaluate(table, sums)
            if loss <= self._loss - 1e-4 * length * self._promised:
                self.table, self._sums, self._loss, self._chances = table, sums, loss, chances
                break
        if not solved and not self._factored and self.table.size * self.table.shape[1] <= _MOST_FACTORED_CELLS:
            self._factored, self._rough = True, self._design
            return False
        return self._promised < _TOLERANCE

    def _evaluate(self, table: FloatArray, sums: FloatArray) -> tuple[float, FloatArray]:
        """The penalized loss, and the probabilities as classes by rows."""
        lags = _for_each_class(sums)
        lags = lags - lags.max(axis=0)
        # Smaller odds would make subnormal numbers in single precision, which are slow.
        odds = np.exp(np.maximum(lags, -40))
        total = odds.sum(axis=0)
        loss = self._shares @ (np.log(total) - (lags * self._truth).sum(axis=0))
        return float(loss + np.vdot(self._ridges * table, table) / 2), odds / total

    def _curvature(self, chances: FloatArray) -> Operator:
        """Multiplies by the Hessian."""
        rough, weighted = self._rough, chances * self._shares

        def apply(table: FloatArray) -> FloatArray:
            sums = (rough @ table.astype(rough.dtype, copy=False).T).T
            slopes = weighted * (sums - (chances * sums).sum(axis=0))
            return slopes.astype(rough.dtype, copy=False) @ rough + self._ridges * table

        return apply

    def _preconditioner(self, chances: FloatArray) -> Operator:
        """Divides by roughly the Hessian: by its blocks if `_factored`, which for two classes are all of it."""
        spreads = chances * (1 - chances) * self._shares
        diagonal = spreads.sum(axis=1, keepdims=True) + self._ridges
        floors = self._ridges + 1e-12 * diagonal.max() + 1e-20
        if self._factored:
            inverses = np.linalg.inv([weighted_gram(self._design, own) + np.diag(floors) for own in spreads])

        def apply(table: FloatArray) -> FloatArray:
            scaled = (inverses @ table[:, :, None])[:, :, 0] if self._factored else table / (diagonal + floors)
            # Adding the same to every class changes no probability.
            return scaled - scaled.sum(axis=0) / len(scaled) if len(scaled) > 1 else scaled

        return apply


def _conjugate_gradients(
    multiply: Operator, precondition: Operator, right: FloatArray, shrink: float
) -> tuple[FloatArray, bool]:
    """Solve until the squared residual has shrunk by this factor, and tell whether it did."""
    solution, residual = np.zeros_like(right), right.copy()
    direction = precondition(residual)
    size = float(np.vdot(residual, direction))
    goal = shrink * size
    for _ in range(_INNER_STEPS):
        image = multiply(direction)
        curvature = float(np.vdot(direction, image))
        if curvature <= 0:
            return (solution if solution.any() else direction), not size
        solution += size / curvature * direction
        residual -= size / curvature * image
        scaled, earlier = precondition(residual), size
        size = float(np.vdot(residual, scaled))
        if size <= goal:
            return solution, True
        direction = scaled + size / earlier * direction
    return solution, False
