"""Penalized linear models on random features of a Gaussian kernel."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import blas, cho_factor, cho_solve

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.kernels.gram import tall_blocks
from learnerapp.learn.models.base import Fitted, TrainingSet
from learnerapp.learn.models.kernel_approximation.model import RandomFeatures, waves
from learnerapp.learn.models.kernel_approximation.presets import affordable_features
from learnerapp.learn.models.linear import penalized
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.response import standard_response

_LEAST_RIDGE = 0.05
"""Times the rows. A weaker penalty would not drown the rounding of single precision."""


def fit(data: TrainingSet, batch: Sequence[Settings], loss: str) -> list[RandomFeatures]:
    rows, columns = data.x.shape
    count = affordable_features(batch[0]["features"], rows, columns)
    random, center = np.random.default_rng(data.seed), data.x.mean(axis=0)
    frequencies = random.normal(0, math.sqrt(2) / batch[0]["kernel_scale"], (columns, count))
    shifts = random.uniform(0, 2 * math.pi, count)
    # The waves are no more exact than single precision, in which their products take half the time.
    singles, offsets = frequencies.astype(np.float32), shifts.astype(np.float32)

    def features(dtype: type) -> FloatArray:
        table: FloatArray = np.empty((rows, count), dtype)
        for block in tall_blocks(rows, count):
            x = (data.x[block] - center).astype(np.float32)
            for some in row_blocks(count, len(x)):
                part = waves(x, singles[:, some], offsets[some])
                np.multiply(part, math.sqrt(part.shape[1] / count), out=table[block, some])
        return table

    ridge = loss == "least-squares" and batch[0]["penalty"] == "ridge"
    models: dict[float, Fitted] = {}
    if strengths := [each["lambda"] for each in batch if ridge and each["lambda"] * rows >= _LEAST_RIDGE]:
        models |= zip(strengths, _ridge(features(np.float32), data, strengths), strict=True)
    if others := [settings for settings in batch if settings["lambda"] not in models]:
        precision = np.float32 if loss == "svm" and batch[0]["penalty"] == "ridge" else np.float64
        expanded = replace(data, x=features(precision), source=np.arange(count), dummy=np.zeros(count, np.bool_))
        models |= zip((each["lambda"] for each in others), penalized.fit(expanded, others, loss), strict=True)
    # Angles near zero keep their digits, wherever the columns are centered.
    phases = shifts - center @ frequencies
    chosen = (models[settings["lambda"]] for settings in batch)
    return [RandomFeatures(frequencies, phases, model, model.notices) for model in chosen]


def _ridge(features: FloatArray, data: TrainingSet, strengths: list[float]) -> list[Linear]:
    """Through the products of the rows or of the features, whichever are fewer. It overwrites the features."""
    shares, response = data.weights / data.weights.sum(), standard_response(data)
    means, roots = shares.astype(np.float32) @ features, np.sqrt(shares)
    features -= means
    features *= roots.astype(np.float32)[:, None]
    wide, y = features.shape[1] > len(features), (roots * response.values).astype(np.float32)
    gram, models = blas.ssyrk(1.0, features.T, trans=wide), []
    for strength in strengths:
        system = gram.astype(np.float64)
        np.fill_diagonal(system, system.diagonal() + strength)
        solved = cho_solve(cho_factor(system, overwrite_a=True), y if wide else y @ features).astype(np.float32)
        coefficients = response.deviation * (solved @ features if wide else solved).astype(np.float64)[:, None]
        models.append(Linear(coefficients, response.mean - means @ coefficients))
    return models
