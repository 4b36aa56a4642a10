"""The Yeo-Johnson power transform."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.invariants import require, require_finite
from learnerapp.common.parameters import Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.learn.preprocessing.base import Curve, some_rows
from learnerapp.learn.preprocessing.scaling import varies

SAMPLED_ROWS = 5000
_LOWEST, _HIGHEST = -2.0, 4.0
"""Neither tail is raised to more than the fourth power."""
_WILDEST = 1e30


@saved_as("power")
@dataclass(frozen=True, eq=False)
class Power(Curve):
    """Of (number - center) / scale: on raw values, a column such as a year would need a power that overflows."""

    name = N_("Power (Yeo-Johnson)")

    center: FloatArray
    scale: FloatArray
    powers: FloatArray
    """1 for a column that is left as it is."""

    @classmethod
    def learn(cls, numbers: FloatArray, settings: Settings) -> Self | None:
        if settings["transform"] != "power":
            return None
        from sklearn.preprocessing import PowerTransformer

        sample = numbers[some_rows(len(numbers), SAMPLED_ROWS)]
        center, scale, powers = np.zeros(sample.shape[1]), np.ones(sample.shape[1]), np.ones(sample.shape[1])
        low, high = sample.min(axis=0), sample.max(axis=0)
        # No curve changes the shape of two values.
        bent = np.flatnonzero(varies(low, high) & ((sample > low) & (sample < high)).any(axis=0))
        if len(bent):
            center[bent], scale[bent] = np.transpose([_center_and_scale(column) for column in sample.T[bent]])
            z = ((sample - center) / scale)[:, bent].clip(-_WILDEST, _WILDEST)
            with np.errstate(all="ignore"):
                found = PowerTransformer(standardize=False).fit(z).lambdas_
            powers[bent] = np.nan_to_num(found, nan=1).clip(_LOWEST, _HIGHEST).round(3)
        straight = powers == 1
        return cls(np.where(straight, 0, center), np.where(straight, 1, scale), powers)

    def forward(self, column: int, values: FloatArray) -> FloatArray:
        if self.powers[column] == 1:
            return values
        with np.errstate(over="ignore"):
            z = ((values - self.center[column]) / self.scale[column]).clip(-_WILDEST, _WILDEST)
        powers, logs = self._sided(column, z), np.log1p(abs(z))
        return np.copysign(np.divide(np.expm1(powers * logs), powers, out=logs, where=powers != 0), z)

    def backward(self, column: int, values: FloatArray) -> FloatArray:
        if self.powers[column] == 1:
            return values
        powers, sizes = self._sided(column, values), abs(values)
        logs = np.divide(np.log1p(np.maximum(powers * sizes, 1e-16 - 1)), powers, out=sizes, where=powers != 0)
        return np.asarray(np.copysign(np.expm1(logs), values) * self.scale[column] + self.center[column])

    def check(self, width: int) -> None:
        for array in (self.center, self.scale, self.powers):
            require_finite(array, width)
        require((self.scale > 0).all() and (abs(self.powers) <= 8).all(), "a power is absurd")

    def _sided(self, column: int, z: FloatArray) -> FloatArray:
        return np.where(z >= 0, self.powers[column], 2 - self.powers[column])


def _center_and_scale(column: FloatArray) -> tuple[float, float]:
    """The median and the interquartile range, rounded so that an equation can state them exactly."""
    low, center, high = np.percentile(column, [25, 50, 75]).tolist()
    scale = high - low if varies(np.array(low), np.array(high)) else float(abs(column - center).mean())
    decimals = 3 - math.floor(math.log10(scale))
    return round(center, decimals), round(scale, decimals)
