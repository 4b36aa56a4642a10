"""Telling the user why the window did not appear. It cannot rely on Qt, nor on there being a console."""

import ctypes
import faulthandler
import platform
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from typing import TextIO

from learnerapp.common.errors import LearnerError
from learnerapp.common.home import LOG_NAME, default_home
from learnerapp.common.i18n import _
from learnerapp.common.version import VERSION

_ERROR_ICON = 0x10
_DIALOGS = (
    ("zenity", "--error", "--no-markup", "--title=Learner", "--text"),
    ("kdialog", "--title=Learner", "--error"),
    ("notify-send", "Learner"),
    ("xmessage", "-center"),
)


def report_failed_start(error: BaseException) -> None:
    cause = str(error) if isinstance(error, LearnerError) else f"{type(error).__name__}: {error}"
    text = _("Learner could not start. {cause}").format(cause=cause)
    with suppress(OSError), _open_log() as log:
        details = "".join(traceback.format_exception(error))
        log.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} Learner {VERSION}, {platform.platform()}\n{text}\n{details}")
        text += "\n" + _("The details are in {path}").format(path=log.name)
    if sys.stderr:
        with suppress(OSError):
            print(text, file=sys.stderr, flush=True)
    if not (sys.stderr and sys.stderr.isatty()):
        _show(text)


def log_crashes() -> None:
    """A crash in a library's own code leaves no chance of a message, but the log can say where it was."""
    with suppress(OSError):
        faulthandler.enable(_open_log())


def _open_log() -> TextIO:
    try:
        default_home().mkdir(parents=True, exist_ok=True)
        return (default_home() / LOG_NAME).open("a", encoding="utf-8", errors="backslashreplace")
    except OSError:
        return tempfile.NamedTemporaryFile(
            "w", encoding="utf-8", errors="backslashreplace", suffix=f"-{LOG_NAME}", delete=False
        )  # type: ignore[return-value]


def _show(text: str) -> None:
    if sys.platform == "win32":
        # A program that reads standard error has been told, and must not be kept waiting.
        if not sys.stderr:
            ctypes.windll.user32.MessageBoxW(None, text, "Learner", _ERROR_ICON)
    elif dialog := next((dialog for dialog in _DIALOGS if shutil.which(dialog[0])), None):
        with suppress(OSError):
            subprocess.Popen([*dialog, text], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
