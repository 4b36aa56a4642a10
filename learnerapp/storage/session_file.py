"""A session file that other windows and commands may write too."""

import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from learnerapp.common.errors import FileError
from learnerapp.storage.files import SavedSession, writing_session
from learnerapp.study.study import Study


class ChangedElsewhere(FileError):
    """Saving would replace what someone else has saved."""


@dataclass
class SessionFile:
    path: Path
    stamp: str
    """Of what the file held when its owner last looked or saved; empty if there was none."""

    @classmethod
    def at(cls, path: Path) -> Self:
        """As it is now. Call it before loading, so that a change in between counts as one."""
        return cls(path.absolute(), _stamp_of(path))

    @property
    def intact(self) -> bool:
        return _stamp_of(self.path) == self.stamp

    def save(self, studies: Sequence[Study], layout: str = "") -> None:
        with writing_session(SavedSession(studies[0], layout, tuple(studies[1:])), self.path) as written:
            stamp = _stamp_of(written)
            # After the slow part, so that next to no time is left for another save to come between.
            if _stamp_of(self.path) not in ("", self.stamp):
                raise ChangedElsewhere(
                    "changed-elsewhere",
                    "Another window or program has changed {name} meanwhile. Save under another name to keep both.",
                    name=self.path.name,
                )
        self.stamp = stamp


def _stamp_of(file: Path | IO[bytes]) -> str:
    """From the zip's own checksums. Times would not do: sync tools change them, and some disks round them."""
    try:
        with zipfile.ZipFile(file) as archive:
            return str(zlib.crc32(str([(member.CRC, member.file_size) for member in archive.infolist()]).encode()))
    except (OSError, zipfile.BadZipFile, NotImplementedError, ValueError):
        return ""
