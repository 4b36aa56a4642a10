"""Autosave slots, one for each running window. A slot that outlives its process holds work to recover."""

import json
import os
import secrets
import shutil
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import psutil

from learnerapp.common.errors import FileError
from learnerapp.common.files import replacing
from learnerapp.common.home import default_home
from learnerapp.common.suffixes import SESSION_SUFFIX
from learnerapp.common.system_errors import cause_of
from learnerapp.session.history import State
from learnerapp.storage.files import SavedSession, load_session, save_session
from learnerapp.storage.session_file import SessionFile
from learnerapp.study.study import Study

_SESSION, _EARLIER, _LABEL = f"autosave{SESSION_SUFFIX}", f"earlier{SESSION_SUFFIX}", "label.json"
_CLOCK_SLACK = 2
"""Seconds by which two readings of when a process began may differ, since the system's clock gets adjusted."""


@dataclass(frozen=True)
class Abandoned:
    """Work that a window left behind when it crashed."""

    folder: Path
    name: str
    origin: SessionFile | None
    """The file that the work was opened from or last saved to."""
    saved: datetime
    change: str
    """What led from the earlier state to the work."""

    def load(self) -> SavedSession:
        return load_session(self.folder / _SESSION)

    def load_earlier(self) -> State | None:
        """The state whose results a change to the data had set aside."""
        if not (self.change and (self.folder / _EARLIER).exists()):
            return None
        studies = load_session(self.folder / _EARLIER).studies
        return State(studies, 0, (None,) * len(studies), self.change)

    def discard(self) -> None:
        _remove(self.folder)


class Slot:
    """A folder named after its process, so that no other window touches it while that runs. Any thread may call it."""

    def __init__(self, root: Path | None = None) -> None:
        owner = f"{os.getpid()}-{round(psutil.Process().create_time())}"
        self._folder = (root or _default_root()) / f"{owner}-{secrets.token_hex(4)}"
        self._lock = threading.Lock()
        self._closed = False
        self._label: dict[str, str] = {}
        self._earlier: State | None = None

    def save(
        self,
        studies: Sequence[Study],
        layout: str = "",
        origin: SessionFile | None = None,
        earlier: State | None = None,
    ) -> None:
        with self._lock:
            if self._closed:
                return
            try:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise FileError(
                    "autosave-failed",
                    "Your work cannot be saved automatically in {path}: {cause}.",
                    path=str(self._folder.parent),
                    cause=cause_of(error),
                ) from error
            label = {"name": studies[0].table.name, "change": earlier.change if earlier else ""}
            if origin:
                label |= {"name": origin.path.name, "origin": str(origin.path), "stamp": origin.stamp}
            if label != self._label:
                # A crash in between must not leave this work under the name of another session's file.
                self._write_label({"change": label["change"]})
            if earlier and (earlier is not self._earlier or not (self._folder / _EARLIER).exists()):
                save_session(earlier.studies[0], self._folder / _EARLIER, others=earlier.studies[1:])
            save_session(studies[0], self._folder / _SESSION, layout, studies[1:])
            self._write_label(label)
            self._earlier = earlier

    def discard(self) -> None:
        """Forget the autosave, once the work is saved or given up. The slot can be used again."""
        with self._lock:
            _remove(self._folder)

    def close(self) -> None:
        """On a clean exit: discard the autosave, and any that a background thread has yet to start."""
        self._closed = True
        self.discard()

    def _write_label(self, label: dict[str, str]) -> None:
        with replacing(self._folder / _LABEL) as stream:
            stream.write(json.dumps(label).encode())
        self._label = label


def abandoned(root: Path | None = None) -> list[Abandoned]:
    """The slots whose owners are no longer running, newest first. Those that hold no work are removed."""
    found = []
    for folder in (root or _default_root()).glob("*-*-*"):
        # Another window that starts at the same moment may remove a slot under our hands.
        with suppress(OSError, ValueError):
            pid, began, _token = folder.name.split("-")
            if _is_running(int(pid), int(began)):
                continue
            if (folder / _SESSION).exists():
                found.append(_described(folder))
            else:
                _remove(folder)
    return sorted(found, key=lambda slot: slot.saved, reverse=True)


def _described(folder: Path) -> Abandoned:
    label: dict[str, str] = {}
    with suppress(OSError, ValueError, AttributeError):
        label = {key: str(value) for key, value in json.loads((folder / _LABEL).read_bytes()).items()}
    origin = SessionFile(Path(label["origin"]), label.get("stamp", "")) if label.get("origin") else None
    saved = datetime.fromtimestamp((folder / _SESSION).stat().st_mtime)
    return Abandoned(folder, label.get("name") or _SESSION, origin, saved, label.get("change", ""))


def _is_running(pid: int, began: int) -> bool:
    """A process id alone would not do: the system gives it out again."""
    try:
        process = psutil.Process(pid)
        return process.status() != psutil.STATUS_ZOMBIE and bool(abs(process.create_time() - began) <= _CLOCK_SLACK)
    except psutil.Error:
        # It has ended, or is another user's and so cannot own a slot in this user's folder.
        return False


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def _default_root() -> Path:
    return default_home() / "recovery"
