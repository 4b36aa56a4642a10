"""Stacking two tables."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.records import saved_as
from learnerapp.common.types import IntArray
from learnerapp.data.io.limits import check_cells
from learnerapp.data.matching import match_columns
from learnerapp.data.names import unique_names
from learnerapp.data.steps.base import Effect, Entry, argument
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.table import SOURCE_OF_ROWS, Column, Kind, Table
from learnerapp.data.types.cells import stacked_cells
from learnerapp.data.types.columns import Notation, condense, guess_column, make_column


@saved_as("append-step")
@dataclass(frozen=True, eq=False, kw_only=True)
class Append(TwoTableStep):
    id, title, icon, help = HEADINGS["append"]

    label: str = argument(Entry.TEXT, N_("Source of the added rows"), "")
    first_label: str = argument(Entry.TEXT, N_("Source of the first rows"), "")

    @property
    def effect(self) -> Effect:
        return Effect.ONCE

    def bound(self, table: Table) -> Self:
        first = self.first_label or table.sheet or table.name or "1"
        label = self.label or self.other_name
        return self.rebound(first_label=first, label=label if label != first else f"{label} (2)")

    def apply(self, table: Table) -> Table:
        other = self.prepared[0]
        source = next((column for column in table.columns if column.ancestry[0] == SOURCE_OF_ROWS), None)
        own = [column for column in table.columns if column is not source]
        theirs = match_columns([column.name for column in own], other)
        if not any(theirs.values()):
            raise InputError(
                "nothing-in-common",
                "{table} has none of these columns: {columns}.",
                table=self.other_name,
                columns=listing(table.names),
            )
        matched = set(theirs.values())
        added = [column for column in other.columns if column.name not in matched]
        check_cells(len(table) + len(other), len(own) + len(added))
        pairs = [(c, other.column(name) if (name := theirs[c.name]) else _blank(c, len(other))) for c in own]
        pairs += [(_blank(column, len(table)), column) for column in added]
        if source is None:
            name = unique_names([*(upper.name for upper, _lower in pairs), "source"])[0][-1]
            source = Column(name, Kind.CATEGORY, np.zeros(len(table)), (self.first_label,), lineage=(SOURCE_OF_ROWS,))
        # First, so that the last column is still the one that is suggested as the response.
        pairs.insert(0, (source, Column("", Kind.CATEGORY, np.zeros(len(other)), (self.label,))))
        notices = self.other_notices()
        if alone := [*(name for name, found in theirs.items() if not found), *(column.name for column in added)]:
            notices.append(
                message(
                    "append-gaps",
                    "These columns are in only one of the tables, and have gaps in the other: {columns}.",
                    columns=listing(alone, 10),
                )
            )
        numbers = table.row_numbers()
        return replace(
            table,
            columns=tuple(_stacked(upper, lower, notices) for upper, lower in pairs),
            numbers=np.concatenate([numbers, table.last_number + other.row_numbers()]),
            numbered=table.last_number + other.last_number,
        ).noting(*condense(notices))

    def describe(self) -> str:
        return _("Append {table}").format(table=self.other_name)


def _blank(column: Column, rows: int) -> Column:
    return column.take(np.full(rows, -1))


def _stacked(upper: Column, lower: Column, notices: list[Message]) -> Column:
    if upper.kind is lower.kind is not Kind.CATEGORY:
        stacked = replace(upper, values=np.concatenate([upper.values, lower.values]))
        if not (upper.has_spellings or lower.has_spellings):
            return stacked
        (above, texts), (below, more) = upper.spelled(), lower.spelled()
        return stacked.with_spellings(
            np.concatenate([above, np.where(below < 0, -1, below + len(texts))]), [*texts, *more]
        )
    notation = Notation(month_first=upper.month_first)
    if upper.kind is not lower.kind:
        stacked, remarks = guess_column(upper.name, stacked_cells([upper, lower]), notation)
        notices += remarks
    else:
        (few, above), (others, below) = _distinct_labels(upper), _distinct_labels(lower)
        stacked = make_column(upper.name, stacked_cells([few, others]), Kind.CATEGORY, notation)[0]
        below += len(few.values)
        stacked = stacked.take(np.concatenate([above, below]))
    return replace(stacked, unit=upper.unit, lineage=upper.lineage)


def _distinct_labels(column: Column) -> tuple[Column, IntArray]:
    """A few rows that hold all its cells, and the place of each cell among them."""
    if column.has_spellings:
        return column, np.arange(len(column.values))
    places, values = np.fmin(column.values, len(column.levels)).astype(np.int64), np.arange(len(column.levels) + 1.0)
    values[np.bincount(places, minlength=len(values)) == 0] = values[-1] = np.nan
    return replace(column, values=values), places
