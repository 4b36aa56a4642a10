"""The model that ignores the predictors."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import Linear, Link


def log_priors(data: TrainingSet) -> FloatArray:
    return np.log(np.bincount(data.y.astype(np.int64), data.weights, data.classes) / data.weights.sum())


def constant_sums(data: TrainingSet) -> tuple[FloatArray, Link]:
    """The intercepts and link that predict the class shares, or the mean."""
    if data.classes:
        return log_priors(data), Link.SOFTMAX
    return np.array([np.average(data.y, weights=data.weights)]), Link.IDENTITY


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[Linear]:
    intercepts, link = constant_sums(data)
    return [Linear(np.zeros((data.x.shape[1], len(intercepts))), intercepts, link)] * len(batch)
