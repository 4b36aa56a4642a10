"""Filling a gap with the mean of the most similar training rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.invariants import require, require_shape
from learnerapp.common.parameters import Parameter, Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.preprocessing.base import LearnedTransform, LinearForm, some_rows
from learnerapp.learn.preprocessing.imputation import FILL
from learnerapp.learn.preprocessing.scaling import Scaling, varies

FILL_NEIGHBORS = Parameter(
    "fill_neighbors",
    N_("Rows to average"),
    N_("A gap gets the mean of this many of the most similar training rows that have the value."),
    "integer",
    5,
    low=1,
    high=100,
    log=True,
    only_when=("fill", ("knn",)),
    search=lambda shape: (1, 20),
)
_FEWEST_DONORS, _MOST_DONORS, _MOST_CELLS = 200, 2000, 2_000_000
_WILDEST = 1e6
"""In standard deviations."""
_UNRELATED = 1e30
"""The distance between rows that have no column in common."""


def donor_count(rows: int, columns: int) -> int:
    """How many training rows are kept, which bounds the time for each gap and the size of the model."""
    return min(rows, _MOST_DONORS, max(_MOST_CELLS // max(columns, 1), _FEWEST_DONORS))


@saved_as("neighbor-filling")
@dataclass(frozen=True, eq=False)
class NeighborFilling(LearnedTransform):
    """Rows are compared by their z-scores, over the columns that both have. What no donor has stays a gap."""

    name = FILL.label
    holds_rows = True

    donors: FloatArray
    """Training rows, with their gaps."""
    scaling: Scaling
    neighbors: int

    @classmethod
    def learn(cls, numbers: FloatArray, settings: Settings) -> Self | None:
        if settings["fill"] != "knn" or not numbers.shape[1]:
            return None
        known = ~np.isnan(numbers)
        counts = np.maximum(known.sum(axis=0), 1)
        center = numbers.sum(axis=0, where=known) / counts
        spread = np.sqrt(((numbers - center) ** 2).sum(axis=0, where=known) / counts)
        usable = varies(np.fmin.reduce(numbers), np.fmax.reduce(numbers)) & (spread > 0)
        scaling = Scaling(center, np.divide(1, spread, out=np.zeros_like(spread), where=usable))
        return cls(numbers[some_rows(len(numbers), donor_count(*numbers.shape))], scaling, settings["fill_neighbors"])

    def apply(self, numbers: FloatArray) -> FloatArray:
        gappy = np.flatnonzero(np.isnan(numbers).any(axis=1))
        if not len(gappy):
            return numbers
        known, z = self._standardized(self.donors)
        theirs, values = np.hstack([known, -2 * z, z * z]).T, np.nan_to_num(self.donors.T, copy=True)
        lacking = np.where(known.T, 0, np.inf)
        for block in row_blocks(len(gappy), max(self.donors.shape)):
            rows = numbers[gappy[block]]
            has, own = self._standardized(rows)
            shared, squares = has @ known.T, np.hstack([own * own, own, has]) @ theirs
            distances = np.divide(squares, shared, out=np.full_like(squares, _UNRELATED), where=shared > 0)
            gaps = np.argwhere(np.isnan(rows) & known.any(axis=0))
            for part in row_blocks(len(gaps), 8 * len(self.donors)):
                row, column = gaps[part].T
                rows[row, column] = self._mean_of_nearest(distances[row] + lacking[column], values[column])
            numbers[gappy[block]] = rows
        return numbers

    def check(self, width: int) -> None:
        require_shape(self.donors, None, width)
        require(len(self.donors) and not np.isinf(self.donors).any() and self.neighbors > 0, "neighbors are missing")
        self.scaling.check(width)

    def written(self, form: LinearForm) -> LinearForm:
        return replace(form, gaps_vary=True) if form.untouched else super().written(form)

    def _standardized(self, rows: FloatArray) -> tuple[FloatArray, FloatArray]:
        """1 where a value is known, and the z-scores with 0 for a gap."""
        z = np.nan_to_num(self.scaling.apply(rows.copy()), copy=False)
        return (~np.isnan(rows)).astype(np.float64), z.clip(-_WILDEST, _WILDEST)

    def _mean_of_nearest(self, distances: FloatArray, values: FloatArray) -> FloatArray:
        """All that tie for the last place count, so that neither rounding nor the order of the rows decides."""
        last = min(self.neighbors, len(self.donors)) - 1
        reach = np.minimum(np.partition(distances, last, axis=1)[:, [last]], _UNRELATED)
        chosen = distances <= reach + 1e-10 * (1 + abs(reach))
        return np.asarray(np.einsum("ij,ij->i", values, chosen) / np.count_nonzero(chosen, axis=1))
