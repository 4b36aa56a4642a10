"""Writing a typed value into some of a column's cells."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.types import BoolArray, IntArray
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
    return with_values(column, np.flatnonzero(where), [text], 0)


def with_values(column: Column, rows: IntArray, texts: Sequence[str | None], choices: IntArray | int) -> Column:
    """As with_value(), where each of the rows gets the text that `choices` gives it."""
    if any(is_label(column, text) for text in texts):
        column = as_labels(column)
        column = replace(column, levels=tuple(dict.fromkeys((*column.levels, *(t for t in texts if t is not None)))))
        places = {level: place for place, level in enumerate(column.levels)}
        new = [np.nan if text is None else places[text] for text in texts]
    else:
        new = [np.nan if text is None else value_as(column.kind, text) for text in texts]
    values = column.values.copy()
    values[rows] = np.array(new, np.float64)[choices]
    changed = with_used_levels(replace(column, values=values))
    if not column.has_spellings:
        return changed
    codes, spellings = column.spelled()
    codes = codes.copy()
    codes[rows] = -1
    return changed.with_spellings(codes, spellings)


def is_label(column: Column, text: str | None) -> bool:
    """Whether the text, written into the column, would be one."""
    return text is not None and (column.kind is Kind.CATEGORY or math.isnan(value_as(column.kind, text)))


def with_used_levels(column: Column) -> Column:
    """With only the levels that occur, in natural order."""
    if column.kind is not Kind.CATEGORY:
        return column
    codes, count = column.codes, len(column.levels)
    ordered = in_natural_order(column.name, codes, column.levels, np.flatnonzero(code_counts(codes, count)))
    return replace(column, values=ordered.values, levels=ordered.levels)
