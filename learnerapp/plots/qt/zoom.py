"""The part of a chart that is in view."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt

from learnerapp.plots.qt.look import Look, pen
from learnerapp.plots.qt.ranges import Span
from learnerapp.plots.specs.marks import Bars, Chart

_SMALLEST_BOX = 20


class ChartViewBox(pg.ViewBox):
    """It never leaves the chart. Dragging marks a box to zoom to, and once zoomed in, pans."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self._whole, self._locked = QRectF(0, 0, 1, 1), False
        self.disableAutoRange()

    def set_chart(self, chart: Chart, x: Span, y: Span, look: Look) -> None:
        self._whole, self._locked = QRectF(x[0], y[0], x[1] - x[0], y[1] - y[0]), chart.equal_aspect
        # Bars are read from their foot, so only their positions zoom.
        bars = {mark.horizontal for mark in chart.marks if isinstance(mark, Bars)}
        least = [
            1.0 if fixed else min(1.0, (1.0 if axis.categories else 1e-9 * max(-low, high)) / (high - low) + 1e-4)
            for axis, (low, high), fixed in ((chart.x, x, True in bars), (chart.y, y, False in bars))
        ]
        across, down = [max(least)] * 2 if self._locked else least
        self.setLimits(xMin=x[0], xMax=x[1], minXRange=across * self._whole.width())
        self.setLimits(yMin=y[0], yMax=y[1], minYRange=down * self._whole.height())
        self.invertX(chart.x.reversed)
        self.invertY(chart.y.reversed)
        self.reset()
        self._outline, self._tint = pen(look.theme.accent, 0), pg.mkColor(look.theme.accent + "20")

    @property
    def zoomed(self) -> bool:
        return min(self._shares(self.viewRect())) < 0.999

    def reset(self) -> None:
        self.setRange(self._whole, padding=0)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if event.isStart():
            self.setMouseMode(self.PanMode if self.zoomed else self.RectMode)
            self.rbScaleBox.setPen(self._outline)
            self.rbScaleBox.setBrush(self._tint)
        super().mouseDragEvent(event, axis)

    def showAxRect(self, box: QRectF) -> None:
        """Zoom to a box that was dragged, unless that was a slip of the hand."""
        box = box.normalized()
        middle, (across, down) = box.center(), self._shares(box)
        if self._locked:
            box.setSize(self._whole.size() * max(across, down))
            box.moveCenter(middle)
        if across * self.width() + down * self.height() > _SMALLEST_BOX:
            super().showAxRect(box, padding=0)

    def _shares(self, box: QRectF) -> tuple[float, float]:
        return box.width() / self._whole.width(), box.height() / self._whole.height()
