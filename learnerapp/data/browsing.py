"""Sorting and searching a table for the eye. The table itself stays as it is."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.types import BoolArray, IntArray
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.cells import date_texts
from learnerapp.data.types.editing import value_as


def rows_in_view(table: Table, search: str, sort: str, descending: bool) -> IntArray:
    """Those with a cell that holds the text or equals the number, in the order of a column, gaps last."""
    rows = np.arange(len(table))
    if text := search.strip().casefold():
        found, number = np.zeros(len(table), bool), value_as(Kind.NUMBER, text)
        for column in table.columns:
            found |= _matches(column, text, number)
        rows = rows[found]
    if sort in table:
        values = table.column(sort).values[rows]
        rows = rows[np.argsort(-values if descending else values, kind="stable")]
    return rows


def _matches(column: Column, text: str, number: float) -> BoolArray:
    def holding(codes: IntArray, texts: Sequence[str]) -> BoolArray:
        return np.array([*(text in each.casefold() for each in texts), False])[codes]

    if column.kind is Kind.CATEGORY:
        return holding(column.codes, column.levels)
    found: BoolArray = column.values == number
    if column.kind is Kind.DATE:
        days, codes = np.unique(np.floor(column.values), return_inverse=True)
        found = holding(np.where(np.isnan(column.values), -1, codes), date_texts(days[~np.isnan(days)]))
    return found | holding(*column.spelled()) if column.has_spellings else found
