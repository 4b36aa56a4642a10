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
from learnerapp.learn.models.network.inputs import Inputs
from learnerapp.learn.models.network.model import Activation, Network
from learnerapp.learn.models.network.presets import hidden_sizes
from learnerapp.learn.models.response import standard_response

_CODES = {Activation.RELU: RELU, Activation.TANH: TANH, Activation.SIGMOID: SIGMOID}
_TOLERANCE = 1e-6
"""Training ends when the loss, or every entry of its gradient, is below this."""


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[Network]:
    inputs = Inputs(data)
    return [_fit(data, inputs, settings) for settings in batch]


def _fit(data: TrainingSet, inputs: Inputs, settings: Settings) -> Network:
    activation = Activation(settings["activation"])
    response = standard_response(data)
    targets = np.eye(data.classes)[data.y.astype(np.int64)] if data.classes else response.values[:, None]
    sizes = [data.x.shape[1], *hidden_sizes(settings), targets.shape[1]]
    random = np.random.default_rng(data.seed)
    # Glorot's rule, for the biases too, which spreads the units' bends over the data from the start.
    start = [random.uniform(-1, 1, (out, fan + 1)) * np.sqrt(6 / (fan + out)) for fan, out in pairwise(sizes)]
    start[0], sizes[0] = np.hstack([inputs.of(start[0][:, :-1]), start[0][:, -1:]]), inputs.x.shape[1]

    misfit = Backpropagation(sizes, _CODES[activation], inputs.x, targets, data.weights / len(data.x), inputs.sparse)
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
    *layers, last = [part.reshape(layer.shape).T.copy() for part, layer in zip(parts, start, strict=True)]
    if not data.classes:
        last *= response.deviation
        last[-1] += response.mean
    first, *others = (Linear(layer[:-1], layer[-1]) for layer in layers)
    output = Linear(last[:-1], last[-1], Link.SOFTMAX if data.classes else Link.IDENTITY)
    return Network((inputs.first_layer(first), *others), activation, output)
