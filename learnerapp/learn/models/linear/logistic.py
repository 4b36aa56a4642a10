"""Logistic regression: multinomial for more than two classes, with a free intercept."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.gram import center_columns, independent_columns, weighted_gram
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.descent import descend, logistic_loss
from learnerapp.learn.models.linear.model import UNSETTLED, Linear, Link
from learnerapp.learn.models.linear.newton import fit_newton
from learnerapp.learn.models.linear.terms import usable_columns
from learnerapp.learn.models.linear.units import narrowing_units
from learnerapp.learn.models.response import constant_sums

_MANY_COLUMNS = 500
_ROUGH_TOLERANCE, _TOLERANCE = 1e-3, 1e-7
_UNSETTLED_SLOPE = 1e-3


def fit_unpenalized(data: TrainingSet, batch: Sequence[Settings]) -> list[Linear]:
    """Maximum likelihood, as log odds against the first class. A column that earlier ones explain is left out."""
    columns = usable_columns(data)
    x = data.x.take(columns, axis=1)
    coefficients = np.zeros((data.x.shape[1], data.classes))
    if not len(columns):
        model = Linear(coefficients[:0], *constant_sums(data))
    elif len(columns) >= len(x) - 1:
        model = fit_newton(replace(data, x=x), 1 / len(x))
    else:
        centered = x.copy()
        center_columns(centered, data.weights)
        covariance = weighted_gram(centered, data.weights / len(x))
        kept = independent_columns(covariance)
        columns = columns[kept]
        model = _maximize_likelihood(replace(data, x=x.take(kept, axis=1)), covariance[np.ix_(kept, kept)])
    coefficients[columns] = model.coefficients - model.coefficients[:, :1]
    return [replace(model, coefficients=coefficients, intercepts=model.intercepts - model.intercepts[0])] * len(batch)


def _maximize_likelihood(data: TrainingSet, covariance: FloatArray) -> Linear:
    """With no penalty any mixture of the columns has the same maximum, and an uncorrelated one reaches it soonest.

    Classes that can be separated have no maximum, and the way decides where the fit ends. It starts along the columns
    as they are, since uncorrelated ones would give noise as much say as the main directions.
    """
    start = _descend(data, 0, _ROUGH_TOLERANCE)
    mixing = np.diag(covariance.diagonal() ** -0.5)
    if len(mixing) <= _MANY_COLUMNS:
        variances, axes = np.linalg.eigh(mixing @ covariance @ mixing)
        mixing = mixing @ axes / np.sqrt(np.maximum(variances, 1e-12))
    mixed = replace(data, x=(data.x - data.x[0]) @ mixing)
    unmixed = np.asarray(np.linalg.solve(mixing, start.coefficients), np.float64)
    model = _descend(mixed, 0, _TOLERANCE, Linear(unmixed, start.intercepts + data.x[0] @ start.coefficients))
    errors = (model.score(mixed.x) - (data.y[:, None] == np.arange(data.classes))).T * data.weights
    settled = np.abs(errors @ mixed.x).max() / len(data.x) < _UNSETTLED_SLOPE
    coefficients = mixing @ model.coefficients
    intercepts = model.intercepts - data.x[0] @ coefficients
    return Linear(coefficients, intercepts, Link.SOFTMAX, notices=() if settled else (UNSETTLED,))


def fit_lasso(data: TrainingSet, strength: float, tolerance: float = 1e-5, start: Linear | None = None) -> Linear:
    """`start` is a fit to the same rows under a similar penalty, which can save steps."""
    if data.classes == 2:
        from sklearn.linear_model import LogisticRegression

        from learnerapp.learn.models.sklearn_adapter import fit_linear

        # liblinear penalizes its intercept as the coefficient of a constant column, so that column is made large.
        solver = LogisticRegression(
            C=1 / (strength * len(data.x)),
            l1_ratio=1,
            solver="liblinear",
            intercept_scaling=1000,
            tol=tolerance / 100,
            random_state=0,
        )
        return fit_linear(solver, data, narrowing_units(data.x.std(axis=0), strength, lasso=True, neglect=1e-6))
    # For more classes scikit-learn has only stochastic steps, which take many times as long and seldom settle.
    return _descend(data, strength, tolerance, start)


def _descend(data: TrainingSet, lasso: float, tolerance: float, start: Linear | None = None) -> Linear:
    x = data.x.copy()
    means = center_columns(x, data.weights)
    table = np.zeros((data.classes, x.shape[1] + 1))
    if start:
        table = np.column_stack([start.coefficients.T, start.intercepts + means @ start.coefficients])
    table = descend(x, [logistic_loss(data.y.astype(np.int64), data.weights)], lasso, table, tolerance)
    return Linear(table[:, :-1].T.copy(), table[:, -1] - table[:, :-1] @ means, Link.SOFTMAX)
