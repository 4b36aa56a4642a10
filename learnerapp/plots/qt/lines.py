"""Drawing curves, bundles, segments, reference lines and the draggable marker."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from learnerapp.common.types import FloatArray
from learnerapp.plots.qt.canvas import DASHED, Canvas
from learnerapp.plots.qt.points import draw_symbol
from learnerapp.plots.qt.shapes import path_through
from learnerapp.plots.qt.text import FINE, Label
from learnerapp.plots.specs.marks import Bundle, Line, Marker, Reference, Segments

LINE_WIDTH = 1.8
_LONGEST_WIDE_LINES = 25_000
"""Beyond this much line, in all, the screen draws hairlines."""


def line_dashes(canvas: Canvas, mark: Line) -> tuple[float, ...]:
    return DASHED if mark.dashed else canvas.theme.dashes(mark.color)


def draw_line(canvas: Canvas, mark: Line) -> None:
    x, y = canvas.layout.x.places(mark.x), canvas.layout.y.places(mark.y)
    if mark.low is not None and mark.high is not None:
        _draw_band(canvas, mark, x, canvas.layout.y.places(mark.low), canvas.layout.y.places(mark.high))
    path_x, path_y = _simplified(canvas, *_stepped(mark, x, y))
    length = np.nansum(np.hypot(np.diff(path_x), np.diff(path_y)))
    lines = sum(isinstance(other, Line) for other in canvas.chart.marks)
    hairline = canvas.device.hurried and length * lines > _LONGEST_WIDE_LINES
    width = 0 if hairline else LINE_WIDTH if lines <= 8 else 1.3
    canvas.stroke(canvas.color(mark.color), width, line_dashes(canvas, mark))
    if len(path_x) > 1:
        canvas.painter.drawPath(path_through(path_x, path_y))
    if mark.dots and len(x) <= canvas.layout.area.width() / 3:
        shape, known = canvas.theme.symbol(mark.color), np.isfinite(x + y)
        for at_x, at_y in zip(x[known], y[known], strict=True):
            draw_symbol(canvas.painter, shape, 6 if len(x) < 40 else 4, canvas.color(mark.color), at_x, at_y)


def _stepped(mark: Line, x: FloatArray, y: FloatArray) -> tuple[FloatArray, FloatArray]:
    return (np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1]) if mark.steps else (x, y)


def _simplified(canvas: Canvas, x: FloatArray, y: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Without the vertices that lie within a pixel or so of the one before."""
    if len(x) < 300:
        return x, y
    grain = 2.0 if canvas.device.hurried else 0.2
    kept = np.r_[True, (np.diff(np.floor(x / grain)) != 0) | (np.diff(np.floor(y / grain)) != 0)]
    kept[-1] = True
    return x[kept], y[kept]


def _draw_band(canvas: Canvas, mark: Line, x: FloatArray, low: FloatArray, high: FloatArray) -> None:
    known = np.isfinite(x + low + high)
    if known.sum() > 1:
        (along, low), high = _stepped(mark, x[known], low[known]), _stepped(mark, x[known], high[known])[1]
        canvas.fill(canvas.color(mark.color, 0.16))
        canvas.painter.drawPath(path_through(np.r_[along, along[::-1]], np.r_[low, high[::-1]]))


def draw_bundle(canvas: Canvas, mark: Bundle) -> None:
    y = canvas.layout.y.places(mark.y)
    x = np.broadcast_to(canvas.layout.x.places(mark.x), y.shape)
    lines = sum(len(other.y) for other in canvas.chart.marks if isinstance(other, Bundle))
    opacity = min(0.8, max(0.15, 6 / math.sqrt(lines + 1)))
    color = canvas.color(mark.color, min(1.0, opacity + 0.4) if mark.dashed else opacity)
    canvas.stroke(color, 0 if canvas.device.hurried else 0.8, DASHED if mark.dashed else ())
    canvas.lines(x[:, :-1].ravel(), y[:, :-1].ravel(), x[:, 1:].ravel(), y[:, 1:].ravel())


def draw_segments(canvas: Canvas, mark: Segments) -> None:
    x, to_x = canvas.layout.x.places(mark.x), canvas.layout.x.places(mark.to_x)
    y, to_y = canvas.layout.y.places(mark.y), canvas.layout.y.places(mark.to_y)
    many = len(x) > 300
    canvas.stroke(canvas.color(mark.color), 1.1 if not many else 0 if canvas.device.hurried else 0.7)
    canvas.lines(x, y, to_x, to_y)
    angles = np.arctan2(to_y - y, to_x - x)
    drawn = np.flatnonzero(np.hypot(to_x - x, to_y - y) > 0)
    canvas.fill(canvas.color(mark.color))
    for index in drawn if mark.arrows else ():
        tip = QPointF(to_x[index], to_y[index])
        barbs = [tip - QPointF(8 * math.cos(turn), 8 * math.sin(turn)) for turn in angles[index] + (-0.35, 0.35)]
        canvas.painter.drawPolygon(QPolygonF([tip, *barbs]))
    for index in drawn[:200] if mark.captions else ():
        text, right, down = FINE.elide(mark.captions[index], 140), math.cos(angles[index]), math.sin(angles[index])
        outward = Label(text, to_x[index] + 4 * right, to_y[index] + 8 * down, FINE, (1 - right) / 2)
        beside = (Label(text, to_x[index], to_y[index] + step, FINE, float(right > 0)) for step in (-10, 10))
        canvas.caption(outward, *beside)


def draw_reference(canvas: Canvas, mark: Reference) -> None:
    area, x, y = canvas.layout.area, canvas.layout.x, canvas.layout.y
    canvas.stroke(canvas.color(mark.color), 1, DASHED)
    if mark.x is not None:
        canvas.painter.drawLine(QLineF(x.place(mark.x), area.top(), x.place(mark.x), area.bottom()))
    if mark.y is not None:
        canvas.painter.drawLine(QLineF(area.left(), y.place(mark.y), area.right(), y.place(mark.y)))
    if mark.x is None and mark.y is None:
        ends = np.array([max(x.span[0], y.span[0]), min(x.span[1], y.span[1])])
        ends = 10**ends if x.axis.log else ends
        canvas.painter.drawLine(QLineF(x.place(ends[0]), y.place(ends[0]), x.place(ends[1]), y.place(ends[1])))


def draw_marker(canvas: Canvas, mark: Marker) -> None:
    place = QPointF(canvas.layout.x.place(mark.at[0]), canvas.layout.y.place(mark.at[1]))
    if canvas.layout.area.adjusted(-1, -1, 1, 1).contains(place):
        draw_handle(canvas.painter, place, canvas.color(mark.color), canvas.theme.surface)


def draw_handle(painter: QPainter, place: QPointF, color: QColor, ground: str) -> None:
    painter.setPen(QPen(color, 1.8))
    painter.setBrush(QColor(ground))
    painter.drawEllipse(place, 6, 6)
    draw_symbol(painter, "circle", 6, color, place.x(), place.y())
