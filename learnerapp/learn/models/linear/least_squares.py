"""Ordinary and robust least squares. A term that earlier terms explain is left out."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.gram import center_columns, independent_columns, solve_gram, solve_ridge
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.linear.terms import Terms, build_terms, usable_columns

_BISQUARE = 4.685
_MAD_OF_NORMAL = 0.6745
_REWEIGHTINGS = 50


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[Linear]:
    return [_fit(build_terms(data, usable_columns(data), settings["terms"]), settings["robust"]) for settings in batch]


def _fit(terms: Terms, robust: bool) -> Linear:
    if len(terms) >= len(terms.data.x) - 1:
        # Such a fit passes through every row, which leaves no errors to tell outliers by.
        return _with_ridge(terms)
    return _reweighted(terms) if robust else _weighted(terms, terms.data.weights)


def _weighted(terms: Terms, weights: FloatArray) -> Linear:
    means, gram = terms.moments(weights)
    kept = independent_columns(gram[:-1, :-1])
    values = np.zeros(len(terms))
    values[kept] = solve_gram(gram[np.ix_(kept, kept)], gram[kept, -1])
    return terms.model(values, means)


def _with_ridge(terms: Terms) -> Linear:
    """Lambda is 1/n on terms of unit variance."""
    data = terms.data
    table = np.column_stack([terms.of(data.x), data.y])
    means = center_columns(table, data.weights)
    deviations = table[:, :-1].std(axis=0)
    deviations[deviations == 0] = 1
    (values,) = solve_ridge(table[:, :-1] / deviations, table[:, -1], data.weights, [1.0])
    return terms.model(values / deviations, means)


def _reweighted(terms: Terms) -> Linear:
    """Tukey's bisquare on residuals adjusted for leverage (DuMouchel and O'Brien, 1989)."""
    data = terms.data
    means, gram = terms.moments(data.weights)
    kept = independent_columns(gram[:-1, :-1])
    leverages = terms.leverages(kept, means, solve_gram(gram[np.ix_(kept, kept)], np.eye(len(kept))))
    adjustment = 1 / np.sqrt(1 - np.minimum(leverages, 0.9999))
    floor = 1e-6 * float(data.y.std()) or 1.0
    model = _weighted(terms, data.weights)
    residuals = data.y - model.score(data.x)[:, 0]
    for _ in range(_REWEIGHTINGS):
        sizes = np.abs(residuals) * adjustment
        # The fit can bring as many residuals to zero as it has terms, so those say nothing about the scale.
        scale = max(float(np.median(np.sort(sizes)[len(kept) :])) / _MAD_OF_NORMAL, floor)
        model = _weighted(terms, data.weights * np.maximum(1 - (sizes / (_BISQUARE * scale)) ** 2, 0) ** 2)
        previous, residuals = residuals, data.y - model.score(data.x)[:, 0]
        if np.abs(residuals - previous).max() <= 1e-6 * scale:
            break
    return model
