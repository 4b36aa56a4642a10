"""Works the real window with real clicks and keys. The self-test and the tests both use it."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QMessageBox,
    QRadioButton,
    QTabWidget,
    QWidget,
)

from learnerapp.gui.gallery import Gallery
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.window import Window

W = TypeVar("W", bound=QWidget)

_PATIENCE = 180
"""Seconds; enough for a slow machine's first run, which compiles."""


class Stuck(Exception):
    """The window did not do what a user would expect of it."""


class Robot:
    def __init__(self, window: Window) -> None:
        self.window = window
        self.context = window.context
        self.clicks = 0
        # A system's own file dialog cannot be worked from inside.
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)

    def wait_until(self, condition: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + _PATIENCE
        loop, timer = QEventLoop(), QTimer(singleShot=True, interval=10)
        timer.timeout.connect(loop.quit)
        while True:
            timer.start()
            loop.exec()
            if condition():
                return
            if time.monotonic() > deadline:
                raise Stuck(f"Gave up waiting for {what}.")

    def settle(self) -> None:
        """Wait until all work has ended and is on show."""

        def idle() -> bool:
            if not self.context.runner.activities:
                self.context.refresh_now()
            return not self.context.runner.activities

        self.wait_until(idle, "the running work")
        self.wait_until(idle, "the running work")

    def click(self, widget: QWidget, at: QPoint | None = None) -> None:
        if not (widget.isVisible() and widget.isEnabled()):
            raise Stuck(f"“{widget.accessibleName() or widget.property('text')}” cannot be clicked.")
        self.clicks += 1
        # A check box does not answer to the empty room beside its text.
        usual = (
            QPoint(8, widget.height() // 2) if isinstance(widget, QCheckBox | QRadioButton) else widget.rect().center()
        )
        target = widget.viewport() if isinstance(widget, QGraphicsView) else widget
        QTest.mouseClick(target, Qt.MouseButton.LeftButton, pos=at or usual)

    def press(self, command: str) -> None:
        """Click a command's toolstrip button, on another tab if need be."""
        self.context.refresh_now()
        toolstrip = self.window.central.toolstrip
        buttons = toolstrip.buttons[command]
        button = next((button for button in buttons if button.isVisible()), buttons[0])
        self.bring_to_front(toolstrip, button)
        self.click(button)

    def bring_to_front(self, tabs: QTabWidget, widget: QWidget) -> None:
        """Click the tab that holds a widget."""
        index = next(i for i in range(tabs.count()) if tabs.widget(i) is widget or tabs.widget(i).isAncestorOf(widget))
        if index != tabs.currentIndex():
            self.click(tabs.tabBar(), tabs.tabBar().tabRect(index).center() - QPoint(10, 0))

    def pick(self, gallery: str, entry: str) -> None:
        """From the "models" or the "plots" gallery."""
        self.press(gallery)
        self.click(self.find(Gallery).items[entry])

    def select(self, number: str) -> None:
        """Click a model's card."""
        self.context.refresh_now()
        cards = self.window.central.cards
        assert cards is not None
        index = cards.model.index([look.number for look in cards.model.looks].index(number))
        cards.view.scrollTo(index)
        self.click(cards.view.viewport(), cards.view.visualRect(index).center())

    def panel(self, id: str) -> Panel:
        """An open panel, once it has settled."""
        self.settle()
        workspace = self.window.central.workspace
        panel = workspace.panel(id) if workspace else None
        if panel is None:
            raise Stuck(f"The panel “{id}” is not open.")
        return panel

    def find(self, kind: type[W]) -> W:
        """The dialog or popup of this kind, once it shows. An unexpected message box ends the wait."""

        def showing(wanted: type[W] | type[QMessageBox]) -> list[Any]:
            return [widget for widget in self.window.findChildren(wanted) if widget.isVisible()]

        self.wait_until(lambda: showing(kind) or showing(QMessageBox), kind.__name__)
        if not showing(kind):
            raise Stuck(showing(QMessageBox)[0].text())
        found: W = showing(kind)[-1]
        return found

    def answer(self, label: str = "") -> str:
        """Click a button of the message box, by default its first. Gives the box's text."""
        box = self.find(QMessageBox)
        text = box.text()
        self.click(
            next(b for b in box.buttons() if b.text() == label) if label else box.defaultButton() or box.buttons()[0]
        )
        return text

    def choose_file(self, path: Path) -> None:
        """Type a path into the file dialog; it counts as one click."""
        dialog = self.find(QFileDialog)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        assert field is not None
        field.setText(str(path))
        self.clicks += 1
        QTest.keyClick(field, Qt.Key.Key_Return)

    def choose_from_menu(self, *texts: str) -> None:
        """Click an item of the open menu, or of its submenus, by the start of its text."""
        menu = self.find(QMenu)
        for text in texts:
            self.wait_until(menu.isVisible, "the menu")
            action = next((each for each in menu.actions() if each.text().startswith(text) and each.isEnabled()), None)
            if action is None:
                raise Stuck(f"The menu does not offer “{text}”.")
            self.click(menu, menu.actionGeometry(action).center())
            menu = next((inner for inner in menu.findChildren(QMenu) if inner.title() == action.text()), menu)

    def right_click(self, widget: QWidget, at: QPoint) -> None:
        self.clicks += 1
        QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at)))

    def enter(self, field: QWidget, text: str) -> None:
        """Replace a field's text, and leave the field."""
        self.click(field)
        QTest.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        QTest.keyClick(field, Qt.Key.Key_Backspace)
        if text.isascii():
            QTest.keyClicks(field, text)
        else:
            field.setProperty("text", text)
        if isinstance(field, QLineEdit):
            field.editingFinished.emit()

    def choose(self, combo: QWidget, text: str) -> None:
        """Pick the item with this text from a drop-down list."""
        if not isinstance(combo, QComboBox) or combo.findText(text) < 0 or not combo.isEnabled():
            raise Stuck(f"“{text}” cannot be chosen for “{combo.accessibleName()}”.")
        self.clicks += 2
        combo.showPopup()
        combo.view().setCurrentIndex(combo.model().index(combo.findText(text), 0))
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
