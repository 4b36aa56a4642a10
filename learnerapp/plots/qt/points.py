"""Points: as symbols while they are few, and as one picture made by NumPy once they are a crowd."""

import math

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import renderSymbol
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QBrush, QColor, QImage

from learnerapp.common.types import FloatArray
from learnerapp.plots.qt.items import Picture
from learnerapp.plots.qt.look import Pixels, as_color, as_pixel
from learnerapp.plots.qt.plot import ChartPlot
from learnerapp.plots.qt.symbols import Scatter, symbol_of
from learnerapp.plots.qt.text import Label
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Points

_CROWD = 10_000
_MOST_CAPTIONS = 200


def add_points(plot: ChartPlot, marks: list[Points]) -> None:
    """All at once, since how many are in view decides how each is drawn."""
    look, picture, scatter = plot.look, plot.add(Picture()), plot.add(Scatter(plot.look))
    inks = [
        np.repeat(as_pixel(look.color(mark.color)), len(mark.x))
        if mark.values is None
        else look.shades(plot.chart.scale, mark.values, look.color(Role.MUTED))
        for mark in marks
    ]
    owners = np.repeat(np.arange(len(marks)), [len(mark.x) for mark in marks])
    x, y, colors = np.hstack([mark.x for mark in marks]), np.hstack([mark.y for mark in marks]), np.hstack(inks)
    kinds = np.array([mark.symbol for mark in marks])
    unvalued = np.hstack([np.zeros(len(m.x), bool) if m.values is None else np.isnan(m.values) for m in marks])
    firsts = np.searchsorted(owners, np.arange(len(marks)))

    def fit() -> None:
        (across, down), area = plot.places(x, y), plot.area.adjusted(-1, -1, 1, 1)
        shown = (across >= area.left()) & (across <= area.right()) & (down >= area.top()) & (down <= area.bottom())
        for number in (number for number, mark in enumerate(marks) if mark.captions):
            own = np.flatnonzero(shown & (owners == number))[:_MOST_CAPTIONS]
            _caption(plot, [marks[number].captions[index] for index in own - firsts[number]], across[own], down[own])
        count = int(shown.sum())
        picture.setVisible(count > _CROWD)
        if count > _CROWD:
            crowd = _Crowd(plot)
            # Symbols cannot be told apart at this size, and dots weigh every series the same.
            for kind, symbol, size in (("series", "o", 3 if count < 30_000 else 2), ("cross", "x", 4.4)):
                own = shown & (kinds == kind)[owners]
                crowd.add(across[own], down[own], colors[own], symbol, size)
                shown &= ~own
            crowd.show_in(picture)
        size = float(np.clip(1.25 * (area.width() * area.height() / max(count, 1)) ** 0.25, 2.0, 7.5))
        size = size if look.screen else max(0.8 * size, 2.8)
        symbols, sizes = map(np.array, zip(*(symbol_of(look.theme, mark, size) for mark in marks), strict=True))
        opacities = np.where(kinds == "series", 255 if count < 40 else 204 if count < 1500 else 166, 255)
        own = owners[shown]
        distinct, which = np.unique(colors[shown] & 0xFFFFFF | opacities[own] << 24, return_inverse=True)
        brushes = [QBrush(as_color(pixel)) for pixel in distinct]
        styles = {
            "symbol": np.where(unvalued[shown], "open o", symbols[own]),
            "size": sizes[own],
            "brush": [brushes[index] for index in which.tolist()],
        }
        scatter.fragmentAtlas.clear()
        scatter.setData(*plot.to_view(x[shown], y[shown]), **styles)

    plot.fitters.append(fit)


def _caption(plot: ChartPlot, texts: list[str], x: FloatArray, y: FloatArray) -> None:
    spots = [QRectF(at_x - 3, at_y - 3, 6, 6) for at_x, at_y in zip(x.tolist(), y.tolist(), strict=True)]
    plot.taken += spots
    for text, spot in zip(texts, spots, strict=True):
        text, middle = plot.look.fine.elide(text, 150), spot.center()
        sides = ((7, 0, 0.0), (-7, 0, 1.0), (0, -11, 0.5), (0, 11, 0.5))
        plot.caption(
            *(Label(text, middle.x() + right, middle.y() + down, plot.look.fine, at) for right, down, at in sides)
        )


class _Crowd:
    """Every point leaves its mark. Each pixel shows one of its points at random, so that no series hides another."""

    def __init__(self, plot: ChartPlot) -> None:
        self._plot, area = plot, plot.area
        pixels = 1.2e6 if plot.look.screen else 6e6
        self._density = min(plot.look.density, max(1.0, math.sqrt(pixels / (area.width() * area.height()))))
        self._box = area.adjusted(-8, -8, 8, 8)
        self._shape = (math.ceil(self._box.height() * self._density), math.ceil(self._box.width() * self._density))
        self._top = np.zeros(self._shape[0] * self._shape[1], dtype=np.uint32)
        self._random = np.random.default_rng(0)

    def add(self, x: FloatArray, y: FloatArray, colors: Pixels, symbol: str, size: float) -> None:
        across = ((x - self._box.left()) * self._density).astype(np.intp)
        cells = ((y - self._box.top()) * self._density).astype(np.intp) * self._shape[1] + across
        # A random rank takes the place of the opacity, and the highest wins the pixel.
        ranked = colors & np.uint32(0xFFFFFF) | self._random.integers(1, 256, len(x), dtype=np.uint32) << 24
        middle = math.ceil(size * self._density / 2)
        sprite = QImage(2 * middle + 1, 2 * middle + 1, QImage.Format.Format_Alpha8)
        sprite.fill(0)
        renderSymbol(symbol, size * self._density, pg.mkPen(None), QColor("black"), sprite)
        down, right = np.nonzero(np.array(sprite.constBits()).reshape(sprite.height(), -1)[:, : sprite.width()] > 90)
        for offset in (down - middle) * self._shape[1] + right - middle:
            np.maximum.at(self._top, cells + offset, ranked)

    def show_in(self, picture: Picture) -> None:
        # The highest of many ranks is high, so letting it set the opacity also shows where points pile up.
        pixels = np.where(self._top > 0, self._top & 0xFFFFFF | (self._top >> 25 | 0x80) << 24, self._top)
        self._box.setSize(QSizeF(*self._shape[::-1]) * (1 / self._density))
        picture.show_pixels(pixels.reshape(self._shape), self._plot.in_view(self._box))
