"""Drawing a tree of text boxes."""

from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from learnerapp.common.types import FloatArray
from learnerapp.plots.qt.items import Curve, Drawing, strokes
from learnerapp.plots.qt.look import Look, pen
from learnerapp.plots.qt.plot import ChartPlot
from learnerapp.plots.qt.text import Face, Label
from learnerapp.plots.specs.colors import Color
from learnerapp.plots.specs.marks import Boxes

_WIDEST_TEXT = 240.0
_MOST_TEXTS = 400


def add_boxes(plot: ChartPlot, mark: Boxes) -> None:
    look, children = plot.look, np.flatnonzero(mark.parents >= 0)
    (x, y), (to_x, to_y) = (plot.to_view(mark.x[ends], mark.y[ends]) for ends in (mark.parents[children], children))
    connectors = strokes(x, x, to_x, to_x), strokes(y, (y + to_y) / 2, (y + to_y) / 2, to_y)
    plot.add(Curve(*connectors, pen=pen(look.theme.muted, 0 if look.screen else 0.8), antialias=not look.screen))
    plot.add(Drawing(partial(_draw_boxes, plot, mark)))


def _draw_boxes(plot: ChartPlot, mark: Boxes, painter: QPainter) -> None:
    look, (x, y), across, down = plot.look, plot.places(mark.x, mark.y), plot.x_axis.unit, plot.y_axis.unit
    near = plot.area.adjusted(-across, -down, across, down)
    shown = np.flatnonzero((x > near.left()) & (x < near.right()) & (y > near.top()) & (y < near.bottom())).tolist()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    crowded = look.screen and len(shown) > _MOST_TEXTS
    texts = (
        {}
        if crowded
        else {i: [look.small.elide(line, _WIDEST_TEXT) for line in mark.texts[i].splitlines()] for i in shown}
    )
    shrink = _shrink(across, down, x, y, {index: _size(look.small, lines) for index, lines in texts.items()})
    # A vector file can be enlarged, so it keeps its text however small.
    if crowded or (shrink * look.small.size * look.density < 6 and not look.vector):
        side = min(9.0, max(2.0, 0.7 * min(across, down)))
        for index in shown:
            box = QRectF(x[index] - side / 2, y[index] - side / 2, side, side)
            painter.fillRect(box, look.color(mark.colors[index]))
        return
    for index, lines in texts.items():
        painter.save()
        painter.translate(x[index], y[index])
        painter.scale(shrink, shrink)
        _draw_box(painter, look, mark.colors[index], lines)
        if mark.captions and (parent := mark.parents[index]) >= 0:
            text = look.fine.elide(mark.captions[index], max(_size(look.small, lines)[0], across / shrink))
            elbow = (y[parent] - y[index]) / 2 / shrink
            Label(text, 0, elbow + 7 * np.sign(elbow), look.fine).write(painter, look.theme.muted)
        painter.restore()


def _size(face: Face, lines: list[str]) -> tuple[float, float]:
    return max(map(face.width, lines), default=0) + 12, len(lines) * face.height + 8


def _shrink(across: float, down: float, x: FloatArray, y: FloatArray, sizes: dict[int, tuple[float, float]]) -> float:
    """The largest scale, up to 1, at which boxes clear their neighbors and the sides of the whole tree."""
    order = sorted(sizes, key=lambda index: (y[index], x[index]))
    left, right = x.min() - 0.45 * across, x.max() + 0.45 * across
    limits = [0.62 * down / height for _width, height in sizes.values()]
    limits += [2 * min(x[index] - left, right - x[index]) / width for index, (width, _height) in sizes.items()]
    limits += [2 * (x[b] - x[a]) / (sizes[a][0] + sizes[b][0] + 12) for a, b in pairwise(order) if y[a] == y[b]]
    return float(min([1.0, *limits]))


def _draw_box(painter: QPainter, look: Look, color: Color, lines: list[str]) -> None:
    """Around the painter's origin."""
    width, height = _size(look.small, lines)
    box = QRectF(-width / 2, -height / 2, width, height)
    for outline, ground in (
        (Qt.PenStyle.NoPen, QColor(look.theme.surface)),
        (pen(look.color(color)), look.color(color, 0.14)),
    ):
        painter.setPen(outline)
        painter.setBrush(ground)
        painter.drawRoundedRect(box, 4, 4)
    for number, line in enumerate(lines):
        Label(line, 0, (number - (len(lines) - 1) / 2) * look.small.height, look.small).write(painter, look.theme.text)
