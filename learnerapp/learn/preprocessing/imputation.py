"""Filling the gaps in numeric predictors."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.invariants import require_finite
from learnerapp.common.parameters import Choice, Parameter, Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.learn.preprocessing.base import LearnedTransform, LinearForm

FILL = Parameter(
    "fill",
    N_("Fill gaps with"),
    N_("What stands in for a missing number."),
    "choice",
    "median",
    choices=(
        Choice("median", N_("Median")),
        Choice("mean", N_("Mean")),
        Choice("zero", N_("Zero")),
        Choice("knn", N_("Nearest neighbors")),
    ),
)


@saved_as("imputation")
@dataclass(frozen=True, eq=False)
class Imputation(LearnedTransform):
    name = FILL.label

    values: FloatArray

    @classmethod
    def learn(cls, numbers: FloatArray, settings: Settings) -> Self:
        return cls(_fill_values(numbers, settings["fill"]))

    def apply(self, numbers: FloatArray) -> FloatArray:
        np.copyto(numbers, self.values, where=np.isnan(numbers))
        return numbers

    def check(self, width: int) -> None:
        require_finite(self.values, width)

    def written(self, form: LinearForm) -> LinearForm:
        if not form.untouched:
            return super().written(form)
        return form if form.gaps_vary else replace(form, fill=self.values)


def _fill_values(numbers: FloatArray, method: str) -> FloatArray:
    fill = np.zeros(numbers.shape[1])
    if method == "zero":
        return fill
    counts = len(numbers) - np.isnan(numbers).sum(axis=0)
    known = np.flatnonzero(counts)
    if method == "mean":
        fill[known] = np.nanmean(numbers[:, known], axis=0)
    else:
        # Sorting puts the gaps last, and is quicker than np.median.
        ordered = np.sort(numbers.T, axis=1)
        fill[known] = (ordered[known, (counts[known] - 1) // 2] + ordered[known, counts[known] // 2]) / 2
    return fill
