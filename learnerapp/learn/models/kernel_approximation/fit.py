"""Penalized linear models on random features of a Gaussian kernel."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.linalg import blas, cho_factor, cho_solve

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.models.base import Fitted, TrainingSet
from learnerapp.learn.models.kernel_approximation.model import RandomFeatures, waves
from learnerapp.learn.models.kernel_approximation.presets import affordable_features
from learnerapp.learn.models.linear import penalized
from learnerapp.learn.models.linear.model import Linear

_MANY_FEATURES = 2048
"""From so many on, the products that take the time are worked out in single precision."""
_LEAST_RIDGE = 0.05
"""Times the rows. A weaker penalty would not drown that precision's rounding."""


def fit(data: TrainingSet, batch: Sequence[Settings], loss: str) -> list[RandomFeatures]:
    rows, columns = data.x.shape
    count = affordable_features(batch[0]["features"], rows, columns)
    random, center = np.random.default_rng(data.seed), data.x.mean(axis=0)
    frequencies = random.normal(0, math.sqrt(2) / batch[0]["kernel_scale"], (columns, count))
    shifts = random.uniform(0, 2 * math.pi, count)
    precision: Any = np.float32 if count >= _MANY_FEATURES else np.float64
    factors = frequencies.astype(precision, copy=False), shifts.astype(precision)

    def features(dtype: type) -> FloatArray:
        table: FloatArray = np.empty((rows, count), dtype)
        for block in row_blocks(rows, min(count, _MANY_FEATURES)):
            table[block] = waves((data.x[block] - center).astype(precision), *factors)
        return table

    wide_ridge = loss == "least-squares" and batch[0]["penalty"] == "ridge" and count >= max(rows, _MANY_FEATURES)
    models: dict[float, Fitted] = {}
    if strengths := [each["lambda"] for each in batch if wide_ridge and each["lambda"] * rows >= _LEAST_RIDGE]:
        models |= zip(strengths, _wide_ridge(features(np.float32), data, strengths), strict=True)
    if others := [settings for settings in batch if settings["lambda"] not in models]:
        expanded = replace(data, x=features(np.float64), source=np.arange(count), dummy=np.zeros(count, np.bool_))
        models |= zip((each["lambda"] for each in others), penalized.fit(expanded, others, loss), strict=True)
    # Angles near zero keep their digits, wherever the columns are centered.
    phases = shifts - center @ frequencies
    chosen = (models[settings["lambda"]] for settings in batch)
    return [RandomFeatures(frequencies, phases, model, model.notices) for model in chosen]


def _wide_ridge(features: FloatArray, data: TrainingSet, strengths: list[float]) -> list[Linear]:
    """Through the products of the rows with each other. It centers the features in place."""
    shares, level = data.weights / data.weights.sum(), np.average(data.y, weights=data.weights)
    means = shares.astype(np.float32) @ features
    features -= means
    gram, models = blas.ssyrk(1.0, features.T, trans=1), []
    for strength in strengths:
        system = gram.astype(np.float64)
        np.fill_diagonal(system, system.diagonal() + strength / shares)
        duals = cho_solve(cho_factor(system, overwrite_a=True), data.y - level)
        size = np.abs(duals).max() or 1
        coefficients = size * ((duals / size).astype(np.float32) @ features).astype(np.float64)[:, None]
        models.append(Linear(coefficients, level - means @ coefficients))
    return models
