"""Drawing bars, with their intervals and captions."""

import numpy as np
from PySide6.QtCore import QRectF

from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.plots.qt.canvas import Canvas, ink_on
from learnerapp.plots.qt.layout import Layout
from learnerapp.plots.qt.scales import Scale
from learnerapp.plots.qt.text import FINE, Label
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Bars, Chart

_THICKEST = 44.0


def bar_scales(layout: Layout, mark: Bars) -> tuple[Scale, Scale]:
    """The scale of the positions, and that of the values."""
    return (layout.y, layout.x) if mark.horizontal else (layout.x, layout.y)


def bar_places(chart: Chart, layout: Layout, mark: Bars) -> tuple[FloatArray, float, FloatArray, FloatArray]:
    """The middle of each bar, their thickness, and where each starts and ends."""
    along, across = bar_scales(layout, mark)
    group = [other for other in chart.marks if isinstance(other, Bars) and other.base is None]
    group = group if mark.base is None else [mark]
    thickness = mark.width * along.unit / len(group)
    if along.axis.categories:
        thickness = min(thickness, _THICKEST)
    middles = along.places(mark.positions) + (group.index(mark) - (len(group) - 1) / 2) * thickness
    return middles, thickness, across.places(mark.starts), across.places(mark.starts + mark.values)


def draw_bars(canvas: Canvas, mark: Bars) -> None:
    middles, thickness, starts, ends = bar_places(canvas.chart, canvas.layout, mark)
    along, across = bar_scales(canvas.layout, mark)
    shown = np.isfinite(ends) & (np.abs(middles - (along.start + along.end) / 2) <= (along.length + thickness) / 2)
    # However many bars share a pixel, the longest of them shows.
    drawn = max(thickness - (1 if thickness > 6 else 0), 1 / canvas.device.density)
    sides = [middles - drawn / 2, np.minimum(starts, ends), np.full(len(ends), drawn), np.abs(ends - starts)]
    boxes = np.column_stack(sides)[:, [1, 0, 3, 2] if mark.horizontal else [0, 1, 2, 3]]
    faded = np.zeros(len(ends), dtype=bool) if mark.faded is None else mark.faded
    canvas.smooth(False)
    # Whiskers need a lighter bar to stand out against.
    for chosen, opacity in ((faded, 0.3), (~faded, 1.0 if mark.low is None else 0.62)):
        if rectangles := [QRectF(*box) for box in boxes[shown & chosen & (ends != starts)].tolist()]:
            canvas.fill(canvas.color(mark.color, opacity))
            canvas.painter.drawRects(rectangles)
    tips = ends
    if mark.low is not None and mark.high is not None:
        low, high = across.places(mark.low), across.places(mark.high)
        _draw_intervals(canvas, mark, middles[shown], min(thickness / 5, 4), low[shown], high[shown])
        tips = np.where(ends >= starts, np.fmax(ends, np.fmax(low, high)), np.fmin(ends, np.fmin(low, high)))
    canvas.smooth(True)
    if mark.captions and thickness >= 7:
        _caption(canvas, mark, shown, middles, tips, ends - starts)


def _draw_intervals(
    canvas: Canvas, mark: Bars, middles: FloatArray, cap: float, low: FloatArray, high: FloatArray
) -> None:
    if cap > 0.5:
        canvas.stroke(canvas.color(Role.TEXT))
    else:
        canvas.stroke(canvas.color(mark.color, 0.4), 0)
    strokes = [(middles, low, middles, high)]
    strokes += [(middles - cap, end, middles + cap, end) for end in (low, high) if cap > 0.5]
    for along, across, to_along, to_across in strokes:
        if mark.horizontal:
            canvas.lines(across, along, to_across, to_along)
        else:
            canvas.lines(along, across, to_along, to_across)


def _caption(
    canvas: Canvas, mark: Bars, shown: BoolArray, middles: FloatArray, tips: FloatArray, lengths: FloatArray
) -> None:
    across = bar_scales(canvas.layout, mark)[1]
    for index in np.flatnonzero(shown):
        text, way = mark.captions[index], np.sign(lengths[index] or across.end - across.start)
        if mark.horizontal:
            beyond = Label(text, tips[index] + 4 * way, middles[index], FINE, float(way < 0), role=Role.MUTED)
            # In a narrow plot the longest bars leave no room beyond them.
            if not canvas.caption(beyond) and mark.low is None and FINE.width(text) + 8 < abs(lengths[index]):
                faded = mark.faded is not None and mark.faded[index]
                within = Label(text, tips[index] - 4 * way, middles[index], FINE, float(way > 0))
                canvas.caption(within, color=None if faded else ink_on(canvas.color(mark.color)))
        else:
            canvas.caption(Label(text, middles[index], tips[index] + 8 * way, FINE, role=Role.MUTED))
