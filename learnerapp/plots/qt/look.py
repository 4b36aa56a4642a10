"""The colors and pens of a theme, on a device."""

from dataclasses import dataclass, replace

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from learnerapp.common.types import FloatArray
from learnerapp.plots.qt.text import BODY, FINE, SMALL, Face
from learnerapp.plots.qt.theme import Theme
from learnerapp.plots.specs.colors import Color
from learnerapp.plots.specs.marks import ColorScale, Style

Pixels = NDArray[np.uint32]
"""Colors whose four bytes are red, green, blue and opacity."""

DASHED = (4.0, 3.0)
USUAL_POINTS = 8.0
"""The size of type in print."""


@dataclass(frozen=True)
class Look:
    theme: Theme
    density: float = 1.0
    """Pixels to a unit of the scene; for vector files, that of the pictures inside them."""
    vector: bool = False
    screen: bool = False
    """On screen, crowded marks are drawn more simply to keep the window live."""
    font: str = ""
    zoom: float = 1.0
    """Of the text, on screen. In print the whole scene is scaled instead."""

    def styled(self, style: Style) -> "Look":
        zoom = min(2.0, (style.size or USUAL_POINTS) / USUAL_POINTS) if self.screen else 1.0
        return replace(self, theme=self.theme.with_palette(style.palette, style.colors), font=style.font, zoom=zoom)

    def face(self, usual: Face) -> Face:
        """In print, the axes' titles are no larger than their numbers."""
        size = SMALL.size if usual == BODY and not self.screen else usual.size
        return Face(round(size * self.zoom), usual.bold, self.font)

    @property
    def small(self) -> Face:
        return self.face(SMALL)

    @property
    def fine(self) -> Face:
        return self.face(FINE)

    def color(self, color: Color, opacity: float = 1.0) -> QColor:
        result = QColor(self.theme.color(color))
        result.setAlphaF(opacity)
        return result

    def color_map(self, scale: ColorScale) -> pg.ColorMap:
        """From the low end of the scale to its high end."""
        ramp = pg.ColorMap(None, self.theme.diverging) if scale.diverging else pg.colormap.get("viridis")
        if self.theme.gray:
            # Where a bar is there to read signs from, no two values may share a gray.
            ends = ["#303030", "#f8f8f8", "#303030"] if scale.diverging and not scale.bar else ["#d8d8d8", "#000000"]
            ramp = pg.ColorMap(None, ["#fafafa", "#202020"] if scale.diverging and scale.bar else ends)
        # Viridis begins too dark to be seen on a dark ground.
        shares = np.linspace(0.19 if self.theme.dark and not scale.diverging else 0, 1, 33)
        shares = shares if scale.high > scale.low else np.full(2, shares.mean())
        return pg.ColorMap(None, ramp.map(shares[::-1] if scale.reversed else shares))

    def shades(self, scale: ColorScale | None, values: FloatArray, missing: QColor) -> Pixels:
        """The color of each value, or `missing` for NaN."""
        scale = scale or ColorScale("", 0.0, 1.0)
        table = self.color_map(scale).getLookupTable(nPts=255, alpha=True).view(np.uint32)
        # In place, since a heat map may have millions of cells. NaN outlasts the clipping, and takes the last color.
        steps = np.subtract(values, scale.low, dtype=np.float64)
        steps *= 255 / ((scale.high - scale.low) or 1)
        np.fmin(steps.clip(0, 254, out=steps), 255, out=steps)
        return np.append(table, as_pixel(missing))[steps.astype(np.uint8)]


def as_pixel(color: QColor) -> Pixels:
    return np.array(color.getRgb(), np.uint8).view(np.uint32)


def as_color(pixel: int) -> QColor:
    return QColor(*int(pixel).to_bytes(4, "little"))


def pen(color: QColor | str, width: float = 1.0, dashes: tuple[float, ...] = ()) -> QPen:
    """A width of 0 is one pixel, which Qt draws many times faster than any other."""
    result = QPen(QColor(color), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashes:
        result.setDashPattern(dashes)
    return result


def ink_on(ground: QColor) -> str:
    """A text color that can be read on that ground."""
    brightness = 0.299 * ground.redF() + 0.587 * ground.greenF() + 0.114 * ground.blueF()
    return "#000000" if brightness > 0.54 else "#ffffff"
