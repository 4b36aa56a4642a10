"""Reading a file or pasted text as a table."""

import codecs
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from learnerapp.common.errors import FileError, InputError
from learnerapp.common.files import note_input
from learnerapp.common.i18n import _
from learnerapp.common.progress import Progress, no_progress
from learnerapp.common.system_errors import cause_of, too_large_to_read
from learnerapp.data.io.delimited import empty_file, read_delimited
from learnerapp.data.io.limits import check_bytes
from learnerapp.data.io.options import LAYOUT_OPTIONS, Reading, ReadOptions

_GUESS = ReadOptions()
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_LEGACY = ("gb18030", "cp1252", "cp932")
"""Big5 and Cyrillic are left to be chosen: as candidates, they win short headings in the first two."""
_SAMPLE_BYTES = 200_000
_NOT_ASCII = re.compile(rb"[A-Za-z]{0,20}+[\x80-\xff][^\s,;]*")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SPSS_STARTS = (b"$FL2", b"$FL3")
# Old Stata files start with their version, byte order and type. Instruments write text under the suffix .dta too.
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_ARFF = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\n]*+)*+@relation\s", re.IGNORECASE)
_WEB_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?=<).*?<table[\s>]", re.IGNORECASE | re.DOTALL)


def read_table(path: Path | str, options: ReadOptions = _GUESS, progress: Progress = no_progress) -> Reading:
    """Workbooks are known by their content, since instruments often write plain text under the suffix .xls."""
    path = Path(path)
    note_input(path)
    try:
        return _with_conventions(_read_file(path, options, progress), options)
    except FileNotFoundError as error:
        raise FileError("no-file", "{path} does not exist.", path=str(path)) from error
    except PermissionError as error:
        raise FileError(
            "read-denied",
            "{path} cannot be opened. Close it if it is open in Excel or elsewhere, and check that you may read it.",
            path=str(path),
        ) from error
    except OSError as error:
        raise FileError(
            "read-failed", "{path} cannot be read: {cause}.", path=str(path), cause=cause_of(error)
        ) from error
    except MemoryError as error:
        raise too_large_to_read(path) from error


def read_text(text: str, options: ReadOptions = _GUESS, progress: Progress = no_progress) -> Reading:
    """Cells copied from a spreadsheet, or any other table in text."""
    return _with_conventions(read_delimited(_("Clipboard"), text.encode(errors="replace"), options, progress), options)


def read_source(source: Path | str, options: ReadOptions, progress: Progress) -> Reading:
    """A file, or text that was pasted."""
    return read_table(source, options, progress) if isinstance(source, Path) else read_text(source, options, progress)


def _with_conventions(reading: Reading, chosen: ReadOptions) -> Reading:
    layout = {name: getattr(chosen, name) for name in LAYOUT_OPTIONS if getattr(chosen, name) != getattr(_GUESS, name)}
    conventions = replace(reading.table.conventions, encoding=reading.options.encoding or "", layout=layout)
    return replace(reading, table=replace(reading.table, conventions=conventions))


def _read_file(path: Path, options: ReadOptions, progress: Progress) -> Reading:
    """Each format's reader is imported only for a file of that format, since its library is slow to load."""
    if path.is_dir():
        raise FileError("is-folder", "{path} is a folder. Choose a file in it.", path=str(path))
    check_bytes(path.stat().st_size)
    if path.name.startswith("~$"):
        raise FileError(
            "lock-file",
            "{name} is the lock file that Excel keeps beside an open workbook. Choose the workbook itself.",
            name=path.name,
        )
    with path.open("rb") as stream:
        start = stream.read(16)
    if not start:
        raise empty_file(path.name)
    if path.suffix.lower() == ".mat":
        from learnerapp.data.io.matlab import read_matlab

        return read_matlab(path, options, progress)
    if start.startswith(_WORKBOOK_STARTS):
        from learnerapp.data.io.workbooks import read_workbook

        return read_workbook(path, options, progress)
    if (is_spss := start.startswith(_SPSS_STARTS)) or _STATA.match(start):
        from learnerapp.data.io.statistics_files import read_stata_or_spss

        return read_stata_or_spss(path, is_spss, options)
    return _read_encoded(path, options, progress)


def _read_encoded(path: Path, options: ReadOptions, progress: Progress) -> Reading:
    data = path.read_bytes()
    encoding = options.encoding or _guess_encoding(path.name, data, options.conventions.encoding)
    try:
        data = _as_utf8(data, encoding)
        options = replace(options, encoding=encoding)
        if _ARFF.match(data):
            from learnerapp.data.io.statistics_files import read_arff

            return read_arff(path.name, data.decode(), options)
        if _WEB_PAGE.match(data):
            from learnerapp.data.io.web_pages import read_web_page

            return read_web_page(path.name, data, options, progress)
        return read_delimited(path.name, data, options, progress)
    except UnicodeError as error:
        raise InputError(
            "wrong-encoding",
            "{name} is not written in {encoding}. Choose another encoding.",
            name=path.name,
            encoding=encoding,
        ) from error


def _guess_encoding(name: str, data: bytes, known: str) -> str:
    """`known` is that of a model's training file."""
    if not (sample := _telling(data)):
        return "utf_8"
    import chardet

    encoding = chardet.detect(sample, include_encodings=_UNICODE + _LEGACY, compat_names=False)["encoding"]
    if encoding not in _UNICODE and known and not known.lower().startswith("utf"):
        return known
    if encoding is None:
        raise InputError(
            "unknown-encoding",
            "{name} is not a table in text, or its encoding is not recognized. Choose the encoding, or save the data "
            "as CSV UTF-8 or xlsx.",
            name=name,
        )
    return encoding.removesuffix("-sig").replace("-", "_")


def _telling(data: bytes) -> bytes:
    """The detector expects prose, and takes a column that repeats a few Chinese labels for a Western text."""
    if 0 in data[:_SAMPLE_BYTES]:
        return data[:_SAMPLE_BYTES]
    if data.isascii():
        return b""
    start = data.rfind(b"\n", 0, int((np.frombuffer(data, dtype=np.uint8) > 127).argmax())) + 1
    return b" ".join(dict.fromkeys(_NOT_ASCII.findall(data, start, start + _SAMPLE_BYTES)))


def _as_utf8(data: bytes, encoding: str) -> bytes:
    try:
        return data if codecs.lookup(encoding).name == "utf-8" else data.decode(encoding).encode()
    except LookupError as error:
        raise InputError("bad-encoding", "There is no encoding named “{encoding}”.", encoding=encoding) from error
