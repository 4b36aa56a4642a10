"""The lasso and the elastic net, by scikit-learn."""

from dataclasses import replace

import numpy as np
from sklearn.linear_model import ElasticNet, LassoLars

from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.gram import center_columns
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.response import standard_response
from learnerapp.learn.models.sklearn_adapter import fit_linear, fit_quietly

_PASSES = 3000
_PATH_COLUMNS = 500
_NEAR = 1e-3
"""A fit counts as settled if its objective is provably this near the best. The response has a variance of 1."""


def fit_elastic_net(data: TrainingSet, strength: float, l1_ratio: float) -> Linear:
    """The penalty is strength (l1_ratio sum(|b|) + (1 - l1_ratio) |b|²/2)."""
    tall = len(data.x) > data.x.shape[1]
    solver = ElasticNet(strength, l1_ratio=l1_ratio, precompute=tall, tol=1e-7, max_iter=_PASSES, warm_start=True)
    model = fit_linear(solver, data)
    if not model.notices:
        return model
    # Coordinate descent crawls on columns as alike as a spectrum's. Least angle regression is exact there, but can
    # stop early on columns that repeat others; so descent goes on from whichever of the two is lower.
    x, roots = data.x.copy(), np.sqrt(data.weights / len(data.x))
    center_columns(x, data.weights)
    x *= roots[:, None]
    y, lasso, ridge = roots * standard_response(data).values, strength * l1_ratio, strength * (1 - l1_ratio)

    def objective(b: FloatArray) -> float:
        return float(np.sum((y - x @ b) ** 2) + ridge * b @ b) / 2 + lasso * float(np.abs(b).sum())

    solver.coef_ = min(solver.coef_, _by_least_angles(x, y, lasso, ridge, y - x @ solver.coef_), key=objective)
    model = fit_linear(solver, data)
    return replace(model, notices=()) if solver.dual_gap_ < _NEAR else model


def _by_least_angles(x: FloatArray, y: FloatArray, lasso: float, ridge: float, residuals: FloatArray) -> FloatArray:
    """The b that minimizes |y - x b|²/2 + lasso sum(|b|) + ridge |b|²/2."""
    columns, table = np.arange(x.shape[1]), x
    if ridge:
        # The ridge takes one more row for each column, so only those that pull hardest take part.
        columns = np.argsort(-np.abs(residuals @ x), kind="stable")[:_PATH_COLUMNS]
        table, y = np.vstack([x[:, columns], ridge**0.5 * np.eye(len(columns))]), np.pad(y, (0, len(columns)))
    # It compares its penalty with an absolute tolerance, so the response is put in units that make the penalty 1.
    unit = lasso / len(y)
    path = LassoLars(1.0, fit_intercept=False, max_iter=_PASSES)
    fit_quietly(path, table, y / unit)
    coefficients = np.zeros(x.shape[1])
    coefficients[columns] = path.coef_ * unit
    return coefficients
