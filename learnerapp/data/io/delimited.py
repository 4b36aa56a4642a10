"""Tables in text: finding the separator and checking the rows' lengths."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np
from pandas.errors import ParserError

from learnerapp.common.errors import InputError
from learnerapp.common.progress import Progress
from learnerapp.common.types import IntArray
from learnerapp.data.io.body import find_body, make_reading, no_rows
from learnerapp.data.io.layout import Content, TableLayout, content_of, find_layout, head_length
from learnerapp.data.io.limits import check_cells
from learnerapp.data.io.notation import decimal_to_parse
from learnerapp.data.io.options import SEPARATORS, SPACES, WIDE_SPACES, Reading, ReadOptions
from learnerapp.data.io.parsing import parse_columns
from learnerapp.data.io.records import Records, positions
from learnerapp.data.types.labels import trim

_MARKS = re.compile("[,;|，]")
_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -~])"?[^\w\n]*(?=\n)', re.IGNORECASE)
_MARKUP = re.compile(rb'<[?!]|<html|<table|%PDF|\{\\rtf|[\[{]\s*["{\[]', re.IGNORECASE)
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x19]")
_BLANK = re.compile(r"[ \t]")
_MOST_SKIPPED = 10_000
# More than this many uneven rows cannot all be footnotes.
_MOST_RAGGED = 1_000


def read_delimited(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Reading:
    """`data` is in UTF-8."""
    data = _tidy(name, data)
    separator = options.separator
    if declared := _SEPARATOR_LINE.match(data):
        separator, data = separator or declared[1].decode(), data[declared.end() :]
    separator = separator or _guess_separator(data)
    if separator != WIDE_SPACES and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError("bad-separator", "“{separator}” cannot be used as a separator.", separator=separator)
    records = Records(data, separator)
    if records.open_line:
        raise InputError(
            "open-quote",
            "A quotation mark in line {line} of {name} is never closed. The file may have been cut short.",
            line=records.open_line,
            name=name,
        )
    progress(0.1)
    try:
        return _read_records(name, records, replace(options, separator=separator), progress)
    except (csv.Error, ParserError) as error:
        raise not_a_table(name) from error


def _read_records(name: str, records: Records, options: ReadOptions, progress: Progress) -> Reading:
    head = _head(name, records, options)
    layout, width = _fit_header(records, head, find_layout(head, options))
    check_cells(len(records) - layout.start, width)
    if layout.start >= len(records):
        raise no_rows(name)
    ragged = _even_out(name, records, layout.start, width)
    decimal = decimal_to_parse([row[index] for row in head[layout.start :] for index in layout.valued[:200]], options)
    columns = parse_columns(records, layout, replace(options, decimal=decimal), progress)
    body = find_body(name, columns, layout, options.drop_footer)
    if len(broken := ragged[np.isin(ragged, body.rows + layout.start, kind="table")]):
        raise _ragged(name, records, int(broken[0]), width)
    return make_reading(name, head, layout, body, options, progress)


def _tidy(name: str, data: bytes) -> bytes:
    """With a line break after every line, and nothing that only an editor or an old system would add."""
    data = data.removeprefix(BOM_UTF8)
    start = data[:4000].lstrip()
    if _MARKUP.match(start) or len(_CONTROL.findall(start)) > 2 + len(start) / 20:
        raise not_a_table(name)
    if not start and not data.strip():
        raise empty_file(name)
    data = data.replace(b"\0", b"") if 0 in data else data
    if not data.endswith(b"\n"):
        data = data.removesuffix(b"\x1a") + b"\n"
    if (np.frombuffer(data, dtype=np.uint8)[positions(data, ord("\r")) + 1] != ord("\n")).any():
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data


def not_a_table(name: str) -> InputError:
    return InputError(
        "not-a-table", "{name} does not hold a table that can be read. Save the data as CSV or xlsx.", name=name
    )


def empty_file(name: str) -> InputError:
    return InputError("empty-file", "{name} is empty.", name=name)


def _guess_separator(data: bytes) -> str:
    """The one that gives rows of equal length, and cells that can be read."""
    lines = list(islice(filter(bytes.strip, io.BytesIO(data)), 400))
    lines = lines[: head_length(max(map(len, lines), default=0) // 8)]
    texts = [trim(line.decode()) for line in lines]
    # One column of numbers, whose commas are decimal or thousands marks.
    if not texts or (
        not any(choice.id in texts[0] for choice in SEPARATORS if choice.id != SPACES)
        and all(content_of(text) is not Content.WORD and not _BLANK.search(text) for text in texts[1:])
    ):
        return "\t"
    best, best_score = "\t" if any(b"\t" in line for line in lines) else ",", 0.0
    for separator in (choice.id for choice in SEPARATORS):
        records = Records(b"".join(lines), separator)
        lower = records.lengths[len(records.lengths) // 2 :]
        if 2 * np.count_nonzero(lower > 1) < max(len(lower), 1):
            continue
        usual = Counter(lower[lower > 1].tolist()).most_common(1)[0][0]
        alike = np.flatnonzero(records.lengths == usual)
        cells = [trim(cell) for row in alike[-5:] for cell in records.cells(row)[:50]]
        readable = sum(content_of(cell) is Content.VALUE for cell in cells) / len(cells)
        agreement = len(alike) / len(records.lengths)
        if separator in (SPACES, WIDE_SPACES):
            # Spaces are also found inside labels, so they must do clearly better.
            agreement = agreement - 0.01 if readable or agreement == 1 else 0
            # Pieces such as "mg,60.5" show that the spaces lie inside cells.
            torn = sum(bool(_MARKS.search(cell)) and content_of(cell) is Content.WORD for cell in cells)
            agreement *= 1 - torn / len(cells)
        if (score := agreement * (1 + readable / 2)) > best_score:
            best, best_score = separator, score
    return best


def _head(name: str, records: Records, options: ReadOptions) -> list[list[str]]:
    """The first rows, trimmed and brought to one length."""
    first = next((row for row in range(min(len(records), _MOST_SKIPPED)) if any(records.cells(row))), 0)
    length = min(len(records), max(first, options.header_row or 0) + head_length(int(records.lengths[:400].max())))
    width = int(records.lengths[:length].max())
    check_cells(length, width)
    rows = [[trim(cell) for cell in records.cells(row)] for row in range(length)]
    if not any(map(any, rows)):
        raise empty_file(name)
    return [row + [""] * (width - len(row)) for row in rows]


def _fit_header(records: Records, head: list[list[str]], layout: TableLayout) -> tuple[TableLayout, int]:
    """How many cells a row must have, with the headings brought to that number."""
    headings = layout.headings
    rows = [row for row in range(layout.start, len(head)) if any(head[row])]
    usual = Counter(records.lengths[rows].tolist()).most_common(1)[0][0] if rows else len(headings)
    if layout.header is None:
        width = usual
    else:
        width = int(records.lengths[layout.header])
        first = [head[row][0] for row in rows]
        # Between commas, one cell too many may be a decimal comma.
        is_numbered = first[:2] == ["1", "2"] and records.separator != ","
        has_row_names = len(set(first)) == len(first) and (0 not in layout.valued or is_numbered)
        if usual == width + 1 and any(head[row][width] for row in rows):
            if has_row_names and len(rows) > 1:
                # R writes no name above its row names.
                headings, width = ["", *headings], usual
        elif usual == width - 1 and headings[0] in ("#", "%"):
            headings, width = headings[1:], usual
        elif usual < width and not any(headings[usual:]):
            width = usual
    valued = [index for index in layout.valued if index < width]
    return replace(layout, headings=headings[:width], valued=valued), width


def _even_out(name: str, records: Records, start: int, width: int) -> IntArray:
    """Brings every row to `width` cells. Gives the rows that lacked cells or had filled ones to spare."""
    ragged = []
    for row in (start + np.flatnonzero(records.lengths[start:] != width)).tolist():
        if records.lengths[row] == width + 1 and records.drop_last_separator(row):
            continue
        cells = records.cells(row)
        if any(map(trim, cells if len(cells) < width else cells[width:])):
            ragged.append(row)
        if len(ragged) > _MOST_RAGGED:
            raise _ragged(name, records, ragged[0], width)
        records.rewrite(row, cells[:width] + [""] * (width - len(cells)))
    return np.array(ragged, dtype=np.int64)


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
