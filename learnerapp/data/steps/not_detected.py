"""Giving a value to results below the detection limit."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import Message
from learnerapp.common.records import saved_as
from learnerapp.data.gap_codes import CODES
from learnerapp.data.steps.base import ColumnStep, Entry, argument
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.numerals import NOT_DETECTED
from learnerapp.data.types.retyping import convert


@saved_as("not-detected-step")
@dataclass(frozen=True, eq=False)
class NotDetected(ColumnStep):
    id, title, icon, help = HEADINGS["not_detected"]
    outdates = ("gap-marks",)

    also: str = argument(Entry.TEXT, N_("Another mark that means this"), "")
    values: Mapping[str, float] = field(default_factory=dict)
    """By column, so that new rows get the value that training had."""

    def bound(self, table: Table) -> Self:
        step = super().bound(table)
        return replace(step, values={name: _half_of_smallest(table.column(name)) for name in step.columns})

    def change(self, column: Column, notices: list[Message]) -> Column:
        column, also = convert(column, Kind.NUMBER)[0], letters_of(self.also)
        codes, texts = column.spelled()
        marks = [bool(NOT_DETECTED.fullmatch(text) or (also and letters_of(text) == also)) for text in texts]
        return replace(
            column, values=np.where(np.array([*marks, False])[codes], self.values[column.name], column.values)
        )

    def describe(self) -> str:
        return _("Not detected is half the smallest value in {columns}").format(columns=self.listed)

    def narrowed(self, columns: Collection[str]) -> Self:
        return replace(super().narrowed(columns), values={n: v for n, v in self.values.items() if n in columns})


def letters_of(text: str) -> str:
    """The same for n.d., ND and N/D."""
    return "".join(letter for letter in text.casefold() if letter not in " ./")


def _half_of_smallest(column: Column) -> float:
    column = convert(column, Kind.NUMBER)[0]
    codes, texts = column.spelled()
    # An earlier step may have filled such cells already.
    is_measured = np.array([*(not NOT_DETECTED.fullmatch(text) for text in texts), True])[codes]
    # A later step may turn -999 into a gap.
    negative = np.flatnonzero(column.values < 0)
    is_measured[negative] &= ~np.isin(-column.values[negative], list(CODES))
    smallest = float(np.fmin.reduce(column.values[is_measured], initial=np.inf))
    if np.isinf(smallest):
        raise InputError("no-detected-value", "“{column}” holds no number to take half of.", column=column.name)
    return min(smallest, smallest / 2)
