"""The main window, from opening to a clean exit."""

from contextlib import ExitStack
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QLibraryInfo, QSize, Qt, QTranslator
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from learnerapp.common.files import guarding_inputs
from learnerapp.common.i18n import _, current_language, set_language
from learnerapp.gui import documents
from learnerapp.gui.central_widget import CentralWidget
from learnerapp.gui.context import Context
from learnerapp.gui.error_handler import ErrorHandler
from learnerapp.gui.icons import app_icon
from learnerapp.gui.preferences import Preferences
from learnerapp.gui.prompts import ask
from learnerapp.gui.style import apply_theme
from learnerapp.gui.widgets.dropping import FileDrops
from learnerapp.jobs.job import Executor
from learnerapp.plots.qt.theme import DARK, LIGHT

if TYPE_CHECKING:
    from learnerapp.gui.autosave import Autosave

_SIZE, _SMALLEST = QSize(1366, 800), QSize(900, 480)


class Window(QMainWindow):
    def __init__(self, application: QApplication, preferences: Preferences, executor: Executor) -> None:
        super().__init__()
        self._application = application
        self._may_close = False
        self._guard = ExitStack()
        self._guard.enter_context(guarding_inputs())
        self._translator = QTranslator(self)
        self.context = Context(self, preferences, executor)
        self.errors = ErrorHandler(self.context)
        self.setWindowIcon(app_icon())
        FileDrops(self, partial(documents.open_path, self.context))
        self.setMinimumSize(_SMALLEST)
        if not self.restoreGeometry(QByteArray.fromBase64(preferences.get("geometry", "").encode())):
            self.resize(_SIZE.boundedTo(self.screen().availableSize() - QSize(0, 40)))
        self._set_theme(preferences.get("dark", application.styleHints().colorScheme() == Qt.ColorScheme.Dark))
        self.central = self._build_central()

    def show_first(self) -> None:
        """On a small screen it starts maximized, until the user has chosen a size."""
        if self.size() != _SIZE and not self.context.preferences.get("geometry", ""):
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.show()

    @cached_property
    def autosave(self) -> "Autosave":
        """It starts once the window is up, since it needs all of the storage code."""
        from learnerapp.gui.autosave import Autosave

        return Autosave(self.context)

    def toggle_theme(self) -> None:
        self._set_theme(not self.context.theme.dark)
        self.context.preferences.set("dark", self.context.theme.dark)

    def switch_language(self, language: str) -> None:
        self.context.preferences.set("language", language)
        if language != current_language():
            set_language(language)
            layout = self.context.layout()
            for session in self.context.project.sessions if self.context.current else ():
                session.analyses = {}
            self.central.dispose()
            self.central = self._build_central(layout)

    def closeEvent(self, event: QCloseEvent) -> None:
        context = self.context
        running = [each.title for each in context.runner.activities if each.title and each is not context.saving]
        leave = partial(documents.after_saving, context, self.close_now)
        if not self._may_close and running:
            ask(context, _("This is still running: {work}. Close anyway?").format(work=running[0]), {_("Close"): leave})
        elif not self._may_close:
            # With nothing to ask it calls close_now() at once, and Qt ignores a close() within a close.
            leave()
        event.setAccepted(self._may_close)
        if self._may_close:
            self._shut_down()

    def close_now(self) -> None:
        """Without asking about unsaved work."""
        self._may_close = True
        self.close()

    def _shut_down(self) -> None:
        if not self.isVisible():
            return
        self.context.preferences.set("geometry", self.saveGeometry().toBase64().toStdString())
        self.central.dispose()
        self.context.close()
        self.autosave.close()
        self.errors.close()
        self._guard.close()

    def _set_theme(self, dark: bool) -> None:
        self.context.theme = DARK if dark else LIGHT
        apply_theme(self._application, self.context.theme)
        self.context.theme_changed.emit()

    def _build_central(self, layout: str = "") -> CentralWidget:
        # Qt's own catalogue translates the file dialogs and the menus of text fields.
        self._application.removeTranslator(self._translator)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if current_language() != "en" and self._translator.load(f"qtbase_{current_language()}", folder):
            self._application.installTranslator(self._translator)
        central = CentralWidget(self.context, layout)
        central.theme_requested.connect(self.toggle_theme)
        # Queued, since the menu that asks for it belongs to the widget that goes.
        central.language_requested.connect(self.switch_language, Qt.ConnectionType.QueuedConnection)
        self.setCentralWidget(central)
        return central
