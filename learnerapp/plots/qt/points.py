"""Drawing points: as symbols while they are few, and as one picture made by NumPy once they are a crowd."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QTransform

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.plots.qt.canvas import Canvas, Pixels, picture
from learnerapp.plots.qt.shapes import symbol_path
from learnerapp.plots.qt.text import FINE, Label
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Points

_CROWD = 10_000
_MOST_CAPTIONS = 200
_EVEN_AREA = {"circle": 1.0, "square": 0.88, "diamond": 1.3, "pentagon": 1.12, "star": 1.0, "cross": 1.25}
"""Factors that make the symbols look equally large; triangles take 1.15."""


def draw_symbol(painter: QPainter, shape: str, size: float, color: QColor, x: float, y: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    if shape == "ring":
        painter.setPen(QPen(color, 1.7))
        painter.setBrush(Qt.BrushStyle.NoBrush)
    if shape in ("circle", "ring"):
        painter.drawEllipse(QPointF(x, y), size / 2, size / 2)
    else:
        size *= _EVEN_AREA.get(shape, 1.15)
        path: QPainterPath = QTransform(size, 0, 0, size, x, y).map(symbol_path(shape))
        painter.drawPath(path)


def symbol_of(canvas: Canvas, mark: Points, size: float) -> tuple[str, float]:
    """The shape and size of a mark's points, where ordinary points have that size."""
    special = {"cross": ("cross", max(1.25 * size, 3.0)), "ring": ("ring", 13.0), "star": ("star", 16.0)}
    return special.get(mark.symbol, (canvas.theme.symbol(mark.color), size))


def draw_points(canvas: Canvas, marks: list[Points]) -> None:
    """All at once, since how many are in view decides how each is drawn."""
    shown = [_in_view(canvas, mark) for mark in marks]
    count = sum(len(indices) for indices, _x, _y in shown)
    area = canvas.layout.area
    size = float(np.clip(1.25 * (area.width() * area.height() / max(count, 1)) ** 0.25, 2.0, 7.5))
    crowd = _Crowd(canvas) if count > _CROWD else None
    singly = []
    for mark, (indices, x, y) in zip(marks, shown, strict=True):
        colors = _colors(canvas, mark, indices)
        if crowd and mark.symbol in ("series", "cross"):
            # Symbols cannot be told apart at this size, and dots weigh every series the same.
            crowd.add(
                x, y, colors, *(("cross", 3.5) if mark.symbol == "cross" else ("circle", 3 if count < 30_000 else 2))
            )
        else:
            singly.append((mark, x, y, colors))
    if crowd:
        crowd.draw()
    for mark, x, y, colors in singly:
        opacity = 1.0 if mark.symbol != "series" or count < 40 else 0.8 if count < 1500 else 0.65
        _draw_singly(canvas, *symbol_of(canvas, mark, size), x, y, colors, opacity)
    for mark, (indices, x, y) in zip(marks, shown, strict=True):
        if mark.captions:
            _caption(canvas, [mark.captions[index] for index in indices[:_MOST_CAPTIONS]], x, y)


def _in_view(canvas: Canvas, mark: Points) -> tuple[IntArray, FloatArray, FloatArray]:
    x, y = canvas.layout.x.places(mark.x), canvas.layout.y.places(mark.y)
    area = canvas.layout.area.adjusted(-1, -1, 1, 1)
    indices = np.flatnonzero((x >= area.left()) & (x <= area.right()) & (y >= area.top()) & (y <= area.bottom()))
    return indices, x[indices], y[indices]


def _colors(canvas: Canvas, mark: Points, indices: IntArray) -> Pixels:
    if mark.values is None:
        return np.full(len(indices), canvas.color(mark.color).rgba(), dtype=np.uint32)
    shades = canvas.shades(mark.values[indices])
    return np.where(shades == 0, np.uint32(canvas.color(Role.MUTED).rgba()), shades)


def _sprite(shape: str, size: float, color: QColor, density: float) -> QImage:
    side = 2 * math.ceil((0.65 * size + 1) * density) + 1
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    image.setDevicePixelRatio(density)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_symbol(painter, shape, size, color, side / density / 2, side / density / 2)
    return image


def _draw_singly(
    canvas: Canvas, shape: str, size: float, x: FloatArray, y: FloatArray, colors: Pixels, opacity: float
) -> None:
    inks = {rgba: QColor.fromRgba(rgba & 0xFFFFFF | round(255 * opacity) << 24) for rgba in set(colors.tolist())}
    points = zip(x.tolist(), y.tolist(), colors.tolist(), strict=False)
    if not canvas.device.hurried or len(colors) < 200:
        for at_x, at_y, rgba in points:
            draw_symbol(canvas.painter, shape, size, inks[rgba], at_x, at_y)
        return
    sprites = {rgba: _sprite(shape, size, ink, canvas.device.density) for rgba, ink in inks.items()}
    half = next(iter(sprites.values())).width() / canvas.device.density / 2
    for at_x, at_y, rgba in points:
        canvas.painter.drawImage(QPointF(at_x - half, at_y - half), sprites[rgba])


def _caption(canvas: Canvas, texts: list[str], x: FloatArray, y: FloatArray) -> None:
    spots = zip(x[:_MOST_CAPTIONS].tolist(), y[:_MOST_CAPTIONS].tolist(), strict=True)
    taken = [QRectF(at_x - 3, at_y - 3, 6, 6) for at_x, at_y in spots]
    canvas.captions.extend(taken)
    for text, spot in zip(texts, taken, strict=True):
        text, middle = FINE.elide(text, 150), spot.center()
        sides = ((7, 0, 0.0), (-7, 0, 1.0), (0, -11, 0.5), (0, 11, 0.5))
        canvas.caption(*(Label(text, middle.x() + right, middle.y() + down, FINE, at) for right, down, at in sides))


class _Crowd:
    """Every point leaves its mark. Each pixel shows one of its points at random, so that no series hides another."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        area = canvas.layout.area
        pixels = 1.2e6 if canvas.device.hurried else 6e6
        self._density = min(canvas.device.density, max(1.0, math.sqrt(pixels / (area.width() * area.height()))))
        self._box = area.adjusted(-8, -8, 8, 8)
        self._shape = (math.ceil(self._box.height() * self._density), math.ceil(self._box.width() * self._density))
        self._top = np.zeros(self._shape[0] * self._shape[1], dtype=np.uint32)
        self._random = np.random.default_rng(0)

    def add(self, x: FloatArray, y: FloatArray, colors: Pixels, shape: str, size: float) -> None:
        across = ((x - self._box.left()) * self._density).astype(np.intp)
        cells = ((y - self._box.top()) * self._density).astype(np.intp) * self._shape[1] + across
        # A random rank takes the place of the opacity, and the highest wins the pixel.
        ranked = colors & np.uint32(0xFFFFFF) | self._random.integers(1, 256, len(x), dtype=np.uint32) << 24
        sprite = _sprite(shape, size, QColor("black"), self._density)
        opacity = np.frombuffer(sprite.constBits(), np.uint32).reshape(sprite.height(), -1) >> 24
        down, right = np.nonzero(opacity > 90)
        middle = sprite.width() // 2
        for offset in (down - middle) * self._shape[1] + right - middle:
            np.maximum.at(self._top, cells + offset, ranked)

    def draw(self) -> None:
        # The highest of many ranks is high, so letting it set the opacity also shows where points pile up.
        pixels = np.where(self._top > 0, self._top & 0xFFFFFF | (self._top >> 25 | 0x80) << 24, self._top)
        height, width = self._shape
        box = QRectF(self._box.left(), self._box.top(), width / self._density, height / self._density)
        self._canvas.painter.drawImage(box, picture(pixels.astype(np.uint32, copy=False).reshape(self._shape)))
