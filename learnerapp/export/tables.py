"""Writing tables as CSV, Excel or MATLAB files, and for the clipboard."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from learnerapp.common.errors import FileError, InputError
from learnerapp.common.files import replacing
from learnerapp.common.messages import listing
from learnerapp.common.types import IntArray
from learnerapp.data.io.matfiles import save_variables
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.cells import date_texts
from learnerapp.data.types.dates import EXCEL_1970
from learnerapp.data.types.labels import FORMULA_STARTS
from learnerapp.data.types.numerals import NumberForm, number_text, read_number

EXPORT_SUFFIXES = (".csv", ".xlsx", ".mat")

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
# Excel counts a 29 February 1900 that never was, and has no dates before that year.
_FIRST_EXCEL_DAY = 61 - EXCEL_1970
_BLOCK_CELLS = 200_000
_PADDED = re.compile(r"\.(\d{0,14}0)$")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def write_table(table: Table, path: Path | str, clean: bool = False) -> None:
    """In the format of the suffix. Cells are written as they were typed, or in standard form if `clean`."""
    path = Path(path)
    writers = dict(zip(EXPORT_SUFFIXES, (_write_csv, _write_xlsx, _write_mat), strict=True))
    if path.suffix.lower() not in writers:
        raise InputError(
            "bad-table-suffix",
            "A table cannot be saved as {name}. End the name with one of: {suffixes}.",
            name=path.name,
            suffixes=listing(EXPORT_SUFFIXES),
        )
    if clean:
        table = Table(table.name, tuple(Column(c.name, c.kind, c.values, c.levels) for c in table.columns))
    with replacing(path) as stream:
        writers[path.suffix.lower()](table, stream)


def as_tsv(table: Table) -> str:
    """For pasting into a spreadsheet."""
    return "".join(_text_blocks(table, "\t", "\n"))


def guard(text: str) -> str:
    """With an apostrophe before text that a spreadsheet would run as a formula."""
    bare = text.lstrip()
    runs = bare.startswith(FORMULA_STARTS) and bare not in ("+", "-") and read_number(bare)[1] > NumberForm.CODE
    return "'" + text if runs else text


def _field(text: str) -> str:
    text = guard(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _text_blocks(table: Table, separator: str, newline: str) -> Iterator[str]:
    yield separator.join(map(_field, table.names)) + newline
    sources = [_fields(column) for column in table.columns]
    step = max(1, _BLOCK_CELLS // len(sources))
    for start in range(0, len(table), step):
        rows = slice(start, start + step)
        columns = []
        for column, (codes, fields) in zip(table.columns, sources, strict=True):
            texts = fields[codes[rows]]
            if column.kind is not Kind.CATEGORY:
                plain = codes[rows] < 0
                values = column.values[rows][plain]
                texts[plain] = (
                    date_texts(values) if column.kind is Kind.DATE else list(map(number_text, values.tolist()))
                )
            columns.append(texts.tolist())
        yield newline.join(map(separator.join, zip(*columns, strict=True))) + newline


def _texts(column: Column) -> tuple[IntArray, list[str]]:
    """By row, an index into the column's spellings and levels, or -1 where it has neither; and those texts."""
    codes, texts = column.spelled()
    if column.kind is Kind.CATEGORY:
        labelled = (codes < 0) & ~np.isnan(column.values)
        codes = np.where(labelled, len(texts) + column.codes, codes)
    return codes, [*texts, *column.levels]


def _fields(column: Column) -> tuple[IntArray, np.ndarray]:
    codes, texts = _texts(column)
    return codes, np.array([*map(_field, texts), ""], dtype=object)


def _write_csv(table: Table, stream: BinaryIO) -> None:
    # The byte order mark is what makes Excel read the file as UTF-8.
    stream.write("\ufeff".encode())
    for block in _text_blocks(table, ",", "\r\n"):
        stream.write(block.encode(errors="replace"))


@contextmanager
def new_workbook(stream: BinaryIO) -> Iterator[Any]:
    """Its rows must be written in order."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    book = xlsxwriter.Workbook(stream, {"constant_memory": True, "use_zip64": True})
    yield book
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from error


def _write_xlsx(table: Table, stream: BinaryIO) -> None:
    sources = [_texts(column) for column in table.columns]
    _check_fits_excel(table, max(map(len, chain(table.names, *(texts for _codes, texts in sources)))))
    with new_workbook(stream) as book:
        _fill_sheet(book, table, sources)


def _fill_sheet(book: Any, table: Table, sources: list[tuple[IntArray, list[str]]]) -> None:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    bold = book.add_format({"bold": True})
    fixed = cache(lambda places: book.add_format({"num_format": "0." + "0" * places}))
    formats = []
    for index, column in enumerate(table.columns):
        pattern = "yyyy-mm-dd hh:mm:ss" if column.kind is Kind.DATE and (column.values % 1 > 0).any() else "yyyy-mm-dd"
        formats.append(book.add_format({"num_format": pattern}) if column.kind is Kind.DATE else None)
        sheet.set_column(index, index, min(40, max(len(column.name), len(pattern)) + 2))
        write_text(sheet, 0, index, column.name, bold)
    step = max(1, _BLOCK_CELLS // len(sources))
    for start in range(0, len(table), step):
        rows = slice(start, start + step)
        block = [_sheet_cells(column, *source, rows) for column, source in zip(table.columns, sources, strict=True)]
        for row, cells in enumerate(zip(*block, strict=True), start + 1):
            for index, cell in enumerate(cells):
                if isinstance(cell, str):
                    write_text(sheet, row, index, cell, None)
                elif isinstance(cell, tuple):
                    sheet.write_number(row, index, cell[0], fixed(cell[1]))
                elif cell == cell:
                    sheet.write_number(row, index, cell, formats[index])


def _check_fits_excel(table: Table, longest_text: int) -> None:
    if len(table) >= _EXCEL_ROWS or len(table.columns) > _EXCEL_COLUMNS or longest_text > _EXCEL_CHARACTERS:
        raise FileError(
            "too-large-for-excel",
            "The table ({rows} rows, {columns} columns) does not fit an Excel sheet, which holds 1,048,575 rows of "
            "data, 16,384 columns and 32,767 characters in a cell. Save it as CSV.",
            rows=len(table),
            columns=len(table.columns),
        )


def _sheet_cells(
    column: Column, codes: IntArray, texts: list[str], rows: slice
) -> list[float | str | tuple[float, int]]:
    """A pair is a number and how many decimals it was typed with."""
    values, codes = column.values[rows], codes[rows]
    cells = values.astype(object)
    if column.kind is Kind.DATE:
        cells = (values + EXCEL_1970).astype(object)
        cells[values < _FIRST_EXCEL_DAY] = date_texts(values[values < _FIRST_EXCEL_DAY])
        codes = np.where(np.isnan(values), codes, -1)
    cells[np.isinf(values)] = [number_text(value) for value in values[np.isinf(values)].tolist()]
    cells[codes >= 0] = [texts[code] for code in codes[codes >= 0].tolist()]
    for row in np.flatnonzero((codes >= 0) & ~np.isnan(values)).tolist() if column.kind is Kind.NUMBER else ():
        if read_number(cells[row])[1] is NumberForm.PLAIN:
            padded = _PADDED.search(cells[row])
            cells[row] = (values[row], len(padded[1])) if padded else values[row]
    return cells.tolist()


def write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup and write it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    elif text:
        sheet.write_string(row, column, text, style)


def _write_mat(table: Table, stream: BinaryIO) -> None:
    """One MATLAB table named `data`. Its columns have one type each, so numbers are written as their values."""
    from learnerapp.data.io.frames import to_frame

    # The library writes only to a path; this is the draft that replacing() has open.
    save_variables(Path(stream.name), {"data": to_frame(table)})
