"""Categorical predictors as 0/1 columns."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.invariants import require, require_indices
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset, Variable
from learnerapp.data.table import Kind

FEW_LEVELS = 20
"""A category with more levels than this has its rare ones pooled."""
MOST_LEVELS = 50
RARE_BELOW = 5


@saved_as("Encoding")
@dataclass(frozen=True, eq=False)
class Encoding:
    """One categorical predictor as 0/1 columns."""

    predictor: int
    slots: IntArray
    """Each level's column; rare levels share one. The last entry serves UNSEEN."""
    gap_slot: int

    @property
    def width(self) -> int:
        return int(self.slots.max()) + 1

    def columns(self, codes: FloatArray) -> IntArray:
        gaps = np.isnan(codes)
        return np.where(gaps, self.gap_slot, self.slots[np.where(gaps, 0, codes).astype(np.int64)])

    def check(self, variable: Variable) -> None:
        require(variable.kind is Kind.CATEGORY, "a kind is wrong")
        require_indices(self.slots, len(variable.levels) + 1, len(variable.levels) + 1)
        require(0 <= self.gap_slot < self.width, "an index is out of range")


def learn_encoding(dataset: Dataset, predictor: int) -> Encoding:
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
    return Encoding(predictor, slots, gap_slot)
