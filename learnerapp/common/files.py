"""Writing a file so that a full disk or a crash leaves the old one whole, and so that no input is replaced."""

import errno
import os
import shutil
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from learnerapp.common.errors import FileError, InputError
from learnerapp.common.system_errors import cause_of

_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.5)
"""Seconds between tries, while a virus scanner or a sync tool holds a file."""

_inputs: dict[object, set[Path]] = {}


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """Until it ends, no file that has been given to note_input() can be replaced. A window or a command holds one."""
    guard = object()
    _inputs[guard] = set()
    try:
        yield
    finally:
        del _inputs[guard]


def note_input(path: Path) -> None:
    for paths in _inputs.values():
        paths.add(path.absolute())


def check_not_input(path: Path) -> None:
    """Under any of its names: a link, or other capitals where the disk ignores them."""
    for known in set().union(*_inputs.values()):
        with suppress(OSError):
            if path.samefile(known):
                raise replaces_input(path)


def replaces_input(path: Path) -> InputError:
    return InputError(
        "overwrites-input", "That would replace {name}, which the data come from. Choose another name.", name=path.name
    )


def check_writable(path: Path) -> None:
    """Raise what replacing() would, before the work whose result is to go there."""
    with _drafting(path) as (target, _stream):
        if target.exists():
            _patiently(lambda: target.open("r+b").close())


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream that takes the place of `path` once it has been written whole. A link is followed."""
    with _drafting(path) as (target, stream):
        # A new file has no mode to keep, and some disks have none at all.
        with suppress(OSError):
            shutil.copymode(target, stream.name)
        yield stream
        stream.flush()
        os.fsync(stream.fileno())
        stream.close()
        _patiently(lambda: Path(stream.name).replace(target))


def free_name(path: Path) -> Path:
    """The first of “name (2)”, “name (3)” and so on that is not taken."""
    return next(other for number in count(2) if not (other := path.with_stem(f"{path.stem} ({number})")).exists())


@contextmanager
def _drafting(path: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """The file that `path` leads to, and a new one beside it that is gone afterwards."""
    check_not_input(path)
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{os.urandom(6).hex()}.part"
    try:
        # Renaming would replace a read-only file, or a device, without complaint.
        with suppress(FileNotFoundError):
            mode = target.stat().st_mode
            if not (stat.S_ISREG(mode) and mode & 0o222 and os.access(target, os.W_OK)):
                raise PermissionError(errno.EACCES, "")
        with draft.open("x+b") as stream:
            yield target, stream
    except PermissionError as error:
        raise FileError(
            "write-denied",
            "{path} cannot be written. It may be read-only, or open in another program. "
            "Close it there, or choose another name or folder.",
            path=str(path),
        ) from error
    except OSError as error:
        raise FileError(
            "write-failed",
            "{path} cannot be written: {cause}.",
            path=str(path),
            cause=cause_of(error),
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _patiently(action: Callable[[], object]) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            action()
            return
        time.sleep(pause)
    action()
