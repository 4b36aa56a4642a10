"""Looking up each row's match in another table."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath
from typing import Self

import numpy as np

from learnerapp.common.display_names import displayed_names
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import listing, message
from learnerapp.common.records import saved_as
from learnerapp.common.types import BoolArray, IntArray
from learnerapp.data.arrays import ranked
from learnerapp.data.groups import combined, repeated_key
from learnerapp.data.io.limits import check_cells
from learnerapp.data.names import unique_names
from learnerapp.data.steps.base import Entry, argument, exact_names
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.keys import match_labels
from learnerapp.data.types.retyping import convert


@saved_as("join-step")
@dataclass(frozen=True, eq=False, kw_only=True)
class Join(TwoTableStep):
    id, title, icon, help = HEADINGS["join"]

    on: tuple[str, ...] = argument(Entry.KEYS, N_("Key in this table"))
    other_on: tuple[str, ...] = argument(Entry.OTHER_KEYS, N_("Key in the other table"), ())
    made: Mapping[str, str] = field(default_factory=dict)
    """By the name that it gets here, each column of the other table."""

    def bound(self, table: Table) -> Self:
        other, on = self.prepared[0], exact_names(table, self.on)
        try:
            other_on = exact_names(other, self.other_on or self.on)
        except InputError as error:
            raise self.in_other(error) from error
        if len(on) != len(other_on):
            raise InputError("join-keys", "Choose as many key columns in one table as in the other.")
        theirs = [name for name in other.names if name not in other_on]
        check_cells(len(table), len(table.columns) + len(theirs))
        made = dict(zip(unique_names([*table.names, *theirs])[0][len(table.columns) :], theirs, strict=True))
        return self.rebound(on=on, other_on=other_on, made=made)

    def apply(self, table: Table) -> Table:
        matches = self.matches(table)
        joined = self.joined(table, matches).noting(*self.other_notices())
        if not len(lost := np.flatnonzero(matches < 0)):
            return joined
        if len(lost) == len(table):
            theirs = self.prepared[0].column(self.other_on[0])
            raise InputError(
                "no-matches",
                "No key matches. “{column}” has values such as {keys}, and “{other}” in {table} such as {others}.",
                column=self.on[0],
                keys=_examples(table.column(self.on[0]), lost),
                other=theirs.name,
                table=self.other_name,
                others=_examples(theirs, np.arange(len(theirs.values))),
            )
        return joined.noting(
            message(
                "unmatched-rows",
                "Rows with no match in {table} were kept, with gaps ({count} of {total}; keys such as {keys}).",
                table=self.other_name,
                count=len(lost),
                total=len(table),
                keys=_examples(table.column(self.on[0]), lost),
            )
        )

    def matches(self, table: Table) -> IntArray:
        """For each row, the other table's row, or -1. A blank key matches nothing."""
        other = self.prepared[0]
        their_keys = [other.column(name) for name in self.other_on]
        coded = [_key_codes(table.column(name), key) for name, key in zip(self.on, their_keys, strict=True)]
        groups = combined([codes for codes, _is_filled in coded])
        filled = np.flatnonzero(np.all([is_filled for _codes, is_filled in coded], axis=0))
        if repeated := repeated_key(their_keys, groups, filled):
            raise InputError(
                "repeated-keys",
                "The key “{key}” stands in several rows of {table} (rows {rows}). Use Aggregate on that table first, "
                "to get one row for each key.",
                key=repeated[0],
                table=self.other_name,
                rows=listing(other.row_numbers()[repeated[1][:6]]),
            )
        rows = np.full(int(groups.max()) + 1, -1)
        rows[groups[filled]] = filled
        return rows.take(groups[len(other) :])

    def joined(self, table: Table, matches: IntArray) -> Table:
        made = []
        for name, theirs in self.made.items():
            column = self.prepared[0].column(theirs)
            # A second column of one name is another column, though it may well hold the same.
            lineage = column.ancestry if name == theirs else (f"{name}@{self.other_name}", *column.ancestry)
            made.append(replace(column.take(matches), name=name, lineage=lineage))
        return table.with_columns(made)

    def describe(self) -> str:
        # Two workbooks may well name their sheets alike.
        table = f"{PureWindowsPath(self.file).name} – {self.sheet}" if self.file and self.sheet else self.other_name
        return _("Join {table} on {keys}").format(table=table, keys=listing(displayed_names(self.on)))

    def sources(self) -> dict[str, tuple[str, ...]]:
        return dict.fromkeys(self.made, self.on)

    def narrowed(self, columns: Collection[str]) -> Self:
        return self.rebound(made={name: theirs for name, theirs in self.made.items() if name in columns})


def _key_codes(own: Column, theirs: Column) -> tuple[IntArray, BoolArray]:
    """For their rows and then ours, equal codes for keys that mean the same; and which of their rows have a key."""
    if own.kind is theirs.kind is not Kind.CATEGORY and not (own.has_spellings or theirs.has_spellings):
        return ranked(np.concatenate([theirs.values, own.values]))[1], ~np.isnan(theirs.values)
    # As typed, so that 12A among numbers is a key too.
    ours, known = (convert(column, Kind.CATEGORY)[0] for column in (own, theirs))
    matched = np.append(match_labels(ours.levels, known.levels), -1)[ours.codes]
    return np.concatenate([known.codes, matched]) + 1, known.codes >= 0


def _examples(column: Column, rows: IntArray) -> str:
    return listing(dict.fromkeys(column.typed(row) or _("(blank)") for row in rows[:1000].tolist()), 3)
