"""Drawing a tree of text boxes."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF

from learnerapp.common.types import FloatArray
from learnerapp.plots.qt.canvas import Canvas
from learnerapp.plots.qt.text import FINE, SMALL, Label
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Boxes

_WIDEST_TEXT = 240.0
_MOST_TEXTS = 400


def draw_boxes(canvas: Canvas, mark: Boxes) -> None:
    layout = canvas.layout
    x, y = layout.x.places(mark.x), layout.y.places(mark.y)
    near = layout.area.adjusted(-layout.x.unit, -layout.y.unit, layout.x.unit, layout.y.unit)
    shown = np.flatnonzero((x > near.left()) & (x < near.right()) & (y > near.top()) & (y < near.bottom())).tolist()
    children = np.flatnonzero(mark.parents >= 0)
    parents = mark.parents[children]
    elbows = (y[parents] + y[children]) / 2
    canvas.stroke(canvas.color(Role.MUTED), 0 if canvas.device.hurried else 0.8)
    canvas.smooth(False)
    canvas.lines(x[parents], y[parents], x[parents], elbows)
    canvas.lines(x[parents], elbows, x[children], elbows)
    canvas.lines(x[children], elbows, x[children], y[children])
    canvas.smooth(True)

    crowded = canvas.device.hurried and len(shown) > _MOST_TEXTS
    texts = (
        {} if crowded else {i: [SMALL.elide(line, _WIDEST_TEXT) for line in mark.texts[i].splitlines()] for i in shown}
    )
    shrink = _shrink(canvas, x, y, {index: _size(lines) for index, lines in texts.items()})
    # A vector file can be enlarged, so it keeps its text however small.
    if crowded or (shrink * SMALL.size * canvas.device.density < 6 and not canvas.device.vector):
        side = min(9.0, max(2.0, 0.7 * min(layout.x.unit, layout.y.unit)))
        for index in shown:
            box = QRectF(x[index] - side / 2, y[index] - side / 2, side, side)
            canvas.painter.fillRect(box, canvas.color(mark.colors[index]))
        return
    for index, lines in texts.items():
        canvas.painter.save()
        canvas.painter.translate(x[index], y[index])
        canvas.painter.scale(shrink, shrink)
        _draw_box(canvas, mark, index, lines)
        if mark.captions and (parent := mark.parents[index]) >= 0:
            text = FINE.elide(mark.captions[index], max(_size(lines)[0], layout.x.unit / shrink))
            elbow = (y[parent] - y[index]) / 2 / shrink
            canvas.write(Label(text, 0, elbow + 7 * np.sign(elbow), FINE, role=Role.MUTED))
        canvas.painter.restore()


def _size(lines: list[str]) -> tuple[float, float]:
    return max(map(SMALL.width, lines), default=0) + 12, len(lines) * SMALL.height + 8


def _shrink(canvas: Canvas, x: FloatArray, y: FloatArray, sizes: dict[int, tuple[float, float]]) -> float:
    """The largest scale, up to 1, at which boxes clear their neighbors and the sides of the whole tree."""
    layout, order = canvas.layout, sorted(sizes, key=lambda index: (y[index], x[index]))
    left, right = x.min() - 0.45 * layout.x.unit, x.max() + 0.45 * layout.x.unit
    limits = [0.62 * layout.y.unit / height for _width, height in sizes.values()]
    limits += [2 * min(x[index] - left, right - x[index]) / width for index, (width, _height) in sizes.items()]
    limits += [2 * (x[b] - x[a]) / (sizes[a][0] + sizes[b][0] + 12) for a, b in pairwise(order) if y[a] == y[b]]
    return float(min([1.0, *limits]))


def _draw_box(canvas: Canvas, mark: Boxes, index: int, lines: list[str]) -> None:
    """Around the painter's origin."""
    width, height = _size(lines)
    box = QRectF(-width / 2, -height / 2, width, height)
    canvas.fill(canvas.theme.surface)
    canvas.painter.drawRoundedRect(box, 4, 4)
    canvas.stroke(canvas.color(mark.colors[index]))
    canvas.painter.setBrush(canvas.color(mark.colors[index], 0.14))
    canvas.painter.drawRoundedRect(box, 4, 4)
    for number, line in enumerate(lines):
        canvas.write(Label(line, 0, (number - (len(lines) - 1) / 2) * SMALL.height))
