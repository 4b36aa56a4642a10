"""Linear models that minimize a mean loss plus lambda |b|²/2 (ridge) or lambda sum(|b|) (lasso).

The intercept is free, and a numeric response is standardized first, so lambda does not depend on its units.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.gram import center_columns, independent_columns, solve_ridge, weighted_gram
from learnerapp.learn.models.base import Fitted, TrainingSet
from learnerapp.learn.models.linear.descent import (
    Loss,
    descend,
    descend_stochastically,
    logistic_loss,
    margin_loss,
    squared_loss,
)
from learnerapp.learn.models.linear.lasso import solve_lasso
from learnerapp.learn.models.linear.model import Linear, Link
from learnerapp.learn.models.linear.terms import usable_columns
from learnerapp.learn.models.response import standard_response
from learnerapp.learn.models.svm.linear_solver import solve_linear
from learnerapp.learn.models.svm.machines import Machine, linear_machines

_ROUNDINGS = (1.0, 0.1, 0.01)
"""Ever narrower roundings of the hinge, each fit starting from the last."""


def fit(data: TrainingSet, batch: Sequence[Settings], loss: str, **fixed: str) -> Sequence[Fitted]:
    batch = [{"solver": "batch", **settings, **fixed} for settings in batch]
    if loss == "svm":
        return [linear_machines(data, partial(_svm, data, settings)) for settings in batch]
    x = data.x.copy()
    means = center_columns(x, data.weights)
    if loss == "logistic":
        return [_logistic(data, x, means, settings) for settings in batch]
    return _least_squares(data, x, means, batch)


def fit_logistic(data: TrainingSet, batch: Sequence[Settings]) -> list[Linear]:
    """Maximum likelihood, as log odds against the first class. A column that earlier ones explain is left out."""
    columns = usable_columns(data)
    x = data.x.take(columns, axis=1)
    means = center_columns(x, data.weights)
    strength = 0.0
    if len(columns) < len(x) - 1:
        kept = independent_columns(weighted_gram(x, data.weights))
        columns, x, means = columns[kept], x.take(kept, axis=1), means[kept]
    else:
        strength = 1 / len(x)
    model = _logistic(data, x, means, {"lambda": strength, "penalty": "ridge", "solver": "batch"})
    coefficients = np.zeros((data.x.shape[1], data.classes))
    coefficients[columns] = model.coefficients - model.coefficients[:, :1]
    return [replace(model, coefficients=coefficients, intercepts=model.intercepts - model.intercepts[0])] * len(batch)


def _descend(x: FloatArray, losses: list[Loss], outputs: int, settings: Settings, seed: int) -> FloatArray:
    ridge, lasso = (settings["lambda"], 0.0) if settings["penalty"] == "ridge" else (0.0, settings["lambda"])
    if settings["solver"] == "sgd":
        return descend_stochastically(x, losses[-1], outputs, ridge, lasso, seed)
    return descend(x, losses, outputs, ridge, lasso)


def _logistic(data: TrainingSet, x: FloatArray, means: FloatArray, settings: Settings) -> Linear:
    loss = logistic_loss(data.y.astype(np.int64), data.weights)
    table = _descend(x, [loss], 1 if data.classes == 2 else data.classes, settings, data.seed)
    if data.classes == 2:
        table = np.vstack([np.zeros_like(table), table])
    return Linear(table[:, :-1].T.copy(), table[:, -1] - table[:, :-1] @ means, Link.SOFTMAX)


def _svm(data: TrainingSet, settings: Settings, x: FloatArray, machine: Machine) -> tuple[FloatArray, float]:
    unit, epsilon = machine.response.deviation, settings.get("epsilon", 0.0)
    if settings["penalty"] == "ridge" and settings["solver"] == "batch":
        return solve_linear(x, machine.margins(unit / (settings["lambda"] * len(data.x)), epsilon))
    # The loss is a mean over the whole table, of which a pair of classes is only a part.
    margins = machine.margins(unit * len(x) / len(data.x), epsilon)
    table = _descend(x, [margin_loss(margins, width) for width in _ROUNDINGS], 1, settings, data.seed)
    return table[0, :-1], float(table[0, -1])


def _least_squares(data: TrainingSet, x: FloatArray, means: FloatArray, batch: Sequence[Settings]) -> list[Linear]:
    """The settings differ only in lambda."""
    response = standard_response(data)
    y, penalties = response.values, [settings["lambda"] * len(x) for settings in batch]
    if batch[0]["solver"] == "sgd":
        solutions = [_descend(x, [squared_loss(y, data.weights)], 1, settings, data.seed)[0, :-1] for settings in batch]
    elif batch[0]["penalty"] == "lasso":
        solutions = [solve_lasso(x, y, data.weights, penalty) for penalty in penalties]
    else:
        solutions = solve_ridge(x, y, data.weights, penalties)
    scaled = (response.deviation * solution[:, None] for solution in solutions)
    return [Linear(coefficients, response.mean - means @ coefficients) for coefficients in scaled]
