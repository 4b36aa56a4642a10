"""Replacing numbers with the normal scores of their ranks."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.invariants import require, require_finite
from learnerapp.common.parameters import Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.learn.preprocessing.base import Curve
from learnerapp.learn.preprocessing.scaling import varies

_MOST_QUANTILES = 201


@saved_as("quantiles")
@dataclass(frozen=True, eq=False)
class Quantiles(Curve):
    """Straight lines join the quantiles, and a value beyond the training range counts as its end."""

    name = N_("Quantiles to normal")

    quantiles: FloatArray
    """Columns by quantiles, ascending."""
    scores: FloatArray
    """What each of them becomes. Equal quantiles share the score of their middle rank."""

    @classmethod
    def learn(cls, numbers: FloatArray, settings: Settings) -> Self | None:
        if settings["transform"] != "quantile" or not numbers.shape[1]:
            return None
        from scipy.special import ndtri

        count = min(len(numbers), _MOST_QUANTILES)
        # What scikit-learn's QuantileTransformer finds, several times sooner and without importing it.
        found = np.quantile(np.sort(numbers, axis=0), np.linspace(0, 1, count), axis=0)
        quantiles = np.maximum.accumulate(found.T, axis=1)
        ranks = np.array([(own.searchsorted(own) + own.searchsorted(own, "right") - 1) / 2 for own in quantiles])
        # scikit-learn sends the two ends to ±5.2, which makes outliers of them. Here they lie half a rank inside.
        last = max(count - 1, 1)
        scores = ndtri(ranks.clip(min(0.5, last / 4), max(last - 0.5, last * 3 / 4)) / last)
        scores[~varies(quantiles[:, 0], quantiles[:, -1])] = 0
        return cls(np.ascontiguousarray(quantiles), scores)

    def forward(self, column: int, values: FloatArray) -> FloatArray:
        return np.interp(values, self.quantiles[column], self.scores[column])

    def backward(self, column: int, values: FloatArray) -> FloatArray:
        return np.interp(values, self.scores[column], self.quantiles[column])

    def check(self, width: int) -> None:
        require_finite(self.quantiles, width, None)
        require_finite(self.scores, *self.quantiles.shape)
        rising = all((np.diff(array) >= 0).all() for array in (self.quantiles, self.scores))
        require(rising and self.quantiles.shape[1], "quantiles are out of order")
