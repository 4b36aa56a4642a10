"""Penalized linear models on random features of a Gaussian kernel."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.kernel_approximation.model import RandomFeatures, waves
from learnerapp.learn.models.kernel_approximation.presets import affordable_features
from learnerapp.learn.models.linear import penalized


def fit(data: TrainingSet, batch: Sequence[Settings], loss: str) -> list[RandomFeatures]:
    rows, columns = data.x.shape
    count = affordable_features(batch[0]["features"], rows, columns)
    random = np.random.default_rng(data.seed)
    frequencies = random.normal(0, math.sqrt(2) / batch[0]["kernel_scale"], (columns, count))
    # Angles near zero keep their digits, wherever the columns are centered.
    phases = random.uniform(0, 2 * math.pi, count) - data.x.mean(axis=0) @ frequencies
    features = np.empty((rows, count))
    for block in row_blocks(rows, count):
        features[block] = waves(data.x[block], frequencies, phases)
    expanded = replace(data, x=features, source=np.arange(count), dummy=np.zeros(count, np.bool_))
    return [RandomFeatures(frequencies, phases, model, model.notices) for model in penalized.fit(expanded, batch, loss)]
