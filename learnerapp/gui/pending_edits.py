"""Handing over a value that is still being typed."""

from collections.abc import Collection

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit


class EditCommitter(QObject):
    """An event filter. Neither a shortcut nor a toolstrip button takes the focus, which is what ends the typing.

    It acts before the press arrives, since the value may be what enables the button.
    """

    def __init__(self, parent: QObject, shortcuts: Collection[QKeySequence] = ()) -> None:
        super().__init__(parent)
        self._shortcuts = shortcuts

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            pressed = QKeySequence(event.keyCombination()) in self._shortcuts
        else:
            pressed = event.type() == QEvent.Type.MouseButtonPress and not self._shortcuts
        if pressed and isinstance(field := QApplication.focusWidget(), QLineEdit):
            field.editingFinished.emit()
        return False
