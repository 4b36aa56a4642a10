"""Tables in text: finding the separator, checking the rows' lengths, and parsing in blocks."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from learnerapp.common.errors import InputError
from learnerapp.common.types import IntArray, Progress
from learnerapp.data.cells import Cells, number_cells, text_cells
from learnerapp.data.labels import trim
from learnerapp.data.names import unique_names
from learnerapp.data.numerals import MOST_EXACT_DIGITS
from learnerapp.data.reading.body import find_body, guess_decimal, make_reading, no_rows
from learnerapp.data.reading.layout import Content, Layout, content_of, find_layout, head_length
from learnerapp.data.reading.limits import check_cells
from learnerapp.data.reading.options import SEPARATORS, SPACES, WIDE_SPACES, Reading, ReadOptions
from learnerapp.data.table import Kind

_BLOCK_CELLS = 500_000
_FEWEST_BLOCK_ROWS = 2_000
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\W*', re.IGNORECASE)
_WIDE_GAP = re.compile(r"\s{2,}|\t")


class _Records:
    """The rows of a text, each still one string; a quoted cell may span lines."""

    def __init__(self, lines: list[str], separator: str) -> None:
        if separator == SPACES:
            lines = [line.replace("\t", " ").strip() for line in lines]
        elif separator == WIDE_SPACES:
            lines, separator = [_WIDE_GAP.sub("\t", line.strip()) for line in lines], "\t"
        elif not separator.isascii():
            lines, separator = [line.replace(separator, "\x1f") for line in lines], "\x1f"
        self.separator = separator
        self.texts = lines
        self.first_lines: Sequence[int] = range(len(lines))
        self.unclosed = False
        if any('"' in line for line in lines):
            self.lengths = self._join_quoted(lines)
        elif separator == SPACES:
            self.lengths = np.array([len(pieces := line.split(" ")) - pieces.count("") for line in lines])
        else:
            self.lengths = np.array([line.count(separator) + 1 for line in lines])

    def cells(self, row: int) -> list[str]:
        return next(csv.reader([self.texts[row]], delimiter=self.separator, skipinitialspace=True), [])

    def rewrite(self, row: int, cells: Sequence[str]) -> None:
        self.texts[row] = self.separator.join('"' + cell.replace('"', '""') + '"' for cell in cells)

    def _join_quoted(self, lines: list[str]) -> IntArray:
        # An extra empty line is a row of its own, unless a quote is still open.
        reader = csv.reader([*lines, ""], delimiter=self.separator, skipinitialspace=True)
        lengths, bounds = [], [0]
        try:
            for cells in reader:
                lengths.append(len(cells))
                bounds.append(reader.line_num)
            self.unclosed = bounds[-2] < len(lines)
        except csv.Error:
            lengths.append(0)
            bounds.append(len(lines))
            self.unclosed = True
        if len(lengths) <= len(lines):
            self.texts = ["\n".join(lines[start:end]) for start, end in pairwise(bounds[:-1])]
        self.first_lines = bounds[:-1]
        return np.array(lengths[:-1], dtype=np.int64)


def read_delimited(name: str, text: str, options: ReadOptions, progress: Progress) -> Reading:
    lines = _lines(name, text)
    separator = options.separator
    if declared := _SEPARATOR_LINE.fullmatch(lines[0]):
        separator, lines[0] = separator or declared[1], ""
    separator = separator or _guess_separator(lines)
    if separator != WIDE_SPACES and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError("bad-separator", "“{separator}” cannot be used as a separator.", separator=separator)
    records = _Records(lines, separator)
    if records.unclosed:
        raise InputError(
            "open-quote",
            "A quotation mark in line {line} of {name} is never closed. The file may have been cut short.",
            line=records.first_lines[-1] + 1,
            name=name,
        )
    progress(0.1)
    head = _head(name, records, options)
    layout = find_layout(head, options)
    layout, width = _fit_header(records, head, layout)
    check_cells(len(records.texts) - layout.start, width)
    options = replace(options, separator=separator)
    decimal, doubts = guess_decimal(head, layout, options)
    options = replace(options, decimal=decimal)
    if layout.start >= len(records.texts):
        raise no_rows(name)

    ragged = _even_out(records, layout.start, width)
    columns = _parse(records, layout, options, progress)
    body = find_body(name, columns, layout, options.drop_footer)
    if len(broken := np.intersect1d(body.rows + layout.start, ragged)):
        raise _ragged(name, records, int(broken[0]), width)
    return make_reading(name, head, layout, replace(body, notices=body.notices + doubts), options, progress)


def _lines(name: str, text: str) -> list[str]:
    start = text[:4000].lstrip("\ufeff \r\n")
    is_markup = re.match(r'<[?!]|<html|<table|%PDF|\{\\rtf|[\[{]\s*["{\[]', start, re.IGNORECASE)
    if is_markup or len(re.findall(r"[\0-\x08\x0e-\x19]", start)) > 2 + len(start) / 20:
        raise not_a_table(name)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.replace("\0", "").removeprefix("\ufeff").split("\n")
    while lines and not lines[-1].strip(" \x1a`"):
        lines.pop()
    if not lines:
        raise empty_file(name)
    return lines


def not_a_table(name: str) -> InputError:
    return InputError(
        "not-a-table", "{name} does not hold a table that can be read. Save the data as CSV or xlsx.", name=name
    )


def empty_file(name: str) -> InputError:
    return InputError("empty-file", "{name} is empty.", name=name)


def _guess_separator(lines: list[str]) -> str:
    """The one that gives rows of equal length, and cells that can be read."""
    sample = [line for line in lines[: head_length(max(map(len, lines[:50])) // 8)] if line.strip()]
    if all(content_of(trim(line)) is not Content.WORD and " " not in line.strip() for line in sample[1:]) and not any(
        choice.id in sample[0] for choice in SEPARATORS[:-2] if sample
    ):
        return "\t"
    best, best_score = "\t" if any("\t" in line for line in sample) else ",", 0.0
    for separator in (choice.id for choice in SEPARATORS):
        records = _Records(list(sample), separator)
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
        if (score := agreement * (1 + readable / 2)) > best_score:
            best, best_score = separator, score
    return best


def _head(name: str, records: _Records, options: ReadOptions) -> list[list[str]]:
    """The first rows, trimmed and brought to one length."""
    skipped = next((row for row, text in enumerate(records.texts) if text.strip(f' "{records.separator}')), 0)
    length = max(skipped, options.header_row or 0) + head_length(int(records.lengths[:400].max()))
    width = int(records.lengths[:length].max())
    check_cells(min(length, len(records.texts)), width)
    try:
        rows = [[trim(cell) for cell in records.cells(row)] for row in range(min(length, len(records.texts)))]
    except csv.Error as error:
        raise not_a_table(name) from error
    if not any(map(any, rows)):
        raise empty_file(name)
    return [row + [""] * (width - len(row)) for row in rows]


def _fit_header(records: _Records, head: list[list[str]], layout: Layout) -> tuple[Layout, int]:
    """How many cells a row must have, with the headings brought to that number."""
    headings = layout.headings
    rows = [row for row in range(layout.start, len(head)) if any(head[row])]
    usual = Counter(records.lengths[rows].tolist()).most_common(1)[0][0] if rows else len(headings)
    if layout.header is None:
        width = usual
    else:
        width = int(records.lengths[layout.header])
        first = [head[row][0] for row in rows]
        has_row_names = len(set(first)) == len(first) and (0 not in layout.valued or first[:2] == ["1", "2"])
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


def _even_out(records: _Records, start: int, width: int) -> IntArray:
    """Brings every row to `width` cells. Gives the rows that lacked cells or had filled ones to spare."""
    ragged = []
    for row in (start + np.flatnonzero(records.lengths[start:] != width)).tolist():
        cells = records.cells(row)
        if len(cells) < width or any(map(trim, cells[width:])):
            ragged.append(row)
        records.rewrite(row, cells[:width] + [""] * (width - len(cells)))
    return np.array(ragged, dtype=np.int64)


def _ragged(name: str, records: _Records, row: int, width: int) -> InputError:
    line, count = records.first_lines[row] + 1, int(records.lengths[row])
    if row == len(records.texts) - 1 and count < width:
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


def _parse(records: _Records, layout: Layout, options: ReadOptions, progress: Progress) -> list[Cells]:
    width = len(layout.headings)
    names = unique_names(layout.headings)[0]
    numeric = {index for index in layout.valued if options.kinds.get(names[index]) != Kind.CATEGORY}
    as_text = [index for index in range(width) if index not in numeric]
    step = max(_FEWEST_BLOCK_ROWS, _BLOCK_CELLS // width)
    blocks = []
    for start in range(layout.start, len(records.texts), step):
        block = "\n".join([*records.texts[start : start + step], ""]).encode(errors="replace")
        blocks.append(_parse_block(block, records.separator, options.decimal or ".", width, as_text))
        progress(0.1 + 0.7 * min(1, (start + step) / len(records.texts)))
    return [_join(parts) for parts in zip(*blocks, strict=True)]


def _parse_block(block: bytes, separator: str, decimal: str, width: int, as_text: list[int]) -> list[np.ndarray]:
    """Each column as floats where pandas loses nothing by that, and otherwise as text."""

    def parse(**choices: object) -> dict[int, np.ndarray]:
        frame = pd.read_csv(
            io.BytesIO(block),
            sep=separator,
            decimal=decimal if decimal != separator else "\x1e",
            names=range(width),
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
            **choices,
        )
        return {index: series.to_numpy() for index, series in frame.items()}

    columns = parse(dtype=dict.fromkeys(as_text, object) or None)
    whole, again = [], []
    for index, values in columns.items():
        if values.dtype.kind not in "fi":
            if pd.api.types.infer_dtype(values, skipna=True) not in ("string", "empty"):
                again.append(index)
        elif not (values > np.floor(values)).any():
            (again if (np.abs(values) >= 10**MOST_EXACT_DIGITS).any() else whole).append(index)
    if whole and _has_padded_digits(block, separator):
        again += whole
    return list((columns | parse(usecols=again, dtype=object) if again else columns).values())


def _has_padded_digits(block: bytes, separator: str) -> bool:
    """Whether any cell might start like 007."""
    data = np.frombuffer(b"\n" + block + b"\n", dtype=np.uint8)
    zeros = np.flatnonzero((data[1:-1] == ord("0")) & (data[2:] - ord("0") < 10))
    return bool(np.isin(data[zeros], list(f'\n" {separator}'.encode())).any())


def _join(parts: Sequence[np.ndarray]) -> Cells:
    if all(part.dtype != object for part in parts):
        return number_cells(np.concatenate(parts, dtype=np.float64))
    is_text = np.concatenate([np.full(len(part), part.dtype == object) for part in parts])
    codes, numbers = np.full(len(is_text), -1), np.full(len(is_text), np.nan)
    codes[is_text], texts = pd.factorize(np.concatenate([part for part in parts if part.dtype == object]))
    numbers[~is_text] = np.concatenate([[], *(part for part in parts if part.dtype != object)])
    return text_cells(codes, texts.tolist(), numbers)
