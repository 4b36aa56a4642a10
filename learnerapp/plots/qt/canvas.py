"""A painter with the theme's colors and the few strokes that all marks are made of."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from learnerapp.common.types import FloatArray
from learnerapp.plots.qt.layout import Layout
from learnerapp.plots.qt.text import Label
from learnerapp.plots.qt.theme import Theme
from learnerapp.plots.specs.colors import Color
from learnerapp.plots.specs.marks import Chart, ColorScale

Pixels = NDArray[np.uint32]
"""Colors as 0xAARRGGBB."""

DASHED = (4.0, 3.0)


@dataclass(frozen=True)
class Device:
    density: float
    """Pixels to a unit of the layout; for vector files, that of the pictures inside them."""
    vector: bool = False
    hurried: bool = False
    """The screen, where crowded marks are drawn more simply to keep the window live."""


@dataclass(frozen=True, eq=False)
class Canvas:
    painter: QPainter
    device: Device
    theme: Theme
    chart: Chart
    layout: Layout
    captions: list[QRectF] = field(default_factory=list)
    """The room taken by the text written among the marks so far."""

    def color(self, color: Color, opacity: float = 1.0) -> QColor:
        result = QColor(self.theme.color(color))
        result.setAlphaF(opacity)
        return result

    def stroke(self, color: QColor | str, width: float = 1.0, dashes: tuple[float, ...] = ()) -> None:
        """Draw lines from here on. A width of 0 is one pixel, which Qt draws many times faster than any other."""
        pen = QPen(QColor(color), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
        if dashes:
            pen.setDashPattern(dashes)
        self.painter.setPen(pen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)

    def fill(self, color: QColor | str) -> None:
        """Draw shapes without an outline from here on."""
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(color))

    def smooth(self, on: bool) -> None:
        """Level and upright edges are sharper on screen without antialiasing."""
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, on or not self.device.hurried)

    def lines(self, x: FloatArray, y: FloatArray, to_x: FloatArray, to_y: FloatArray) -> None:
        ends = np.column_stack([x, y, to_x, to_y])
        if lines := [QLineF(*line) for line in ends[np.isfinite(ends).all(axis=1)].tolist()]:
            self.painter.drawLines(lines)

    def write(self, label: Label, color: QColor | str | None = None) -> None:
        self.painter.save()
        self.painter.setTransform(label.transform, True)
        self.painter.setFont(label.face.font)
        self.painter.setPen(QColor(color or self.theme.color(label.role)))
        self.painter.drawText(QPointF(label.box.left(), 0.35 * label.face.size), label.text)
        self.painter.restore()

    def caption(self, *choices: Label, color: str | None = None) -> bool:
        """Write the first of these that lies inside the plot and clear of other captions, if any does."""
        for label in choices:
            box = label.outline.boundingRect()
            if self.layout.area.contains(box) and not any(map(box.intersects, self.captions)):
                self.captions.append(box.adjusted(-2, 0, 2, 0))
                self.write(label, color)
                return True
        return False

    def shades(self, values: FloatArray) -> Pixels:
        """The colors of values on the chart's scale; NaN is transparent."""
        scale = self.chart.scale or ColorScale("", 0.0, 1.0)
        share = (values - scale.low) / (scale.high - scale.low) if scale.high > scale.low else values * 0 + 0.5
        return np.where(np.isnan(share), np.uint32(0), self.ramp(scale, np.nan_to_num(share)))

    def ramp(self, scale: ColorScale, shares: FloatArray) -> Pixels:
        # Viridis begins too dark to be seen on a dark ground.
        table = _ramp(self.theme.diverging) if scale.diverging else _ramp(None)[48 if self.theme.dark else 0 :]
        table = table[::-1] if scale.reversed else table
        return table[np.rint(np.clip(shares, 0, 1) * (len(table) - 1)).astype(np.intp)]


def picture(pixels: Pixels) -> QImage:
    height, width = pixels.shape
    return QImage(pixels.tobytes(), width, height, QImage.Format.Format_ARGB32).copy()


def ink_on(ground: QColor) -> str:
    """A text color that can be read on that ground."""
    brightness = 0.299 * ground.redF() + 0.587 * ground.greenF() + 0.114 * ground.blueF()
    return "#14181e" if brightness > 0.54 else "#ffffff"


_VIRIDIS = (
    *("#440154", "#48186a", "#472d7b", "#424086", "#3b528b", "#33638d", "#2c728e", "#26828e", "#21918d"),
    *("#1f9f88", "#27ad81", "#3ebc74", "#5dc863", "#82d34d", "#aadc32", "#d5e21a", "#fde725"),
)
"""Evenly spaced stops of van der Walt and Smith's color map, which is in the public domain."""


@cache
def _ramp(stops: tuple[str, ...] | None) -> Pixels:
    channels = np.array([(color.red(), color.green(), color.blue()) for color in map(QColor, stops or _VIRIDIS)]).T
    places = np.linspace(0, channels.shape[1] - 1, 255)
    red, green, blue = (np.interp(places, np.arange(len(own)), own).round().astype(np.uint32) for own in channels)
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, dtype=np.uint32)
