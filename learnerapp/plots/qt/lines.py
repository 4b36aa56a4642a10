"""Curves, bundles, segments and reference lines."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QBrush, QPainter, QTransform

from learnerapp.common.types import FloatArray
from learnerapp.plots.qt.items import Curve, Drawing, Rule, strokes
from learnerapp.plots.qt.look import DASHED, as_color, pen
from learnerapp.plots.qt.plot import ChartPlot
from learnerapp.plots.qt.ranges import full_spans
from learnerapp.plots.qt.series import is_marked, line_dashes, series_color
from learnerapp.plots.qt.symbols import Scatter, draw_symbol, even_size
from learnerapp.plots.qt.text import Label
from learnerapp.plots.specs.marks import Bundle, Line, Reference, Segments

_SHADES = 24
_LONGEST_WIDE_LINES = 25_000
"""Beyond this much line, in all, the screen draws hairlines."""
_MARKER_PITCH = 60.0


def add_line(plot: ChartPlot, mark: Line) -> None:
    look, (x, y) = plot.look, plot.to_view(mark.x, mark.y)
    if mark.low is not None and mark.high is not None:
        known = np.isfinite(x + mark.low + mark.high)
        (along, low), (_along, high) = (
            _stepped(mark, x[known], plot.y_axis.to_view(edge[known])) for edge in (mark.low, mark.high)
        )
        outline = np.r_[along, along[::-1]], np.r_[low, high[::-1]]
        plot.add(Curve(*outline, pen=None, fillLevel="enclosed", brush=look.color(mark.color, 0.16)))
    curve, (path_x, path_y) = plot.add(Curve()), _stepped(mark, x, y)
    lines = sum(isinstance(other, Line) for other in plot.chart.marks)
    dashes = line_dashes(look, plot.chart, mark)

    def fit() -> None:
        across, down = path_x * plot.x_axis.unit, path_y * plot.y_axis.unit
        kept = np.ones(len(across), dtype=bool)
        if len(kept) >= 300:  # Vertices within a pixel or so of the one before add nothing.
            grain = 2.0 if look.screen else 0.2
            kept[1:-1] = ((np.diff(np.floor(across / grain)) != 0) | (np.diff(np.floor(down / grain)) != 0))[:-1]
        length = np.nansum(np.hypot(np.diff(across[kept]), np.diff(down[kept])))
        width = (
            0 if look.screen and length * lines > _LONGEST_WIDE_LINES else 1.8 if lines <= 8 and look.screen else 1.3
        )
        curve.setData(path_x[kept], path_y[kept], pen=pen(look.color(mark.color), width, dashes))

    plot.fitters.append(fit)
    if mark.dots and len(x) <= 1000:
        known, symbol = np.isfinite(x + y), look.theme.symbol(mark.color)
        count, size = np.count_nonzero(known), even_size(symbol, 6 if len(x) < 40 else 4)
        dots = plot.add(Scatter(look))
        dots.setData(
            x[known],
            y[known],
            symbol=[symbol] * count,
            size=[size] * count,
            brush=[QBrush(look.color(mark.color))] * count,
        )
        plot.fitters.append(lambda: dots.setVisible(len(x) <= plot.area.width() / 3))
    elif is_marked(look, plot.chart, mark):
        plot.add(Drawing(lambda painter: _mark_along(plot, mark, painter)))


def _mark_along(plot: ChartPlot, mark: Line, painter: QPainter) -> None:
    """Evenly by length, and staggered, so that the symbols of close curves do not cover each other."""
    x, y = _stepped(mark, *plot.places(mark.x, mark.y))
    known = np.isfinite(x + y)
    if not known.any():
        return
    along = np.r_[0, np.nan_to_num(np.hypot(np.diff(x), np.diff(y)), posinf=0).cumsum()][known]
    spots = np.arange((int(mark.color) * 0.382 + 0.3) % 1, along[-1] / _MARKER_PITCH)[:200] * _MARKER_PITCH
    symbol = plot.look.theme.symbol(mark.color)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for at_x, at_y in zip(np.interp(spots, along, x[known]), np.interp(spots, along, y[known]), strict=True):
        draw_symbol(painter, symbol, even_size(symbol, 6), plot.look.color(mark.color), at_x, at_y)


def _stepped(mark: Line, x: FloatArray, y: FloatArray) -> tuple[FloatArray, FloatArray]:
    return (np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1]) if mark.steps else (x, y)


def add_bundle(plot: ChartPlot, mark: Bundle) -> None:
    look, (x, y) = plot.look, plot.to_view(mark.x, mark.y)
    lines = sum(len(other.y) for other in plot.chart.marks if isinstance(other, Bundle))
    opacity = min(0.8, max(0.15, 6 / math.sqrt(lines + 1)))
    color = series_color(look, plot.chart, mark, min(1.0, opacity + 0.4) if mark.dashed else opacity)
    parts = [(color, y)]
    if mark.values is not None and (scale := plot.chart.scale):
        # One item for each of a few shades, since an item for each line would stall the window.
        step = (scale.high - scale.low) / _SHADES or 1
        inks = look.shades(scale, scale.low + step * np.round((mark.values - scale.low) / step), color)
        parts = [(as_color(ink & 0xFFFFFF | 0xC0000000), y[inks == ink]) for ink in dict.fromkeys(inks.tolist())]
    for ink, own in parts:
        stroke = pen(ink, 0 if look.screen else 0.8, line_dashes(look, plot.chart, mark))
        # As single segments, which Qt draws several times faster than a line that crosses the plot again and again.
        ends = ((along[:, :-1].ravel(), along[:, 1:].ravel()) for along in np.broadcast_arrays(x, own))
        plot.add(Curve(*(strokes(*pair) for pair in ends), pen=stroke))


def add_segments(plot: ChartPlot, mark: Segments) -> None:
    look, starts, ends = plot.look, plot.to_view(mark.x, mark.y), plot.to_view(mark.to_x, mark.to_y)
    color, width = look.color(mark.color), 1.1 if len(mark.x) <= 300 else 0 if look.screen else 0.7
    plot.add(Curve(*map(strokes, starts, ends), pen=pen(color, width)))
    drawn = np.flatnonzero(np.hypot(ends[0] - starts[0], ends[1] - starts[1]) > 0)
    if mark.arrows:
        plot.add(Drawing(lambda painter: _draw_heads(plot, mark, painter)))

    def fit() -> None:
        (x, y), (to_x, to_y) = plot.places(mark.x, mark.y), plot.places(mark.to_x, mark.to_y)
        angles = np.arctan2(to_y - y, to_x - x)
        for index in drawn[:200] if mark.captions else ():
            text, right, down = (
                plot.look.fine.elide(mark.captions[index], 140),
                math.cos(angles[index]),
                math.sin(angles[index]),
            )
            outward = Label(text, to_x[index] + 4 * right, to_y[index] + 8 * down, plot.look.fine, (1 - right) / 2)
            beside = (
                Label(text, to_x[index], to_y[index] + step, plot.look.fine, float(right > 0)) for step in (-10, 10)
            )
            plot.caption(outward, *beside)

    plot.fitters.append(fit)


def _draw_heads(plot: ChartPlot, mark: Segments, painter: QPainter) -> None:
    """Not as ArrowItems, which keep their size on a page that scales the figure."""
    head = pg.makeArrowPath(headLen=7.5, tipAngle=40, tailLen=None)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for x, y, to_x, to_y in zip(*plot.places(mark.x, mark.y), *plot.places(mark.to_x, mark.to_y), strict=True):
        if (x, y) != (to_x, to_y):
            place = QTransform().translate(to_x, to_y).rotateRadians(math.atan2(y - to_y, x - to_x))
            painter.fillPath(place.map(head), plot.look.color(mark.color))


def add_reference(plot: ChartPlot, mark: Reference) -> None:
    stroke = pen(plot.look.color(mark.color), 1, DASHED)
    for value, axis, angle in ((mark.x, plot.x_axis, 90), (mark.y, plot.y_axis, 0)):
        if value is not None and not math.isnan(value):
            plot.add(Rule(float(axis.to_view(value)), angle, stroke))
    if mark.x is None and mark.y is None:
        x, y = full_spans(plot.chart)
        ends = np.array([max(x[0], y[0]), min(x[1], y[1])])
        plot.add(Curve(*plot.to_view(*[10**ends if plot.chart.x.log else ends] * 2), pen=stroke))
