"""The machines of a support vector model: one for regression, or one for each pair of classes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.gram import center_columns
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.response import Response, standard_response
from learnerapp.learn.models.svm.margins import Margins
from learnerapp.learn.models.svm.one_vs_one import OneVsOne


@dataclass(frozen=True, eq=False)
class Machine:
    rows: IntArray
    weights: FloatArray
    response: Response
    """Standardized for regression; -1 and 1 for a pair of classes."""
    pair: tuple[int, int] | None = None

    def margins(self, box: float, epsilon: float) -> Margins:
        """The problem in standard units, from a box and an epsilon in the response's own."""
        boxes = self.weights * (box / self.response.deviation)
        if self.pair:
            return Margins.between(self.response.values, boxes)
        return Margins(self.response.values, -boxes, boxes, epsilon / self.response.deviation)

    def in_own_units(self, coefficients: FloatArray, bias: float) -> tuple[FloatArray, float]:
        return coefficients * self.response.deviation, bias * self.response.deviation + self.response.mean


def machines(data: TrainingSet) -> Iterator[Machine]:
    if not data.classes:
        yield Machine(np.arange(len(data.y)), data.weights, standard_response(data))
    for earlier, later in combinations(range(data.classes), 2):
        rows = np.flatnonzero((data.y == earlier) | (data.y == later))
        signs = np.where(data.y[rows] == later, 1.0, -1.0)
        yield Machine(rows, data.weights[rows], Response(signs, 0.0, 1.0), (earlier, later))


def linear_machines(
    data: TrainingSet, solve: Callable[[FloatArray, Machine], tuple[FloatArray, float]]
) -> Linear | OneVsOne:
    """The model of what `solve` gives for each machine's centered rows: coefficients and a bias, in standard units."""
    columns, biases = [], []
    for machine in machines(data):
        x = data.x[machine.rows]
        means = center_columns(x, machine.weights)
        coefficients, bias = machine.in_own_units(*solve(x, machine))
        columns.append(coefficients)
        biases.append(bias - means @ coefficients)
    model = Linear(np.column_stack(columns), np.array(biases))
    if data.classes == 2:
        return replace(model, coefficients=model.coefficients * [-1, 1], intercepts=model.intercepts * [-1, 1])
    return OneVsOne(model, data.classes) if data.classes else model
