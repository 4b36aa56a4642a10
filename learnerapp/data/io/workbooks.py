"""Excel and OpenDocument workbooks."""

import zipfile
import zlib
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from learnerapp.common.errors import FileError, InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.progress import Progress
from learnerapp.data.io.delimited import empty_file
from learnerapp.data.io.extents import check_ods, check_xlsx_sheet
from learnerapp.data.io.grids import read_grid
from learnerapp.data.io.limits import check_bytes, check_cells
from learnerapp.data.io.options import Reading, ReadOptions


def read_workbook(path: Path, options: ReadOptions, progress: Progress) -> Reading:
    try:
        with ExitStack() as stack:
            archive = stack.enter_context(zipfile.ZipFile(path)) if zipfile.is_zipfile(path) else None
            is_ods = archive is not None and "content.xml" in archive.namelist()
            if archive:
                check_bytes(sum(part.file_size for part in archive.infolist()))
                if is_ods:
                    check_ods(archive)
            # From a stream, the format is told by the content and not by the suffix.
            book = stack.enter_context(CalamineWorkbook.from_filelike(stack.enter_context(path.open("rb"))))
            worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            sheets = tuple(sheet.name for sheet in worksheets)
            visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
            candidates = visible if options.sheet is None else [_find_sheet(options.sheet, sheets)]
            sheet = _first_table(
                path.name, (_load(book, archive, title, with_merges=not is_ods) for title in candidates)
            )
            progress(0.5)
            rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except PasswordError as error:
        raise FileError(
            "password", "{name} is protected by a password. Save a copy without one.", name=path.name
        ) from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, KeyError, EOFError) as error:
        raise FileError(
            "bad-workbook",
            "{name} is damaged, was cut short, or is not a workbook. Open it in a spreadsheet and save it again.",
            name=path.name,
        ) from error
    notices = [] if is_ods else _fill_merged(sheet, rows)
    if len(sheets) > 1 and options.sheet is None:
        notices.insert(0, sheet_notice(sheet.name, sheets))
    reading = read_grid(path.name, rows, replace(options, sheet=sheet.name), progress)
    reading = reading.after(notices)
    return replace(reading, table=replace(reading.table, sheet=sheet.name), sheets=sheets)


def sheet_notice(sheet: str, sheets: tuple[str, ...]) -> Message:
    return message(
        "sheet-chosen",
        "The sheet “{sheet}” was read. The workbook's sheets are: {sheets}.",
        sheet=sheet,
        sheets=listing(sheets, 10),
    )


def _find_sheet(wanted: str, sheets: tuple[str, ...]) -> str:
    """By name, or else by its number from 1."""
    known = {str(number): name for number, name in enumerate(sheets, 1)}
    known |= {name.casefold(): name for name in sheets}
    if wanted.casefold() not in known:
        raise InputError(
            "unknown-sheet",
            "There is no sheet named “{sheet}”. The sheets are: {sheets}.",
            sheet=wanted,
            sheets=listing(sheets, 20),
        )
    return known[wanted.casefold()]


def _load(book: CalamineWorkbook, archive: zipfile.ZipFile | None, title: str, with_merges: bool) -> CalamineSheet:
    if archive and "xl/workbook.xml" in archive.namelist():
        check_xlsx_sheet(archive, title)
    return book.get_sheet_by_name(title, load_merged_cells=with_merges)


def _first_table(name: str, sheets: Iterable[CalamineSheet]) -> CalamineSheet:
    """The first sheet with more than a few notes on it, or else the fullest."""
    fullest, most = None, 0
    for sheet in sheets:
        if sheet.end is None:
            continue
        check_cells(sheet.end[0] + 1, sheet.end[1] + 1)
        filled = [sum(cell != "" for cell in row) for row in sheet.to_python(nrows=100)]
        if sum(count >= 3 for count in filled) >= 5 or sum(count >= 2 for count in filled) >= 20:
            return sheet
        if sum(filled) > most:
            fullest, most = sheet, sum(filled)
    if fullest is None:
        raise empty_file(name)
    return fullest


def _fill_merged(sheet: CalamineSheet, rows: list[list[Any]]) -> list[Message]:
    count = 0
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges:
        if top < len(rows) and left < len(rows[top]) and rows[top][left] != "":
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
                count += 1
    if not count:
        return []
    return [
        message("merged-cells", "Merged cells were filled downward with their value ({count} in all).", count=count)
    ]
