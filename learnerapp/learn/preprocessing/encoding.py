"""Categorical predictors as 0/1 columns, and the same for whether a number is missing."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.invariants import require, require_finite, require_indices
from learnerapp.common.parameters import Parameter
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset, Variable
from learnerapp.data.table import Kind

FEW_LEVELS = 20
"""A category with more levels than this has its rare ones pooled."""
MOST_LEVELS = 50
RARE_BELOW = 5

MARK_GAPS = Parameter(
    "mark_gaps",
    N_("Learn from gaps"),
    N_(
        "A blank category is a level of its own, and a number with 10% gaps or more gets a column that marks them. "
        "Otherwise a blank category counts as the commonest one."
    ),
    "switch",
    True,
    in_older_files=False,
)


@saved_as("Encoding")
@dataclass(frozen=True, eq=False)
class Encoding:
    """One categorical predictor as 0/1 columns."""

    predictor: int
    slots: IntArray
    """Each level's column; rare levels share one. The last entry serves UNSEEN."""
    gap_slot: int
    of_number: bool = False
    """The predictor is a number, and all its values share one column."""
    table: FloatArray | None = None
    """Slots by columns: the numbers that stand for each slot, in place of a 0/1 column of its own."""

    @property
    def width(self) -> int:
        return max(int(self.slots.max()), self.gap_slot) + 1 if self.table is None else self.table.shape[1]

    @property
    def marks_gaps(self) -> bool:
        """Whether gaps have a column of their own, which is the last."""
        return self.gap_slot > int(self.slots.max())

    def columns(self, codes: FloatArray) -> IntArray:
        gaps = np.isnan(codes)
        return np.where(gaps, self.gap_slot, self.slots[np.where(gaps | self.of_number, 0, codes).astype(np.int64)])

    def write(self, codes: FloatArray, zeros: FloatArray) -> None:
        if self.table is None:
            zeros[np.arange(len(codes)), self.columns(codes)] = 1
        else:
            zeros[:] = self.table[self.columns(codes)]

    def check(self, variable: Variable) -> None:
        require((variable.kind is Kind.CATEGORY) != self.of_number, "a kind is wrong")
        require_indices(self.slots, len(variable.levels) + 1, len(variable.levels) + 1)
        require(0 <= self.gap_slot <= self.slots.max() + 1, "an index is out of range")
        if self.table is not None:
            require_finite(self.table, max(int(self.slots.max()), self.gap_slot) + 1, None)
            require(self.width, "sizes disagree")


def learn_encoding(dataset: Dataset, predictor: int, mark_gaps: bool) -> Encoding:
    codes = dataset.x[:, predictor]
    # The extra count, always 0, is that of UNSEEN.
    counts = np.bincount(codes[codes >= 0].astype(np.int64), minlength=len(dataset.predictors[predictor].levels) + 1)
    kept = np.flatnonzero(counts)
    pooling = len(kept) > FEW_LEVELS and (len(kept) > MOST_LEVELS or counts[kept].min() < RARE_BELOW)
    if pooling:
        commonest = np.argsort(-counts, kind="stable")[: MOST_LEVELS - 1]
        kept = np.sort(commonest[counts[commonest] >= RARE_BELOW])
    slots = np.full(len(counts), -1)
    slots[kept] = np.arange(len(kept))
    gap_slot = max(int(slots[counts.argmax()]), 0)
    slots[slots < 0] = len(kept) if pooling else gap_slot
    if mark_gaps and counts.any() and np.isnan(codes).any():
        gap_slot = int(slots.max()) + 1
    return Encoding(predictor, slots, gap_slot)


def learn_gap_marks(dataset: Dataset, numeric: IntArray, least: float) -> list[Encoding]:
    """For the numbers with this share of gaps. Of those that are missing in the very same rows, one says it all."""
    gaps = np.isnan(dataset.x)
    shares = gaps.mean(axis=0)[numeric]
    patterns = {gaps[:, index].tobytes(): index for index in numeric[(shares >= least) & (shares < 1)][::-1]}
    return [Encoding(int(index), np.zeros(1, np.int64), 1, of_number=True) for index in sorted(patterns.values())]
