"""Starting the application: the window first, and everything slow behind it."""

import faulthandler
from collections.abc import Callable
from importlib import import_module
from inspect import getmembers
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from learnerapp.common import interpreter
from learnerapp.common.home import default_home
from learnerapp.common.i18n import LANGUAGES, set_language
from learnerapp.gui import documents
from learnerapp.gui.preferences import Preferences
from learnerapp.gui.window import Window
from learnerapp.jobs.pool import Pool
from learnerapp.plots.qt.application import ensure_application
from learnerapp.plots.specs.catalogue import CHARTS

_GARBAGE_INTERVAL_MS = 1000
_FIRST_PAINT_MS = 100
"""All else waits this long, so as not to compete with the first painting."""
_WITHOUT_QT = (
    *(f"learnerapp.session.{name}" for name in ("warm_up", "training", "drawing", "summaries")),
    *("learnerapp.session.figures", "learnerapp.session.presentation"),
    *("learnerapp.storage.recovery", "learnerapp.study.planning", "learnerapp.export.tables"),
    *(f"learnerapp.study.{name}" for name in ("results_table", "scorecard", "verdicts")),
    *(kind.module for kind in CHARTS),
)
_WITH_QT = (
    *("learnerapp.gui.widgets.tables", "learnerapp.gui.steps.sheet", "learnerapp.gui.dialogs.new_session"),
    *("PySide6.QtCore", "PySide6.QtGui", "PySide6.QtWidgets", "pyqtgraph", "learnerapp.plots.qt.view"),
    *("learnerapp.plots.qt.figures", "learnerapp.gui.dialogs.figure_editor"),
    *(f"learnerapp.gui.panels.{name}" for name in ("summary", "results", "chart", "data")),
    *(f"learnerapp.gui.{name}" for name in ("card_list", "workspace", "gallery", "steps.dialog")),
)


def create_window(home: Path, workers: int | None = None) -> Window:
    interpreter.tune_for_window()
    application = ensure_application()
    application.setApplicationName("Learner")
    application.setDesktopFileName("learnerapp")
    application.setStyle("Fusion")
    window = Window(application, Preferences(home), Pool(workers))
    _collect_garbage_in_this_thread(window)
    return window


def run(path: Path | None, language: str | None) -> int:
    home = default_home()
    remembered = Preferences(home).get("language", "")
    if language is None and remembered in LANGUAGES:
        set_language(remembered)
    window = create_window(home)
    window.show_first()
    faulthandler.disable()

    def begin() -> None:
        if path:
            documents.open_path(window.context, path)
        window.autosave.offer_recovery()

    QTimer.singleShot(_FIRST_PAINT_MS, window, lambda: warm_up(window, begin))
    return QApplication.exec()


def warm_up(window: Window, when_ready: Callable[[], object] = lambda: None) -> None:
    """Load, behind the start page, what the first session will need. It is ready once a file can be opened."""
    context = window.context

    def go_on() -> None:
        from learnerapp.session.warm_up import warm_everything

        _freeze_code(window)
        when_ready()
        warm_everything(context.runner)
        import_in_turns(*_WITH_QT)

    def import_in_turns(module: str, *others: str) -> None:
        """Not in a thread: PySide reads its table of types without the GIL, and crashes if another thread adds one."""
        imported = import_module(module)
        if module.startswith("PySide6"):
            getmembers(imported)  # PySide makes a class on first use, and pyqtgraph would use all at once.
        QTimer.singleShot(1, window, lambda: import_in_turns(*others) if others else _freeze_code(window))

    context.runner.start("", lambda activity: [*map(import_module, _WITHOUT_QT)], lambda done: go_on(), context.report)


def _freeze_code(window: Window) -> None:
    """Until a file is opened all that exists is code, which each full collection would be slow to look through."""
    if window.context.current is None and QApplication.activeModalWidget() is None:
        interpreter.keep_for_ever()


def _collect_garbage_in_this_thread(window: Window) -> None:
    interpreter.keep_for_ever()
    # A session that has been replaced may be most of the memory. It goes at the first idle moment.
    whole = QTimer(window, singleShot=True, interval=_GARBAGE_INTERVAL_MS)
    whole.timeout.connect(lambda: whole.start() if window.context.runner.activities else interpreter.collect_all())
    window.context.session_replaced.connect(lambda: whole.start())
    timer = QTimer(window, interval=_GARBAGE_INTERVAL_MS)
    timer.timeout.connect(interpreter.collect_if_due)
    timer.start()
