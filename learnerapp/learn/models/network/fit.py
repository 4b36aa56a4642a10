"""Training neural networks by L-BFGS."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.lbfgs import minimize
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import Linear, Link
from learnerapp.learn.models.network.backpropagation import RELU, SIGMOID, TANH, Backpropagation
from learnerapp.learn.models.network.model import Activation, Network
from learnerapp.learn.models.network.presets import hidden_sizes
from learnerapp.learn.models.response import standard_response

_CODES = {Activation.RELU: RELU, Activation.TANH: TANH, Activation.SIGMOID: SIGMOID}
_TOLERANCE = 1e-6
"""Training ends when the loss, or every entry of its gradient, is below this."""


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[Network]:
    return [_fit(data, settings) for settings in batch]


def _fit(data: TrainingSet, settings: Settings) -> Network:
    activation = Activation(settings["activation"])
    center, spread = working_units(data)
    response = standard_response(data)
    targets = np.eye(data.classes)[data.y.astype(np.int64)] if data.classes else response.values[:, None]
    sizes = [data.x.shape[1], *hidden_sizes(settings), targets.shape[1]]
    shares = data.weights / len(data.x)
    misfit = Backpropagation(sizes, _CODES[activation], (data.x - center) / spread, targets, shares)

    random = np.random.default_rng(data.seed)
    # Glorot's rule, for the biases too, which spreads the units' bends over the data from the start.
    start = [random.uniform(-1, 1, (out, fan + 1)) * np.sqrt(6 / (fan + out)) for fan, out in pairwise(sizes)]
    ridge = settings["lambda"] * np.concatenate(
        [np.tile(np.arange(fan + 1) < fan, out) for fan, out in pairwise(sizes)]
    )

    def penalized(point: FloatArray) -> tuple[float, FloatArray]:
        loss, gradient = misfit(point)
        pull = ridge * point
        return loss + float(pull @ point) / 2, gradient + pull

    objective = penalized if settings["lambda"] else misfit
    point = minimize(objective, np.concatenate(start, axis=None), settings["iterations"], _TOLERANCE, _TOLERANCE)
    parts = np.split(point, np.cumsum([layer.size for layer in start])[:-1])
    layers = [part.reshape(layer.shape).T.copy() for part, layer in zip(parts, start, strict=True)]
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= center @ layers[0][:-1]
    if not data.classes:
        layers[-1] *= response.deviation
        layers[-1][-1] += response.mean
    output = Linear(layers[-1][:-1], layers[-1][-1], Link.SOFTMAX if data.classes else Link.IDENTITY)
    return Network(tuple(Linear(layer[:-1], layer[-1]) for layer in layers[:-1]), activation, output)


def working_units(data: TrainingSet) -> tuple[FloatArray, FloatArray]:
    """A shift and a divisor that bring raw columns to where the first weights suit them, and leave z-scores alone."""
    deviations = np.where(data.dummy, 0, (data.x - data.x[0]).std(axis=0))
    spread = np.maximum(deviations, min(deviations.max(initial=0), 1) or 1)
    return np.where(data.dummy, 0, data.x.mean(axis=0)), np.where(data.dummy, 1, spread)
