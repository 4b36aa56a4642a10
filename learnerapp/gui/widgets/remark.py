"""A sentence with an icon that says whether it is good news."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from learnerapp.gui.icons import icon

_ICON = 17
_TONES = {
    "good": ("mdi6.check-circle-outline", "good"),
    "neutral": ("mdi6.information-outline", "muted"),
    "warning": ("mdi6.alert-outline", "warning"),
    "error": ("mdi6.close-circle-outline", "error"),
}


class Remark(QLabel):
    def __init__(self, tone: str, text: str) -> None:
        """`tone` is good, neutral, warning or error."""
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
