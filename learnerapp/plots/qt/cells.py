"""Drawing heat maps: as cells with their values while they are few, and as a picture beyond that."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from learnerapp.common.types import FloatArray
from learnerapp.plots.qt.canvas import Canvas, Pixels, ink_on, picture
from learnerapp.plots.qt.layout import Layout
from learnerapp.plots.qt.scales import Scale
from learnerapp.plots.qt.text import Face, Label
from learnerapp.plots.specs.marks import Heatmap, Highlight

_MOST_CELLS = 2_500
_MOST_TEXTS = 1_000


def cell_box(layout: Layout, x: float, y: float, columns: int = 1, rows: int = 1) -> QRectF:
    """Around that many cells, from the one centered on (x, y)."""
    corner = QPointF(layout.x.place(x - 0.5), layout.y.place(y - 0.5))
    return QRectF(corner, QPointF(layout.x.place(x + columns - 0.5), layout.y.place(y + rows - 0.5))).normalized()


def cell_text(mark: Heatmap, value: float) -> str:
    return "" if math.isnan(value) else format(value, mark.format).replace("-", "−")


def draw_heatmap(canvas: Canvas, mark: Heatmap) -> None:
    layout = canvas.layout
    rows = _in_view(layout.y, mark.top, mark.values.shape[0])
    columns = _in_view(layout.x, mark.left, mark.values.shape[1])
    values = mark.values[rows, columns]
    if not values.size:
        return
    colors = canvas.shades(values if mark.shades is None else mark.shades[rows, columns])
    x = np.arange(columns.start, columns.stop) + mark.left
    y = np.arange(rows.start, rows.stop) + mark.top
    if values.size > _MOST_CELLS:
        _draw_picture(canvas, colors, cell_box(layout, x[0], y[0], len(x), len(y)))
    else:
        _draw_cells(canvas, colors, layout.x.places(x), layout.y.places(y))
    if np.count_nonzero(colors) <= _MOST_TEXTS or not canvas.device.hurried:
        _write_values(canvas, mark, values, colors, layout.x.places(x), layout.y.places(y))


def draw_highlight(canvas: Canvas, mark: Highlight) -> None:
    box = cell_box(canvas.layout, mark.x, mark.y).adjusted(1.5, 1.5, -1.5, -1.5)
    for color, width in ((QColor(canvas.theme.surface), 4.5), (canvas.color(mark.color), 2.5)):
        canvas.stroke(color, width)
        canvas.painter.drawRect(box)


def _in_view(scale: Scale, first: float, count: int) -> slice:
    start = max(0, math.floor(scale.span[0] - first + 0.5))
    return slice(start, max(start, min(count, math.ceil(scale.span[1] - first + 0.5))))


def _draw_cells(canvas: Canvas, colors: Pixels, x: FloatArray, y: FloatArray) -> None:
    width, height = canvas.layout.x.unit, canvas.layout.y.unit
    gap = 2 if min(width, height) > 36 else 1 if min(width, height) > 6 else 0
    blank = QColor(canvas.theme.grid)
    blank.setAlphaF(0.45)
    canvas.smooth(False)
    for top, row in zip((y - (height - gap) / 2).tolist(), colors.tolist(), strict=True):
        for left, rgba in zip((x - (width - gap) / 2).tolist(), row, strict=True):
            canvas.painter.fillRect(QRectF(left, top, width - gap, height - gap), QColor(rgba) if rgba else blank)
    canvas.smooth(True)


def _draw_picture(canvas: Canvas, colors: Pixels, box: QRectF) -> None:
    image = picture(colors[:: 1 if canvas.chart.y.reversed else -1, :: -1 if canvas.chart.x.reversed else 1])
    size = (box.size() * canvas.device.density).toSize()
    # Where cells are smaller than pixels they are averaged, never skipped; where larger, they keep sharp edges.
    image = image.scaled(size.expandedTo(image.size()))
    if image.size() != size and not canvas.device.vector:
        image = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
    canvas.painter.drawImage(box, image)


def _write_values(
    canvas: Canvas, mark: Heatmap, values: FloatArray, colors: Pixels, x: FloatArray, y: FloatArray
) -> None:
    width, height = canvas.layout.x.unit, canvas.layout.y.unit
    if min(width, height) < 9:
        return
    texts = {(row, column): cell_text(mark, values[row, column]) for row, column in np.argwhere(colors).tolist()}
    longest = max(texts.values(), key=len, default="")
    faces = map(Face, range(int(min(15, max(11, height / 4), height - 2)), 6, -1))
    face = next((face for face in faces if face.width(longest) <= width - min(8, 0.15 * width)), None)
    if face:
        for (row, column), text in texts.items():
            canvas.write(Label(text, x[column], y[row], face), ink_on(QColor(int(colors[row, column]))))
