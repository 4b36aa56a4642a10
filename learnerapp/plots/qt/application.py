"""A Qt application for commands that draw, with or without a display."""

import logging
import os
import sys

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from learnerapp.plots.qt.fonts import load_fonts


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def ensure_application() -> QApplication:
    """The running application, or a new one, offscreen where there is no display. Its fonts are loaded."""
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        qInstallMessageHandler(_print_unless_offscreen_chatter)
        application = QApplication(["learnerapp"] if has_display() else ["learnerapp", "-platform", "offscreen"])
    load_fonts()
    return application


def _print_unless_offscreen_chatter(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
    if not text.startswith("This plugin does not support"):
        logging.getLogger("qt").warning("%s", text)
