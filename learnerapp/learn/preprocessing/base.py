"""What every step that prepares the numeric predictors has in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_
from learnerapp.common.messages import message
from learnerapp.common.parameters import Choice, Settings
from learnerapp.common.types import FloatArray, IntArray

OFF = "none"
OFF_CHOICE = Choice(OFF, N_("Off"))


@dataclass(frozen=True, eq=False)
class LinearForm:
    """The columns so far as `offset + quantities @ weights`.

    A quantity is a predictor after its treatment, its filling, and then its curve or its bins.
    """

    weights: FloatArray
    """Quantities by columns; or, while each column is made from its own quantity alone, one weight for each."""
    offset: FloatArray
    fill: FloatArray
    """What a gap in each quantity counts as; NaN where that depends on the rest of the row."""
    places: IntArray
    """For each quantity, its place among the numeric predictors."""
    treatments: tuple["Transform", ...] = ()
    """Steps whose output stands in for some of the predictors, such as the corrected channels of a spectrum."""
    gaps_vary: bool = False
    curve: "Curve | None" = None
    edges: FloatArray | None = None
    """Quantities by bin edges, padded with infinity."""

    @property
    def mixed(self) -> bool:
        return self.weights.ndim == 2

    @property
    def untouched(self) -> bool:
        """Whether the columns are still the predictors, or what their treatments made of them."""
        straight = self.edges is None and self.curve is None and not self.mixed
        return straight and bool((self.weights == 1).all()) and not self.offset.any()


class Transform(ABC):
    """One step of a preparation: a frozen, saved record of what was learned from the training rows."""

    name: ClassVar[str]
    by_column: ClassVar[bool] = True
    """Each value that is no gap comes out as a function of itself alone."""
    holds_rows: ClassVar[bool] = False
    """Training rows can be read back from it."""

    @abstractmethod
    def apply(self, numbers: FloatArray) -> FloatArray:
        """It may overwrite its argument."""

    @abstractmethod
    def check(self, width: int) -> None:
        """Raise ValueError unless the step can be applied to so many columns."""

    def sources(self, given: IntArray) -> IntArray:
        """The predictor that each of its columns stands for, from those of its input; below 0 for a component."""
        return given

    def written(self, form: LinearForm) -> LinearForm:
        """The form after this step. Unless a step says how it is written, no equation is given."""
        raise InputError(
            "step-without-equation",
            "No equation can be written, because “{step}” was applied to the predictors.",
            step=message("label", self.name),
        )


class LearnedTransform(Transform):
    """A step that needs only the numbers and the settings."""

    @classmethod
    @abstractmethod
    def learn(cls, numbers: FloatArray, settings: Settings) -> Self | None:
        """From the training rows as the earlier steps left them. None where the settings turn the step off."""


class Curve(LearnedTransform):
    """A step that bends each column by a rising function, so that a cut on its output is a cut on its input."""

    @abstractmethod
    def forward(self, column: int, values: FloatArray) -> FloatArray: ...

    @abstractmethod
    def backward(self, column: int, values: FloatArray) -> FloatArray: ...

    def apply(self, numbers: FloatArray) -> FloatArray:
        for column in range(numbers.shape[1]):
            numbers[:, column] = self.forward(column, numbers[:, column])
        return numbers

    def written(self, form: LinearForm) -> LinearForm:
        return replace(form, curve=self) if form.untouched else super().written(form)


def some_rows(count: int, most: int) -> IntArray:
    """All rows, or a sample of them that is the same every time."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])
