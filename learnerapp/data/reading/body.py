"""From the cells under the header to a table: empty rows, footnotes and totals go, and columns get names and types."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.types import IntArray, Progress
from learnerapp.data.cells import Cells
from learnerapp.data.columns import Notation, condense, guess_column, make_column
from learnerapp.data.names import unique_names
from learnerapp.data.numerals import decimal_evidence
from learnerapp.data.reading.layout import Content, Layout, Rows, content_of
from learnerapp.data.reading.options import NO_HEADER, DateOrder, Reading, ReadOptions
from learnerapp.data.retyping import convert
from learnerapp.data.table import Kind, Table

_FOOTER_ROWS = 30
_PREVIEW_ROWS = 100
_SUMMARY = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|mean|average|avg|median|s\.?d\.?|std\.? ?(?:dev)?|stdev|min|max|count|summe|gesamt"
    r"|合 ?计|总 ?计|小计|总和|平均值?|均值|标准差|最[大小]值)[:：]?",
    re.IGNORECASE,
)
_REMARK = re.compile(
    r"[*†]|# |```|(?:notes?|source|end of)\b|注|备注|说明|(?:数据|资料)?来源|[^:：]*\D[:：]", re.IGNORECASE
)


@dataclass(frozen=True)
class Body:
    columns: Sequence[Cells]
    rows: IntArray
    """Those that hold data."""
    notices: list[Message]


def no_rows(name: str) -> InputError:
    return InputError("no-rows", "{name} has column names but no rows of data.", name=name)


def guess_decimal(head: Rows, layout: Layout, options: ReadOptions) -> tuple[str, list[Message]]:
    """The file's decimal mark, with a notice where nothing in the file settles it."""
    if options.decimal not in (None, ".", ","):
        raise InputError("bad-decimal", "The decimal mark must be a point or a comma.")
    texts = [row[index] for row in head[layout.start :] for index in layout.valued[:200]]
    shown, doubtful = decimal_evidence(texts)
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


def find_body(name: str, columns: Sequence[Cells], layout: Layout, drop_footer: bool) -> Body:
    filled = np.zeros(len(columns[0]), dtype=np.int64)
    for cells in columns:
        filled += cells.filled
    keep = filled > 0
    if not keep.any():
        raise no_rows(name)
    notices = []
    if empty := int(np.count_nonzero(~keep[: np.flatnonzero(keep)[-1]])):
        notices.append(message("empty-rows", "Empty rows were left out ({count} in all).", count=empty))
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
    if drop_footer and (footer := _footer_length(columns, rows, filled, layout.valued)):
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
    return Body(columns, rows, notices)


def make_reading(
    name: str, head: Rows, layout: Layout, body: Body, options: ReadOptions, progress: Progress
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


def _footer_length(columns: Sequence[Cells], rows: IntArray, filled: IntArray, valued: list[int]) -> int:
    """How many of the last rows are notes or totals."""
    usual = float(np.median(filled[rows]))
    length = 0
    for count in range(1, min(_FOOTER_ROWS, len(rows) - 1) + 1):
        row = int(rows[-count])
        texts = [cells.text(row) for cells in columns]
        first = next(index for index, text in enumerate(texts) if text)
        is_once = np.count_nonzero(columns[first].rows_with(texts[first])) == 1
        has_values = any(content_of(texts[index]) is Content.VALUE for index in valued)
        is_sparse = usual > 1 and filled[row] <= max(1, usual / 2)
        is_remark = is_once and bool(_REMARK.match(texts[first])) and content_of(texts[first]) is Content.WORD
        if is_once and valued and _SUMMARY.fullmatch(texts[first]) and has_values:
            length = count
        elif has_values and not (is_sparse and is_remark and _stands_out(columns[first])):
            break
        elif is_once and content_of(texts[first]) is Content.WORD and (is_sparse or (valued and is_remark)):
            after_blank = row - rows[-count - 1] > 1
            is_sentence = len(texts[first].split()) > 3 or first in valued
            if after_blank or is_remark or is_sentence:
                length = count
        else:
            break
    return length


def _stands_out(cells: Cells) -> bool:
    """Whether remarks are the exception in this column, and not the way its labels are written."""
    return not _REMARK.match(cells.text(int(cells.filled.argmax())))
