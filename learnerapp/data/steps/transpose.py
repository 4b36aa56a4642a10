"""Samples in columns become rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.interpreter import in_turns
from learnerapp.common.records import saved_as
from learnerapp.data.io.limits import check_width
from learnerapp.data.names import unique_names
from learnerapp.data.steps.base import Effect, Entry, Step, argument
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.data.table import Table
from learnerapp.data.types.cells import stacked_cells, text_cells
from learnerapp.data.types.columns import Notation, condense, guess_column


@saved_as("transpose-step")
@dataclass(frozen=True, eq=False)
class Transpose(Step):
    id, title, icon, help = HEADINGS["transpose"]

    last: str = argument(Entry.TEXT, N_("Row to make the last column"), "")
    """The last column is the one that is suggested as the response."""
    made: tuple[str, ...] = ()

    @property
    def effect(self) -> Effect:
        return Effect.RESHAPE

    def bound(self, table: Table) -> Self:
        return replace(self, made=tuple(_headings(table)))

    def apply(self, table: Table) -> Table:
        names, samples = _headings(table), table.columns[1:]
        cells = stacked_cells(samples)
        rows = np.arange(len(cells)).reshape(len(samples), -1).T
        typed = [guess_column(names[0], text_cells(np.arange(len(samples)), table.names[1:]), Notation())]
        named = in_turns(zip(names[1:], rows, strict=True))
        typed += [guess_column(name, cells.take(own), Notation()) for name, own in named]
        typed[1:] = sorted(typed[1:], key=lambda pair: pair[0].name == self.last)
        # What was said of the cells of each sample no longer holds.
        kept = [notice for notice in table.notices if not {"column", "columns"} & notice.arguments.keys()]
        notices = (*kept, *condense(notice for _column, own in typed for notice in own))
        return replace(table, columns=tuple(column for column, _own in typed), notices=notices, numbers=None)

    def describe(self) -> str:
        return _("Swap rows and columns")

    def sources(self) -> dict[str, tuple[str, ...]]:
        return dict.fromkeys(self.made, self.made[:1])


def _headings(table: Table) -> list[str]:
    if len(table.columns) < 2:
        raise InputError("nothing-to-transpose", "The first column gives the new names, and there is no other.")
    check_width(len(table))
    first = table.columns[0]
    return unique_names([first.name, *map(first.typed, range(len(table)))])[0]
