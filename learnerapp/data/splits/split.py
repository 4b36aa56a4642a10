"""Which rows train, validate and test. One split serves every model."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from learnerapp.common.records import saved_as
from learnerapp.common.types import IntArray
from learnerapp.data.arrays import distinct_count, order_of


class Method(StrEnum):
    KFOLD = "kfold"
    REPEATED = "repeated"
    HOLDOUT = "holdout"
    LEAVE_ONE_OUT = "loo"
    GROUPED = "group"
    TIME = "time"
    RESUBSTITUTION = "none"


@saved_as("Scheme")
@dataclass(frozen=True)
class Scheme:
    method: Method = Method.KFOLD
    folds: int = 5
    repeats: int = 3
    share: float = 0.25
    """Held out, under holdout."""
    column: str = ""
    """Gives the groups, or the time order (empty: the rows' own order)."""


@saved_as("row-groups")
@dataclass(frozen=True, eq=False)
class RowGroups:
    """Rows that are not independent. Each group stays in one fold, under any scheme that deals rows at random."""

    column: str
    """Empty where the rows' own values show the groups."""
    codes: IntArray
    """By row of the table."""


@saved_as("Split")
@dataclass(frozen=True, eq=False)
class Split:
    method: Method
    rows: IntArray
    """The dataset's rows that are not set aside for testing, ascending."""
    test_rows: IntArray
    held_in: IntArray
    """Repeats by `rows`: the fold in which each is held out, or -1. Folds are numbered on through the repeats."""
    units: IntArray
    """For every dataset row, the independent unit it belongs to: its group, or else itself."""

    @cached_property
    def folds(self) -> int:
        return int(self.held_in.max()) + 1

    @cached_property
    def unit_count(self) -> int:
        return distinct_count(self.units)

    @property
    def is_grouped(self) -> bool:
        """Whether more than a few rows share their unit."""
        return self.method is Method.GROUPED or self.unit_count < 0.9 * len(self.units)

    @cached_property
    def held(self) -> tuple[IntArray, IntArray, IntArray]:
        """The row, fold and unit of each held-out prediction: fold after fold, and by row within each."""
        held_in = self.held_in.ravel()
        order = order_of(held_in)[np.count_nonzero(held_in < 0) :]
        rows = self.rows[order % len(self.rows)]
        return rows, held_in[order], self.units[rows]

    def fold(self, index: int) -> tuple[IntArray, IntArray]:
        """The dataset rows that fold `index` trains on and those it is scored on, both ascending."""
        held_in = self.held_in[index // (self.folds // len(self.held_in))]
        if self.method is Method.RESUBSTITUTION:
            training = np.ones(len(self.rows), dtype=bool)
        else:
            training = held_in < index if self.method is Method.TIME else held_in != index
        return self.rows[training], self.rows[held_in == index]


def sample_rows(rows: IntArray, most: int, seed: int) -> IntArray:
    """All of the rows, or a seeded sample of them, ascending."""
    return np.sort(np.random.default_rng(seed).permutation(rows)[:most])
