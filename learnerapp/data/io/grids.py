"""Tables among cells that already have types, as in sheets and MATLAB cell arrays."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import listing, message
from learnerapp.common.progress import Progress
from learnerapp.data.doubts import Doubt
from learnerapp.data.io.blocks import as_sheet, choose_block, find_blocks, find_sheet
from learnerapp.data.io.body import Body, find_body, make_reading, no_rows
from learnerapp.data.io.delimited import empty_file
from learnerapp.data.io.frames import cell_text, object_cells
from learnerapp.data.io.head import head_length
from learnerapp.data.io.layout import TableLayout, find_layout
from learnerapp.data.io.options import Reading, ReadOptions
from learnerapp.data.types.labels import trim

HIDDEN_ROWS = "hidden-rows"
# No sheet's name can hold a colon.
_BEFORE_BLOCK = ": "


@dataclass
class SheetMarks:
    """What a sheet says of its cells besides their values. Rows and columns count from 0."""

    merged: list[tuple[int, int, int]] = field(default_factory=list)
    """The top row, bottom row and first column of each merged range."""
    hidden: list[range] = field(default_factory=list)
    uncalculated: list[tuple[int, int]] = field(default_factory=list)
    """The row and column of each formula that has no saved value."""


def named_sheet(options: ReadOptions, sheets: Sequence[str]) -> str | None:
    return None if options.sheet is None else find_sheet(options.sheet.partition(_BEFORE_BLOCK)[0], sheets)


def read_sheet(
    name: str,
    sheet: str,
    sheets: Sequence[str],
    rows: list[list[Any]],
    marks: SheetMarks,
    options: ReadOptions,
    progress: Progress,
) -> Reading:
    """If it holds several tables, they take its place among the sheets."""
    for top, bottom, left in marks.merged:
        if top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    breaks = [index for index, row in enumerate(rows) if len(row) - row.count("") <= 1]
    was_chosen = options.sheet is not None
    if blocks := find_blocks(len(rows), breaks, lambda row: _texts(rows[row])):
        wanted = (options.sheet or "").partition(_BEFORE_BLOCK)[2] or None
        block, place, was_chosen = choose_block(blocks, wanted, options.header_row), sheets.index(sheet), bool(wanted)
        rows = [[""] * len(rows[0])] * block.start + rows[block.start : block.stop]
        sheets = (*sheets[:place], *(sheet + _BEFORE_BLOCK + each.name for each in blocks), *sheets[place + 1 :])
        sheet += _BEFORE_BLOCK + block.name
    return as_sheet(read_grid(name, rows, options, progress, marks), sheet, sheets, was_chosen)


def read_grid(
    name: str, rows: Sequence[Sequence[Any]], options: ReadOptions, progress: Progress, marks: SheetMarks | None = None
) -> Reading:
    """`rows` are all of one length."""
    marks = marks or SheetMarks()
    skipped = next((index for index, row in enumerate(rows) if any(_texts(row))), None)
    if skipped is None:
        raise empty_file(name)
    head = list(map(_texts, rows[: max(skipped, options.header_row or 0) + head_length(len(rows[0]))]))
    layout = find_layout(head, options)
    if layout.start >= len(rows):
        raise no_rows(name)
    _check_calculated(name, [at for row, at in marks.uncalculated if layout.start <= row < len(rows)], layout)
    columns = [object_cells(column) for column in zip(*rows[layout.start :], strict=True)]
    progress(0.8)
    body = find_body(name, columns, layout, options.drop_footer)
    ranges = ((top, bottom, left) for top, bottom, left in marks.merged if layout.start <= top < len(rows))
    if count := sum(bottom - top for top, bottom, left in ranges if left < len(rows[top]) and rows[top][left] != ""):
        body.notices.append(
            message("merged-cells", "Merged cells were filled downward with their value ({count} in all).", count=count)
        )
    return make_reading(name, head, layout, _with_hidden(name, body, layout, marks.hidden, options), options, progress)


def _texts(row: Iterable[Any]) -> list[str]:
    return [trim(cell_text(cell)) for cell in row]


def _check_calculated(name: str, columns: Iterable[int], layout: TableLayout) -> None:
    """A lone formula in a column is a total, and no loss."""
    if lacking := [index for index, count in Counter(columns).items() if count > 1]:
        raise InputError(
            "uncalculated",
            "{name} has formulas with no saved values, in: {columns}. Open it in a spreadsheet, let it recalculate, "
            "and save it again.",
            name=name,
            columns=listing("".join(layout.headings[at : at + 1]) or f"Column{at + 1}" for at in lacking),
        )


def _with_hidden(name: str, body: Body, layout: TableLayout, hidden: Sequence[range], options: ReadOptions) -> Body:
    is_hidden = np.zeros(layout.start + len(body.columns[0]), dtype=bool)
    for rows in hidden:
        is_hidden[rows.start : rows.stop] = True
    is_hidden = is_hidden[layout.start + body.rows]
    if not is_hidden.any():
        return body
    count, numbers = int(is_hidden.sum()), listing((layout.start + body.rows[is_hidden][:11] + 1).tolist(), 10)
    doubt = Doubt(
        HIDDEN_ROWS,
        message(
            "hidden-rows-question",
            "Some rows of {name} are hidden or filtered out ({count} in all; rows {rows}). Do they count as data?",
            name=name,
            count=count,
            rows=numbers,
        ),
        {"skip": message("skip-hidden", "Leave them out"), "keep": message("keep-hidden", "Use them")},
    ).answered({**options.conventions.answers, **options.answers})
    if doubt.chosen != "skip":
        return replace(body, doubts=(doubt,))
    if is_hidden.all():
        raise no_rows(name)
    notice = message(
        "hidden-rows", "Hidden rows were left out ({count} in all; rows {rows}).", count=count, rows=numbers
    )
    return Body(body.columns, body.rows[~is_hidden], [*body.notices, notice], (doubt,))
