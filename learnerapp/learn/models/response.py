"""What the response alone says: its standard units, or the shares of its classes."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import Link


@dataclass(frozen=True, eq=False)
class Response:
    """In standard units, where penalties and tolerances mean the same for every table."""

    values: FloatArray
    mean: float
    deviation: float


def standard_response(data: TrainingSet) -> Response:
    mean = float(data.y[0] + np.average(data.y - data.y[0], weights=data.weights))
    centered = data.y - mean
    deviation = float(np.sqrt(data.weights @ centered**2 / max(len(centered) - 1, 1))) or 1.0
    return Response(centered / deviation, mean, deviation)


def log_priors(data: TrainingSet) -> FloatArray:
    return np.log(np.bincount(data.y.astype(np.int64), data.weights, data.classes) / data.weights.sum())


def constant_sums(data: TrainingSet) -> tuple[FloatArray, Link]:
    """The intercepts and link that predict the class shares, or the mean."""
    if data.classes:
        return log_priors(data), Link.SOFTMAX
    return np.array([np.average(data.y, weights=data.weights)]), Link.IDENTITY
