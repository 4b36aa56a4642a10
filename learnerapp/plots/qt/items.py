"""pyqtgraph's items, adapted to give the same picture on screen and in files. A unit of the scene is 1/96 inch."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QBrush, QPainter, QPainterPath, QTransform

from learnerapp.common.types import FloatArray
from learnerapp.plots.qt.look import Pixels
from learnerapp.plots.qt.ranges import Span

scene_to_device: ContextVar[QTransform | None] = ContextVar("scene_to_device", default=None)
"""Set while a scene is drawn as a part of a page."""


def enter_scene(painter: QPainter) -> QTransform:
    """Have an item's painter work in the scene's units. Gives the way there from the item's own."""
    page = scene_to_device.get() or QTransform()
    to_scene = painter.transform() * page.inverted()[0]
    painter.setTransform(page)
    return to_scene


class ScenePainter:
    """Stands in for the painter of a stock item, and maps its shapes from data to the scene before they are drawn.

    pyqtgraph would leave that to the device. Its lines would then be thinner at a higher resolution, and an SVG file
    would hold the data rounded to six digits, under a transform that editors apply to the lines' widths too.
    """

    def __init__(self, painter: QPainter) -> None:
        self._painter, self._to_scene = painter, enter_scene(painter)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._painter, name)

    def drawLine(self, start: QPointF, end: QPointF) -> None:
        self._painter.drawLine(self._to_scene.map(QLineF(start, end)))

    def drawPath(self, path: QPainterPath) -> None:
        path = self._to_scene.map(path)
        if not self._painter.pen().widthF():
            self._painter.drawPath(path)
            return
        # One by one, pale lines darken where they cross, and Qt is quicker.
        for part in path.toSubpathPolygons():
            self._painter.drawPolyline(part)

    def fillPath(self, path: QPainterPath, brush: QBrush) -> None:
        self._painter.fillPath(self._to_scene.map(path), brush)


class Inert:
    """Takes no part in the scene's mouse events. What lies under the pointer is found from the chart's data."""

    def shape(self) -> QPainterPath:
        return QPainterPath()


class FillsView(Inert, pg.GraphicsItem):
    """Spares pyqtgraph measuring the data each time that the view changes."""

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()


class Curve(FillsView, pg.PlotCurveItem):
    """NaN breaks it."""

    def __init__(self, *data: FloatArray, antialias: bool = True, **options: Any) -> None:
        super().__init__(*data, connect="finite", antialias=antialias, **options)
        self.setSegmentedLineMode("off")

    def paint(self, painter: QPainter, *rest: Any) -> None:
        super().paint(ScenePainter(painter), *rest)


class Rule(Inert, pg.InfiniteLine):
    def paint(self, painter: QPainter, *rest: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        super().paint(ScenePainter(painter), *rest)


class Picture(Inert, pg.ImageItem):
    def show_pixels(self, pixels: Pixels, box: QRectF) -> None:
        """The first pixel goes in the box's first corner."""
        self.setImage(pixels[..., None].view(np.uint8), autoLevels=False, axisOrder="row-major")
        self.setRect(box)


class Drawing(FillsView, pg.GraphicsObject):
    """Text by the hundred, which as an item each would stall the window. `draw` works in the scene's units."""

    def __init__(self, draw: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._draw = draw

    def paint(self, painter: QPainter, *rest: Any) -> None:
        enter_scene(painter)
        self._draw(painter)


def strokes(*vertices: FloatArray) -> FloatArray:
    """One coordinate of a curve made of separate strokes, from that of their first vertices, their second and so on."""
    return np.column_stack(np.broadcast_arrays(*vertices, np.nan)).ravel()


def lattice(x: FloatArray, y: FloatArray, across: Span, down: Span) -> tuple[FloatArray, FloatArray]:
    """A curve of upright strokes at each x, and level ones at each y, over those ranges."""
    ends = np.tile([*across, np.nan], len(y)), np.tile([*down, np.nan], len(x))
    return np.r_[strokes(x, x), ends[0]], np.r_[ends[1], strokes(y, y)]
