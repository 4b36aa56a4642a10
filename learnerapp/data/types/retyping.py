"""Changing a column's type, and finding labels that are nearly the same."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from learnerapp.common.types import IntArray
from learnerapp.data.arrays import code_counts, ranked
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.cells import cells_of
from learnerapp.data.types.columns import Notation, Typed, condense, make_column
from learnerapp.data.types.labels import twins_among


def convert(column: Column, kind: Kind, month_first: bool | None = None) -> Typed:
    """The column as another kind, from what was typed. Cells that do not fit become gaps, and keep their spelling."""
    if column.kind is kind:
        return column, []
    if kind is Kind.CATEGORY and not column.has_spellings:
        # No cell can then fail to fit, so each value is written out just once.
        distinct, places = ranked(column.values)
        labels = make_column(column.name, cells_of(replace(column, values=distinct)), kind, Notation())[0]
        return replace(labels, values=labels.values.take(places), unit=column.unit, lineage=column.lineage), []
    cells = cells_of(column)
    # Dates that were typed as numbers, such as years, go back to those; others become elapsed days.
    if column.kind is Kind.DATE and kind is Kind.NUMBER and not any(text.isdigit() for text in cells.texts[:100]):
        return replace(column, kind=kind).with_spellings(cells.codes, cells.texts), []
    if column.month_first is not None:
        month_first = column.month_first
    converted, notices = make_column(column.name, cells, kind, Notation(month_first=month_first))
    return replace(converted, unit=column.unit, lineage=column.lineage), notices


def retype(table: Table, kinds: Mapping[str, Kind]) -> Table:
    """Notices about a retyped column give way to those of its new type."""
    changed = {
        name: convert(table.column(name), Kind(kind)) for name, kind in kinds.items() if table.column(name).kind != kind
    }
    kept = [notice for notice in table.notices if str(notice.arguments.get("column", "")) not in changed]
    return replace(
        table,
        columns=tuple(changed[column.name][0] if column.name in changed else column for column in table.columns),
        notices=(*kept, *condense(notice for _column, notices in changed.values() for notice in notices)),
    )


def near_twins(column: Column) -> list[tuple[str, ...]]:
    """Groups of labels that differ only in letter case, width, spacing or a final period; the commonest first."""
    counts = dict(zip(column.levels, level_counts(column).tolist(), strict=True))
    return [tuple(sorted(group, key=lambda label: -counts[label])) for group in twins_among(column.levels)]


def level_counts(column: Column) -> IntArray:
    """How many rows have each level. Empty for numbers and dates."""
    if column.kind is not Kind.CATEGORY:
        return np.zeros(0, dtype=np.int64)
    return code_counts(column.codes, len(column.levels))
