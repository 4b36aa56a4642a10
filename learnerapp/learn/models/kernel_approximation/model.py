"""A linear model on random waves, whose dot products approximate a Gaussian kernel (Rahimi and Recht, 2007)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.invariants import require, require_finite
from learnerapp.common.messages import Message
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.blocks import by_blocks
from learnerapp.learn.models.base import Fitted, Varied

_KEPT_ANGLES = 8_000_000


def waves(x: NDArray[Any], frequencies: NDArray[Any], phases: NDArray[Any]) -> FloatArray:
    angles = x @ frequencies
    angles += phases
    # Single precision is many times faster, and its error is far below that of sampling the waves.
    return np.multiply(np.cos(angles, dtype=np.float32), math.sqrt(2 / phases.shape[-1]), out=angles)


@saved_as("random-features")
@dataclass(frozen=True, eq=False)
class RandomFeatures(Fitted):
    frequencies: FloatArray
    """Columns by waves."""
    phases: FloatArray
    model: Fitted
    notices: tuple[Message, ...] = ()

    def score(self, x: FloatArray) -> FloatArray:
        # A block of very few rows would spend its time on reading the frequencies.
        width = min(len(self.phases), 4096)
        return by_blocks(lambda rows: self.model.score(waves(rows, self.frequencies, self.phases)), x, width)

    def varied(self, x: FloatArray) -> Varied:
        if len(x) * len(self.phases) > _KEPT_ANGLES:
            return super().varied(x)
        angles = x @ self.frequencies + self.phases
        return lambda columns, values: self.model.score(
            waves(values - x[:, columns], self.frequencies[columns], angles)
        )

    def check(self, features: int, outputs: int) -> None:
        require_finite(self.phases, None)
        require(len(self.phases), "there are no waves")
        require_finite(self.frequencies, features, len(self.phases))
        self.model.check(len(self.phases), outputs)
