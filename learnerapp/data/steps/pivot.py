"""From a long table to a wide one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from learnerapp.common.display_names import displayed, displayed_names
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import listing, message
from learnerapp.common.records import saved_as
from learnerapp.data.groups import groups_of, repeated_key
from learnerapp.data.io.limits import check_cells, check_width
from learnerapp.data.names import unique_names
from learnerapp.data.steps.base import Effect, Entry, Step, argument, exact_names
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.data.table import Table
from learnerapp.data.types.editing import as_labels, with_used_levels
from learnerapp.data.types.keys import find_column, match_labels


@saved_as("pivot-step")
@dataclass(frozen=True, eq=False)
class Pivot(Step):
    id, title, icon, help = HEADINGS["pivot"]

    index: tuple[str, ...] = argument(Entry.KEYS, N_("One row for each"))
    names: str = argument(Entry.COLUMN, N_("Column names from"))
    values: str = argument(Entry.COLUMN, N_("Values from"))
    made: Mapping[str, str] = field(default_factory=dict)
    """By label, its column. A new table gets the same columns, whichever labels it has."""

    @property
    def effect(self) -> Effect:
        return Effect.RESHAPE

    def bound(self, table: Table) -> Self:
        index, names, values = (
            exact_names(table, self.index),
            *(find_column(table, n) for n in (self.names, self.values)),
        )
        if len({*index, names.name, values.name}) < len(index) + 2:
            raise InputError("pivot-columns", "The rows, the names and the values must come from different columns.")
        labels = with_used_levels(as_labels(names)).levels
        check_width(len(labels))
        made = dict(zip(labels, unique_names([*index, *labels])[0][len(index) :], strict=True))
        return replace(self, index=index, names=names.name, values=values.name, made=made)

    def apply(self, table: Table) -> Table:
        keys, names = [table.column(name) for name in self.index], as_labels(table.column(self.names))
        groups, first = groups_of(keys)
        check_cells(len(first), len(self.made))
        places = np.append(match_labels(names.levels, list(self.made)), -1)[names.codes]
        rows = np.flatnonzero(places >= 0)
        if repeated := repeated_key([*keys, names], groups * len(self.made) + places, rows):
            raise InputError(
                "pivot-repeats",
                "“{key}” has several values (rows {rows}). Use Aggregate first, to get one for each.",
                key=repeated[0],
                rows=listing(table.row_numbers()[repeated[1][:6]]),
            )
        cells = np.full((len(self.made), len(first)), -1)
        cells[places[rows], groups[rows]] = rows
        values = table.column(self.values)
        made = (
            replace(values.take(own), name=name, lineage=())
            for name, own in zip(self.made.values(), cells, strict=True)
        )
        wide = replace(table, columns=(*(key.take(first) for key in keys), *made), numbers=None)
        if not (unnamed := int(np.isnan(names.values).sum())):
            return wide
        text = message(
            "pivot-blanks",
            "Rows with no “{column}” belong to no column ({count} in all).",
            column=self.names,
            count=unnamed,
        )
        return wide.noting(text)

    def describe(self) -> str:
        return _("One row for each {groups}, with {values} in a column for each {names}").format(
            groups=listing(displayed_names(self.index)),
            values=displayed(self.values).name,
            names=displayed(self.names).name,
        )

    def sources(self) -> dict[str, tuple[str, ...]]:
        return dict.fromkeys((*self.index, *self.made.values()), (*self.index, self.names, self.values))

    def narrowed(self, columns: Collection[str]) -> Self:
        return replace(self, made={label: name for label, name in self.made.items() if name in columns})
