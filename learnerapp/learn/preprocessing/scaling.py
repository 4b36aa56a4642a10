"""Putting numeric predictors on one scale."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.invariants import require, require_finite
from learnerapp.common.parameters import Choice, Parameter, Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.data.outliers import bulk, spaced_rows
from learnerapp.learn.preprocessing.base import OFF, OFF_CHOICE, LearnedTransform, LinearForm

_SWAMPED = 1e4

SCALING = Parameter(
    "scaling",
    N_("Scaling"),
    N_("Puts numeric predictors on one scale, so that their units do not decide their influence."),
    "choice",
    "zscore",
    choices=(Choice("zscore", N_("Z-score")), Choice("range", N_("Range 0 to 1")), OFF_CHOICE),
)


@saved_as("scaling")
@dataclass(frozen=True, eq=False)
class Scaling(LearnedTransform):
    name = SCALING.label

    center: FloatArray
    gain: FloatArray
    """A number becomes (number - center) * gain. The gain is 0 where training saw a constant."""

    @classmethod
    def learn(cls, numbers: FloatArray, settings: Settings) -> Self:
        return cls(*_center_and_gain(numbers, settings["scaling"]))

    def apply(self, numbers: FloatArray) -> FloatArray:
        numbers -= self.center
        numbers *= self.gain
        return numbers

    def check(self, width: int) -> None:
        require_finite(self.center, width)
        require_finite(self.gain, width)
        require((self.gain >= 0).all(), "a scale is negative")

    def written(self, form: LinearForm) -> LinearForm:
        return replace(form, weights=form.weights * self.gain, offset=(form.offset - self.center) * self.gain)


def _center_and_gain(numbers: FloatArray, method: str) -> tuple[FloatArray, FloatArray]:
    low, high = numbers.min(axis=0), numbers.max(axis=0)
    if method == "zscore":
        center, width = numbers.mean(axis=0), numbers.std(axis=0, ddof=min(1, len(numbers) - 1))
    elif method == "range":
        center, width = low, high - low
    else:
        center, width = np.zeros_like(low), np.ones_like(low)
    # Subtracting a mean that one wild value has set would round all the other values to the same number.
    middle, spread = bulk(numbers[spaced_rows(len(numbers))])
    if method != OFF:
        center = np.where((spread > 0) & (np.abs(center - middle) > _SWAMPED * spread), middle, center)
    return center, np.divide(1, width, out=np.zeros_like(width), where=varies(low, high) & (width > 0))


def varies(low: FloatArray, high: FloatArray) -> BoolArray:
    """A column that differs by rounding alone is constant too: scaling it up would turn noise into a predictor."""
    # On Windows, the spacing of NaN is an invalid operation.
    with np.errstate(invalid="ignore"):
        return high - low > 4 * np.spacing(np.maximum(abs(low), abs(high)))
