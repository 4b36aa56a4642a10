"""What a part of a formula is worth in every row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.arrays import ranked
from learnerapp.data.groups import combined, first_rows
from learnerapp.data.table import END_DAY, FIRST_DAY, Column, Kind
from learnerapp.data.types.cells import cells_of
from learnerapp.data.types.columns import Notation, make_column
from learnerapp.data.types.editing import value_as

LONGEST_TEXT = 32_767


@dataclass(frozen=True)
class Values:
    """A column of all rows, or of one row that stands for all. Each method raises InputError on the wrong type."""

    column: Column
    is_condition: bool = False
    """Whether it is known to hold only 1, 0 and blanks."""

    @property
    def kind(self) -> Kind:
        return self.column.kind

    @property
    def is_empty_text(self) -> bool:
        """Whether it is "", which may stand for a blank of any type."""
        return self.kind is Kind.CATEGORY and not self.column.levels

    def read_as(self, kind: Kind) -> FloatArray:
        """Labels that are not numbers, or not dates, are blank."""
        if self.kind is not Kind.CATEGORY:
            return self.column.values
        return np.array([*(value_as(kind, level) for level in self.column.levels), np.nan])[self.column.codes]

    def as_numbers(self) -> FloatArray:
        numbers = self.read_as(Kind.NUMBER)
        if self.kind is Kind.CATEGORY and np.isnan(numbers).all() and not np.isnan(self.column.values).all():
            raise InputError(
                "text-as-number",
                "“{text}” is a text, not a number. NUMBER(text, 1) gives the first number in a text.",
                text=self.column.text(int(np.isnan(self.column.values).argmin())),
            )
        return numbers

    def as_truth(self) -> FloatArray:
        """1, 0, or NaN for a blank."""
        levels = [level.lower() for level in self.column.levels]
        if levels and set(levels) <= {"true", "false"}:
            return np.array([*(level == "true" for level in levels), np.nan])[self.column.codes]
        if levels and np.isnan(self.read_as(Kind.NUMBER)).all():
            raise InputError("not-a-condition", "A condition is needed here, such as [age] > 18.")
        return self.column.values if self.is_condition else np.sign(np.abs(self.read_as(Kind.NUMBER)))

    def as_dates(self) -> FloatArray:
        days = self.read_as(Kind.DATE)
        is_wrong = self.kind is Kind.NUMBER or (self.kind is Kind.CATEGORY and np.isnan(days).all())
        if is_wrong and not np.isnan(self.column.values).all():
            raise InputError("not-a-date", "A date is needed here. Change the column's type to Date first.")
        return days

    def as_texts(self) -> tuple[IntArray, list[str]]:
        """Codes, and the cells as they were typed. The last text is the empty one."""
        cells = cells_of(self.column).as_texts()
        return np.where(cells.codes < 0, len(cells.texts), cells.codes), [*cells.texts, ""]

    def as_column(self, name: str, rows: int) -> Column:
        if self.kind is Kind.CATEGORY:
            column = make_column(name, cells_of(self.column), Kind.CATEGORY, Notation())[0]
        else:
            column = Column(name, self.kind, self.column.values)
        return column if len(column.values) == rows else column.take(np.zeros(rows, np.int64))


def numbers(values: Any, kind: Kind = Kind.NUMBER) -> Values:
    """What is infinite, or no date, becomes blank."""
    values = np.atleast_1d(np.asarray(values, np.float64))
    wrong = (values < FIRST_DAY) | (values >= END_DAY) if kind is Kind.DATE else np.isinf(values)
    return Values(Column("", kind, np.where(wrong, np.nan, values) if wrong.any() else values))


def truths(holds: BoolArray, blank: BoolArray) -> Values:
    values = holds.astype(np.float64)
    values[np.flatnonzero(blank)] = np.nan
    return Values(Column("", Kind.NUMBER, values), is_condition=True)


def texts(codes: IntArray, labels: Sequence[str]) -> Values:
    """An empty text is a blank."""
    if max(map(len, labels), default=0) > LONGEST_TEXT:
        raise InputError("long-text", "A cell can hold up to {most} characters.", most=LONGEST_TEXT)
    index: dict[str, float] = {"": np.nan}
    values = np.array([index.setdefault(label, len(index) - 1) for label in labels], np.float64)
    return Values(Column("", Kind.CATEGORY, values[codes], tuple(index)[1:]))


def each_distinct(
    function: Callable[..., Any], text_arguments: Sequence[Values], number_arguments: Sequence[Values] = ()
) -> tuple[IntArray, list[Any]]:
    """Calls a function once for each combination of arguments that occurs. Gives codes, and the results."""
    coded: list[tuple[IntArray, list[Any]]] = [each.as_texts() for each in text_arguments]
    for each in number_arguments:
        distinct, codes = ranked(each.as_numbers())
        coded.append((codes, distinct.tolist()))
    rows = max(len(codes) for codes, _items in coded)
    coded = [(np.broadcast_to(codes, rows), items) for codes, items in coded]
    groups = ranked(combined([codes for codes, _items in coded]))[1]
    first = first_rows(groups)
    return groups, list(map(function, *([items[code] for code in codes[first].tolist()] for codes, items in coded)))
