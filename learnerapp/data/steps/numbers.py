"""Reading cells with units, uncertainties or clock times as numbers on one scale."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.records import saved_as
from learnerapp.data.steps.base import ColumnStep, Entry, argument
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.cells import cells_of
from learnerapp.data.types.numerals import NumberForm, read_number
from learnerapp.data.types.units import decimal_among, ratio, read_quantity

_SAMPLE = 200


@saved_as("numbers-step")
@dataclass(frozen=True, eq=False)
class Numbers(ColumnStep):
    id, title, icon, help = HEADINGS["numbers"]
    outdates = ("unreadable-numbers", "styled-numbers", "clock-times", "near-twins")

    unit: str = argument(Entry.TEXT, N_("Unit"), "")
    """A bare number is in this unit. 59:54 is hours and minutes if it is an hour or more, else minutes and seconds."""
    factors: Mapping[str, str | None] = argument(Entry.FACTORS, N_("Other units, and how much one of each is"), {})
    decimal: str = "."

    def bound(self, table: Table) -> Self:
        step = super().bound(table)
        texts = (text for name in step.columns[:20] for text in cells_of(table.column(name)).texts[:_SAMPLE])
        return replace(step, unit=self.unit.strip(), decimal=decimal_among(texts) or table.conventions.decimal or ".")

    def change(self, column: Column, notices: list[Message]) -> Column:
        cells = cells_of(column)
        decimal = decimal_among(cells.texts[:_SAMPLE]) or self.decimal
        read = np.array([*(self._value(text, decimal) for text in cells.texts), np.nan])
        unread = (cells.texts[index] for index in np.flatnonzero(np.isnan(read[:-1])).tolist())
        if lost := [text[:40] for text in unread if read_number(text)[1] is not NumberForm.GAP]:
            notices.append(
                message(
                    "other-units",
                    "In “{column}”, cells that cannot be put on the column's scale are gaps: {examples}.",
                    column=column.name,
                    examples=listing(lost),
                )
            )
        values = np.where(cells.codes < 0, cells.numbers, read[cells.codes])
        numbers = Column(column.name, Kind.NUMBER, values, unit=self.unit or column.unit, lineage=column.lineage)
        # Formulas still see each cell as it was typed.
        return numbers.with_spellings(cells.codes, cells.texts)

    def describe(self) -> str:
        text = _("Read {columns} as numbers in {unit}") if self.unit else _("Read {columns} as numbers")
        return text.format(columns=self.listed, unit=self.unit)

    def _value(self, text: str, decimal: str) -> float:
        parts = read_quantity(text, decimal)
        total = sum(value * self._factor(unit) for value, unit in parts) if parts else math.nan
        # So that 700 mg equals 0.7 g.
        return float(f"{total:.15g}") if math.isfinite(total) else math.nan

    def _factor(self, unit: str) -> float:
        if unit in self.factors:
            return read_number(self.factors[unit] or "")[0]
        return ratio(unit, self.unit) if unit else 1.0
