"""Rows of a text with too few or too many cells."""

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.types import IntArray
from learnerapp.data.io.body import Body
from learnerapp.data.io.head import Content, content_of
from learnerapp.data.io.layout import TableLayout
from learnerapp.data.io.options import SPACES
from learnerapp.data.io.records import Records
from learnerapp.data.types.labels import trim

# More than this many long rows cannot all be footnotes.
_MOST_LONG = 1_000
_MOST_LOOKED_AT = 1_000
_HABIT = 3


def even_out(name: str, records: Records, start: int, width: int) -> IntArray:
    """Brings every row to `width` cells. Gives the rows that lacked cells or had filled ones to spare."""
    long = []
    for row in (start + np.flatnonzero(records.lengths[start:] > width)).tolist():
        if records.lengths[row] == width + 1 and records.drop_last_separator(row):
            continue
        cells = records.cells(row)
        if any(map(trim, cells[width:])):
            long.append(row)
        if len(long) > _MOST_LONG:
            raise _ragged(name, records, long[0], width)
        records.rewrite(row, cells[:width])
    short = start + np.flatnonzero(records.lengths[start:] < width)
    for row in short.tolist():
        records.pad(row, width)
    return np.union1d(short, np.array(long, dtype=np.int64))


def check_uneven(name: str, records: Records, uneven: IntArray, layout: TableLayout, body: Body) -> list[Message]:
    """Refuses uneven rows of data, unless they plainly just leave off empty cells at their ends."""
    rows, width = uneven[np.isin(uneven, body.rows + layout.start, kind="table")], len(layout.headings)
    if not len(rows):
        return []
    if len(long := rows[records.lengths[rows] > width]):
        raise _ragged(name, records, int(long[0]), width)
    # Between spaces, a cell that is missing in the middle leaves no trace either.
    gaps = len(body.rows) - np.count_nonzero(body.columns[-1].filled[body.rows])
    is_habit = records.separator != SPACES and gaps >= _HABIT
    for row in rows[:_MOST_LOOKED_AT].tolist():
        contents = [content_of(trim(cell)) for cell in records.cells(row)]
        last = len(contents) - 1
        is_shifted = last in layout.valued and contents[last] is Content.WORD and last + 1 not in layout.valued
        lacks_words = max(layout.valued, default=-1) == last and gaps > 1
        is_cut = row == len(records) - 1 and len(rows) == 1 and 2 * gaps < len(body.rows)
        if is_shifted or is_cut or not (is_habit or lacks_words):
            raise _ragged(name, records, row, width)
    notice = message(
        "short-rows",
        "Some lines end early, and their last cells were read as gaps ({count} in all; lines {lines}).",
        count=len(rows),
        lines=listing((records.line(row) for row in rows[:11].tolist()), 10),
    )
    return [notice]


def _ragged(name: str, records: Records, row: int, width: int) -> InputError:
    line, count = records.line(row), int(records.lengths[row])
    if row == len(records) - 1 and count < width:
        return InputError(
            "cut-short",
            "{name} seems to have been cut short: its last line, line {line}, has only {count} of {width} cells.",
            name=name,
            line=line,
            count=count,
            width=width,
        )
    return InputError(
        "ragged",
        "Line {line} of {name} does not have the table's {width} cells, but {count}. Look there for a missing or "
        "extra separator, or choose another separator or header row.",
        name=name,
        line=line,
        count=count,
        width=width,
    )
