"""Dropout Network: several small networks on piecewise-linear codes of the numbers, trained together by Adam.

Coding a number by how far it has come through each of a few ranges lets a network bend sharply along it (Gorishniy,
Rubachev and Babenko, 2022). The codes are sums of hinges, so the result is an ordinary network with one more layer.
"""

import math

import numpy as np
from scipy.linalg import block_diag

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray, IntArray, Singles
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import Linear, Link
from learnerapp.learn.models.network.dropout_presets import BATCH_ROWS, CODED_COLUMNS, NETWORKS
from learnerapp.learn.models.network.inputs import working_units
from learnerapp.learn.models.network.model import Activation, Network
from learnerapp.learn.models.response import log_priors, standard_response

_RATE, _MOMENTUM, _MEMORY, _WARM_STEPS = 0.01, 0.9, 0.95, 10
_SAMPLED_ROWS = 20_000


def fit(data: TrainingSet, settings: Settings) -> Network:
    response, (center, spread) = standard_response(data), working_units(data)
    targets = np.eye(data.classes)[data.y.astype(np.int64)] if data.classes else response.values[:, None]
    z = (data.x - center) / spread
    if z.shape[1] > CODED_COLUMNS:
        first, bias, last, intercepts = _train(z.astype(np.float32), targets, data, settings)
        hidden = [Linear(first / spread[:, None], bias - (center / spread) @ first)]
    else:
        sample = z[:: 1 + len(z) // _SAMPLED_ROWS]
        columns, knots, mixing = _coding(sample, settings["ranges"])
        means = np.maximum(sample[:, columns] - knots, 0).mean(axis=0) @ mixing
        codes = np.empty((len(z), len(means)), np.float32)
        for block in row_blocks(len(z), len(knots)):
            codes[block] = np.maximum(z[block, columns] - knots, 0) @ mixing - means
        first, bias, last, intercepts = _train(codes, targets, data, settings)
        hinges = Linear(np.diag(1 / spread)[:, columns], -(center / spread)[columns] - knots)
        hidden = [hinges, Linear(mixing @ first, bias - means @ first)]
    if data.classes:
        return Network(tuple(hidden), Activation.RELU, Linear(last, intercepts, Link.SOFTMAX))
    output = Linear(last * response.deviation, intercepts * response.deviation + response.mean)
    return Network(tuple(hidden), Activation.RELU, output)


def _coding(z: FloatArray, ranges: int) -> tuple[IntArray, FloatArray, FloatArray]:
    """Each hinge's column and knot, and hinges by codes. A column's codes are itself, and then one for each range."""
    all_knots, blocks = [], []
    for own in np.quantile(z, np.linspace(0, 1, ranges + 1), axis=0, method="nearest").T:
        knots = np.unique(own)
        steps = -np.diff(np.eye(len(knots)))
        itself = steps.sum(axis=1, keepdims=True)
        blocks.append(np.hstack([itself, steps / np.diff(knots)]) if len(knots) > 2 else itself)
        all_knots.append(knots)
    return np.repeat(np.arange(z.shape[1]), list(map(len, all_knots))), np.concatenate(all_knots), block_diag(*blocks)


def _train(x: Singles, targets: FloatArray, data: TrainingSet, settings: Settings) -> list[FloatArray]:
    """The weights and biases of the hidden layer and of the output, with the networks averaged into one."""
    random, (rows, width), units, outputs = np.random.default_rng(data.seed), x.shape, settings["units"], len(targets.T)
    size, steps, keep = min(rows, BATCH_ROWS), settings["steps"], 1 - settings["dropout"]
    start = [
        np.ones(width),
        random.normal(0, 0.5 / math.sqrt(width), (width, NETWORKS * units)),
        random.normal(0, 0.3 / math.sqrt(units), (NETWORKS, units, outputs)),
        random.normal(0, 0.3, NETWORKS * units),
        np.tile(log_priors(data) if data.classes else 0, (NETWORKS, 1, 1)),
    ]
    # All are views of one array, so that a step of Adam is a few operations.
    point, ends = np.concatenate(start, axis=None, dtype=np.float32), np.cumsum([part.size for part in start])
    gains, first, last, bias, intercepts = (
        part.reshape(own.shape) for part, own in zip(np.split(point, ends[:-1]), start, strict=True)
    )
    mean, square = np.zeros((2, len(point)), np.float32)
    masks = ((random.random((4 * size, NETWORKS * units)) < keep) / keep).astype(np.float32)
    wanted, shares = targets.astype(np.float32), (data.weights[:, None] / size).astype(np.float32)
    for step in range(steps):
        batch, offset = random.integers(rows, size=size), random.integers(3 * size)
        inputs = x[batch]
        sums = (inputs * gains) @ first + bias
        slopes = masks[offset : offset + size] * (sums > 0)
        values = (sums * slopes).reshape(size, NETWORKS, units).transpose(1, 0, 2)
        scores = values @ last + intercepts
        if data.classes:
            scores = np.exp(np.maximum(scores - scores.max(axis=2, keepdims=True), -30))
            scores /= scores.sum(axis=2, keepdims=True)
        errors = (scores - wanted[batch]) * shares[batch]
        deltas = (errors @ last.transpose(0, 2, 1)).transpose(1, 0, 2).reshape(size, -1) * slopes
        pulls = inputs.T @ deltas
        parts = (pulls * first).sum(axis=1), pulls * gains[:, None], values.transpose(0, 2, 1) @ errors
        # The constant keeps a dead unit's averages from sinking to subnormal numbers, which are slow.
        gradient = np.concatenate([*parts, deltas.sum(axis=0), errors.sum(axis=1)], axis=None) + 1e-12
        mean += (1 - _MOMENTUM) * (gradient - mean)
        square += (1 - _MEMORY) * (gradient * gradient - square)
        rate = _RATE * min(1, (step + 1) / _WARM_STEPS, 1.5 * (1 - step / steps))
        point[: ends[2]] *= max(1 - rate * settings["decay"], 0.5)
        point -= rate * mean / (np.sqrt(square) + 1e-6)
    trained = gains[:, None] * first, bias, last.reshape(-1, outputs) / NETWORKS, intercepts.mean(axis=(0, 1))
    return [part.astype(np.float64) for part in trained]
