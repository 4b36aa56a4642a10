"""Bars, with their intervals and captions."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.plots.qt.axes import ChartAxis
from learnerapp.plots.qt.items import Drawing, FillsView, ScenePainter
from learnerapp.plots.qt.look import Look, ink_on, pen
from learnerapp.plots.qt.plot import ChartPlot
from learnerapp.plots.qt.series import bar_fill, hatch
from learnerapp.plots.qt.text import Label
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Bars

_THICKEST = 44.0


class Columns(FillsView, pg.BarGraphItem):
    def __init__(self, look: Look, color: QColor) -> None:
        super().__init__(x0=[], x1=[], y0=[], y1=[], pen=pg.mkPen(None), brush=color)
        self._look = look

    def paint(self, painter: QPainter, *rest: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not self._look.screen)
        if self._look.vector:
            outline = pg.BarGraphItem.shape(self)
            outline.setFillRule(Qt.FillRule.WindingFill)
            ScenePainter(painter).fillPath(outline, self.opts["brush"])
        else:
            super().paint(painter, *rest)


class Whiskers(FillsView, pg.ErrorBarItem):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look

    def paint(self, painter: QPainter, *rest: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not self._look.screen)
        super().paint(ScenePainter(painter), *rest)


def bar_axes(plot: ChartPlot, mark: Bars) -> tuple[ChartAxis, ChartAxis]:
    """The axis of the positions, and that of the values."""
    return (plot.y_axis, plot.x_axis) if mark.horizontal else (plot.x_axis, plot.y_axis)


def bar_places(plot: ChartPlot, mark: Bars) -> tuple[FloatArray, float, FloatArray, FloatArray]:
    """In the scene: the middle of each bar, their thickness, and where each starts and ends."""
    along, across = bar_axes(plot, mark)
    group = [other for other in plot.chart.marks if isinstance(other, Bars) and other.base is None]
    group = group if mark.base is None else [mark]
    thickness = mark.width * along.factor * along.unit / len(group)
    if along.spec.categories:
        thickness = min(thickness, _THICKEST)
    middles = along.places(mark.positions) + (group.index(mark) - (len(group) - 1) / 2) * thickness
    return middles, thickness, across.places(mark.starts), across.places(mark.starts + mark.values)


def add_bars(plot: ChartPlot, mark: Bars) -> None:
    look, (along, across) = plot.look, bar_axes(plot, mark)
    faded = np.zeros(len(mark.values), dtype=bool) if mark.faded is None else mark.faded
    # Whiskers need a lighter bar to stand out against.
    kinds = ((faded, 0.3), (~faded, 1.0 if mark.low is None else 0.62))
    parts = [(own, plot.add(Columns(look, bar_fill(look, mark, opacity)))) for own, opacity in kinds if own.any()]
    if look.theme.gray:
        plot.add(Drawing(lambda painter: _hatch_bars(plot, mark, painter)))
    whiskers = None if mark.low is None else plot.add(Whiskers(look))
    position, value, reach = ("y", "x", "right") if mark.horizontal else ("x", "y", "top")

    def fit() -> None:
        middles, thickness, starts, ends = bar_places(plot, mark)
        centers, tips = along.at(middles), ends
        shown = np.isfinite(ends) & (
            np.abs(centers - np.mean(along.range)) * along.unit <= (along.length + thickness) / 2
        )
        # However many bars share a pixel, the longest of them shows.
        half = max(thickness - (1 if thickness > 6 else 0), 1 / look.density) / 2 / along.unit
        sides = {f"{position}0": centers - half, f"{position}1": centers + half}
        sides |= {f"{value}0": across.at(starts), f"{value}1": across.at(ends)}
        for own, columns in parts:
            columns.setOpts(**{name: side[shown & own & (ends != starts)] for name, side in sides.items()})
        if whiskers:
            low, high, cap = across.places(mark.low), across.places(mark.high), min(thickness / 5, 4)
            known, lowest = shown & np.isfinite(low + high), across.at(low)
            whiskers.setData(
                **{position: centers[known], value: lowest[known], reach: (across.at(high) - lowest)[known]},
                **{"left" if mark.horizontal else "bottom": 0},
                beam=2 * cap / along.unit if cap > 0.5 else None,
                pen=pen(look.theme.text) if cap > 0.5 else pen(look.color(mark.color, 0.4), 0.3 * look.vector),
            )
            tips = np.where(ends >= starts, np.fmax(ends, np.fmax(low, high)), np.fmin(ends, np.fmin(low, high)))
        if mark.captions and thickness >= 7:
            _caption(plot, mark, shown, middles, tips, ends - starts)

    plot.fitters.append(fit)


def _hatch_bars(plot: ChartPlot, mark: Bars, painter: QPainter) -> None:
    middles, thickness, starts, ends = bar_places(plot, mark)
    half = (thickness - (thickness > 6)) / 2
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for index in np.flatnonzero(np.isfinite(ends) & (ends != starts)) if thickness >= 3 else ():
        corners = (middles[index] - half, starts[index]), (middles[index] + half, ends[index])
        box = QRectF(*(QPointF(*(corner[::-1] if mark.horizontal else corner)) for corner in corners))
        hatch(painter, mark, box.normalized().intersected(plot.area))


def _caption(
    plot: ChartPlot, mark: Bars, shown: BoolArray, middles: FloatArray, tips: FloatArray, lengths: FloatArray
) -> None:
    for index in np.flatnonzero(shown):
        text, way = mark.captions[index], np.sign(lengths[index] or (1 if mark.horizontal else -1))
        if mark.horizontal:
            beyond = Label(text, tips[index] + 4 * way, middles[index], plot.look.fine, float(way < 0), role=Role.MUTED)
            # In a narrow plot the longest bars leave no room beyond them.
            if not plot.caption(beyond) and mark.low is None and plot.look.fine.width(text) + 8 < abs(lengths[index]):
                faded = mark.faded is not None and mark.faded[index]
                within = Label(text, tips[index] - 4 * way, middles[index], plot.look.fine, float(way > 0))
                plot.caption(within, color=None if faded else ink_on(bar_fill(plot.look, mark)))
        else:
            plot.caption(Label(text, middles[index], tips[index] + 8 * way, plot.look.fine, role=Role.MUTED))
