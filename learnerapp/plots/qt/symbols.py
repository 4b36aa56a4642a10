"""The shapes of points."""

from typing import Any

import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPainterPathStroker, QTransform

from learnerapp.plots.qt.items import FillsView, enter_scene
from learnerapp.plots.qt.look import Look
from learnerapp.plots.qt.theme import Theme
from learnerapp.plots.specs.marks import Points


def _circles(rule: Qt.FillRule, *radii: float) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(rule)
    for radius in radii:
        path.addEllipse(QPointF(), radius, radius)
    return path


HANDLE = _circles(Qt.FillRule.WindingFill, 6, 2.1, 0.6)
"""Outlined, it is a ring around a dot."""
Symbols["ring"] = _circles(Qt.FillRule.OddEvenFill, 0.5, 0.385)
Symbols["open o"] = _circles(Qt.FillRule.OddEvenFill, 0.5, 0.35)


def _outline(symbol: str) -> QPainterPath:
    # Qt's geometry is inexact for shapes as small as one unit.
    shape, stroker = QTransform.fromScale(100, 100).map(Symbols[symbol]), QPainterPathStroker()
    stroker.setWidth(30)
    return QTransform.fromScale(0.01, 0.01).map(shape.intersected(stroker.createStroke(shape)))


Symbols.update({f"open {symbol}": _outline(symbol) for symbol in ("s", "t1", "d", "t", "p", "t2")})


def even_size(symbol: str, size: float) -> float:
    """The size at which a series' symbol looks as large as a circle."""
    return size * {"o": 1.0, "s": 0.88, "d": 1.3, "p": 1.12}.get(symbol.removeprefix("open "), 1.15)


def symbol_of(theme: Theme, mark: Points, size: float) -> tuple[str, float]:
    """The symbol and size of a mark's points, where round points have that size."""
    special = {
        "cross": ("x", max(1.55 * size, 3.75)),
        "ring": ("ring", 14.7),
        "star": ("star", 16.0),
        "dot": ("o", 2.6),
    }
    symbol = theme.symbol(mark.color)
    return special.get(mark.symbol, (symbol, even_size(symbol, size)))


def draw_symbol(painter: QPainter, symbol: str, size: float, ink: QColor | QBrush, x: float = 0, y: float = 0) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    if symbol == "o":
        painter.drawEllipse(QPointF(x, y), size / 2, size / 2)
    else:
        painter.drawPath(QTransform(size, 0, 0, size, x, y).map(Symbols[symbol]))


class Scatter(FillsView, pg.ScatterPlotItem):
    """In files each point is one short shape. The stock item would give it a bitmap, or a transform of its own."""

    def __init__(self, look: Look) -> None:
        super().__init__(pen=None)
        self._look = look

    def paint(self, painter: QPainter, *rest: Any) -> None:
        if self._look.screen:
            super().paint(painter, *rest)
            return
        to_scene = enter_scene(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for x, y, size, symbol, brush in self.data[["x", "y", "size", "symbol", "brush"]].tolist():
            place = to_scene.map(QPointF(x, y))
            draw_symbol(painter, symbol, size, brush, place.x(), place.y())
