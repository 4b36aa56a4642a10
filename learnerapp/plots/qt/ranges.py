"""The range of each axis that shows a whole chart."""

from collections.abc import Iterator

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.plots.specs.marks import (
    Axis,
    Bars,
    Boxes,
    Bundle,
    Chart,
    Heatmap,
    Line,
    Mark,
    Points,
    Reference,
    Segments,
    Surface,
)

Span = tuple[float, float]
"""Low and high; on a log axis, their logarithms."""

_PADDING = 0.04
_CAPTION_ROOM = 0.14


def full_spans(chart: Chart, narrow: bool = False) -> tuple[Span, Span]:
    """The ranges of x and y that show every mark. In a `narrow` plot, the bars' captions take a larger share."""
    reaches = [reach for mark in chart.marks for reach in _reaches(mark)]
    bars = [mark for mark in chart.marks if isinstance(mark, Bars)]
    snug = any(isinstance(mark, Heatmap | Surface) for mark in chart.marks)
    x = _span(
        chart.x, [x for x, _y in reaches], [bar for bar in bars if bar.horizontal], snug, (1 + narrow) * _CAPTION_ROOM
    )
    y = _span(chart.y, [y for _x, y in reaches], [bar for bar in bars if not bar.horizontal], snug, _CAPTION_ROOM)
    if chart.equal_aspect and not snug:
        # Equal units must not squeeze the plot into a sliver.
        x, y = _at_least(x, 0.6 * (y[1] - y[0])), _at_least(y, 0.6 * (x[1] - x[0]))
    return _bounded(chart.x, x), _bounded(chart.y, y)


def _bounded(axis: Axis, span: Span) -> Span:
    """With the user's limits, unless they leave nothing to show."""
    own = linear(axis, np.array(axis.bounds, dtype=np.float64))
    low, high = np.where(np.isfinite(own), own, span).tolist()
    return (low, high) if 1e-12 * abs(high) < high - low < 1e300 else span


def linear(axis: Axis, values: FloatArray) -> FloatArray:
    with np.errstate(divide="ignore"):
        return np.log10(np.maximum(values, 0)) if axis.log else values


def _reaches(mark: Mark) -> Iterator[tuple[FloatArray, FloatArray]]:
    """Values of x and of y that have to be in view."""
    match mark:
        case Line():
            yield from ((mark.x, y) for y in (mark.y, mark.low, mark.high) if y is not None)
        case Points() | Bundle() | Surface():
            yield mark.x, mark.y
        case Bars():
            along = np.hstack([mark.positions - mark.width / 2, mark.positions + mark.width / 2])
            for across in (mark.starts, mark.starts + mark.values, mark.low, mark.high):
                if across is not None:
                    yield (across, along) if mark.horizontal else (along, across)
        case Heatmap():
            rows, columns = mark.values.shape
            yield np.array([0, columns]) + mark.left - 0.5, np.array([0, rows]) + mark.top - 0.5
        case Reference():
            yield np.array([mark.x], dtype=np.float64), np.array([mark.y], dtype=np.float64)
        case Segments():
            beyond = _CAPTION_ROOM if mark.captions else 0.0
            yield mark.x, mark.y
            yield mark.to_x + beyond * (mark.to_x - mark.x), mark.to_y + beyond * (mark.to_y - mark.y)
        case Boxes():
            yield from ((mark.x + side, mark.y + side) for side in (-0.45, 0.45))


def _span(axis: Axis, pieces: list[FloatArray], bars: list[Bars], snug: bool, caption_room: float) -> Span:
    """`bars` are those whose length runs along this axis."""
    values = np.array(axis.limits) if axis.limits else np.hstack([axis.places, *(piece.ravel() for piece in pieces)])
    values = linear(axis, values)
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    if high - low <= 1e-12 * abs(high):
        half = 0.5 if axis.categories or axis.dates or axis.log or not high else abs(high) / 10
        return low - half, high + half
    if axis.limits or snug:
        return low, high
    below = above = (high - low) * (caption_room if any(bar.captions for bar in bars) else _PADDING)
    if bars and not axis.log:
        below, above = below * (low != 0), above * (high != 0)
    elif bars:
        below = max(below, 0.5)
    elif axis.categories:
        below = above = min(below, 0.5)
    return low - below, high + above


def _at_least(span: Span, length: float) -> Span:
    extra = max(0.0, length - (span[1] - span[0])) / 2
    return span[0] - extra, span[1] + extra
