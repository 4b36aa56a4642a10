"""Bounding each predictor, so that one wild value cannot decide a fit or a prediction; and logs of skewed ones."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.invariants import require, require_finite
from learnerapp.common.parameters import Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.learn.preprocessing.base import Curve

CLIP, LOG = "clip", "log"
_TAIL = 0.01
_REACH = 0.75
"""How far beyond a column's bulk, which lacks each tail, a value may lie: as a share of the bulk's width."""
_SKEWED = 1.0
_SAMPLED_ROWS = 20_000


@saved_as("clipping")
@dataclass(frozen=True, eq=False)
class Clipping(Curve):
    """A number is held between `low` and `high`. Where its unit is above 0, it becomes log(1 + (it - low) / unit)."""

    name = N_("Clip outliers")

    low: FloatArray
    high: FloatArray
    units: FloatArray

    @classmethod
    def learn(cls, numbers: FloatArray, settings: Settings) -> Self | None:
        if settings["transform"] not in (CLIP, LOG) or not numbers.shape[1]:
            return None
        ordered = np.sort(numbers[:: 1 + len(numbers) // _SAMPLED_ROWS].T)
        tail = int(np.ceil(_TAIL * (ordered.shape[1] - 1))) * (ordered.shape[1] > 10)
        lowest, low, middle, high, highest = ordered[:, [0, tail, ordered.shape[1] // 2, -1 - tail, -1]].T
        # A column that is all but constant has no bulk to go by.
        low, high = np.where(high > low, [low, high], [lowest, highest])
        low, high = low - _REACH * (high - low), high + _REACH * (high - low)
        if settings["transform"] == CLIP:
            return cls(low, high, np.zeros(len(low)))
        lowest = np.maximum(lowest, low)
        sizes = (ordered.clip(low[:, None], high[:, None]) - lowest[:, None]) / np.where(high > low, high - low, 1)[
            :, None
        ]
        means = sizes.mean(axis=1)
        sizes -= means[:, None]
        skewed = (sizes * sizes * sizes).mean(axis=1) > _SKEWED * sizes.std(axis=1) ** 3
        units = np.where(middle > lowest, middle - lowest, means * (high - low)) / 2
        return cls(np.where(skewed, lowest, low), high, units * skewed)

    def apply(self, numbers: FloatArray) -> FloatArray:
        return self._bent(slice(None), numbers)

    def forward(self, column: int, values: FloatArray) -> FloatArray:
        return self._bent(slice(column, column + 1), values[..., None])[..., 0]

    def backward(self, column: int, values: FloatArray) -> FloatArray:
        return self.low[column] + self.units[column] * np.expm1(values) if self.units[column] else values

    def check(self, width: int) -> None:
        for array in (self.low, self.high, self.units):
            require_finite(array, width)
        require((self.low <= self.high).all() and (self.units >= 0).all(), "a bound is absurd")

    def _bent(self, columns: slice, values: FloatArray) -> FloatArray:
        low, units = self.low[columns], self.units[columns]
        values, logged = values.clip(low, self.high[columns]), units > 0
        values[..., logged] = np.log1p((values[..., logged] - low[logged]) / units[logged])
        return values
