"""How a model's card is drawn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QEvent, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QWidget

from learnerapp.common.i18n import _
from learnerapp.gui.icons import icon
from learnerapp.gui.style import current_theme, tint
from learnerapp.gui.widgets.tables import RIGHT, Index
from learnerapp.study.study import Status

Option = Any
"""A QStyleOptionViewItem, whose fields PySide's type stubs lack."""

_PAD, _ICON, _STAR = 8, 22, 16
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class CardLook:
    number: str
    name: str
    icon: str
    status: Status
    score: str
    detail: str
    share: float | None
    starred: bool
    best: bool
    guidance: str


class CardPainter(QStyledItemDelegate):
    star_clicked = Signal(str)

    def __init__(self, view: QWidget, look_at: Callable[[int], CardLook]) -> None:
        super().__init__(view)
        self._view, self._look_at = view, look_at
        self._icon = cache(icon)

    def sizeHint(self, option: Option, index: Index) -> QSize:
        return QSize(200, 2 * self._view.fontMetrics().height() + 2 * _PAD + 6)

    def paint(self, painter: QPainter, option: Option, index: Index) -> None:
        look, theme, state = self._look_at(index.row()), current_theme(), QStyle.StateFlag
        selected, hovered = bool(option.state & state.State_Selected), bool(option.state & state.State_MouseOver)
        box = option.rect.adjusted(_PAD, 2, -_PAD, -2)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(tint(theme.accent, 0.12 if selected else 0.05 if hovered else 0))
        painter.setPen(
            QPen(QColor(theme.accent if selected else theme.border), 2 if option.state & state.State_HasFocus else 1)
        )
        painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        color = {Status.TRAINED: "accent", Status.FAILED: "error"}.get(look.status, "muted")
        self._icon(look.icon, color).paint(painter, QRect(box.left() + _PAD, box.top(), _ICON, box.height()))
        first, second = self._lines(option.rect)
        bold = QFont(option.font)
        bold.setBold(True)
        first.setRight(
            first.right() - _write(painter, first, look.score, bold, theme.good if look.best else theme.text, RIGHT)
        )
        _write(painter, first, f"{look.number}  {look.name}", option.font, theme.text)
        if look.starred or hovered:
            star = self._icon("mdi6.star", "warning") if look.starred else self._icon("mdi6.star-outline", "muted")
            star.paint(painter, self._star(option.rect))
            second.setRight(second.right() - _STAR - 4)
        if look.best:
            second.setRight(second.right() - _write(painter, second, _("Best"), option.font, theme.good, RIGHT))
        _write(painter, second, look.detail, option.font, theme.error if look.status is Status.FAILED else theme.muted)
        if look.share is not None:
            track = QRectF(first.left(), box.bottom() - 5, box.right() - _PAD - first.left(), 3)
            painter.fillRect(track, QColor(theme.border))
            track.setWidth(track.width() * look.share)
            painter.fillRect(track, QColor(theme.accent))
        painter.restore()

    def editorEvent(self, event: QEvent, model: QAbstractItemModel, option: Option, index: Index) -> bool:
        released = isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonRelease
        if isinstance(event, QMouseEvent) and released and self._star(option.rect).contains(event.position().toPoint()):
            self.star_clicked.emit(self._look_at(index.row()).number)
        return False

    def _lines(self, rect: QRect) -> tuple[QRect, QRect]:
        height = self._view.fontMetrics().height()
        first = QRect(rect.left() + 3 * _PAD + _ICON, rect.top() + _PAD + 1, rect.width() - 5 * _PAD - _ICON, height)
        return first, first.translated(0, height + 2)

    def _star(self, rect: QRect) -> QRect:
        line = self._lines(rect)[1]
        return QRect(line.right() - _STAR, line.top(), _STAR, line.height())


def _write(painter: QPainter, rect: QRect, text: str, font: QFont, color: str, align: Qt.AlignmentFlag = _LEFT) -> int:
    """Gives the width that it took, with a gap."""
    metrics = QFontMetrics(font)
    painter.setFont(font)
    painter.setPen(QColor(color))
    painter.drawText(
        rect, align | Qt.TextFlag.TextSingleLine, metrics.elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
    )
    return metrics.horizontalAdvance(text) + _PAD if text else 0
