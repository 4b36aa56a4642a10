"""Fitting a scikit-learn estimator and copying its public arrays into a Fitted record, which predicts without it."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning

from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.gram import center_columns
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import UNSETTLED, Linear, Link
from learnerapp.learn.models.response import standard_response
from learnerapp.learn.models.tree.model import LEAF, Forest, Tree


def fit_quietly(estimator: Any, x: FloatArray, y: FloatArray, weights: FloatArray | None = None) -> bool:
    """Fit the estimator, and tell whether it converged. Its warnings go no further."""
    weighting = {"sample_weight": weights} if weights is not None and (weights != 1).any() else {}
    with warnings.catch_warnings(record=True) as caught, config_context(assume_finite=True):
        warnings.simplefilter("always")
        estimator.fit(x, y, **weighting)
    return not any(issubclass(warning.category, ConvergenceWarning) for warning in caught)


def fit_linear(estimator: Any, data: TrainingSet, units: FloatArray | float = 1.0) -> Linear:
    """For an estimator with `coef_` and `intercept_`: a regressor, or a classifier whose sums are log odds.

    It sees a standardized response, and centered columns divided by `units`.
    """
    x = data.x.copy()
    means = center_columns(x, data.weights)
    x /= units
    response = standard_response(data)
    converged = fit_quietly(estimator, x, data.y if data.classes else response.values, data.weights)
    coefficients, intercepts = (np.atleast_2d(estimator.coef_) / units).T, np.atleast_1d(estimator.intercept_)
    if not data.classes:
        coefficients, intercepts = coefficients * response.deviation, intercepts * response.deviation + response.mean
    elif data.classes == 2:
        coefficients, intercepts = np.insert(coefficients, 0, 0, axis=1), np.insert(intercepts, 0, 0)
    link, notices = Link.SOFTMAX if data.classes else Link.IDENTITY, () if converged else (UNSETTLED,)
    return Linear(np.ascontiguousarray(coefficients), intercepts - means @ coefficients, link, notices=notices)


def fit_forest(estimator: Any, data: TrainingSet) -> Forest:
    """For an estimator that averages the trees in its `estimators_`."""
    # Its trees work in single precision with absolute tolerances, so they are given units that an outlier cannot set.
    centers = np.median(data.x, axis=0)
    sizes = np.abs(data.x - centers)
    typical = np.median(sizes, axis=0)
    units = np.where(typical > 0, typical, np.where(sizes.any(axis=0), sizes.mean(axis=0), 1))
    response = standard_response(data)
    x = np.clip((data.x - centers) / units, -1e30, 1e30)
    fit_quietly(estimator, x, data.y if data.classes else response.values, data.weights)
    trees = (_copy_tree(member.tree_, centers, units) for member in estimator.estimators_)
    forest = replace(Forest.of(trees, np.zeros(max(data.classes, 1))), average=True)
    return forest if data.classes else replace(forest, values=forest.values * response.deviation + response.mean)


def _copy_tree(tree: Any, centers: FloatArray, units: FloatArray) -> Tree:
    """Renumbered so that siblings are adjacent: split s makes nodes 2s + 1 and 2s + 2."""
    split = tree.children_left >= 0
    order = np.append(0, np.column_stack([tree.children_left[split], tree.children_right[split]]))
    columns = np.where(split, tree.feature, LEAF)
    # There a value equal to the threshold goes to the first child, and here to the second.
    thresholds = np.nextafter(centers[columns] + units[columns] * tree.threshold, np.inf)
    return Tree(
        columns[order].astype(np.int32),
        np.where(split, thresholds, 0)[order],
        np.where(split, 2 * np.cumsum(split) - 1, 0)[order].astype(np.int32),
        tree.value[order, 0],
        tree.n_node_samples[order].astype(np.int64),
    )
