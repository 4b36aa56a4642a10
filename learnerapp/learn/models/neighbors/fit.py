"""Nearest neighbors. The models of a batch share their rows, and are scored from one search."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.moments import Moments, principal_axes
from learnerapp.learn.models.neighbors.model import Distance, Neighbors

_POWERS = {"equal": 0, "inverse": 1, "squared-inverse": 2}


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[Neighbors]:
    distance = Distance(batch[0]["distance"])
    whitening = _whitening(data.x) if distance is Distance.MAHALANOBIS else None
    return [
        Neighbors(
            data.x,
            data.y,
            data.weights,
            max(data.classes, 1),
            min(settings["neighbors"], len(data.y)),
            _POWERS[settings["weight"]],
            distance,
            whitening,
        )
        for settings in batch
    ]


def _whitening(x: FloatArray) -> FloatArray:
    """Directions in which the rows do not vary are ignored."""
    cloud = Moments.of(x, np.ones(len(x)))
    spreads = np.where(cloud.spreads > 0, cloud.spreads, np.inf)
    variances, axes = principal_axes(cloud.deviations / spreads, cloud.freedom)
    if not len(variances):
        return np.zeros((x.shape[1], 1))
    return np.ascontiguousarray(axes / np.sqrt(variances) / spreads[:, None])
