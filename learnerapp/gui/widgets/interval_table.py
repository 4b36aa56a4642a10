"""A table whose cells, such as "0.84 (0.79–0.88)", can show the interval under the value, to keep columns narrow."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from learnerapp.gui.style import current_theme
from learnerapp.gui.widgets.tables import RIGHT, Index, Role, TableView

_PADDING = 6


def _split(index: Index) -> tuple[str, str]:
    """Only numbers, which stand to the right, have an interval."""
    text = index.data() or ""
    value, _gap, interval = text.partition(" (")
    return (value, interval.removesuffix(")")) if index.data(Role.TextAlignmentRole) == RIGHT else (text, "")


def _smaller(font: QFont) -> QFont:
    small = QFont(font)
    small.setPixelSize(round(QFontMetrics(font).ascent() * 0.9))
    return small


class _TwoLines(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        value, interval = _split(index)
        if not (interval and option.widget.stacked):
            super().paint(painter, option, index)
            return
        cell: Any = QStyleOptionViewItem(option)
        self.initStyleOption(cell, index)
        cell.text = ""
        option.widget.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, cell, painter, option.widget)
        room, right, theme = option.rect.adjusted(0, 2, -_PADDING, -2), Qt.AlignmentFlag.AlignRight, current_theme()
        painter.save()
        for text, font, color, side in (
            (value, cell.font, theme.text, Qt.AlignmentFlag.AlignTop),
            (interval, _smaller(option.font), theme.muted, Qt.AlignmentFlag.AlignBottom),
        ):
            painter.setFont(font)
            painter.setPen(QColor(color))
            painter.drawText(room, right | side, text)
        painter.restore()


class IntervalTable(TableView):
    def __init__(self, name: str, model: QAbstractTableModel) -> None:
        self.stacked = False
        super().__init__(name, model, squeezes=True)
        self.setItemDelegate(_TwoLines(self))

    def stack(self, stacked: bool) -> None:
        """Whether the intervals stand under their values."""
        self.stacked, extra = stacked, QFontMetrics(_smaller(self.font())).height() + 4 if stacked else 9
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + extra)

    def text_widths(self, index: Index) -> tuple[int, int]:
        value, interval = _split(index)
        below = QFontMetrics(_smaller(self.font())).horizontalAdvance(interval) - _PADDING
        tight = max(self.fontMetrics().horizontalAdvance(value), below)
        return tight if self.stacked else super().text_widths(index)[0], tight
