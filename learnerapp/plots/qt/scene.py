"""Building a chart's scene: the one way to draw it, for the screen, figure files and reports alike."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsScene, QWidget

from learnerapp.plots.qt import lines
from learnerapp.plots.qt.bars import add_bars
from learnerapp.plots.qt.boxes import add_boxes
from learnerapp.plots.qt.cells import add_heatmap, add_highlight
from learnerapp.plots.qt.handle import Handle
from learnerapp.plots.qt.items import Curve, Drawing, lattice
from learnerapp.plots.qt.look import Look, pen
from learnerapp.plots.qt.plot import BLANK, ChartPlot
from learnerapp.plots.qt.points import add_points
from learnerapp.plots.qt.rulers import add_ruler
from learnerapp.plots.qt.surface import add_surface
from learnerapp.plots.specs import marks

# Qt merges mouse moves already; pyqtgraph's own limit would drop the last one of a drag.
pg.setConfigOptions(mouseRateLimit=0)

_ADDERS: dict[type, Callable[[ChartPlot, Any], None]] = {
    marks.Line: lines.add_line,
    marks.Bundle: lines.add_bundle,
    marks.Segments: lines.add_segments,
    marks.Reference: lines.add_reference,
    marks.Bars: add_bars,
    marks.Heatmap: add_heatmap,
    marks.Highlight: add_highlight,
    marks.Boxes: add_boxes,
    marks.Ruler: add_ruler,
    marks.Surface: add_surface,
}


class ChartCanvas(pg.GraphicsView):
    """A scene that holds one plot."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        # An index is for many items that stay put, and crashes on one whose bounds change unannounced.
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.plot = ChartPlot()
        self.handles: list[Handle] = []
        self.setCentralItem(self.plot)
        self.scene().sigPrepareForPaint.connect(self.plot.arrange)

    def close(self) -> bool:
        """As any widget. pyqtgraph's own also clears the scene, which can crash PySide."""
        return QWidget.close(self)

    def show_chart(self, chart: marks.Chart | None, look: Look) -> None:
        plot, chart = self.plot, chart or BLANK
        for handle in self.handles:
            self.removeItem(handle)
        self.setBackground(look.theme.surface)
        plot.set_frame(chart, look.styled(chart.style))
        if plot.framed and (look.screen or chart.style.grid):
            _add_grid(plot)
        for kind, run in groupby(chart.marks, type):
            if kind is marks.Points:
                add_points(plot, [mark for mark in run if isinstance(mark, marks.Points)])
            elif kind not in (marks.Marker, marks.SideText):
                for mark in run:
                    _ADDERS[kind](plot, mark)
        plot.add(Drawing(plot.write_captions))
        self.handles = [Handle(plot, mark) for mark in chart.marks if isinstance(mark, marks.Marker)]


def _add_grid(plot: ChartPlot) -> None:
    """An AxisItem draws either ticks or a grid, and a chart has both. No line runs along a bar."""
    look, bars = plot.look, {mark.horizontal for mark in plot.chart.marks if isinstance(mark, marks.Bars)}
    grid = plot.add(Curve(pen=pen(look.theme.grid, 1 if look.screen else 0.7), antialias=not look.screen))

    def fit() -> None:
        x, y = (
            axis.at(np.array([place for place, _text in axis.ticks if horizontal not in bars]))
            for axis, horizontal in ((plot.x_axis, False), (plot.y_axis, True))
        )
        grid.setData(*lattice(x, y, *plot.vb.viewRange()))

    plot.fitters.append(fit)
