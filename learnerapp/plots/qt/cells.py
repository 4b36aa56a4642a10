"""Heat maps: a picture, with gaps between the cells and their values in them while they are few."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from learnerapp.common.types import IntArray
from learnerapp.plots.qt.axes import ChartAxis
from learnerapp.plots.qt.items import Curve, Drawing, Picture, lattice
from learnerapp.plots.qt.look import Pixels, as_color, ink_on, pen
from learnerapp.plots.qt.plot import ChartPlot
from learnerapp.plots.qt.text import Face, Label
from learnerapp.plots.specs.marks import Heatmap, Highlight

_MOST_CELLS = 2_500
_MOST_TEXTS = 1_000


def cell_box(plot: ChartPlot, x: float, y: float) -> QRectF:
    """In the scene, around the cell centered on (x, y)."""
    across, down = plot.places(np.array([x - 0.5, x + 0.5]), np.array([y - 0.5, y + 0.5]))
    return QRectF(QPointF(across[0], down[0]), QPointF(across[1], down[1])).normalized()


def cell_text(mark: Heatmap, value: float) -> str:
    return "" if math.isnan(value) else format(value, mark.format).replace("-", "−")


def add_heatmap(plot: ChartPlot, mark: Heatmap) -> None:
    look, shades = plot.look, mark.values if mark.shades is None else mark.shades
    blank = pg.mkColor(look.theme.grid + "73") if shades.size <= _MOST_CELLS else QColor(look.theme.surface)
    colors = look.shades(plot.chart.scale, shades, blank)
    # A file is never zoomed, and while the cells are few a vector file keeps them as shapes.
    shapes = look.vector and shades.size <= _MOST_CELLS
    picture = plot.add(Drawing(lambda painter: _draw_cells(plot, mark, colors, painter)) if shapes else Picture())
    gaps = plot.add(Curve(antialias=not look.screen))

    def fit() -> None:
        rows = _in_view(plot.y_axis, mark.top, shades.shape[0])
        columns = _in_view(plot.x_axis, mark.left, shades.shape[1])
        x, y = np.arange(columns.start, columns.stop + 1) + mark.left, np.arange(rows.start, rows.stop + 1) + mark.top
        pixels, side = colors[rows, columns], min(plot.x_axis.unit, plot.y_axis.unit)
        gaps.setVisible(0 < pixels.size <= _MOST_CELLS and side > 6)
        if not pixels.size:
            return
        if not shapes:
            box = QRectF(x[0] - 0.5, y[0] - 0.5, len(x) - 1, len(y) - 1)
            picture.show_pixels(_resampled(plot, pixels), box)
        edges = lattice(x - 0.5, y - 0.5, (x[0] - 0.5, x[-1] - 0.5), (y[0] - 0.5, y[-1] - 0.5))
        gaps.setData(*edges, pen=pen(look.theme.surface, 2 if side > 36 else 1))
        filled = ~np.isnan(shades[rows, columns])
        if side >= 9 and (np.count_nonzero(filled) <= _MOST_TEXTS or not look.screen):
            _write_values(plot, mark, np.argwhere(filled) + np.array([rows.start, columns.start]), colors)

    plot.fitters.append(fit)


def add_highlight(plot: ChartPlot, mark: Highlight) -> None:
    look = plot.look
    outline = plot.add(Curve(pen=pen(look.color(mark.color), 2.5), shadowPen=pen(look.theme.surface, 4.5)))

    def fit() -> None:
        # One side twice, to close the corner.
        x, y = np.array([-1, 1, 1, -1, -1, 1]), np.array([-1, -1, 1, 1, -1, -1])
        outline.setData(mark.x + x * (0.5 - 1.5 / plot.x_axis.unit), mark.y + y * (0.5 - 1.5 / plot.y_axis.unit))

    plot.fitters.append(fit)


def _in_view(axis: ChartAxis, first: float, count: int) -> slice:
    start = max(0, math.floor(min(axis.range) - first + 0.5))
    return slice(start, max(start, min(count, math.ceil(max(axis.range) - first + 0.5))))


def _resampled(plot: ChartPlot, pixels: Pixels) -> Pixels:
    """Cells smaller than a pixel are averaged, never skipped. In a vector file, larger ones keep sharp edges."""
    pixels, (rows, columns) = np.ascontiguousarray(pixels), pixels.shape
    image = QImage(pixels.data, columns, rows, QImage.Format.Format_RGBA8888)
    size = (QSizeF(columns * plot.x_axis.unit, rows * plot.y_axis.unit) * plot.look.density).toSize()
    if plot.look.vector:
        image = image.scaled(size.expandedTo(image.size()))
    else:
        image = image.scaled(
            size.boundedTo(image.size()).expandedTo(QSize(1, 1)), mode=Qt.TransformationMode.SmoothTransformation
        )
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


def _draw_cells(plot: ChartPlot, mark: Heatmap, colors: Pixels, painter: QPainter) -> None:
    for (row, column), pixel in np.ndenumerate(colors):
        painter.fillRect(cell_box(plot, column + mark.left, row + mark.top), as_color(int(pixel)))


def _write_values(plot: ChartPlot, mark: Heatmap, cells: IntArray, colors: Pixels) -> None:
    width, height, (rows, columns) = plot.x_axis.unit, plot.y_axis.unit, cells.T
    texts = [cell_text(mark, value) for value in mark.values[rows, columns].tolist()]
    choices = [texts]
    if mark.texts is not None:
        # Where numbers do not fit, shorter signs such as stars may.
        signs = mark.texts[rows, columns]
        choices = [[text if own is None else own for text, own in zip(texts, signs, strict=True)]]
        choices.append([own or "" for own in signs])
    largest = max(plot.look.small.size, min(15, height / 4) if plot.look.screen else 0)
    faces = [Face(size, family=plot.look.font) for size in range(int(min(largest, height - 2)), 6, -1)]
    for texts in choices:
        longest = max(texts, key=len, default="")
        if face := next((face for face in faces if face.width(longest) <= width - min(8, 0.15 * width)), None):
            written = zip(texts, *plot.places(columns + mark.left, rows + mark.top), colors[rows, columns], strict=True)
            plot.captions += [(Label(text, x, y, face), ink_on(as_color(pixel))) for text, x, y, pixel in written]
            return
