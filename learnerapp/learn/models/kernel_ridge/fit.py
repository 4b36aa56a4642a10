"""Kernel ridge with a weight for each column. Classes are fitted as 0/1 columns that share one kernel.

The weights and the penalty climb a Gaussian process's likelihood by a few steps of Adam, each on another small sample
of rows. So choosing them costs the same for any number of rows, and the few steps guard against overfitting.
"""

import math

import numpy as np
from scipy.linalg import lapack

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.kernel_functions import Kernel, KernelForm
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.gaussian_process.posterior import condition
from learnerapp.learn.models.kernel_ridge.model import KernelRidge
from learnerapp.learn.models.kernel_ridge.presets import SAMPLED_ROWS, STEPS

_RATE, _MOMENTUM, _MEMORY = 0.25, 0.7, 0.9
_LEAST_NOISE, _MOST_LOG_SIGNAL = 1e-6, 6.0
_SHARED, _SIGNAL, _NOISE = -3, -2, -1
"""Places among the logs that are climbed: after each column's own gain, the gain of all, and two variances."""


def fit(data: TrainingSet, settings: Settings) -> KernelRidge:
    targets = np.eye(data.classes)[data.y.astype(np.int64)] if data.classes else data.y[:, None]
    means = targets[0] + np.average(targets - targets[0], axis=0, weights=data.weights)
    targets = targets - means
    kernel, random = Kernel(KernelForm(settings["kernel"]), 1.0), np.random.default_rng(data.seed)
    # Of two classes, one column says it all.
    distinct = targets[:, 1:] if data.classes == 2 else targets
    gains, noise = _climb(kernel, data.x, distinct / (distinct.std() or 1), settings["evenness"], random)
    noise, x = settings["noise_ratio"] or noise, data.x * gains
    rows, coefficients = condition(kernel, x, targets, noise / data.weights, random.permutation(len(x)))
    return KernelRidge(kernel, gains, x[rows], np.ascontiguousarray(coefficients), means, noise)


def _climb(
    kernel: Kernel, x: FloatArray, y: FloatArray, evenness: float, random: np.random.Generator
) -> tuple[FloatArray, float]:
    """Each column's gain, and the noise over the signal."""
    logs, own, size = np.zeros(x.shape[1] + 3), slice(_SHARED), min(len(x), SAMPLED_ROWS)
    variances = (x - x[0]).var(axis=0)
    logs[_SHARED], logs[_NOISE] = -math.log(5 * variances.sum() or 1) / 2, -1.2
    pull = evenness * size / len(x) / math.sqrt(y.shape[1])
    mean, square = np.zeros((2, len(logs)))
    for step in range(STEPS):
        rows = random.choice(len(x), size, replace=False)
        gradient = _gradient(kernel, x[rows] - x[rows[0]], y[rows], logs)
        gradient[own] -= pull * logs[own]
        mean += (1 - _MOMENTUM) * (gradient - mean)
        square += (1 - _MEMORY) * (gradient**2 - square)
        spread = np.sqrt(square / (1 - _MEMORY ** (step + 1)))
        # A column that hardly matters must not move as fast as one that does.
        spread[own] = np.maximum(spread[own], math.sqrt(np.mean(spread[own] ** 2)))
        move = _RATE * min(1, 2 - 2 * step / STEPS) * mean / (1 - _MOMENTUM ** (step + 1)) / (spread + 1e-9)
        move[_SIGNAL:] *= 2
        logs += move
        logs[_SIGNAL] = min(logs[_SIGNAL], _MOST_LOG_SIGNAL)
    noise = (math.exp(logs[_NOISE]) + _LEAST_NOISE) / math.exp(logs[_SIGNAL])
    return np.exp(logs[own] + logs[_SHARED]) * (variances > 0), noise


def _gradient(kernel: Kernel, x: FloatArray, y: FloatArray, logs: FloatArray) -> FloatArray:
    """Of the log likelihood, for each output."""
    signal, noise = math.exp(logs[_SIGNAL]), math.exp(logs[_NOISE]) + _LEAST_NOISE
    z, diagonal = x * np.exp(logs[:_SHARED] + logs[_SHARED]), slice(None, None, len(x) + 1)
    squares = kernel.form.against(z)(z)
    values = kernel.of(squares)
    covariance = signal * values
    covariance.flat[diagonal] = signal + noise
    factor, failed = lapack.dpotrf(covariance.T, lower=True, overwrite_a=True)
    if failed:
        return np.zeros(len(logs))
    root = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
    inverse = root.T @ root
    duals = inverse @ y
    surprise = duals @ duals.T / y.shape[1] - inverse
    pairs = surprise * kernel.slope(squares, values)
    pairs.flat[diagonal] = 0
    gains = signal * (np.einsum("ij,ij->j", pairs @ z, z) - pairs.sum(axis=1) @ z**2)
    return np.append(gains, [gains.sum(), signal * np.vdot(surprise, values) / 2, noise * np.trace(surprise) / 2])
