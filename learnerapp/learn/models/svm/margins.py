"""The problem that every support vector machine solves, for classes and for quantities alike. NumPy only."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from learnerapp.common.types import FloatArray


@dataclass(frozen=True, eq=False)
class Margins:
    """Minimize |w|²/2 plus the price of each row's shortfall from its target, beyond epsilon.

    A fit below the target costs `high` a unit, and one above it `-low`. They also bound the row's dual variable.
    """

    targets: FloatArray
    low: FloatArray
    high: FloatArray
    epsilon: float = 0.0

    @classmethod
    def between(cls, signs: FloatArray, boxes: FloatArray) -> Self:
        """The hinge loss, for signs of -1 and 1."""
        return cls(signs, np.minimum(signs * boxes, 0), np.maximum(signs * boxes, 0))

    def price(self, fit: FloatArray) -> float:
        errors = self.targets - fit
        return float(self.high @ np.maximum(errors - self.epsilon, 0) + self.low @ np.minimum(errors + self.epsilon, 0))
