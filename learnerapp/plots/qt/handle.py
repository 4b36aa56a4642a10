"""The marker that is dragged along a curve."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter

from learnerapp.plots.qt.hits import nearest
from learnerapp.plots.qt.look import pen
from learnerapp.plots.qt.plot import ChartPlot
from learnerapp.plots.qt.symbols import HANDLE
from learnerapp.plots.specs.marks import Marker


class Handle(pg.TargetItem):
    """It stands on the plot rather than in the view, which would cut it in half at the edge."""

    dragged = Signal(Marker, int, bool)
    """The vertex that it has snapped to, and whether it was let go there."""

    def __init__(self, plot: ChartPlot, mark: Marker) -> None:
        theme = plot.look.theme
        pens = {"pen": pen(theme.color(mark.color), 1.8), "hoverPen": pen(theme.text, 1.8)}
        brushes = {"brush": theme.surface, "hoverBrush": theme.surface}
        super().__init__(size=1, symbol=HANDLE, movable=len(mark.values) > 0, **pens, **brushes)
        self._plot, self.mark = plot, mark
        self.setParentItem(plot)
        self.setZValue(1)
        plot.fitters.append(self._fit)

    def boundingRect(self) -> Any:
        return HANDLE.boundingRect().adjusted(-2, -2, 2, 2)

    def paint(self, painter: QPainter, *rest: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        super().paint(painter, *rest)

    def mouseDragEvent(self, event: Any) -> None:
        # A new chart may have taken its place during the drag.
        if self.movable and self.scene() and event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            index, place, _distance = nearest(self._plot, self.mark.x, self.mark.y, event.scenePos())
            self.setPos(place)
            if event.isFinish():
                self._fit()  # It moves for good when a chart with the new value arrives.
            self.dragged.emit(self.mark, index, event.isFinish())

    def _fit(self) -> None:
        place = QPointF(*map(float, self._plot.places(*self.mark.at)))
        self.setPos(place)
        self.setVisible(self._plot.area.adjusted(-1, -1, 1, 1).contains(place))
