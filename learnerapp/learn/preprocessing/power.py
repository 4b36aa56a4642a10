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
from learnerapp.learn.kernels.blocks import by_blocks
from learnerapp.learn.preprocessing.base import Curve, some_rows
from learnerapp.learn.preprocessing.scaling import varies

SAMPLED_ROWS = 5000
_LOWEST, _HIGHEST = -2.0, 4.0
"""Neither tail is raised to more than the fourth power."""
_WILDEST = 1e30
_GOLDEN, _NARROWINGS = (math.sqrt(5) - 1) / 2, 28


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
        sample = numbers[some_rows(len(numbers), SAMPLED_ROWS)]
        center, scale, powers = np.zeros(sample.shape[1]), np.ones(sample.shape[1]), np.ones(sample.shape[1])
        low, high = sample.min(axis=0), sample.max(axis=0)
        # No curve changes the shape of two values.
        bent = np.flatnonzero(varies(low, high) & ((sample > low) & (sample < high)).any(axis=0))
        if len(bent):
            center[bent], scale[bent] = _centers_and_scales(sample[:, bent])
            z = ((sample - center) / scale)[:, bent].clip(-_WILDEST, _WILDEST)
            powers[bent] = by_blocks(_likeliest_powers, np.ascontiguousarray(z.T), 16 * len(z)).round(3)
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


def _centers_and_scales(numbers: FloatArray) -> FloatArray:
    """The medians and the interquartile ranges, rounded so that an equation can state them exactly."""
    low, centers, high = np.percentile(numbers, [25, 50, 75], axis=0)
    scales = np.where(varies(low, high), high - low, abs(numbers - centers).mean(axis=0))
    pairs = zip(centers.tolist(), scales.tolist(), strict=True)
    return np.transpose([[round(value, 3 - math.floor(math.log10(pair[1]))) for value in pair] for pair in pairs])


def _likeliest_powers(z: FloatArray) -> FloatArray:
    """For each row of z, by a golden-section search of all at once. scikit-learn takes milliseconds for each."""
    logs = np.copysign(np.log1p(abs(z)), z)
    mirror, mean_logs = 2.0 * (z < 0), logs.mean(axis=1)

    def misfit(powers: FloatArray) -> FloatArray:
        # No point of the search is exactly 0 or 2.
        sided = powers[:, None] - mirror
        return np.asarray(np.log((np.expm1(sided * logs) / sided).var(axis=1)) / 2 - powers * mean_logs)

    # The best point so far lies between the two ends, at the golden section from `far`.
    near, far = np.full(len(z), _LOWEST), np.full(len(z), _HIGHEST)
    best = far + _GOLDEN * (near - far)
    least = misfit(best)
    for _step in range(_NARROWINGS):
        tried = near + _GOLDEN * (far - near)
        found = misfit(tried)
        near, far, best, least = np.where(found < least, [best, far, tried, found], [tried, near, best, least])
    return best
