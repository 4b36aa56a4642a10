"""The widget that shows a chart, with hover values, picking, zoom and the draggable marker."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGraphicsPathItem, QToolButton, QToolTip, QWidget

from learnerapp.common.i18n import _
from learnerapp.plots.qt.hits import Hit, describe, find_hit, named
from learnerapp.plots.qt.look import Look, pen
from learnerapp.plots.qt.scene import ChartCanvas
from learnerapp.plots.qt.text import as_markup
from learnerapp.plots.qt.theme import LIGHT, Theme
from learnerapp.plots.specs.marks import Chart, Marker, Pick, show_number

_ZOOM_KEYS = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}
_PAN_KEYS = {Qt.Key.Key_Left: (-40, 0), Qt.Key.Key_Right: (40, 0), Qt.Key.Key_Up: (0, -40), Qt.Key.Key_Down: (0, 40)}


class ChartView(ChartCanvas):
    """The wheel, + and -, or a dragged box zoom in; dragging and the arrow keys then pan; Home resets."""

    picked = Signal(Pick)
    marker_moved = Signal(float)
    label_chosen = Signal(str, str)
    """A double click on some text: its part of the chart, and the text."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.chart: Chart | None = None
        self._theme = LIGHT
        self._gathered: list[Hit] = []
        """What has been clicked since Ctrl went down."""
        self._outline = QGraphicsPathItem(self.plot)
        self._outline.setZValue(2)
        self._reset_button = QToolButton(self)
        self._reset_button.setText(_("Reset zoom"))
        self._reset_button.clicked.connect(self.reset_zoom)
        self.plot.vb.sigRangeChanged.connect(self._follow_view)
        self.scene().sigMouseClicked.connect(self._clicked)
        self.scene().setClickRadius(5)
        self.scene().minDragTime = math.inf  # Or a slow click with an unsteady hand would be a drag.
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setAcceptDrops(False)
        self.setMinimumSize(240, 200)
        self.set_chart(None)

    @property
    def zoomed(self) -> bool:
        return bool(self.plot.vb.zoomed)

    def set_chart(self, chart: Chart | None) -> None:
        """The zoom stays if the new chart has the same axes and range."""
        self.chart = chart
        self.show_chart(chart, Look(self._theme, self.devicePixelRatioF(), screen=True))
        for handle in self.handles:
            handle.dragged.connect(self._dragged)
        self._outline.setPen(pen(self._theme.text, 1.4))
        self.setAccessibleName(chart.title if chart else "")
        self.setAccessibleDescription(f"{chart.subtitle} {chart.footnote} {chart.advice}".strip() if chart else "")
        self._follow_view()

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.set_chart(self.chart)

    def reset_zoom(self) -> None:
        self.plot.vb.reset()

    def place_of(self, x: float, y: float) -> QPointF:
        """Where a point of the chart's data lies in the widget."""
        self.plot.arrange()
        return QPointF(self.plot.vb.mapViewToScene(QPointF(*map(float, self.plot.to_view(x, y)))))

    def sizeHint(self) -> QSize:
        return QSize(640, 480)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.plot.look.density != self.devicePixelRatioF():
            self.set_chart(self.chart)
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:  # pyqtgraph also calls it while the widget is being made.
            self._follow_view()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._mark(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.plot.arrange()
        super().mouseMoveEvent(event)
        if event.buttons():
            return
        if handle := next((handle for handle in self.handles if handle.mouseHovering), None):
            text = describe(self.plot.chart, *handle.mark.at, handle.mark.name, _("Drag along the curve to change it."))
            hit, cursor = Hit(Pick(description=text)), Qt.CursorShape.OpenHandCursor
        else:
            hit = find_hit(self.plot, event.position()) or Hit(Pick())
            cursor = Qt.CursorShape.PointingHandCursor if _picks(hit) else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(cursor)
        self._mark(hit.spot)
        self._show_tip(event.position(), hit.pick.description)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, view = Qt.Key(event.key()), self.plot.vb
        if self.chart and key in _ZOOM_KEYS:
            view.scaleBy((_ZOOM_KEYS[key],) * 2)
        elif self.zoomed and key in _PAN_KEYS:
            view.translateBy(self.plot.in_view(QRectF(0, 0, *_PAN_KEYS[key])).size())
        elif self.zoomed and key in (Qt.Key.Key_Home, Qt.Key.Key_Escape):
            self.reset_zoom()
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Control and self._gathered:
            rows = np.unique(np.concatenate([hit.pick.rows for hit in self._gathered]))
            self._follow_view()
            self.picked.emit(Pick(rows, description=_("Rows picked: {count}").format(count=len(rows))))

    def _follow_view(self) -> None:
        self._gathered = []
        self._mark(None)
        self._reset_button.setVisible(self.zoomed)
        self._reset_button.adjustSize()
        self._reset_button.move(self.width() - self._reset_button.width() - 4, 4)
        self.viewport().update()

    def _clicked(self, event: Any) -> None:
        if event.double() and (part := self.plot.part_at(event.scenePos())):
            self.label_chosen.emit(*part)
        elif event.double():
            self.reset_zoom()
        elif event.button() == Qt.MouseButton.LeftButton:
            self.plot.arrange()
            hit = find_hit(self.plot, event.scenePos())
            if hit and len(hit.pick.rows) and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                self._gathered.append(hit)
                self._mark(None)
            elif hit and _picks(hit):
                self.picked.emit(hit.pick)

    def _dragged(self, marker: Marker, index: int, released: bool) -> None:
        x, y, value = marker.x[index], marker.y[index], float(marker.values[index])
        if released:
            self.marker_moved.emit(value)
        else:
            text = describe(self.plot.chart, x, y, named(marker.value_name, show_number(value)))
            self._show_tip(self.place_of(x, y), text)

    def _mark(self, spot: QPointF | QRectF | None) -> None:
        path = QPainterPath()
        for each in (spot, *(hit.spot for hit in self._gathered)):
            if isinstance(each, QRectF):
                path.addRect(each.intersected(self.plot.area))
            elif each is not None:
                path.addEllipse(each, 6, 6)
        self._outline.setPath(path)

    def _show_tip(self, place: QPointF, text: str) -> None:
        QToolTip.showText(self.mapToGlobal(place).toPoint(), as_markup(text), self)


def _picks(hit: Hit) -> bool:
    return len(hit.pick.rows) > 0 or hit.pick.key is not None
