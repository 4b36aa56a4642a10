"""A function of x and y, as colors with labeled contour lines."""

from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF

from learnerapp.common.types import FloatArray
from learnerapp.plots.qt.items import Curve, Picture
from learnerapp.plots.qt.look import as_color, ink_on, pen
from learnerapp.plots.qt.plot import ChartPlot
from learnerapp.plots.qt.text import Face, Label
from learnerapp.plots.qt.ticks import round_ticks
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Axis, Surface

_PIXELS, _CONTOURS = 240, 10


def add_surface(plot: ChartPlot, mark: Surface) -> None:
    look, scale, (x, y) = plot.look, plot.chart.scale, plot.to_view(mark.x, mark.y)
    blank, face = look.color(Role.MUTED), look.fine
    fine = _blending(mark.y) @ mark.values @ _blending(mark.x).T
    box = QRectF(QPointF(x[0], y[0]), QPointF(x[-1], y[-1]))
    plot.add(Picture()).show_pixels(look.shades(scale, fine, blank), box)
    low, high = float(mark.values.min()), float(mark.values.max())
    labeled = []
    for level, text in round_ticks(Axis(), (low, high), _CONTOURS) if high - low > 1e-9 * abs(high) else ():
        ink = ink_on(as_color(look.shades(scale, np.array([level]), blank)[0]))
        for path in pg.isocurve(mark.values.T, level, connected=True):
            # pyqtgraph puts each value in the middle of a unit cell.
            columns, rows = np.array(path).T - 0.5
            line = np.interp(columns, range(len(x)), mark.x), np.interp(rows, range(len(y)), mark.y)
            plot.add(Curve(*plot.to_view(*line), pen=pen(ink, 0.7)))
            labeled.append((line, text, ink))

    def fit() -> None:
        for line, text, ink in labeled:
            across, down = plot.places(*line)
            if np.hypot(np.diff(across), np.diff(down)).sum() > 3 * face.width(text):
                spots = (int(share * (len(across) - 2)) for share in (0.5, 0.3, 0.7))
                plot.caption(*(_along(face, text, across[at : at + 2], down[at : at + 2]) for at in spots), color=ink)

    plot.fitters.append(fit)


def _along(face: Face, text: str, x: FloatArray, y: FloatArray) -> Label:
    """Just above a short stretch of line, and parallel to it."""
    angle = (np.arctan2(y[0] - y[1], x[1] - x[0]) + np.pi / 2) % np.pi - np.pi / 2
    lift = 0.7 * face.size
    return Label(text, x.mean() - lift * np.sin(angle), y.mean() - lift * np.cos(angle), face, angle=np.degrees(angle))


def _blending(grid: FloatArray) -> FloatArray:
    """Pixels by grid points: the weights of linear interpolation."""
    middles = [(start + end) / 2 for start, end in pairwise(np.linspace(grid[0], grid[-1], _PIXELS + 1))]
    return np.column_stack([np.interp(middles, grid, unit) for unit in np.eye(len(grid))])
