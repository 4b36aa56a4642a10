"""Starting the application: the window first, and everything slow behind it."""

import gc
import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from learnerapp.charts.catalogue import CHARTS
from learnerapp.common.i18n import LANGUAGES, set_language
from learnerapp.common.lazy import Lazy
from learnerapp.gui import documents
from learnerapp.gui.preferences import Preferences, default_home
from learnerapp.gui.window import Window
from learnerapp.jobs.pool import Pool
from learnerapp.plotting.application import ensure_application

_GARBAGE_INTERVAL_MS = 1000
_FIRST_PAINT_MS = 100
"""All else waits this long, so as not to compete with the first painting."""
_NEEDED_FIRST = ("learnerapp.session.warming", "learnerapp.gui.autosave", "learnerapp.gui.dialogs.new_session")
_NEEDED_SOON = (
    *(f"learnerapp.gui.panels.{name}" for name in ("summary", "results", "chart", "data")),
    "learnerapp.gui.card_list",
    "learnerapp.gui.workspace",
    "learnerapp.gui.gallery",
    *(kind.module for kind in CHARTS),
    "pyqtgraph",
)
_YOUNG_OBJECTS = 5_000
_SWITCH_INTERVAL = 4e-5
"""Many Qt calls give up the GIL, and beside a busy thread each waits this many seconds to get it back."""


def create_window(home: Path, workers: int | None = None) -> Window:
    sys.setswitchinterval(_SWITCH_INTERVAL)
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

    def begin() -> None:
        if path:
            documents.open_path(window.context, path)
        window.autosave.offer_recovery()

    QTimer.singleShot(_FIRST_PAINT_MS, window, lambda: warm_up(window, begin))
    return QApplication.exec()


def warm_up(window: Window, when_ready: Callable[[], object] = lambda: None) -> None:
    """Load, behind the start page, what the first session will need. It is ready once a file can be opened."""
    context = window.context

    def load(modules: Iterable[str], then: Callable[[], object]) -> None:
        # In a thread, as they take longer than the window may stall. Importing them makes no QObject.
        context.runner.start(
            "", lambda activity: [*map(import_module, modules)], lambda done: loaded(then), context.report
        )

    def loaded(then: Callable[[], object]) -> None:
        if context.current is None and QApplication.activeModalWidget() is None:
            # All that exists is code, which every full collection would stall the window to look through.
            gc.freeze()
        then()

    def go_on() -> None:
        when_ready()
        Lazy("learnerapp.session.warming:warm_everything")(context.runner)
        load(_NEEDED_SOON, lambda: None)

    load(_NEEDED_FIRST, go_on)


def _collect_garbage_in_this_thread(window: Window) -> None:
    """Python would collect cycles in whichever thread happens to allocate, and Qt objects must die in their own."""
    gc.disable()
    gc.freeze()

    def collect() -> None:
        young, middle, _old = gc.get_count()
        if young > _YOUNG_OBJECTS:
            gc.collect(2 if middle >= 10 else 0)

    # A session that has been replaced is few objects, but may be most of the memory.
    whole = QTimer(window, singleShot=True, interval=_GARBAGE_INTERVAL_MS)
    whole.timeout.connect(lambda: gc.collect())
    window.context.session_replaced.connect(lambda: whole.start())
    timer = QTimer(window, interval=_GARBAGE_INTERVAL_MS)
    timer.timeout.connect(collect)
    timer.start()
