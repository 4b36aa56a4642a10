"""Linear models that minimize a mean loss plus lambda |b|²/2 (ridge) or lambda sum(|b|) (lasso).

The intercept is free, and a numeric response is standardized first, so lambda does not depend on its units.
The modules that use scikit-learn are imported only where they are needed, which spares ridge regression that wait.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.gram import center_columns, solve_ridge
from learnerapp.learn.models.base import Fitted, TrainingSet
from learnerapp.learn.models.linear.descent import descend, margin_loss
from learnerapp.learn.models.linear.logistic import fit_lasso
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.linear.newton import fit_newton
from learnerapp.learn.models.response import standard_response
from learnerapp.learn.models.svm.linear_solver import solve_linear
from learnerapp.learn.models.svm.machines import Machine, linear_machines

_ROUNDINGS = (1.0, 0.1, 0.01)
"""Ever narrower roundings of the hinge, each fit starting from the last."""


def fit(data: TrainingSet, batch: Sequence[Settings], loss: str, **fixed: str) -> Sequence[Fitted]:
    """The settings differ only in lambda."""
    settings = {"solver": "batch", **batch[0], **fixed}
    strengths, lasso = [each["lambda"] for each in batch], settings["penalty"] == "lasso"
    if loss == "svm":
        return [linear_machines(data, partial(_svm, data, settings, strength)) for strength in strengths]
    if settings["solver"] == "sgd":
        from learnerapp.learn.models.linear.stochastic import fit_stochastically

        name = "log_loss" if data.classes else "squared_error"
        return [fit_stochastically(data, name, strength, lasso) for strength in strengths]
    if loss == "logistic":
        return [fit_lasso(data, strength) if lasso else fit_newton(data, strength) for strength in strengths]
    if lasso:
        from learnerapp.learn.models.linear.lasso import fit_elastic_net

        return [fit_elastic_net(data, strength, l1_ratio=1) for strength in strengths]
    return _ridge(data, strengths)


def _svm(
    data: TrainingSet, settings: Settings, strength: float, x: FloatArray, machine: Machine
) -> tuple[FloatArray, float]:
    unit, epsilon, lasso = machine.response.deviation, settings.get("epsilon", 0.0), settings["penalty"] == "lasso"
    # The loss is a mean over the whole table, of which a pair of classes is only a part.
    share = len(x) / len(data.x)
    if settings["solver"] == "sgd":
        from learnerapp.learn.models.linear.stochastic import fit_stochastically

        part = replace(data, x=x, y=machine.response.values, classes=min(data.classes, 2), weights=machine.weights)
        loss = "hinge" if machine.pair else "epsilon_insensitive"
        model = fit_stochastically(part, loss, strength / share, lasso, epsilon / unit)
        return model.coefficients[:, -1], float(model.intercepts[-1])
    if not lasso:
        return solve_linear(x, machine.margins(unit / (strength * len(data.x)), epsilon), data.classes)
    losses = [margin_loss(machine.margins(unit * share, epsilon), width) for width in _ROUNDINGS]
    table = descend(x, losses, strength, np.zeros((1, x.shape[1] + 1)))
    return table[0, :-1], float(table[0, -1])


def _ridge(data: TrainingSet, strengths: list[float]) -> list[Linear]:
    x, response = data.x.copy(), standard_response(data)
    means = center_columns(x, data.weights)
    solutions = solve_ridge(x, response.values, data.weights, [strength * len(x) for strength in strengths])
    scaled = (response.deviation * solution[:, None] for solution in solutions)
    return [Linear(coefficients, response.mean - means @ coefficients) for coefficients in scaled]
