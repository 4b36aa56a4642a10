"""Saving and opening sessions and models."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

from learnerapp.common.errors import FileError, InputError
from learnerapp.common.files import replacing
from learnerapp.common.invariants import require
from learnerapp.common.limits import usable_memory
from learnerapp.common.records import saved_as
from learnerapp.common.suffixes import MODEL_SUFFIX, SESSION_SUFFIX, TABLE_SUFFIXES
from learnerapp.common.system_errors import cannot_open, too_large_to_read
from learnerapp.common.version import VERSION
from learnerapp.learn.final_model import FinalModel
from learnerapp.storage.archive import read_document, read_header, write_archive
from learnerapp.storage.codec import Root, decode, encode
from learnerapp.storage.model_checks import checked_model
from learnerapp.storage.study_checks import check_studies
from learnerapp.storage.upgrades import FORMAT, RETIRED, upgrade
from learnerapp.study.decisions import rescored
from learnerapp.study.study import Status, Study

_SESSION, _MODEL = "learner-session", "learner-model"
_SUFFIXES = {_SESSION: SESSION_SUFFIX, _MODEL: MODEL_SUFFIX}
_UNPACKED_RATIO, _UNPACKED_FLOOR = 20, 20_000_000
"""Files are written uncompressed. One that was packed again may unpack to so many times its size, or so many bytes."""

# What zipfile, zlib and json raise on bad bytes; RuntimeError covers deep nesting and encrypted members.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OverflowError, OSError, ValueError, InputError)


@saved_as("SavedSession")
@dataclass(frozen=True, eq=False)
class SavedSession:
    study: Study
    layout: str
    """The window's own JSON text."""
    others: tuple[Study, ...] = ()
    """Of further responses."""

    @property
    def studies(self) -> tuple[Study, ...]:
        return self.study, *self.others


def save_session(study: Study, path: str | PathLike[str], layout: str = "", others: Sequence[Study] = ()) -> None:
    with writing_session(SavedSession(study, layout, tuple(others)), Path(path)):
        pass


def writing_session(saved: SavedSession, path: Path) -> AbstractContextManager[BinaryIO]:
    """What has been written, which takes the place of `path` unless the block raises."""
    return _writing(saved, _SESSION, path)


def load_session(path: str | PathLike[str]) -> SavedSession:
    """Models that were queued or training when it was saved open as stopped."""
    return _load(Path(path), _SESSION, SavedSession, _resumed)


def _resumed(saved: SavedSession) -> SavedSession:
    check_studies(saved.studies)
    first, *others = (
        replace(
            study,
            cards=tuple(replace(c, status=Status.STOPPED) if c.running else rescored(study, c) for c in study.cards),
        )
        for study in saved.studies
    )
    return replace(saved, study=first, others=tuple(others))


def save_model(model: FinalModel, path: str | PathLike[str]) -> None:
    with _writing(model, _MODEL, Path(path)):
        pass


def load_model(path: str | PathLike[str]) -> FinalModel:
    return _load(Path(path), _MODEL, FinalModel, checked_model)


@contextmanager
def _writing(root: object, kind: str, path: Path) -> Iterator[BinaryIO]:
    if _holds_something_else(path, kind):
        raise FileError(
            "other-kind-of-file",
            "{path} is another kind of file, and would be lost. End the name with {suffix}.",
            path=str(path),
            suffix=_SUFFIXES[kind],
        )
    document = encode(root)
    with replacing(path) as stream:
        write_archive(stream, {"kind": kind, "format": FORMAT, "app": VERSION}, document)
        yield stream


def _holds_something_else(path: Path, kind: str) -> bool:
    """Such as the workbook that a program has read, and names again by mistake."""
    with suppress(*_DAMAGE):
        if path.suffix.lower() == _SUFFIXES[kind] or not path.is_file() or not path.stat().st_size:
            return False
        with zipfile.ZipFile(path) as archive:
            return read_header(archive).get("kind") != kind
    return os.path.isfile(path)  # noqa: PTH113 - it never raises


def _load(path: Path, kind: str, root: type[Root], checked: Callable[[Root], Root]) -> Root:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise cannot_open(path, error) from error
    header: dict[str, Any] = {}
    try:
        with stream, zipfile.ZipFile(stream) as archive:
            header = read_header(archive)
            _check_header(header, kind, path)
            _require_memory(sum(member.file_size for member in archive.infolist()), path)
            record = decode(read_document(archive), root, RETIRED, upgrade)
        return checked(record)
    except MemoryError as error:
        raise too_large_to_read(path) from error
    except _DAMAGE as error:
        if _release(str(header.get("app"))) > _release(VERSION):
            # It may hold a model or a setting that this release does not know.
            raise _newer(header, path) from error
        if not header and path.suffix.lower() in TABLE_SUFFIXES:
            raise FileError(
                "table-instead",
                "{path} is a table, but a {suffix} file saved by Learner is needed here.",
                path=str(path),
                suffix=_SUFFIXES[kind],
            ) from error
        raise FileError(
            "damaged-file",
            "{path} is damaged, or was not saved by Learner. Try another copy of the file.",
            path=str(path),
        ) from error


def _check_header(header: dict[str, Any], kind: str, path: Path) -> None:
    found, version = header.get("kind"), header.get("format", 0)
    require(found in (_SESSION, _MODEL) and type(version) is int and version >= 1, "the header is malformed")
    if found == _MODEL != kind:
        raise FileError("not-a-session", "{path} holds a model, not a session. Use it to predict.", path=str(path))
    if found == _SESSION != kind:
        raise FileError(
            "not-a-model", "{path} holds a session, not a model. Open it and export a model first.", path=str(path)
        )
    if version > FORMAT:
        raise _newer(header, path)


def _release(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"[0-9]+", version[:20])]


def _newer(header: dict[str, Any], path: Path) -> FileError:
    return FileError(
        "newer-file",
        "{path} was saved by a newer Learner ({theirs}) than this one ({ours}). Update Learner to open it.",
        path=str(path),
        theirs=str(header.get("app", ""))[:20],
        ours=VERSION,
    )


def _require_memory(unpacked: int, path: Path) -> None:
    limit = min(max(_UNPACKED_RATIO * path.stat().st_size, _UNPACKED_FLOOR), int(usable_memory()))
    if unpacked > limit:
        raise FileError(
            "oversized-file",
            "{path} would unpack to {size} MB. The limit for this file on this computer is {limit} MB.",
            path=str(path),
            size=unpacked // 10**6,
            limit=limit // 10**6,
        )
