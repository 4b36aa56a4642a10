"""From the cells under the header to a table: empty rows, footnotes and totals go, and columns get names and types."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.progress import Progress
from learnerapp.common.types import IntArray
from learnerapp.data.io.footer import footer_length
from learnerapp.data.io.layout import Content, Rows, TableLayout, content_of
from learnerapp.data.io.options import NO_HEADER, DateOrder, Reading, ReadOptions
from learnerapp.data.names import unique_names
from learnerapp.data.table import Kind, Table
from learnerapp.data.types.cells import Cells
from learnerapp.data.types.columns import Notation, condense, guess_column, make_column
from learnerapp.data.types.numerals import decimal_evidence
from learnerapp.data.types.retyping import convert

_PREVIEW_ROWS = 100
_DECIMAL_SAMPLE = 2_000


@dataclass(frozen=True)
class Body:
    columns: Sequence[Cells]
    rows: IntArray
    """Those that hold data."""
    notices: list[Message]


def no_rows(name: str) -> InputError:
    return InputError("no-rows", "{name} has column names but no rows of data.", name=name)


def guess_decimal(head: Rows, layout: TableLayout, options: ReadOptions) -> tuple[str, list[Message]]:
    """The file's decimal mark, with a notice where nothing in the file settles it."""
    if options.decimal not in (None, ".", ","):
        raise InputError("bad-decimal", "The decimal mark must be a point or a comma.")
    texts = [row[index] for row in head[layout.start :] for index in layout.valued[:200]]
    shown, doubtful = decimal_evidence([text for text in texts if "," in text or "." in text][:_DECIMAL_SAMPLE])
    commas = [text for text in doubtful if "," in text]
    by_semicolons = options.separator == ";"
    decimal = options.decimal or shown or ("," if commas and by_semicolons else ".")
    if shown or not (commas or (doubtful and by_semicolons)):
        return decimal, []
    notice = message(
        "ambiguous-number",
        "Numbers such as {example} could have a decimal mark or a thousands mark. They were read with “{mark}” as the "
        "decimal mark; change it if this is wrong.",
        example=(commas or doubtful)[0],
        mark=decimal,
    )
    return decimal, [notice]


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
            if repeats.any() and content_of(heading) is Content.WORD:
                repeats &= cells.rows_with(heading)
        if repeats.any():
            keep &= ~repeats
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
                "Notes or totals below the table were left out, from row {row} on: {texts}.",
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
    """`options` has the decimal mark filled in."""
    whole = len(body.rows) == len(body.columns[0])
    columns = body.columns if whole else [cells.take(body.rows) for cells in body.columns]
    used = [index for index, cells in enumerate(columns) if layout.headings[index] or cells.filled.any()]
    notices = layout.notices + body.notices
    if dropped := used[-1] + 1 - len(used):
        notices.append(message("empty-columns", "Empty columns were left out ({count} in all).", count=dropped))
    names, renamed = unique_names([layout.headings[index] for index in used])
    month_first = None if options.date_order is None else options.date_order == DateOrder.MONTH_FIRST
    notation = Notation(options.decimal or ".", month_first)
    typed = []
    for title, index in zip(names, used, strict=True):
        kind = options.kinds.get(title)
        column, remarks = guess_column(title, columns[index], notation)
        if kind is not None and kind != column.kind:
            as_elapsed_time = (column.kind, kind) == (Kind.DATE, Kind.NUMBER)
            column, remarks = (
                convert(column, Kind.NUMBER)
                if as_elapsed_time
                else make_column(title, columns[index], Kind(kind), notation)
            )
        typed.append((column, remarks))
        progress(0.8 + 0.2 * len(typed) / len(used))
    notices += renamed + condense(notice for _column, remarks in typed for notice in remarks)
    table = Table(name, tuple(column for column, _remarks in typed), tuple(notices))
    orders = [column.month_first for column in table.columns if column.kind is Kind.DATE]
    guessed = (DateOrder.MONTH_FIRST if any(orders) else DateOrder.DAY_FIRST) if orders else None
    options = replace(
        options,
        header_row=NO_HEADER if layout.header is None else layout.header + 1,
        data_row=layout.start + 1,
        date_order=options.date_order or guessed,
    )
    return Reading(table, options, preview=tuple(map(tuple, head[:_PREVIEW_ROWS])))
