"""Gaussian process regression, with hyperparameters of maximum likelihood."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.gram import center_columns
from learnerapp.learn.kernels.kernel_functions import Kernel, KernelForm
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.gaussian_process.likelihood import (
    MIXTURE,
    NOISE,
    SCALES,
    SIGNAL,
    Likelihood,
    LikelihoodPoint,
)
from learnerapp.learn.models.gaussian_process.model import GaussianProcess
from learnerapp.learn.models.gaussian_process.posterior import condition
from learnerapp.learn.models.gaussian_process.presets import LIKELIHOOD_ROWS, is_rough
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.response import standard_response
from learnerapp.learn.models.svm.model import KernelExpansion

_SCOUTING_ROWS = (200, 700)
_LEAST_NOISE = 0.01
"""As a share of the response's standard deviation."""


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[GaussianProcess]:
    return [_fit(data, settings) for settings in batch]


def _fit(data: TrainingSet, settings: Settings) -> GaussianProcess:
    response = standard_response(data)
    level = 0.0 if settings["basis"] == "zero" else response.mean
    y = (data.y - level) / response.deviation
    x = data.x.copy()
    means = center_columns(x, data.weights)
    order = np.random.default_rng(data.seed).permutation(len(x))
    subset = order[:LIKELIHOOD_ROWS]
    axes = _trend_axes(x[subset]) if settings["basis"] == "linear" else np.zeros((x.shape[1], 0))
    basis = np.column_stack([x @ axes, np.ones((len(x), int(settings["basis"] != "zero")))])

    def likelihood(rows: IntArray, rough: bool) -> Likelihood:
        return Likelihood(KernelForm(settings["kernel"]), x[rows], y[rows], data.weights[rows], basis[rows], rough)

    sizes = [size for size in _SCOUTING_ROWS if 1.5 * size < len(subset)]
    stages = [likelihood(order[:size], rough=index > 0) for index, size in enumerate((*sizes, len(subset)))]
    if sizes and not is_rough(len(subset), settings):
        stages.append(likelihood(subset, rough=False))
    best = _most_likely(stages, x, y, settings, response.deviation)
    del stages
    if len(x) == len(subset) and best.factor.itemsize < x.itemsize:
        best = likelihood(subset, rough=False).at(best.point)
    scales = np.exp(best.point[SCALES:]) * np.ones(x.shape[1])
    kernel = Kernel(best.kernel.form, 1.0, best.kernel.mixture)
    signal, noise = math.exp(best.point[SIGNAL]), math.exp(best.point[NOISE])
    rows, duals, trend = subset, signal * best.duals, best.trend
    del best
    if len(x) > len(subset):
        rows, duals = condition(kernel, x / scales, y - basis @ trend, noise / signal / data.weights, order)

    slopes = response.deviation * (axes @ trend[: axes.shape[1]])
    intercept = level + response.deviation * trend[axes.shape[1] :].sum() - means @ slopes
    expansion = KernelExpansion(
        kernel, data.x[rows] / scales, np.array([0, len(rows)]), response.deviation * duals[:, None], np.zeros(1)
    )
    return GaussianProcess(
        Linear(slopes[:, None], np.array([intercept])), scales, expansion, response.deviation * math.sqrt(noise)
    )


def _trend_axes(x: FloatArray) -> FloatArray:
    """Uncorrelated combinations of the columns, few enough to leave half the rows for the process itself."""
    deviations = np.sqrt(np.mean(x**2, axis=0))
    deviations[deviations == 0] = 1
    _, values, vectors = np.linalg.svd(x / deviations, full_matrices=False)
    count = min(np.count_nonzero(values > 1e-6 * values.max(initial=0)), len(x) // 2)
    return (vectors[:count] / deviations).T * (math.sqrt(len(x)) / values[:count])


def _most_likely(
    stages: list[Likelihood], x: FloatArray, y: FloatArray, settings: Settings, deviation: float
) -> LikelihoodPoint:
    """Climb from several length scales, on the fewest rows, then go on from the best with more and more rows."""
    variances = x.var(axis=0)
    reach = math.log(variances.sum() or 1) / 2
    power = math.log(np.mean(y**2) or 1)
    start = np.array([power, math.log(0.1), 0, reach])
    low = np.array([-14, 2 * math.log(_LEAST_NOISE), -7, reach - 12])
    high = np.array([power + 12, power + 2, 12, reach + 9])
    if settings["noise"] is not None:
        low[NOISE] = high[NOISE] = 2 * math.log(settings["noise"] / deviation)
    if settings["kernel_scale"] is not None and settings["isotropic"]:
        low[SCALES] = high[SCALES] = math.log(settings["kernel_scale"])
    if settings["kernel"] != KernelForm.RATIONAL_QUADRATIC:
        low[MIXTURE] = high[MIXTURE] = 0

    first, full = stages[0], stages[-1]
    starts = np.unique([np.clip(start + shift * np.eye(4)[SCALES], low, high) for shift in (-2.0, 0.0)], axis=0)
    peaks = [first.maximize(first.at(point), low, high, 1e-3 if first is full else 0.02) for point in starts]
    best = min(peaks, key=lambda peak: peak.value)
    for before, stage in pairwise(stages):
        # A few rows can look like pure noise where many do not, and from there no slope leads back.
        doubtful = best.point[NOISE] > math.log(0.5) or best.point[SCALES] < reach - 2
        points = [best.point, *(starts if doubtful and stage.size > before.size else [])]
        best = min(map(stage.at, points), key=lambda place: place.value)
        best = stage.maximize(best, low, high, 0.02)
    if first is full:
        best = full.maximize(best, low, high, 1e-6)
    if settings["isotropic"] or x.shape[1] < 2:
        return best
    # Each column's scale starts where all columns count alike, whatever their units.
    units = np.log(np.where(variances > 0, variances, 1) * len(variances)) / 2
    point = np.append(best.point[:SCALES], units + np.clip(best.point[SCALES] - reach, -2, 2))
    return full.maximize(full.at(point), np.append(low[:SCALES], units - 9), np.append(high[:SCALES], units + 9), 0.02)
