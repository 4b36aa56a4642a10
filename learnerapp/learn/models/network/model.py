"""A fully connected neural network."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from learnerapp.common.invariants import require, require_shape
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.blocks import by_blocks
from learnerapp.learn.models.base import Fitted, Varied
from learnerapp.learn.models.linear.model import Linear


class Activation(StrEnum):
    RELU = "relu"
    TANH = "tanh"
    SIGMOID = "sigmoid"

    def apply(self, sums: FloatArray) -> FloatArray:
        if self is Activation.RELU:
            return np.maximum(sums, 0)
        return np.tanh(sums) if self is Activation.TANH else (1 + np.tanh(sums / 2)) / 2


@saved_as("network")
@dataclass(frozen=True, eq=False)
class Network(Fitted):
    hidden: tuple[Linear, ...]
    activation: Activation
    output: Linear

    def score(self, x: FloatArray) -> FloatArray:
        return by_blocks(lambda rows: self._forward(self.hidden[0].score(rows)), x, self._width)

    def varied(self, x: FloatArray) -> Varied:
        if self._width > x.shape[1]:
            return super().varied(x)
        sums = self.hidden[0].varied(x)
        return lambda columns, values: self._forward(sums(columns, values))

    def check(self, features: int, outputs: int) -> None:
        require(self.hidden, "there is no hidden layer")
        for layer in self.hidden:
            require_shape(layer.intercepts, None)
            layer.check(features, len(layer.intercepts))
            features = len(layer.intercepts)
        self.output.check(features, outputs)

    @property
    def _width(self) -> int:
        return max(len(layer.intercepts) for layer in self.hidden)

    def _forward(self, sums: FloatArray) -> FloatArray:
        """From the first layer's sums."""
        for layer in (*self.hidden[1:], self.output):
            sums = layer.score(self.activation.apply(sums))
        return sums
