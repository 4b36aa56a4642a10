"""Writing a file so that a full disk or a crash leaves the old one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from learnerapp.common.errors import FileError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream that takes the place of `path` once it has been written whole."""
    draft = path.parent / f".{os.urandom(6).hex()}.part"
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    except PermissionError as error:
        raise FileError(
            "write-denied",
            "{path} cannot be written. Close it if it is open in another program, or choose another folder.",
            path=str(path),
        ) from error
    except OSError as error:
        raise FileError(
            "write-failed",
            "{path} cannot be written: {cause}.",
            path=str(path),
            cause=error.strerror or str(error),
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
