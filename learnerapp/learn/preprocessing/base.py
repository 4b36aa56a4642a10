"""What every step that prepares the numeric predictors has in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_
from learnerapp.common.messages import message
from learnerapp.common.parameters import Choice, Settings
from learnerapp.common.types import FloatArray

OFF = "none"
OFF_CHOICE = Choice(OFF, N_("Off"))


@dataclass(frozen=True, eq=False)
class LinearForm:
    """The columns so far as `offset + quantities @ weights`. A quantity is a predictor, or the number of its bin."""

    weights: FloatArray
    """Quantities by columns; or, while each column is made from its own quantity alone, one weight for each."""
    offset: FloatArray
    fill: FloatArray
    """What a gap in each predictor counts as."""
    edges: FloatArray | None = None
    """Predictors by bin edges, padded with infinity."""

    @property
    def mixed(self) -> bool:
        return self.weights.ndim == 2

    @property
    def untouched(self) -> bool:
        """Whether the columns are still the predictors themselves."""
        return self.edges is None and not self.mixed and bool((self.weights == 1).all()) and not self.offset.any()


class Transform(ABC):
    """One step of a preparation: a frozen, saved record of what was learned from the training rows."""

    name: ClassVar[str]
    by_column: ClassVar[bool] = True
    """Each column comes out as a function of itself alone."""

    @classmethod
    @abstractmethod
    def learn(cls, numbers: FloatArray, settings: Settings) -> Self | None:
        """From the training rows as the earlier steps left them. None where the settings turn the step off."""

    @abstractmethod
    def apply(self, numbers: FloatArray) -> FloatArray:
        """It may overwrite its argument."""

    @abstractmethod
    def check(self, width: int) -> None:
        """Raise ValueError unless the step can be applied to so many columns."""

    def width(self, given: int) -> int:
        return given

    def written(self, form: LinearForm) -> LinearForm:
        """The form after this step. Unless a step says how it is written, no equation is given."""
        raise InputError(
            "step-without-equation",
            "No equation can be written, because “{step}” was applied to the predictors.",
            step=message("label", self.name),
        )
