"""The widget that shows a chart, with hover values, picking, zoom and the draggable marker."""

import html
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolButton, QToolTip, QWidget

from learnerapp.common.i18n import _
from learnerapp.plots.qt.canvas import Device
from learnerapp.plots.qt.hits import REACH, Hit, describe, find_hit, named, nearest
from learnerapp.plots.qt.layout import Layout, lay_out
from learnerapp.plots.qt.lines import draw_handle
from learnerapp.plots.qt.render import render
from learnerapp.plots.qt.theme import LIGHT, Theme
from learnerapp.plots.qt.zoom import Zoom
from learnerapp.plots.specs.marks import Chart, Marker, Pick, show_number

_ZOOM_STEP = 0.8
_ZOOM_KEYS = {Qt.Key.Key_Plus: _ZOOM_STEP, Qt.Key.Key_Equal: _ZOOM_STEP, Qt.Key.Key_Minus: 1 / _ZOOM_STEP}
_PAN_KEYS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


@dataclass
class _Drag:
    """Moves the marker if it began on one; otherwise pans a zoomed plot, or marks a box to zoom to."""

    start: QPointF
    now: QPointF
    marker: Marker | None
    moved: bool = False


class ChartView(QWidget):
    """The wheel, + and -, or a dragged box zoom in; dragging and the arrow keys then pan; Home resets."""

    picked = Signal(Pick)
    marker_moved = Signal(float)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._theme = LIGHT
        self._shown: tuple[Chart, Zoom] | None = None
        self._layout: Layout | None = None
        self._picture: QImage | None = None
        self._hit: Hit | None = None
        self._drag: _Drag | None = None
        self._reset_button = QToolButton(self)
        self._reset_button.setText(_("Reset zoom"))
        self._reset_button.clicked.connect(self.reset_zoom)
        self._reset_button.hide()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(240, 200)

    @property
    def chart(self) -> Chart | None:
        return self._shown[0] if self._shown else None

    @property
    def zoomed(self) -> bool:
        return self._shown is not None and self._shown[1].zoomed

    def set_chart(self, chart: Chart | None) -> None:
        """The zoom stays if the new chart has the same axes and range."""
        before, self._shown, self._drag = self._shown, None, None
        if chart:
            zoom = Zoom.of(chart)
            same = before and (before[0].x, before[0].y, before[1].full) == (chart.x, chart.y, zoom.full)
            self._shown = (chart, before[1] if before and same else zoom)
        self.setAccessibleName(chart.title if chart else "")
        self.setAccessibleDescription(f"{chart.subtitle} {chart.footnote}".strip() if chart else "")
        self._redraw()

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self._redraw()

    def reset_zoom(self) -> None:
        if self._shown:
            self._set_zoom(self._shown[1].reset())

    def place_of(self, x: float, y: float) -> QPointF:
        """Where a point of the chart's data lies in the widget."""
        layout = self._laid_out()
        return QPointF(layout.x.place(x), layout.y.place(y)) if layout else QPointF()

    def sizeHint(self) -> QSize:
        return QSize(640, 480)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None or self._picture.devicePixelRatio() != self.devicePixelRatioF():
            self._picture = self._paint_chart()
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_pointer(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def leaveEvent(self, event: QEvent) -> None:
        self._hit = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        layout, place = self._laid_out(), event.position()
        if event.button() != Qt.MouseButton.LeftButton or layout is None:
            event.ignore()
        elif (marker := self._marker_at(place)) or layout.area.contains(place):
            self._drag = _Drag(place, place, marker)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        layout, place, drag = self._laid_out(), event.position(), self._drag
        if not self._shown or not layout:
            return
        if drag is None:
            self._hover(self._shown[0], layout, place)
        elif drag.moved or (place - drag.start).manhattanLength() >= QApplication.startDragDistance() / 2:
            if drag.marker:
                self._show_marker_value(self._shown[0], layout, drag.marker, place)
            elif self.zoomed:
                self._pan(drag.now - place)
            drag.now, drag.moved = place, True
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        layout, drag, self._drag = self._laid_out(), self._drag, None
        if not self._shown or not layout or not drag:
            return
        (chart, zoom), start, end = self._shown, drag.start, event.position()
        self.update()
        if not drag.moved:
            hit = find_hit(chart, layout, end)
            if hit and (len(hit.pick.rows) or hit.pick.key is not None):
                self.picked.emit(hit.pick)
        elif drag.marker:
            self.marker_moved.emit(float(drag.marker.values[nearest(layout, drag.marker.x, drag.marker.y, end)[0]]))
        elif not zoom.zoomed and (end - start).manhattanLength() > 2 * REACH:
            x, y = layout.x.at, layout.y.at
            self._set_zoom(zoom.showing((x(start.x()), x(end.x())), (y(start.y()), y(end.y()))))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset_zoom()

    def wheelEvent(self, event: QWheelEvent) -> None:
        layout = self._laid_out()
        if layout and layout.area.contains(event.position()):
            self._scale(_ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        layout, key = self._laid_out(), Qt.Key(event.key())
        if layout and key in _ZOOM_KEYS:
            self._scale(_ZOOM_KEYS[key], layout.area.center())
        elif self.zoomed and key in _PAN_KEYS:
            self._pan(QPointF(*_PAN_KEYS[key]) * 40)
        elif self.zoomed and key in (Qt.Key.Key_Home, Qt.Key.Key_Escape):
            self.reset_zoom()
        else:
            super().keyPressEvent(event)

    def _laid_out(self) -> Layout | None:
        if self._layout is None and self._shown:
            self._layout = lay_out(self._shown[0], self._shown[1].spans, self.width(), self.height())
        return self._layout

    def _redraw(self) -> None:
        self._layout = self._picture = self._hit = None
        self._reset_button.setVisible(self.zoomed)
        self._reset_button.adjustSize()
        self._reset_button.move(self.width() - self._reset_button.width() - 4, 4)
        self.update()

    def _set_zoom(self, zoom: Zoom) -> None:
        if self._shown and zoom != self._shown[1]:
            self._shown = (self._shown[0], zoom)
            self._redraw()

    def _scale(self, factor: float, around: QPointF) -> None:
        if self._shown and (layout := self._laid_out()):
            self._set_zoom(self._shown[1].scaled(factor, (layout.x.at(around.x()), layout.y.at(around.y()))))

    def _pan(self, step: QPointF) -> None:
        if self._shown and (layout := self._laid_out()):
            x, y = layout.x.at, layout.y.at
            self._set_zoom(self._shown[1].moved(x(step.x()) - x(0), y(step.y()) - y(0)))

    def _marker_at(self, place: QPointF) -> Marker | None:
        markers = (mark for mark in (self.chart.marks if self.chart else ()) if isinstance(mark, Marker))
        near = (mark for mark in markers if (self.place_of(*mark.at) - place).manhattanLength() <= 1.4 * REACH)
        return next((mark for mark in near if len(mark.values)), None)

    def _hover(self, chart: Chart, layout: Layout, place: QPointF) -> None:
        cursor = Qt.CursorShape.ArrowCursor
        if marker := self._marker_at(place):
            text = describe(chart, *marker.at, marker.name, _("Drag along the curve to change it."))
            self._hit, cursor = Hit(Pick(description=text)), Qt.CursorShape.OpenHandCursor
        else:
            self._hit = find_hit(chart, layout, place)
            if self._hit and (len(self._hit.pick.rows) or self._hit.pick.key is not None):
                cursor = Qt.CursorShape.PointingHandCursor
        self.setCursor(cursor)
        self._show_tip(place, self._hit.pick.description if self._hit else "")

    def _show_marker_value(self, chart: Chart, layout: Layout, marker: Marker, place: QPointF) -> None:
        index = nearest(layout, marker.x, marker.y, place)[0]
        value = named(marker.value_name, show_number(marker.values[index]))
        self._show_tip(place, describe(chart, marker.x[index], marker.y[index], value))

    def _show_tip(self, place: QPointF, text: str) -> None:
        markup = f"<p style='white-space:pre'>{html.escape(text)}</p>" if text else ""
        QToolTip.showText(self.mapToGlobal(place).toPoint(), markup, self)

    def _paint_chart(self) -> QImage:
        density = self.devicePixelRatioF()
        image = QImage(self.size() * density, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(density)
        image.fill(QColor(self._theme.surface))
        if self.chart and (layout := self._laid_out()):
            with QPainter(image) as painter:
                render(painter, Device(density, hurried=True), self._theme, self.chart, layout)
        return image

    def _paint_pointer(self, painter: QPainter) -> None:
        """What follows the pointer is painted over the chart's picture, which is kept."""
        drag, spot, layout = self._drag, self._hit.spot if self._hit else None, self._laid_out()
        if layout is None:
            return
        painter.setClipRect(layout.area.adjusted(-8, -8, 8, 8))
        painter.setPen(QPen(QColor(self._theme.text), 1.4))
        if drag and drag.moved and drag.marker:
            place = nearest(layout, drag.marker.x, drag.marker.y, drag.now)[1]
            draw_handle(painter, place, QColor(self._theme.text), self._theme.surface)
        elif drag and drag.moved and not self.zoomed:
            painter.setPen(QPen(QColor(self._theme.accent), 1, Qt.PenStyle.DashLine))
            painter.drawRect(QRectF(drag.start, drag.now).normalized())
        elif isinstance(spot, QRectF):
            painter.drawRect(spot.intersected(layout.area))
        elif spot is not None:
            painter.drawEllipse(spot, 6, 6)
