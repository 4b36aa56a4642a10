"""Errors that reach the event loop: a message for the user, details in a log, and the session carries on."""

import logging
import platform
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QApplication, QMessageBox

from learnerapp.common.errors import LearnerError
from learnerapp.common.home import LOG_NAME
from learnerapp.common.i18n import _
from learnerapp.common.limits import lacks_memory, out_of_memory
from learnerapp.common.version import VERSION
from learnerapp.gui.context import Context
from learnerapp.gui.prompts import message_box

log = logging.getLogger("learnerapp")


def log_path(context: Context) -> Path:
    return context.preferences.home / LOG_NAME


class ErrorHandler:
    """Takes over sys.excepthook, which PySide calls for whatever a slot raises, until it is closed."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._open: set[str] = set()
        self.path = log_path(context)
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        self._handler = RotatingFileHandler(self.path, maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
        self._handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(self._handler)
        self._previous, sys.excepthook = sys.excepthook, self._on_exception
        context.failed.connect(self.show_error)

    def close(self) -> None:
        sys.excepthook = self._previous
        log.removeHandler(self._handler)
        self._handler.close()

    def show_error(self, error: LearnerError) -> None:
        self._show(QMessageBox.Icon.Warning, str(error))

    def _on_exception(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, LearnerError):
            self.show_error(error)
            return
        if lacks_memory(error):
            self.show_error(out_of_memory())
            return
        details = f"Learner {VERSION}, {platform.platform()}\n{''.join(traceback.format_exception(error))}"
        with suppress(OSError):
            log.error("%s", details)
        text = _("Something went wrong, but your session is still open. The details are in {path}").format(
            path=self.path
        )
        if box := self._show(QMessageBox.Icon.Critical, text):
            box.setDetailedText(details)
            copy = box.addButton(_("Copy Details"), QMessageBox.ButtonRole.ActionRole)
            copy.clicked.connect(lambda: QApplication.clipboard().setText(details))

    def _show(self, icon: QMessageBox.Icon, text: str) -> QMessageBox | None:
        """An error that recurs, such as one in painting, does not pile up boxes."""
        if text in self._open:
            return None
        self._open.add(text)
        box = message_box(self._context, icon, text)
        box.addButton(_("OK"), QMessageBox.ButtonRole.RejectRole)
        box.destroyed.connect(lambda: self._open.discard(text))
        self._context.show(box)
        return box
