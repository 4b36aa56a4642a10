"""From the cells under the header to a table: empty rows and footnotes go, and columns get names and types."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.progress import Progress
from learnerapp.common.types import IntArray
from learnerapp.data.doubts import Doubt
from learnerapp.data.io.footer import footer_length
from learnerapp.data.io.head import Content, Rows, content_of
from learnerapp.data.io.layout import TableLayout
from learnerapp.data.io.notation import typed_table
from learnerapp.data.io.options import NO_HEADER, DateOrder, Reading, ReadOptions
from learnerapp.data.names import unique_names
from learnerapp.data.table import Kind
from learnerapp.data.types.cells import Cells
from learnerapp.data.types.verbatim import with_all_spellings

_PREVIEW_ROWS = 100


@dataclass(frozen=True)
class Body:
    columns: Sequence[Cells]
    rows: IntArray
    """Those that hold data."""
    notices: list[Message]
    doubts: tuple[Doubt, ...] = ()
    texts: Sequence[Cells] = ()
    """The columns of a text with no cell parsed, where they are wanted verbatim."""


def no_rows(name: str) -> InputError:
    return InputError("no-rows", "{name} has column names but no rows of data.", name=name)


def find_body(name: str, columns: Sequence[Cells], layout: TableLayout, drop_footer: bool) -> Body:
    filled = np.zeros(len(columns[0]), dtype=np.int64)
    for cells in columns:
        filled += cells.filled
    keep = filled > 0
    notices = []
    named = [(cells, heading) for cells, heading in zip(columns, layout.headings, strict=True) if heading]
    if any(content_of(heading) is Content.WORD for _cells, heading in named) and len(named) > 1:
        repeats = keep.copy()
        for cells, heading in named:
            if content_of(heading) is Content.WORD and not (repeats := repeats & cells.rows_with(heading)).any():
                break
        if repeats.any():
            keep &= ~repeats
            if len(named) > 2:
                # A title comes again with the names.
                keep[:-1] &= ~(repeats[1:] & (filled[:-1] == 1))
            count = int(repeats.sum())
            notices.append(
                message(
                    "repeated-header", "Rows that repeat the column names were left out ({count} in all).", count=count
                )
            )
    rows = np.flatnonzero(keep)
    if not len(rows):
        raise no_rows(name)
    if drop_footer and (footer := footer_length(columns, rows, filled, layout.valued)):
        texts = (next(filter(None, (cells.text(row) for cells in columns)))[:40] for row in rows[-footer:])
        notices.append(
            message(
                "footer-rows",
                "Notes below the table were left out, from row {row} on: {texts}.",
                row=layout.start + int(rows[-footer]) + 1,
                texts=listing(texts, 3),
            )
        )
        rows = rows[:-footer]
    if empty := int(np.count_nonzero(filled[: rows[-1]] == 0)):
        notices.append(message("empty-rows", "Empty rows were left out ({count} in all).", count=empty))
    return Body(columns, rows, notices)


def make_reading(
    name: str, head: Rows, layout: TableLayout, body: Body, options: ReadOptions, progress: Progress
) -> Reading:
    whole = len(body.rows) == len(body.columns[0])
    columns = body.columns if whole else [cells.take(body.rows) for cells in body.columns]
    used = [index for index, cells in enumerate(columns) if layout.headings[index] or cells.filled.any()]
    notices = layout.notices + body.notices
    if dropped := used[-1] + 1 - len(used):
        notices.append(message("empty-columns", "Empty columns were left out ({count} in all).", count=dropped))
    names, renamed = unique_names([layout.headings[index] for index in used])
    cells = {title: columns[index] for title, index in zip(names, used, strict=True)}
    # In a sheet, true numbers say nothing of how the numbers stored as text are written.
    sampled = set(layout.valued[:200] if options.separator else ())
    first = {t: [row[at] for row in head[layout.start :]] for t, at in zip(names, used, strict=True) if at in sampled}
    kinds = {names[0]: Kind.CATEGORY} if layout.has_row_names else {}
    table = typed_table(name, cells, replace(options, kinds=kinds | dict(options.kinds)), first, progress)
    answers = {doubt.id: doubt.answer for doubt in body.doubts if doubt.answer} | dict(table.conventions.answers)
    table = replace(
        table,
        notices=(*notices, *renamed, *table.notices),
        doubts=body.doubts + table.doubts,
        conventions=replace(table.conventions, answers=answers),
    )
    if options.verbatim:
        raw = [body.texts[index].take(body.rows) for index in used] if body.texts else cells.values()
        kept = (with_all_spellings(*pair, bool(body.texts)) for pair in zip(table.columns, raw, strict=True))
        table = replace(table, verbatim=dict(zip(names, kept, strict=True)))
    has_dates = any(column.kind is Kind.DATE for column in table.columns)
    order = DateOrder.MONTH_FIRST if table.conventions.month_first else DateOrder.DAY_FIRST
    options = replace(
        options,
        header_row=NO_HEADER if layout.header is None else layout.header + 1,
        data_row=layout.start + 1,
        decimal=table.conventions.decimal or ".",
        date_order=options.date_order or (order if has_dates else None),
    )
    return Reading(table, options, preview=tuple(map(tuple, head[:_PREVIEW_ROWS])))
