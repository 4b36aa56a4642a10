"""Measuring a sheet before it is loaded. It is held as a full rectangle, so one far cell could take all memory."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from learnerapp.common.errors import InputError
from learnerapp.data.io.limits import check_cells

_MOST_EMPTY_CELLS = 5_000_000
_XLSX_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>]*+(?<!/)>')
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)([ /][^>]*|)>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d{1,18})"')


def check_xlsx_sheet(archive: zipfile.ZipFile, title: str) -> None:
    """From its cells, since the size that a sheet declares may be wrong."""
    listed = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    attributes = (pair for sheet in listed if sheet.get("name") == title for pair in sheet.items())
    ids = {value for key, value in attributes if key.endswith("}id")}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    rows = columns = filled = 0
    for target in (link.attrib["Target"] for link in links if link.get("Id") in ids):
        for piece in _pieces(archive, target[1:] if target.startswith("/") else f"xl/{target}"):
            if cells := _XLSX_CELL.findall(piece):
                filled += len(cells)
                rows = max(rows, *map(int, {number for _letters, number in cells}))
                columns = max(columns, *map(_column_number, {letters for letters, _number in cells}))
                check_cells(rows, columns)
    _check_density(rows, columns, filled)


def check_ods(archive: zipfile.ZipFile) -> None:
    """Every sheet, since all are loaded when the file is opened."""
    rows = columns = filled = row = column = height = 0
    for piece in _pieces(archive, "content.xml"):
        for tag, attributes in _ODS_TAG.findall(piece):
            repeats = int(match[1]) if (match := _ODS_REPEATS.search(attributes)) else 1
            if tag == b"-cell":
                column += repeats
                if b"value-type=" in attributes:
                    rows, columns, filled = row, max(columns, column), filled + repeats * height
            elif tag == b"-row":
                row, column, height = row + repeats, 0, repeats
            else:
                _check_density(rows, columns, filled)
                rows = columns = filled = row = 0
    _check_density(rows, columns, filled)


def _pieces(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A part of the archive, cut between tags."""
    with archive.open(name) as stream:
        rest = b""
        while piece := stream.read(1 << 22):
            whole, end, rest = (rest[-1000:] + piece).rpartition(b">")
            yield whole + end


def _check_density(rows: int, columns: int, filled: int) -> None:
    check_cells(rows, columns)
    if rows * columns > max(_MOST_EMPTY_CELLS, 20 * filled):
        raise InputError(
            "sparse-sheet",
            "The sheet reaches row {rows} and column {columns} but is nearly empty. Delete the stray cells far from "
            "the table, or copy the table to a new workbook.",
            rows=rows,
            columns=columns,
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
