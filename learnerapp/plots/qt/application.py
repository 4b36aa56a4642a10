"""A Qt application for commands that draw, with or without a display."""

import logging
import os
import sys
from collections.abc import Callable

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from learnerapp.plots.qt.fonts import load_fonts


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def ensure_application(on_fatal: Callable[[str], object] = lambda text: None) -> QApplication:
    """The running application, or a new one, offscreen where there is no display. Its fonts are loaded.

    If Qt cannot start, `on_fatal` gets all that it has said, just before it aborts the process.
    """
    said: list[str] = []

    def while_starting(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
        said.append(text)
        if kind == QtMsgType.QtFatalMsg:
            on_fatal("\n".join(said).strip())
        _print_unless_offscreen_chatter(kind, context, text)

    application = QApplication.instance()
    if not isinstance(application, QApplication):
        qInstallMessageHandler(while_starting)
        application = QApplication(["learnerapp"] if has_display() else ["learnerapp", "-platform", "offscreen"])
        qInstallMessageHandler(_print_unless_offscreen_chatter)
    load_fonts()
    return application


def _print_unless_offscreen_chatter(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
    if not text.startswith("This plugin does not support"):
        logging.getLogger("qt").warning("%s", text)
