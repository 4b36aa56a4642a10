"""Writing a typed value into some of a column's cells."""

from dataclasses import replace

import numpy as np

from learnerapp.common.types import BoolArray
from learnerapp.data.arrays import code_counts
from learnerapp.data.table import Column, Kind
from learnerapp.data.types.columns import in_natural_order
from learnerapp.data.types.dates import read_date
from learnerapp.data.types.numerals import NumberForm, read_number
from learnerapp.data.types.retyping import convert


def value_as(kind: Kind, text: str) -> float:
    """A number or a date as users type it; NaN where it is neither."""
    if kind is Kind.DATE:
        return read_date(text)
    value, form = read_number(text)
    return value if form <= NumberForm.CODE else np.nan


def as_labels(column: Column) -> Column:
    """The column as categories, in which what was a gap stays one."""
    labels = convert(column, Kind.CATEGORY)[0]
    if labels is column:
        return column
    return replace(labels, values=np.where(np.isnan(column.values), np.nan, labels.values))


def with_value(column: Column, where: BoolArray, text: str | None) -> Column:
    """None makes gaps. A label among numbers or dates makes the column one of categories."""
    value = np.nan if text is None else value_as(column.kind, text)
    if text is not None and (column.kind is Kind.CATEGORY or np.isnan(value)):
        column = as_labels(column)
        levels = tuple(dict.fromkeys((*column.levels, text)))
        column, value = replace(column, levels=levels), levels.index(text)
    changed = with_used_levels(replace(column, values=np.where(where, value, column.values)))
    if not column.has_spellings:
        return changed
    codes, texts = column.spelled()
    return changed.with_spellings(np.where(where, -1, codes), texts)


def with_used_levels(column: Column) -> Column:
    """With only the levels that occur, in natural order."""
    if column.kind is not Kind.CATEGORY:
        return column
    codes, count = column.codes, len(column.levels)
    ordered = in_natural_order(column.name, codes, column.levels, np.flatnonzero(code_counts(codes, count)))
    return replace(column, values=ordered.values, levels=ordered.levels)
