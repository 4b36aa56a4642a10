"""A numeric response in standard units, in which penalties and tolerances mean the same for every table."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.learn.models.base import TrainingSet


@dataclass(frozen=True, eq=False)
class Response:
    values: FloatArray
    mean: float
    deviation: float


def standard_response(data: TrainingSet) -> Response:
    mean = float(data.y[0] + np.average(data.y - data.y[0], weights=data.weights))
    centered = data.y - mean
    deviation = float(np.sqrt(data.weights @ centered**2 / max(len(centered) - 1, 1))) or 1.0
    return Response(centered / deviation, mean, deviation)
