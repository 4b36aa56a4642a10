"""What a step would do to a table, for its dialog."""

from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.messages import Message
from learnerapp.common.types import BoolArray, IntArray
from learnerapp.data.steps.base import Effect, Step
from learnerapp.data.steps.columns import Drop, Rename, Retype
from learnerapp.data.steps.rows import Exclude, Filter
from learnerapp.data.steps.transpose import Transpose
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.editing import as_labels

_MOST_COLUMNS = 30
_MOST_TRANSPOSED = 2000
"""Each row becomes a column, and making 100,000 of those would stall the window."""


@dataclass(frozen=True, eq=False)
class Preview:
    step: Step
    """Bound."""
    summary: str
    table: Table
    """The columns that matter stand first."""
    rows: IntArray | None = None
    """Those to show, where not all matter."""
    notices: tuple[Message, ...] = ()


def preview(table: Table, step: Step) -> Preview:
    """Raises InputError with the cause."""
    step = step.bound(table)
    if isinstance(step, Transpose) and len(table) > _MOST_TRANSPOSED:
        size = _("Rows: {rows}; columns: {columns}").format(rows=f"{len(table.columns) - 1:,}", columns=len(table) + 1)
        return replace(preview(table.take(np.arange(_MOST_TRANSPOSED)), step), step=step, summary=size)
    result = step.apply(table)
    notices = tuple(notice for notice in result.notices if notice not in table.notices)
    return replace(_shown(step, table, result), notices=notices)


def _shown(step: Step, table: Table, result: Table) -> Preview:
    counts = {"count": f"{abs(len(result) - len(table)):,}", "total": f"{len(table):,}", "rows": f"{len(result):,}"}
    if step.effect is Effect.RESHAPE or isinstance(step, Drop):
        text = _("Rows: {rows}; columns: {columns}")
        return Preview(step, text.format(**counts, columns=len(result.columns)), result)
    if isinstance(step, Filter):
        shown = replace(result, columns=tuple(sorted(result.columns, key=lambda column: column.name not in step.reads)))
        return Preview(step, _("Rows left out: {count} of {total}. These stay:").format(**counts), shown)
    if isinstance(step, Exclude):
        rows = np.flatnonzero(np.isin(table.row_numbers(), step.rows))
        return Preview(step, _("Rows left out: {count} of {total}").format(**counts), table, rows)
    if len(result) > len(table):
        return Preview(step, _("Rows added: {count}").format(**counts), result, np.arange(len(table), len(result)))
    made = [column for column in result.columns if column.name not in table or table.column(column.name) is not column]
    if isinstance(step, Rename):
        return Preview(
            step, _("Columns changed: {count}").format(count=len(made)), replace(result, columns=tuple(made))
        )
    return _of_cells(step, table, made)


def _of_cells(step: Step, table: Table, made: list[Column]) -> Preview:
    changed, pairs = np.zeros(len(table), bool), list[Column]()
    for column in made:
        before = table.column(column.name) if column.name in table else None
        own = ~np.isnan(column.values) if before is None else _differing(before, column, isinstance(step, Retype))
        changed |= own
        if len(pairs) < _MOST_COLUMNS and (before is None or own.any()):
            pairs += [replace(before, name=_("{name} (before)").format(name=before.name))] if before else []
            pairs.append(column)
    sources = step.sources()
    read = dict.fromkeys(name for names in sources.values() for name in names if name not in sources)
    inputs = [table.column(name) for name in list(read)[:_MOST_COLUMNS]]
    columns = (*inputs, *pairs) if len(inputs) < 4 else (*pairs, *inputs)
    counts = {"count": f"{int(changed.sum()):,}", "total": f"{len(table):,}"}
    shown = replace(table, columns=columns or table.columns)
    if any(column.name in table for column in made):
        return Preview(step, _("Rows changed: {count} of {total}").format(**counts), shown, np.flatnonzero(changed))
    text = _("Columns added: {columns}. Rows that get a value: {count} of {total}")
    return Preview(step, text.format(**counts, columns=len(made)), shown)


def _differing(before: Column, after: Column, by_type: bool) -> BoolArray:
    filled: BoolArray = ~(np.isnan(before.values) & np.isnan(after.values))
    if before.kind is not after.kind and (by_type or Kind.CATEGORY not in (before.kind, after.kind)):
        return filled
    if Kind.CATEGORY not in (before.kind, after.kind):
        return np.logical_and(filled, before.values != after.values)
    before, after = as_labels(before), as_labels(after)
    places = {level: place for place, level in enumerate(after.levels)}
    codes = np.array([*(places.get(level, -2) for level in before.levels), -1])
    return np.logical_and(filled, codes[before.codes] != after.codes)
