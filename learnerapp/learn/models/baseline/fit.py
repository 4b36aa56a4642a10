"""The model that ignores the predictors."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.response import constant_sums


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[Linear]:
    intercepts, link = constant_sums(data)
    return [Linear(np.zeros((data.x.shape[1], len(intercepts))), intercepts, link)] * len(batch)
