"""Logistic regression: multinomial for more than two classes, with a free intercept."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.gram import center_columns, independent_columns, weighted_gram
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.descent import descend, logistic_loss
from learnerapp.learn.models.linear.model import Linear, Link
from learnerapp.learn.models.linear.terms import usable_columns
from learnerapp.learn.models.linear.units import narrowing_units
from learnerapp.learn.models.response import constant_sums
from learnerapp.learn.models.sklearn_adapter import fit_linear

_FEW_TERMS, _MOST_FACTORED_TERMS = 120, 1000
"""Factoring the Hessian is quickest up to the first number of coefficients, and the last resort up to the second."""
_MANY_COLUMNS = 500
_USUAL_SPREAD = 0.3


def fit_unpenalized(data: TrainingSet, batch: Sequence[Settings]) -> list[Linear]:
    """Maximum likelihood, as log odds against the first class. A column that earlier ones explain is left out."""
    columns = usable_columns(data)
    x = data.x.take(columns, axis=1)
    coefficients = np.zeros((data.x.shape[1], data.classes))
    if not len(columns):
        model = Linear(coefficients[:0], *constant_sums(data))
    elif len(columns) >= len(x) - 1:
        model = fit_ridge(replace(data, x=x), 1 / len(x))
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
    """With no penalty any mixture of the columns gives the same fit, and an uncorrelated one gives it soonest."""
    mixing = np.diag(covariance.diagonal() ** -0.5)
    if len(mixing) <= _MANY_COLUMNS:
        variances, axes = np.linalg.eigh(mixing @ covariance @ mixing)
        mixing = mixing @ axes / np.sqrt(np.maximum(variances, 1e-12))
    solver = LogisticRegression(C=np.inf, tol=3e-8, max_iter=1000)
    model = fit_linear(solver, replace(data, x=(data.x - data.x[0]) @ mixing))
    coefficients = mixing @ model.coefficients
    return replace(model, coefficients=coefficients, intercepts=model.intercepts - data.x[0] @ coefficients)


def fit_ridge(data: TrainingSet, strength: float) -> Linear:
    rows, columns = data.x.shape
    terms, spreads = columns * (data.classes if data.classes > 2 else 1), data.x.std(axis=0)
    # Columns that are all small, as random features are, would settle far later than the intercept. Enlarging them
    # alike and the penalty to match gives the same fit.
    gain = max(1, _USUAL_SPREAD / (spreads.max() or 1))
    units = narrowing_units(spreads, strength, lasso=False, neglect=1e-7) / gain

    def fit(solver: str, tolerance: float, steps: int) -> Linear:
        estimator = LogisticRegression(C=1 / (strength * rows * gain**2), solver=solver, tol=tolerance, max_iter=steps)
        return fit_linear(estimator, data, units)

    if terms > _FEW_TERMS:
        model = fit("newton-cg", 1e-6, 100) if columns <= _MANY_COLUMNS else fit("lbfgs", 3e-6, 1000)
        if not model.notices or terms > _MOST_FACTORED_TERMS:
            return model
    return fit("newton-cholesky", 1e-7, 100)


def fit_lasso(data: TrainingSet, strength: float, tolerance: float = 1e-5, start: Linear | None = None) -> Linear:
    """`start` is a fit to the same rows under a similar penalty, which can save steps."""
    if data.classes == 2:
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
    x = data.x.copy()
    means = center_columns(x, data.weights)
    table = np.zeros((data.classes, x.shape[1] + 1))
    if start:
        table = np.column_stack([start.coefficients.T, start.intercepts + means @ start.coefficients])
    table = descend(x, [logistic_loss(data.y.astype(np.int64), data.weights)], strength, table, tolerance)
    return Linear(table[:, :-1].T.copy(), table[:, -1] - table[:, :-1] @ means, Link.SOFTMAX)
