"""Columns of text to the right of a plot, in line with its categories."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from learnerapp.plots.qt.items import Inert, enter_scene
from learnerapp.plots.qt.text import Label
from learnerapp.plots.specs.marks import SideText

if TYPE_CHECKING:
    from learnerapp.plots.qt.plot import ChartPlot

_GAP = 12.0


class SideColumns(Inert, pg.GraphicsObject):
    def __init__(self, plot: "ChartPlot") -> None:
        super().__init__(plot)
        self._plot = plot
        self.labels: list[Label] = []

    def fit(self) -> float:
        """After the y axis, whose face it takes and whose thinning it follows. Returns its width."""
        plot, area, width = self._plot, self._plot.area, 0.0
        self.prepareGeometryChange()
        self.labels = []
        for mark in (mark for mark in plot.chart.marks if isinstance(mark, SideText)):
            names, bold = plot.y_axis.labels, replace(plot.look.small, bold=True)
            face = names[0].face if names else plot.look.small
            width += _GAP + max([bold.width(mark.heading), *map(face.width, mark.texts)])
            right = area.right() + width
            self.labels.append(Label(mark.heading, right, area.top() + 0.5 * bold.size, bold, 1))
            self.labels += [
                Label(mark.texts[round(plot.y_axis.at(y))], right, y, face, 1) for y, _name in plot.y_axis.ticks
            ]
        return width

    def boundingRect(self) -> QRectF:
        return QRectF(self._plot.rect() if self.labels else QRectF())

    def paint(self, painter: QPainter, *rest: Any) -> None:
        if self.labels:
            painter.setClipRect(self.boundingRect(), Qt.ClipOperation.IntersectClip)  # In SVG, it ends the view's clip.
            enter_scene(painter)
            for label in self.labels:
                label.write(painter, self._plot.look.theme.text)
