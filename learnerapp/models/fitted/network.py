"""A fully connected neural network."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.models.base import Fitted
from learnerapp.models.fitted.checks import require, require_shape
from learnerapp.models.fitted.linear import Linear
from learnerapp.numerics.blocks import by_blocks


class Activation(StrEnum):
    RELU = "relu"
    TANH = "tanh"
    SIGMOID = "sigmoid"

    def apply(self, sums: FloatArray) -> FloatArray:
        if self is Activation.RELU:
            return np.maximum(sums, 0)
        return np.tanh(sums) if self is Activation.TANH else (1 + np.tanh(sums / 2)) / 2


@dataclass(frozen=True, eq=False)
class Network(Fitted):
    kind = "network"

    hidden: tuple[Linear, ...]
    activation: Activation
    output: Linear

    def score(self, x: FloatArray) -> FloatArray:
        return by_blocks(self._forward, x, max(len(layer.intercepts) for layer in self.hidden))

    def check(self, features: int, outputs: int) -> None:
        require(self.hidden, "there is no hidden layer")
        for layer in self.hidden:
            require_shape(layer.intercepts, None)
            layer.check(features, len(layer.intercepts))
            features = len(layer.intercepts)
        self.output.check(features, outputs)

    def _forward(self, values: FloatArray) -> FloatArray:
        for layer in self.hidden:
            values = self.activation.apply(layer.score(values))
        return self.output.score(values)
