"""A sentence with an icon that says whether it is good news."""

from collections.abc import Iterable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from learnerapp.gui.icons import icon
from learnerapp.gui.widgets.parts import clear, column

_ICON = 17
_TONES = {
    "good": ("mdi6.check-circle-outline", "good"),
    "neutral": ("mdi6.information-outline", "muted"),
    "question": ("mdi6.help-circle-outline", "accent"),
    "repair": ("mdi6.auto-fix", "accent"),
    "warning": ("mdi6.alert-outline", "warning"),
    "error": ("mdi6.close-circle-outline", "error"),
}


_MOST_LISTED = 40


class Remarks(QWidget):
    """A list of notices. It is hidden while there are none."""

    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self._column = column(gap=3)
        self.setLayout(self._column)
        self.hide()

    def set(self, notices: Iterable[object], tone: str = "neutral") -> None:
        texts = [str(notice) for notice in notices][:_MOST_LISTED]
        if texts != self.texts:
            self.texts = texts
            clear(self._column)
            for text in texts:
                self._column.addWidget(Remark(tone, text))
            self.setVisible(bool(texts))


class Remark(QLabel):
    def __init__(self, tone: str, text: str) -> None:
        """`tone` is a key of _TONES."""
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setText(text)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setContentsMargins(_ICON + 7, 1, 0, 2)
        self._icon = icon(*_TONES[tone])

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            self._icon.paint(painter, QRect(0, 0, _ICON, self.fontMetrics().height() + 2))
