"""The one renderer, for the screen, image files and reports alike.

Marks are painted straight onto the page: a scene of items would take over 200 ms for 100,000 points.
"""

from itertools import groupby

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from learnerapp.plots.qt import lines
from learnerapp.plots.qt.axes import TICK
from learnerapp.plots.qt.bars import draw_bars
from learnerapp.plots.qt.boxes import draw_boxes
from learnerapp.plots.qt.canvas import DASHED, Canvas, Device
from learnerapp.plots.qt.cells import draw_heatmap, draw_highlight
from learnerapp.plots.qt.layout import Layout
from learnerapp.plots.qt.legend import SWATCH, Listed
from learnerapp.plots.qt.points import draw_points, draw_symbol, symbol_of
from learnerapp.plots.qt.theme import Theme
from learnerapp.plots.specs import marks
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Chart, ColorScale


def render(painter: QPainter, device: Device, theme: Theme, chart: Chart, layout: Layout) -> None:
    """Paint a chart on a ground that is already filled."""
    canvas = Canvas(painter, device, theme, chart, layout)
    framed = not any(isinstance(mark, marks.Heatmap) for mark in chart.marks)
    if framed:
        _draw_grid(canvas)
    painter.save()
    painter.setClipRect(layout.area)
    _draw_marks(canvas)
    painter.restore()
    if framed:
        _draw_axes(canvas)
    for mark in chart.marks:
        if isinstance(mark, marks.Marker):
            lines.draw_marker(canvas, mark)
    for mark, x, y in layout.legend.swatches:
        _draw_swatch(canvas, mark, x, y)
    if chart.scale and layout.color_bar:
        _draw_color_bar(canvas, chart.scale, layout.color_bar)
    for label in layout.labels:
        canvas.write(label)


def _draw_marks(canvas: Canvas) -> None:
    canvas.smooth(True)
    for are_points, run in groupby(canvas.chart.marks, lambda mark: isinstance(mark, marks.Points)):
        if are_points:
            draw_points(canvas, [mark for mark in run if isinstance(mark, marks.Points)])
            continue
        for mark in run:
            match mark:
                case marks.Line():
                    lines.draw_line(canvas, mark)
                case marks.Bundle():
                    lines.draw_bundle(canvas, mark)
                case marks.Segments():
                    lines.draw_segments(canvas, mark)
                case marks.Reference():
                    lines.draw_reference(canvas, mark)
                case marks.Bars():
                    draw_bars(canvas, mark)
                case marks.Heatmap():
                    draw_heatmap(canvas, mark)
                case marks.Highlight():
                    draw_highlight(canvas, mark)
                case marks.Boxes():
                    draw_boxes(canvas, mark)


def _draw_grid(canvas: Canvas) -> None:
    layout, area = canvas.layout, canvas.layout.area
    bars = {mark.horizontal for mark in canvas.chart.marks if isinstance(mark, marks.Bars)}
    canvas.smooth(False)
    canvas.stroke(canvas.theme.grid, 1 if canvas.device.hurried else 0.7)
    for x in layout.bottom.places if False not in bars else ():
        canvas.painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
    for y in layout.left.places if True not in bars else ():
        canvas.painter.drawLine(QLineF(area.left(), y, area.right(), y))


def _draw_axes(canvas: Canvas) -> None:
    layout, area = canvas.layout, canvas.layout.area
    strokes = [QLineF(x, area.bottom(), x, area.bottom() + TICK) for x in layout.bottom.places]
    strokes += [QLineF(area.left() - TICK, y, area.left(), y) for y in layout.left.places]
    if not canvas.chart.x.hidden:
        strokes.append(QLineF(area.bottomLeft(), area.bottomRight()))
    if not canvas.chart.y.hidden:
        strokes.append(QLineF(area.topLeft(), area.bottomLeft()))
    canvas.smooth(False)
    canvas.stroke(canvas.color(Role.MUTED), 1 if canvas.device.hurried else 0.8)
    for stroke in strokes:
        canvas.painter.drawLine(stroke)
    canvas.smooth(True)


def _draw_swatch(canvas: Canvas, mark: Listed, x: float, y: float) -> None:
    canvas.smooth(True)
    painter, color = canvas.painter, canvas.color(mark.color)
    sample, square = QLineF(x - SWATCH / 2, y, x + SWATCH / 2, y), QRectF(x - 4.5, y - 4.5, 9, 9)
    match mark:
        case marks.Points():
            shape, size = symbol_of(canvas, mark, 7.5)
            draw_symbol(painter, shape, min(size, 10.5), color, x, y)
        case marks.Bars():
            painter.fillRect(square, color)
        case marks.Highlight():
            canvas.stroke(color, 2)
            painter.drawRect(square)
        case marks.Marker():
            lines.draw_handle(painter, QPointF(x, y), color, canvas.theme.surface)
        case marks.Line():
            canvas.stroke(color, lines.LINE_WIDTH, lines.line_dashes(canvas, mark))
            painter.drawLine(sample)
            if mark.dots:
                draw_symbol(painter, canvas.theme.symbol(mark.color), 6, color, x, y)
        case _:
            dashed = isinstance(mark, marks.Reference) or (isinstance(mark, marks.Bundle) and mark.dashed)
            canvas.stroke(color, 1 if dashed else lines.LINE_WIDTH, DASHED if dashed else ())
            painter.drawLine(sample)


def _draw_color_bar(canvas: Canvas, scale: ColorScale, bar: QRectF) -> None:
    gradient = QLinearGradient(bar.bottomLeft(), bar.topLeft())
    shares = np.linspace(0, 1, 17)
    colors = canvas.ramp(scale, shares if scale.high > scale.low else np.full_like(shares, 0.5))
    for share, rgba in zip(shares.tolist(), colors.tolist(), strict=True):
        gradient.setColorAt(share, QColor(rgba))
    canvas.painter.fillRect(bar, gradient)
