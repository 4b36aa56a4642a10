"""Giving a file's cells back as they came, beside their predictions."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.cells import Cells, cells_of
from learnerapp.data.types.columns import in_natural_order
from learnerapp.data.types.numerals import NumberForm, read_number

# What a number is written as anyway: up to 15 digits, with no needless zero, sign or exponent.
_AS_WRITTEN = re.compile(r"(?!.{17}|-?0\.0000|-0$)-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]*[1-9])?")
_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]*)(?:[.,]([0-9]+))?(e[-+][0-9]+)?", re.IGNORECASE)
_MANY_VALUES = 20
_SAMPLE = 5_000


def with_all_spellings(column: Column, cells: Cells, from_text: bool) -> Column:
    """`cells` are the column's, before it had a type. In a sheet, that a cell is text is part of what was typed."""
    if column.kind is Kind.CATEGORY:
        typed, read = (np.array([*texts, ""], dtype=object) for texts in (cells.texts, column.levels))
        return column.with_spellings(np.where(typed[cells.codes] == read[column.codes], -1, cells.codes), cells.texts)
    if column.kind is Kind.DATE or not cells.texts:
        return column
    codes = cells.codes
    if from_text:
        is_plain = np.fromiter(map(bool, map(_AS_WRITTEN.fullmatch, cells.texts)), bool, len(cells.texts))
        own = np.append(is_plain, True)[codes]
        # With a decimal comma, 1.234 is not what it seems.
        rows = np.flatnonzero(own & (codes >= 0))
        own[rows] = np.array(cells.texts, dtype=object)[codes[rows]].astype(np.float64) == column.values[rows]
        codes = np.where(own, -1, codes)
    return column.with_spellings(codes, cells.texts)


def as_they_came(table: Table, used: Collection[str | None]) -> tuple[Column, ...]:
    """What only looks like a number or a date is text again, but for the numbers that a model has `used`."""
    if not table.verbatim:
        return table.columns
    columns = []
    for column in table.columns:
        given = table.verbatim.get(column.name, column)
        # A step may have changed it since it was read.
        if given.levels != column.levels or not np.array_equal(given.values, column.values, equal_nan=True):
            given = column
        is_text = given.has_spellings and (
            given.kind is Kind.DATE
            or (given.kind is Kind.NUMBER and given.name not in used and not _are_amounts(given, table))
        )
        columns.append(_as_text(given) if is_text else given)
    return tuple(columns)


def _are_amounts(column: Column, table: Table) -> bool:
    """As against versions, lots and phone numbers. Amounts are all written alike, and by a program."""
    codes, texts = column.spelled()
    numerals = [text for text in texts[:_SAMPLE] if read_number(text)[1] is NumberForm.PLAIN]
    if not numerals:
        return True
    matches = list(map(_DECIMAL.fullmatch, numerals))
    if not table.conventions.separator or None in matches:
        return False
    padded = [m[1] for m in matches if m and m[1] and m[1] != "0" and m[1].endswith("0") and not m[2]]
    if not padded:
        return True
    plain = np.unique(column.values[(codes < 0) & ~np.isnan(column.values)][:_SAMPLE])
    places = {len(m[1] or "") for m in matches if m} | {len(repr(v).partition(".")[2]) for v in plain.tolist()}
    return len(places) == 1 and len(plain) + len(numerals) > _MANY_VALUES


def _as_text(column: Column) -> Column:
    cells = cells_of(column).as_texts()
    labels = in_natural_order(column.name, cells.codes, cells.texts, np.arange(len(cells.texts)))
    return replace(labels, unit=column.unit)
