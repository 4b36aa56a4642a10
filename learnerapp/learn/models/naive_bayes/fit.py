"""Naive Bayes, with Gaussian or kernel densities for numbers and add-one shares for categories."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.moments import Moments, first_positive, floored
from learnerapp.learn.models.naive_bayes.model import NaiveBayes
from learnerapp.learn.models.response import log_priors

_CELLS_PER_WIDTH = 10
"""Values within a tenth of the kernel's width share one curve, at their mean, which keeps scoring quick."""

Mixtures = tuple[FloatArray, IntArray, FloatArray, FloatArray]
"""One class's widths and numbers of curves, column by column, and all the curves' centers and masses."""


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[NaiveBayes]:
    return [_fit(data, settings) for settings in batch]


def _fit(data: TrainingSet, settings: Settings) -> NaiveBayes:
    overall = Moments.of(data.x, data.weights).spreads
    numeric = np.flatnonzero(~data.dummy & (overall > 0))
    mixtures: list[Mixtures] = []
    for k in range(data.classes):
        x, weights = data.x[data.y == k][:, numeric], data.weights[data.y == k]
        cloud = Moments.of(x, weights)
        spreads = floored(cloud.spreads, overall[numeric])
        if settings["distribution"] == "kernel":
            mixtures.append(_kernels(np.ascontiguousarray(x.T), weights, spreads, settings["width"]))
        else:
            mixtures.append((spreads, np.ones(len(numeric), np.int64), cloud.mean, np.ones(len(numeric))))
    widths, counts, centers, masses = (np.concatenate(parts) for parts in zip(*mixtures, strict=True))
    starts = np.concatenate([[0], np.cumsum(counts)])
    return NaiveBayes(
        log_priors(data), _log_shares(data), numeric, widths.reshape(data.classes, -1), starts, centers, masses
    )


def _kernels(columns: FloatArray, weights: FloatArray, spreads: FloatArray, multiple: float) -> Mixtures:
    order = np.argsort(columns, axis=1)
    values, masses = np.take_along_axis(columns, order, axis=1), (weights / weights.sum())[order]
    mad = np.median(np.abs(values - np.median(values, axis=1, keepdims=True)), axis=1)
    widths = multiple * first_positive(mad / 0.6745, spreads) * (4 / (3 * len(weights))) ** 0.2
    cells = np.floor((values - values[:, :1]) * (_CELLS_PER_WIDTH / widths)[:, None])
    opens = np.diff(cells, axis=1, prepend=-1) > 0
    starts = np.flatnonzero(opens)
    totals = np.add.reduceat(masses.ravel(), starts)
    return widths, opens.sum(axis=1), np.add.reduceat((masses * values).ravel(), starts) / totals, totals


def _log_shares(data: TrainingSet) -> FloatArray:
    logs = np.zeros((data.x.shape[1], data.classes))
    levels, source = data.x[:, data.dummy], data.source[data.dummy]
    for k in range(data.classes):
        weights = data.weights[data.y == k]
        # A class's weight belongs in its prior, and must not change how much the added one smooths.
        counts = (weights / weights.mean()) @ levels[data.y == k] + 1
        logs[data.dummy, k] = np.log(counts / np.bincount(source, counts)[source])
    return logs
