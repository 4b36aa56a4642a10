"""What lies under the pointer: its hover text, and what clicking it picks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from learnerapp.common.i18n import _
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.plots.qt.bars import bar_places, bar_scales
from learnerapp.plots.qt.cells import cell_box, cell_text
from learnerapp.plots.qt.layout import Layout
from learnerapp.plots.specs.marks import (
    Axis,
    Bars,
    Boxes,
    Bundle,
    Chart,
    Heatmap,
    Key,
    Line,
    Mark,
    Pick,
    Points,
    Segments,
)

REACH = 10.0


@dataclass(frozen=True)
class Hit:
    pick: Pick
    spot: QPointF | QRectF | None = None
    """What to outline."""
    distance: float = 0.0


def find_hit(chart: Chart, layout: Layout, place: QPointF) -> Hit | None:
    if not layout.area.contains(place):
        shortened = (label for label in layout.labels if label.whole and label.whole != label.text)
        under = (label for label in shortened if label.box.contains(label.transform.inverted()[0].map(place)))
        return next((Hit(Pick(description=label.whole)) for label in under), None)
    hits = (_hit(chart, layout, mark, place) for mark in reversed(chart.marks))
    return min((hit for hit in hits if hit and hit.distance <= REACH), key=lambda hit: hit.distance, default=None)


def nearest(layout: Layout, x: FloatArray, y: FloatArray, place: QPointF) -> tuple[int, QPointF, float]:
    """The index, place and distance of the nearest of some points, of which there is at least one."""
    across, down = layout.x.places(x), layout.y.places(y)
    squares = np.nan_to_num((across - place.x()) ** 2 + (down - place.y()) ** 2, nan=np.inf)
    index = int(squares.argmin())
    return index, QPointF(across[index], down[index]), float(np.sqrt(squares[index]))


def describe(chart: Chart, x: float, y: float, *headings: str) -> str:
    return _joined(*headings, _reading(chart.x, x), _reading(chart.y, y))


def named(name: str, value: str) -> str:
    return _("{name}: {value}").format(name=name, value=value) if name and value else value


def _reading(axis: Axis, value: float) -> str:
    return "" if axis.hidden and not axis.categories else named(axis.label, axis.show(value))


def _joined(*lines: str) -> str:
    return "\n".join(dict.fromkeys(filter(None, lines)))


def _text(texts: Sequence[str], index: int) -> str:
    return texts[index] if texts else ""


def _key(keys: Sequence[Key], index: int) -> Key | None:
    return keys[index] if keys else None


def _row_text(rows: IntArray) -> str:
    if len(rows) > 1:
        return _("{count} rows at this point").format(count=len(rows))
    return _("Row {row}").format(row=rows[0] + 1) if len(rows) else ""


def _interval(axis: Axis, mark: Line | Bars, index: int) -> str:
    if mark.low is None or mark.high is None or np.isnan(mark.low[index] + mark.high[index]):
        return ""
    return _("From {low} to {high}").format(low=axis.show(mark.low[index]), high=axis.show(mark.high[index]))


def _hit(chart: Chart, layout: Layout, mark: Mark, place: QPointF) -> Hit | None:
    match mark:
        case Points() if len(mark.x):
            return _point(chart, layout, mark, place)
        case Line() if len(mark.x):
            index, spot, distance = nearest(layout, mark.x, mark.y, place)
            text = describe(chart, mark.x[index], mark.y[index], mark.name, mark.note)
            text = _joined(text, _interval(chart.y, mark, index))
            return Hit(Pick(key=_key(mark.keys, index), description=text), spot, distance)
        case Bundle() if len(mark.y) and len(mark.x) > 1:
            return _strand(chart, layout, mark, place)
        case Bars() if len(mark.values):
            return _bar(chart, layout, mark, place)
        case Heatmap():
            return _cell(chart, layout, mark, place)
        case Segments() if mark.captions:
            index, spot, distance = nearest(layout, mark.to_x, mark.to_y, place)
            text = describe(chart, mark.to_x[index], mark.to_y[index], mark.captions[index])
            return Hit(Pick(description=text), spot, distance)
        case Boxes() if mark.texts:
            index, spot, distance = nearest(layout, mark.x, mark.y, place)
            text = _joined(_text(mark.captions, index), mark.texts[index])
            return Hit(Pick(key=index, description=text), None, distance - min(layout.x.unit, layout.y.unit) / 3)
    return None


def _point(chart: Chart, layout: Layout, mark: Points, place: QPointF) -> Hit:
    index, spot, distance = nearest(layout, mark.x, mark.y, place)
    rows = Pick().rows
    if mark.rows is not None:
        rows = np.unique(mark.rows[(mark.x == mark.x[index]) & (mark.y == mark.y[index])])
    headings = (mark.name, _text(mark.labels or mark.captions, index), _row_text(rows))
    text = describe(chart, mark.x[index], mark.y[index], *headings)
    if mark.values is not None and chart.scale and not chart.scale.ends:
        text = _joined(text, _reading(Axis(chart.scale.label, percent=chart.scale.percent), mark.values[index]))
    return Hit(Pick(rows, _key(mark.keys, index), text), spot, distance)


def _strand(chart: Chart, layout: Layout, mark: Bundle, place: QPointF) -> Hit:
    x = layout.x.places(mark.x)
    left = int(np.abs((x[1:] + x[:-1]) / 2 - place.x()).argmin())
    share = float(np.clip((place.x() - x[left]) / ((x[left + 1] - x[left]) or 1), 0, 1))
    ends = layout.y.places(mark.y[:, left : left + 2])
    heights = ends[:, 0] * (1 - share) + ends[:, 1] * share
    gaps = np.nan_to_num(np.abs(heights - place.y()), nan=np.inf)
    index, vertex = int(gaps.argmin()), left + round(share)
    rows = Pick().rows if mark.rows is None else mark.rows[index : index + 1]
    text = describe(chart, mark.x[vertex], mark.y[index, vertex], mark.name, _row_text(rows))
    return Hit(Pick(rows, None, text), QPointF(place.x(), heights[index]), float(gaps[index]))


def _bar(chart: Chart, layout: Layout, mark: Bars, place: QPointF) -> Hit:
    middles, thickness, starts, ends = bar_places(chart, layout, mark)
    along, across = (place.y(), place.x()) if mark.horizontal else (place.x(), place.y())
    index = int(np.abs(middles - along).argmin())
    low, high = sorted((starts[index], np.nan_to_num(ends[index], nan=starts[index])))
    beside, beyond = abs(middles[index] - along) - thickness / 2, max(low - across, across - high, 0)
    # The whole lane answers, so that a bar of no length can be hovered too.
    distance = max(beside, 0) + min(beyond / 100, REACH / 2)
    position, value, edge = mark.positions[index], mark.values[index], middles[index] - thickness / 2
    x, y = (value, position) if mark.horizontal else (position, value)
    box = QRectF(low, edge, high - low, thickness) if mark.horizontal else QRectF(edge, low, thickness, high - low)
    text = describe(chart, x, y, mark.name, _text(mark.labels, index))
    text = _joined(text, _interval(bar_scales(layout, mark)[1].axis, mark, index))
    return Hit(Pick(key=_key(mark.keys, index), description=text), box, float(distance))


def _cell(chart: Chart, layout: Layout, mark: Heatmap, place: QPointF) -> Hit | None:
    row, column = round(layout.y.at(place.y()) - mark.top), round(layout.x.at(place.x()) - mark.left)
    if not (0 <= row < mark.values.shape[0] and 0 <= column < mark.values.shape[1]):
        return None
    rows = Pick().rows
    if mark.rows is not None:
        rows = np.unique(mark.rows[mark.row_cells == row * mark.values.shape[1] + column])
    key = None if mark.keys is None or mark.keys[row, column] < 0 else int(mark.keys[row, column])
    value = named(mark.name or (chart.scale.label if chart.scale else ""), cell_text(mark, mark.values[row, column]))
    text = _joined(_reading(chart.y, row + mark.top), _reading(chart.x, column + mark.left), value)
    return Hit(Pick(rows, key, text), cell_box(layout, column + mark.left, row + mark.top))
