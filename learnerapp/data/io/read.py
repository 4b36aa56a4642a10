"""Reading a file or pasted text as a table."""

import codecs
import io
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import charset_normalizer

from learnerapp.common.errors import FileError, InputError
from learnerapp.common.files import note_input
from learnerapp.common.i18n import _
from learnerapp.common.messages import message
from learnerapp.common.progress import Progress, no_progress
from learnerapp.data.io.delimited import empty_file, read_delimited
from learnerapp.data.io.limits import check_bytes
from learnerapp.data.io.options import ENCODINGS, Reading, ReadOptions
from learnerapp.data.io.workbooks import read_workbook

_GUESS = ReadOptions()
_GUESSED_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
# Tables are full of signs and digits, which the detector's default takes for garbled text.
_MOST_MESS = 1.0
_LARGE_TEXT, _TELLING_LINES = 2**20, 2_000
_NOT_ASCII = re.compile(rb"[\x80-\xff][^,;\t\r\n]{0,30}")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(path: Path | str, options: ReadOptions = _GUESS, progress: Progress = no_progress) -> Reading:
    """Workbooks are known by their content, since instruments often write plain text under the suffix .xls."""
    path = Path(path)
    note_input(path)
    try:
        return _read_file(path, options, progress)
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
            "read-failed", "{path} cannot be read: {cause}.", path=str(path), cause=error.strerror or str(error)
        ) from error
    except MemoryError as error:
        raise FileError("no-memory", "There is not enough memory to read {path}.", path=str(path)) from error


def read_text(text: str, options: ReadOptions = _GUESS, progress: Progress = no_progress) -> Reading:
    """Cells copied from a spreadsheet, or any other table in text."""
    return read_delimited(_("Clipboard"), text.encode(errors="replace"), options, progress)


def read_source(source: Path | str, options: ReadOptions, progress: Progress) -> Reading:
    """A file, or text that was pasted."""
    return read_table(source, options, progress) if isinstance(source, Path) else read_text(source, options, progress)


def _read_file(path: Path, options: ReadOptions, progress: Progress) -> Reading:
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
        start = stream.read(4)
    if not start:
        raise empty_file(path.name)
    if path.suffix.lower() == ".mat":
        from learnerapp.data.io.matlab import read_matlab

        return read_matlab(path, options, progress)
    if start in _WORKBOOK_STARTS:
        return read_workbook(path, options, progress)
    return _read_encoded(path, options, progress)


def _read_encoded(path: Path, options: ReadOptions, progress: Progress) -> Reading:
    data = path.read_bytes()
    encoding = options.encoding or _guess_encoding(path.name, data)
    try:
        data = _as_utf8(data, encoding)
        reading = read_delimited(path.name, data, replace(options, encoding=encoding), progress)
    except UnicodeError as error:
        raise InputError(
            "wrong-encoding",
            "{name} is not written in {encoding}. Choose another encoding.",
            name=path.name,
            encoding=encoding,
        ) from error
    if options.encoding or encoding.startswith("utf") or not (telling := _NOT_ASCII.search(data)):
        return reading
    # The same bytes can be sound text in both: °C in Windows-1252 is a Chinese character in GBK.
    notice = message(
        "encoding-guessed",
        "The text was read as {encoding}. If “{example}” looks garbled, choose another encoding.",
        encoding=next(message("label", choice.label) for choice in ENCODINGS if choice.id == encoding),
        example=telling[0].decode(errors="ignore"),
    )
    return reading.after([notice])


def _guess_encoding(name: str, data: bytes) -> str:
    if len(data) > _LARGE_TEXT and 0 not in data:
        # Only these lines can tell one encoding from another, and the detector decodes all that it is given.
        lines = io.BytesIO(b"" if data.isascii() else data)
        data = b"".join(islice((line for line in lines if not line.isascii()), _TELLING_LINES))
    matches = charset_normalizer.from_bytes(data, cp_isolation=_GUESSED_ENCODINGS, threshold=_MOST_MESS)
    if not matches:
        raise InputError(
            "unknown-encoding",
            "{name} is not a table in text, or its encoding is not recognized. Choose the encoding, or save the data "
            "as CSV UTF-8 or xlsx.",
            name=name,
        )
    # Other text is next to never valid UTF-8, whereas accents in UTF-8 make fine Chinese.
    return min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset).encoding


def _as_utf8(data: bytes, encoding: str) -> bytes:
    try:
        return data if codecs.lookup(encoding).name == "utf-8" else data.decode(encoding).encode()
    except LookupError as error:
        raise InputError("bad-encoding", "There is no encoding named “{encoding}”.", encoding=encoding) from error
