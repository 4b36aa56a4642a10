"""Leaving out columns that only an earlier step needed."""

from dataclasses import dataclass, replace

from learnerapp.common.i18n import N_
from learnerapp.common.invariants import require, require_indices
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.preprocessing.base import LinearForm, Transform


@saved_as("subset")
@dataclass(frozen=True, eq=False)
class Subset(Transform):
    name = N_("Feature selection")
    by_column = False

    kept: IntArray

    def apply(self, numbers: FloatArray) -> FloatArray:
        return numbers[:, self.kept]

    def check(self, width: int) -> None:
        require_indices(self.kept, width, None)
        require(len(self.kept) and (self.kept[1:] > self.kept[:-1]).all(), "columns are out of order")

    def sources(self, given: IntArray) -> IntArray:
        return given[self.kept]

    def written(self, form: LinearForm) -> LinearForm:
        if not form.untouched:
            return super().written(form)
        kept = self.kept
        return replace(
            form, weights=form.weights[kept], offset=form.offset[kept], fill=form.fill[kept], places=form.places[kept]
        )
