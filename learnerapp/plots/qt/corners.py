"""Finding a corner of a plot where a legend covers no data."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from learnerapp.common.types import FloatArray
from learnerapp.plots.specs.marks import Bars, Bundle, Chart, Line, Mark, Points, Reference

CORNERS = ("lower-right", "upper-right", "upper-left", "lower-left")
_INSET, _CLEARANCE, _CAPTION = 6.0, 6.0, 40.0
_Places = Callable[[Any, Any], tuple[FloatArray, FloatArray]]
"""From data to the scene."""


def corner_box(corner: str, area: QRectF, size: QSizeF) -> QRectF:
    x = area.left() + _INSET if corner.endswith("left") else area.right() - _INSET / 2 - size.width()
    y = area.top() + _INSET / 2 if corner.startswith("upper") else area.bottom() - _INSET / 2 - size.height()
    return QRectF(QPointF(x, y), size)


def free_corner(chart: Chart, places: _Places, area: QRectF, size: QSizeF) -> str:
    """Empty if there is none. The diagonal of a chart is a mere guide, and may be covered."""
    if not all(isinstance(mark, Line | Bundle | Points | Bars | Reference) for mark in chart.marks):
        return ""
    if any(isinstance(mark, Points) and mark.captions for mark in chart.marks):
        return ""
    spans = [span for mark in chart.marks for span in _spans(mark, places, area)]
    for corner in CORNERS:
        box = corner_box(corner, area, size).adjusted(-_CLEARANCE, -_CLEARANCE, _CLEARANCE, _CLEARANCE)
        if not any(
            np.any(_overlap(x, to_x, box.left(), box.right()) & _overlap(y, to_y, box.top(), box.bottom()))
            for x, y, to_x, to_y in spans
        ):
            return corner
    return ""


def _overlap(first: Any, second: Any, low: float, high: float) -> Any:
    return (np.minimum(first, second) <= high) & (np.maximum(first, second) >= low)


def _spans(mark: Mark, places: _Places, area: QRectF) -> Iterator[tuple[Any, Any, Any, Any]]:
    """The opposite corners, in the scene, of boxes that hold all of a mark between them."""
    match mark:
        case Points():
            yield places(mark.x, mark.y) * 2
        case Line() | Bundle():
            x, y = np.broadcast_arrays(*places(mark.x, mark.y))
            # Long pieces are cut up, or the box of one slanting line would hold two corners.
            cuts = np.linspace(0, 1, 9 if x.size < 500 and not (isinstance(mark, Line) and mark.steps) else 2)
            x, y = (each[..., :-1, None] + np.diff(each)[..., None] * cuts for each in (x, y))
            yield x[..., :-1], y[..., :-1], x[..., 1:], y[..., 1:]
            if isinstance(mark, Line) and mark.low is not None and mark.high is not None:
                yield *places(mark.x[:-1], mark.low[:-1]), *places(mark.x[1:], mark.high[1:])
        case Bars():
            ends = [mark.starts, mark.starts + mark.values, *(end for end in (mark.low, mark.high) if end is not None)]
            first = mark.positions - mark.width / 2, np.fmin.reduce(ends)
            last = mark.positions + mark.width / 2, np.fmax.reduce(ends)
            (x, y), (to_x, to_y) = (places(*(each[::-1] if mark.horizontal else each)) for each in (first, last))
            beyond = _CAPTION if mark.captions else 0.0
            yield (x, y, to_x + beyond, to_y) if mark.horizontal else (x, y, to_x, to_y - beyond / 3)
        case Reference():
            x, y = places(*(np.nan if at is None else at for at in (mark.x, mark.y)))
            yield x, area.top(), x, area.bottom()
            yield area.left(), y, area.right(), y
