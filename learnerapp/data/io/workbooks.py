"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import ExitStack, suppress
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

from learnerapp.common.errors import FileError
from learnerapp.common.progress import Progress
from learnerapp.data.io.delimited import empty_file
from learnerapp.data.io.grids import SheetMarks, named_sheet, read_sheet
from learnerapp.data.io.limits import check_bytes, check_cells
from learnerapp.data.io.options import Reading, ReadOptions
from learnerapp.data.io.surveys import survey_ods, survey_xls, survey_xlsx

# zipfile raises RuntimeError for an archive that is encrypted, or packed in a way that it does not know.
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, LookupError, EOFError, RuntimeError)


def read_workbook(path: Path, options: ReadOptions, progress: Progress) -> Reading:
    try:
        with ExitStack() as stack:
            archive = stack.enter_context(zipfile.ZipFile(path)) if zipfile.is_zipfile(path) else None
            if archive:
                check_bytes(sum(part.file_size for part in archive.infolist()))
            of_ods = survey_ods(archive) if archive and "content.xml" in archive.namelist() else None
            book = stack.enter_context(_open(path, archive))
            worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            sheets = tuple(sheet.name for sheet in worksheets)
            visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]

            def load(title: str) -> tuple[CalamineSheet, SheetMarks]:
                if of_ods is not None:
                    return book.get_sheet_by_name(title, load_merged_cells=False), of_ods[sheets.index(title)]
                marks = survey_xlsx(archive, title) if archive else survey_xls(path, title)
                sheet = book.get_sheet_by_name(title, load_merged_cells=True)
                marks.merged = [(top, bottom, left) for (top, left), (bottom, _right) in sheet.merged_cell_ranges]
                return sheet, marks

            named = named_sheet(options, sheets)
            sheet, marks = _first_table(path.name, map(load, visible if named is None else [named]))
            progress(0.5)
            rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except PasswordError as error:
        raise FileError(
            "password", "{name} is protected by a password. Save a copy without one.", name=path.name
        ) from error
    except _DAMAGE as error:
        raise FileError(
            "bad-workbook",
            "{name} is damaged, was cut short, or is not a workbook. Open it in a spreadsheet and save it again.",
            name=path.name,
        ) from error
    return read_sheet(path.name, sheet.name, sheets, rows, marks, options, progress)


def _open(path: Path, archive: zipfile.ZipFile | None) -> CalamineWorkbook:
    """From a stream, the format is told by the content and not by the suffix. But a failure then names no cause."""
    with suppress(CalamineError), path.open("rb") as stream:
        return CalamineWorkbook.from_filelike(stream)
    if archive is None:
        return CalamineWorkbook.from_path(path)
    # The library refuses an archive whose two lists of parts disagree in their times, which spreadsheets accept.
    repacked = io.BytesIO()
    with zipfile.ZipFile(repacked, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            copy.writestr(name, archive.read(name))
    repacked.seek(0)
    return CalamineWorkbook.from_filelike(repacked)


def _first_table(name: str, sheets: Iterable[tuple[CalamineSheet, SheetMarks]]) -> tuple[CalamineSheet, SheetMarks]:
    """The first sheet with more than a few notes on it, or else the fullest."""
    fullest, most = None, 0
    for sheet, marks in sheets:
        if sheet.end is None:
            continue
        check_cells(sheet.end[0] + 1, sheet.end[1] + 1)
        filled = [sum(cell != "" for cell in row) for row in sheet.to_python(nrows=100)]
        if sum(count >= 3 for count in filled) >= 5 or sum(count >= 2 for count in filled) >= 20:
            return sheet, marks
        if sum(filled) > most:
            fullest, most = (sheet, marks), sum(filled)
    if fullest is None:
        raise empty_file(name)
    return fullest
