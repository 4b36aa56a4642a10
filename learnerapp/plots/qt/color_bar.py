"""The color bar beside a plot."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF

from learnerapp.plots.qt.axes import ChartAxis
from learnerapp.plots.qt.look import Look
from learnerapp.plots.qt.text import SMALL
from learnerapp.plots.specs.marks import Axis, ColorScale

_WIDTH = 11


class ColorBar(pg.ColorBarItem):
    def __init__(self, parent: pg.PlotItem) -> None:
        super().__init__(width=_WIDTH, interactive=False, colorMapMenu=False)
        self.setParentItem(parent)
        self.axis = ChartAxis("right", SMALL)
        self.setAxisItems({"right": self.axis})
        self.axis.unlinkFromView()
        self.showAxes((False, False, True, False), showValues=False)
        self.layout.setContentsMargins(0, 0, 0, 0)

    def set_scale(self, scale: ColorScale, look: Look) -> None:
        spec, span = Axis(scale.label, percent=scale.percent), (scale.low, scale.high)
        if scale.ends or not scale.high > scale.low:
            names, places = (scale.ends, (0.03, 0.97)) if scale.ends else ((spec.show(scale.low),), (0.5,))
            spec, span = Axis(scale.label, categories=names, positions=places), (0.0, 1.0)
        self.axis.set_axis(spec, span, look, lined=False)
        self.setLevels(self.axis.full)
        self.setColorMap(look.color_map(scale))
        # The stock bar is a bitmap, so a vector file gets a gradient in its place.
        gradient = self.colorMap().getGradient(QPointF(0, 1), QPointF(0, 0))
        gradient.setCoordinateMode(gradient.CoordinateMode.ObjectBoundingMode)
        self.vb.background.setBrush(gradient)
        self.vb.background.setVisible(look.vector)
        self.bar.setVisible(not look.vector)

    def fit(self, left: float, top: float, height: float) -> float:
        """Returns its width."""
        for _pass in range(2):  # The labels depend on the height, and the title's place on them.
            self.setGeometry(QRectF(left, top, _WIDTH + self.axis.minimumWidth(), height))
            self.layout.activate()
            self.axis.setWidth(self.axis.fit(70, 0) - 5)
        return float(self.width())
