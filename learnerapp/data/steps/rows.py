"""Leaving rows out, by a rule or one by one."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import listing, message
from learnerapp.common.records import saved_as
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.formulas.evaluation import References, columns_in, evaluate, references_of
from learnerapp.data.formulas.syntax import with_display_names
from learnerapp.data.steps.base import Effect, Entry, Step, argument
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.data.table import Table


@saved_as("filter-step")
@dataclass(frozen=True, eq=False)
class Filter(Step):
    id, title, icon, help = HEADINGS["filter"]

    keep: str = argument(Entry.FORMULA, N_("Keep the rows where"))
    references: References = field(default_factory=dict)

    @property
    def effect(self) -> Effect:
        return Effect.CONDITION

    def bound(self, table: Table) -> Self:
        return replace(self, references=references_of(self.keep, table))

    @property
    def reads(self) -> tuple[str, ...]:
        return columns_in(self.references)

    def truth(self, table: Table) -> FloatArray:
        """1, 0, or NaN where a blank cell leaves it open."""
        return np.broadcast_to(evaluate(self.keep, self.references, table).as_truth(), len(table))

    def apply(self, table: Table) -> Table:
        truth = self.truth(table)
        kept = keeping(table, truth == 1)
        if not (open_rows := int(np.isnan(truth).sum())):
            return kept
        return kept.noting(
            message(
                "filter-blanks",
                "Rows in which a blank cell leaves {condition} open were left out too ({count} in all).",
                condition=self.keep,
                count=open_rows,
            )
        )

    def describe(self) -> str:
        return _("Keep the rows where {condition}").format(condition=with_display_names(self.keep))


@saved_as("exclude-step")
@dataclass(frozen=True, eq=False)
class Exclude(Step):
    id, title, icon, help = HEADINGS["exclude"]

    rows: IntArray = argument(Entry.ROWS, N_("Row numbers"))

    @property
    def effect(self) -> Effect:
        return Effect.ONCE

    def apply(self, table: Table) -> Table:
        numbers = table.row_numbers()
        beyond = self.rows[(self.rows < 1) | (self.rows > table.last_number)]
        if len(beyond):
            raise InputError(
                "no-row-numbered",
                "There is no row {row}. The rows are numbered from 1 to {count}.",
                row=int(beyond[0]),
                count=table.last_number,
            )
        return keeping(table, ~np.isin(numbers, self.rows))

    def describe(self) -> str:
        text = _("Exclude rows {rows}") if len(self.rows) <= 10 else _("Exclude rows {rows} ({count} in all)")
        return text.format(rows=listing(self.rows[:11], 10), count=len(self.rows))


def keeping(table: Table, kept: BoolArray) -> Table:
    if not kept.any():
        raise InputError("no-rows-left", "No row would be left.")
    return table if kept.all() else table.take(np.flatnonzero(kept))
