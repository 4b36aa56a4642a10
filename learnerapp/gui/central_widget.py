"""What the window holds: the toolstrip, the start page or the session, and the status bar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QSplitter, QStackedWidget, QToolButton, QWidget

from learnerapp.common.i18n import LANGUAGES, _, current_language
from learnerapp.gui.actions import Actions
from learnerapp.gui.context import Context
from learnerapp.gui.start_page import StartPage, offer_samples
from learnerapp.gui.status_bar import StatusBar
from learnerapp.gui.toolstrip import Toolstrip
from learnerapp.gui.widgets.parts import column, holder, menu_button, row, tool_button

if TYPE_CHECKING:
    from learnerapp.gui.card_list import CardList
    from learnerapp.gui.workspace import Workspace

_CARD_COMMANDS = (
    "train",
    "tune",
    "blend",
    "retrain",
    "predict",
    "export-model",
    "star",
    "rename-model",
    "duplicate",
    "delete",
)
_MENU_COMMANDS = ("new", "open", "paste", "save", "save-as", "undo", "redo", "cluster")
_LAST_COMMANDS = ("manual", "about", "quit")
_TAB_KEYS: dict[str, Callable[["Workspace"], None]] = {
    "Ctrl+W": lambda workspace: workspace.close_front(),
    "Ctrl+Tab": lambda workspace: workspace.turn(1),
    "Ctrl+Shift+Tab": lambda workspace: workspace.turn(-1),
}


class CentralWidget(QWidget):
    """All that the window holds. It is built anew when the language changes, over the same context."""

    theme_requested = Signal()
    language_requested = Signal(str)

    def __init__(self, context: Context, layout: str = "") -> None:
        super().__init__()
        self._context = context
        self.commands = Actions(context, self)
        self.toolstrip = Toolstrip(context, self.commands, self._corner())
        self.status = StatusBar(context)
        self.start_page = StartPage(context)
        self.cards: CardList | None = None
        self.workspace: Workspace | None = None
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self.setLayout(column(self.toolstrip, self._pages, self.status, gap=0, grow=self._pages))
        for keys, command in _TAB_KEYS.items():
            self.addAction("", QKeySequence(keys), lambda command=command: self.workspace and command(self.workspace))
        context.layout = lambda: self.workspace.saved_layout() if self.workspace else ""
        context.changed.connect(self.refresh)
        context.session_replaced.connect(self._show_session)
        context.session_switched.connect(self._switch_session)
        context.panel_requested.connect(self._open_panel)
        if context.current:
            self._show_session(layout)
        self.refresh()

    def refresh(self) -> None:
        context = self._context
        self.commands.refresh()
        for part in (self.toolstrip, self.status, self.cards, self.workspace):
            if part:
                part.refresh()
        name = (context.path.name if context.path else context.study.table.name) if context.current else ""
        context.window.setWindowTitle(f"{name}{'*' * context.modified} – Learner" if name else "Learner")

    def dispose(self) -> None:
        context = self._context
        context.changed.disconnect(self.refresh)
        context.session_replaced.disconnect(self._show_session)
        context.session_switched.disconnect(self._switch_session)
        context.panel_requested.disconnect(self._open_panel)
        if self.workspace:
            self.workspace.dispose()

    def _show_session(self, layout: str) -> None:
        from learnerapp.gui.saved_tabs import restore_choices

        restore_choices(layout, self._context.project)
        self._build_page(layout)
        self.toolstrip.show_tab("Learn" if self.cards else "Explore")

    def _switch_session(self) -> None:
        """Panels are made for one table and one response, so all are made anew, in their places."""
        assert self.workspace is not None
        focus = self.focusWidget()
        in_panel = focus is not None and self.workspace.isAncestorOf(focus)
        self._build_page(self.workspace.layout_for(self._context.study))
        if in_panel and (front := self.workspace.groups[0].front):
            # In the model list, the next press of Del would delete a model.
            front.setFocus()
        self._context.refresh_now()

    def _build_page(self, layout: str) -> None:
        # Not needed for the start page, which is what users wait for.
        from learnerapp.gui.card_list import CardList
        from learnerapp.gui.workspace import Workspace

        context = self._context
        if self.workspace:
            page = self._pages.currentWidget()
            self._pages.removeWidget(page)
            self.workspace.dispose(page.deleteLater)
        self.cards = (
            CardList(context, [self.commands[id] for id in _CARD_COMMANDS]) if context.study.problem_or_none else None
        )
        self.workspace = Workspace(context, layout)
        page = QSplitter(childrenCollapsible=False, handleWidth=1)
        for part in filter(None, (self.cards, self.workspace)):
            page.addWidget(part)
        if self.cards:
            page.setStretchFactor(1, 1)
            width = context.preferences.get("list-width", min(300, context.window.width() // 4))
            page.setSizes([width, max(1, self.width() - width)])
            page.splitterMoved.connect(lambda position: context.preferences.set("list-width", position))
        self._pages.setCurrentIndex(self._pages.addWidget(page))
        if self.cards:
            self.cards.view.setFocus()

    def _open_panel(self, id: str, argument: object) -> None:
        if self.workspace:
            self.workspace.open_panel(id, argument)

    def _corner(self) -> QWidget:
        languages, files = QMenu(self), QMenu(self)
        group = QActionGroup(self)
        for code, name in LANGUAGES.items():
            action = group.addAction(languages.addAction(name, partial(self.language_requested.emit, code)))
            action.setCheckable(True)
            action.setChecked(code == current_language())
        files.addActions([self.commands[id] for id in _MENU_COMMANDS])
        offer_samples(files, self._context)
        files.addActions([self.commands[id] for id in _LAST_COMMANDS])
        self.theme_button = tool_button(_("Light or dark"), "mdi6.theme-light-dark", self.theme_requested.emit)
        self.language_button = menu_button(_("Language"), "mdi6.translate", languages)
        self.fold_button = tool_button(
            _("Fold or unfold the toolstrip"), "mdi6.unfold-less-horizontal", lambda: self.toolstrip.toggle_folded()
        )
        manual = tool_button(_("Manual"), "mdi6.help-circle-outline", self.commands["manual"].trigger)
        self.history_buttons = {id: QToolButton() for id in ("undo", "redo")}
        for id, button in self.history_buttons.items():
            button.setDefaultAction(self.commands[id])
        return holder(
            row(
                *self.history_buttons.values(),
                self.fold_button,
                self.theme_button,
                self.language_button,
                manual,
                menu_button(_("Menu"), "mdi6.menu", files),
                margin=2,
                gap=2,
            )
        )
