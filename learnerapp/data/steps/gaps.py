"""Saying what blank cells stand for."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import Message
from learnerapp.common.records import saved_as
from learnerapp.data.steps.base import ColumnStep, Entry, argument
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.data.table import Column, Table
from learnerapp.data.types.editing import with_value


@saved_as("blanks-step")
@dataclass(frozen=True, eq=False)
class Blanks(ColumnStep):
    id, title, icon, help = HEADINGS["blanks"]

    means: str = argument(Entry.VALUE, N_("A blank stands for"))

    def bound(self, table: Table) -> Self:
        if not self.means.strip():
            raise InputError("no-blank-value", "Give the number or the label that a blank stands for.")
        return replace(super().bound(table), means=self.means.strip())

    def change(self, column: Column, notices: list[Message]) -> Column:
        return with_value(column, np.isnan(column.values), self.means)

    def describe(self) -> str:
        return _("Blanks mean {value} in {columns}").format(value=self.means, columns=self.listed)


@saved_as("fill-down-step")
@dataclass(frozen=True, eq=False)
class FillDown(ColumnStep):
    id, title, icon, help = HEADINGS["fill_down"]

    def change(self, column: Column, notices: list[Message]) -> Column:
        rows, gaps = np.arange(len(column.values)), np.flatnonzero(np.isnan(column.values))
        above = np.maximum.accumulate(np.where(np.diff(gaps, prepend=-1) > 1, gaps - 1, -1))
        rows[gaps] = np.where(above < 0, gaps, above)
        return column.take(rows)

    def describe(self) -> str:
        return _("Fill down {columns}").format(columns=self.listed)
