"""Going over a sheet before it is loaded, for its marks and its size: one far cell could take all memory."""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from learnerapp.common.errors import InputError
from learnerapp.data.io.grids import SheetMarks
from learnerapp.data.io.limits import check_cells

_MOST_EMPTY_CELLS = 5_000_000
_XLSX_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>]*+(?<!/)>')
_XLSX_HIDDEN = re.compile(rb'row(?=[^<>]* hidden="(?:1|true)")[^<>]* r="(\d{1,9})"')
_XLSX_FORMULA = re.compile(
    rb' r="([A-Z]{1,3})(\d{1,9})"([^>]*+)><(?:\w+:)?f(?:[^>]*/>|[^>]*>[^<]*<[^>]*>)(?:<(?:\w+:)?v>([^<]*))?'
)
_FORMULA_TAG = re.compile(rb"f(?<=[<:]f)[ >]")
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)([ /][^>]*|)>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d{1,18})"')
_ODS_SPAN = re.compile(rb'rows-spanned="(\d{1,9})"')
_ODS_HIDDEN = re.compile(rb'visibility="(?:collapse|filter)"')


def survey_xlsx(archive: zipfile.ZipFile, title: str) -> SheetMarks:
    """The size comes from the cells, since the one that a sheet declares may be wrong."""
    # Excel ignores letter case in the names of parts.
    parts = {name.lower(): name for name in archive.namelist()}
    if "xl/workbook.xml" not in parts:
        return SheetMarks()
    book = ElementTree.fromstring(archive.read(parts["xl/workbook.xml"]))
    attributes = (
        pair for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == title for pair in sheet.items()
    )
    ids = {value for key, value in attributes if key.endswith("}id")}
    links = ElementTree.fromstring(archive.read(parts["xl/_rels/workbook.xml.rels"]))
    marks, formulas = SheetMarks(), []
    rows = columns = filled = 0
    for target in (link.attrib["Target"].lower() for link in links if link.get("Id") in ids):
        for piece in _pieces(archive, parts[target[1:] if target.startswith("/") else f"xl/{target}"]):
            if cells := _XLSX_CELL.findall(piece):
                filled += len(cells)
                rows = max(rows, *map(int, {number for _letters, number in cells}))
                columns = max(columns, *map(_column_number, {letters for letters, _number in cells}))
                check_cells(rows, columns)
            if b"hidden=" in piece:
                marks.hidden += (range(int(row) - 1, int(row)) for row in _XLSX_HIDDEN.findall(piece))
            if _FORMULA_TAG.search(piece):
                formulas += _XLSX_FORMULA.findall(piece)
    _check_density(rows, columns, filled)
    # Some programs save 0 for every formula, and ask the spreadsheet to work them out.
    are_stand_ins = book.find(".//{*}calcPr[@fullCalcOnLoad]") is not None and {f[3] for f in formulas} == {b"0"}
    marks.uncalculated = [
        (int(row) - 1, _column_number(letters) - 1)
        for letters, row, kind, value in formulas
        if are_stand_ins or not (value or b't="str"' in kind)
    ]
    return marks


def survey_ods(archive: zipfile.ZipFile) -> list[SheetMarks]:
    """Every sheet, since all are loaded when the file is opened."""
    sheets = [SheetMarks()]
    rows = columns = filled = row = column = height = 0
    for piece in _pieces(archive, "content.xml"):
        for tag, attributes in _ODS_TAG.findall(piece):
            repeats = int(match[1]) if (match := _ODS_REPEATS.search(attributes)) else 1
            if tag == b"-cell":
                if span := _ODS_SPAN.search(attributes):
                    sheets[-1].merged.append((row - 1, row + int(span[1]) - 2, column))
                if b"value-type=" in attributes:
                    rows, columns, filled = row, max(columns, column + repeats), filled + repeats * height
                elif b"formula=" in attributes:
                    sheets[-1].uncalculated.append((row - 1, column))
                column += repeats
            elif tag == b"-row":
                if _ODS_HIDDEN.search(attributes):
                    sheets[-1].hidden.append(range(row, row + repeats))
                row, column, height = row + repeats, 0, repeats
            else:
                _check_density(rows, columns, filled)
                rows = columns = filled = row = 0
                sheets.append(SheetMarks())
    _check_density(rows, columns, filled)
    return sheets[1:]


def survey_xls(path: Path, title: str) -> SheetMarks:
    import xlrd.compdoc

    # It is only asked for hidden rows, and is stricter about the rest than the reader of the cells.
    with (
        suppress(xlrd.XLRDError, xlrd.compdoc.CompDocError, AssertionError, LookupError, ValueError, struct.error),
        xlrd.open_workbook(
            file_contents=path.read_bytes(),
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        ) as book,
    ):
        rows = book.sheet_by_name(title).rowinfo_map.items()
        return SheetMarks(hidden=[range(row, row + 1) for row, about in rows if about.hidden])
    return SheetMarks()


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
