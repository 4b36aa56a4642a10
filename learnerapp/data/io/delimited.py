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
from learnerapp.common.progress import Progress, no_progress
from learnerapp.common.threads import using_some_cores
from learnerapp.data.io.blocks import MOST_BREAKS, as_sheet, choose_block, find_blocks
from learnerapp.data.io.body import find_body, make_reading, no_rows
from learnerapp.data.io.head import Content, content_of, head_length
from learnerapp.data.io.layout import TableLayout, find_layout
from learnerapp.data.io.limits import check_cells
from learnerapp.data.io.notation import decimal_to_parse
from learnerapp.data.io.options import SEPARATORS, SPACES, WIDE_SPACES, Reading, ReadOptions
from learnerapp.data.io.parsing import parse_columns
from learnerapp.data.io.records import Records, positions
from learnerapp.data.io.uneven import check_uneven, even_out
from learnerapp.data.types.labels import trim, trim_all

_MARKS = re.compile("[,;|，]")
_SEPARATOR_LINE = re.compile(rb'"?sep=([\t -~])"?[^\w\n]*(?=\n)', re.IGNORECASE)
_MARKUP = re.compile(rb'<[?!]|<html|<table|%PDF|\{\\rtf|[\[{]\s*["{\[]', re.IGNORECASE)
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x19]")
_BLANK = re.compile(r"[ \t]")
_MOST_SKIPPED = 10_000


def read_delimited(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Reading:
    """`data` is in UTF-8."""
    try:
        with using_some_cores():
            return _read_text(name, _tidy(name, data), options, progress)
    except (csv.Error, ParserError) as error:
        raise not_a_table(name) from error


def _read_text(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Reading:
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
    options = replace(options, separator=separator)
    breaks = [row for row in records.sparse_rows()[: MOST_BREAKS + 1].tolist() if _filled(records, row) <= 1]
    blocks = find_blocks(len(records), breaks, lambda row: list(map(trim, records.cells(row))))
    if not blocks:
        return _read_records(name, records, 0, options, progress)
    block = choose_block(blocks, options.sheet, options.header_row)
    # Empty lines take the place of those above, so that rows keep their numbers.
    records = Records(b"\n" * block.start + records.block(block.start, block.stop), records.separator)
    reading = _read_records(name, records, block.start, options, progress)
    return as_sheet(reading, block.name, [each.name for each in blocks], options.sheet is not None)


def _filled(records: Records, row: int) -> int:
    return sum(bool(trim(cell)) for cell in records.cells(row))


def _read_records(name: str, records: Records, top: int, options: ReadOptions, progress: Progress) -> Reading:
    head = _head(name, records, top, options)
    layout, width = _fit_header(records, head, find_layout(head, options))
    check_cells(len(records) - layout.start, width)
    if layout.start >= len(records):
        raise no_rows(name)
    uneven = even_out(name, records, layout.start, width)
    decimal = decimal_to_parse([row[index] for row in head[layout.start :] for index in layout.valued[:200]], options)
    columns = parse_columns(records, layout, replace(options, decimal=decimal), progress)
    body = find_body(name, columns, layout, options.drop_footer)
    body.notices.extend(check_uneven(name, records, uneven, layout, body))
    if options.verbatim:
        body = replace(body, texts=parse_columns(records, replace(layout, valued=[]), options, no_progress))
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
    is_settled = False
    for separator in (choice.id for choice in SEPARATORS):
        if is_settled and separator in (SPACES, WIDE_SPACES):
            break
        records = Records(b"".join(lines), separator)
        lower = records.lengths[len(records.lengths) // 2 :]
        if 2 * np.count_nonzero(lower > 1) < max(len(lower), 1):
            continue
        usual = Counter(lower[lower > 1].tolist()).most_common(1)[0][0]
        alike = np.flatnonzero(records.lengths == usual)
        cells = [trim(cell) for row in alike[-5:] for cell in records.cells(row)[:50]]
        readable = sum(content_of(cell) is Content.VALUE for cell in cells) / len(cells)
        agreement = len(alike) / len(records.lengths)
        if separator in "\t;|" and (lower == usual).all() and 2 * sum(map(bool, cells)) > len(cells):
            # Where these divide every row alike, spaces lie inside cells, unless they stand between numbers.
            is_settled |= not any(map(_has_several_numbers, cells))
        if separator in (SPACES, WIDE_SPACES):
            # Spaces are also found inside labels, so they must do clearly better.
            agreement = agreement - 0.01 if readable or agreement == 1 else 0
            # Pieces such as "mg,60.5" show that the spaces lie inside cells.
            torn = sum(bool(_MARKS.search(cell)) and content_of(cell) is Content.WORD for cell in cells)
            agreement *= 1 - torn / len(cells)
        if (score := agreement * (1 + readable / 2)) > best_score:
            best, best_score = separator, score
    return best


def _has_several_numbers(cell: str) -> bool:
    return content_of(cell) is Content.WORD and sum(content_of(part) is Content.VALUE for part in cell.split()) > 1


def _head(name: str, records: Records, top: int, options: ReadOptions) -> list[list[str]]:
    """The first rows, trimmed and brought to one length."""
    first = next((row for row in range(top, min(len(records), top + _MOST_SKIPPED)) if any(records.cells(row))), top)
    longest = int(records.lengths[first : first + 400].max())
    length = min(len(records), max(first, options.header_row or 0) + head_length(longest))
    width = int(records.lengths[:length].max())
    check_cells(length, width)
    rows = [trim_all(records.cells(row)) for row in range(length)]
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
        is_counted = first[:2] == ["1", "2"]
        # Between commas, one cell too many may be a decimal comma, unless it is in quotation marks.
        may_be_torn = records.separator == "," and not records.block(layout.start, layout.start + 1).startswith(b'"')
        is_numbered = all(map(str.isdigit, first)) and not may_be_torn
        has_row_names = len(set(first)) == len(first) and (0 not in layout.valued or is_numbered)
        if usual == width + 1 and any(head[row][width] for row in rows):
            if has_row_names and len(rows) > 1:
                # R writes no name above its row names.
                headings, width = ["", *headings], usual
                layout = replace(layout, has_row_names=not is_counted)
        elif usual == width - 1 and headings[0] in ("#", "%"):
            headings, width = headings[1:], usual
        elif usual < width and not any(headings[usual:]):
            width = usual
    valued = [index for index in layout.valued if index < width]
    return replace(layout, headings=headings[:width], valued=valued), width
