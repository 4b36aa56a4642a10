"""What lies under the pointer: its hover text, and what clicking it picks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from learnerapp.common.i18n import _
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.plots.qt.bars import bar_axes, bar_places
from learnerapp.plots.qt.cells import cell_box, cell_text
from learnerapp.plots.qt.plot import ChartPlot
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
    Surface,
    show_number,
)

REACH = 10.0


@dataclass(frozen=True)
class Hit:
    pick: Pick
    spot: QPointF | QRectF | None = None
    """What to outline."""
    distance: float = 0.0


def find_hit(plot: ChartPlot, place: QPointF) -> Hit | None:
    if not plot.area.contains(place):
        shortened = (label for label in plot.labels if label.whole and label.whole != label.text)
        under = (label for label in shortened if label.box.contains(label.transform.inverted()[0].map(place)))
        return next((Hit(Pick(description=label.whole)) for label in under), None)
    hits = (_hit(plot, mark, place) for mark in reversed(plot.chart.marks))
    return min((hit for hit in hits if hit and hit.distance <= REACH), key=lambda hit: hit.distance, default=None)


def nearest(plot: ChartPlot, x: FloatArray, y: FloatArray, place: QPointF) -> tuple[int, QPointF, float]:
    """The index, place and distance of the nearest of some points, of which there is at least one."""
    across, down = plot.x_axis.places(x), plot.y_axis.places(y)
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


def _row_text(chart: Chart, rows: IntArray) -> str:
    if len(rows) > 1:
        return _("{count} rows at this point").format(count=len(rows))
    return _("Row {row}").format(row=chart.numbers_of(rows)[0]) if len(rows) else ""


def _interval(axis: Axis, mark: Line | Bars, index: int) -> str:
    if mark.low is None or mark.high is None or np.isnan(mark.low[index] + mark.high[index]):
        return ""
    return _("From {low} to {high}").format(low=axis.show(mark.low[index]), high=axis.show(mark.high[index]))


def _hit(plot: ChartPlot, mark: Mark, place: QPointF) -> Hit | None:
    match mark:
        case Points() if len(mark.x):
            return _point(plot, mark, place)
        case Line() if len(mark.x):
            index, spot, distance = nearest(plot, mark.x, mark.y, place)
            text = describe(plot.chart, mark.x[index], mark.y[index], mark.name, mark.note)
            text = _joined(text, _interval(plot.chart.y, mark, index))
            return Hit(Pick(key=_key(mark.keys, index), description=text), spot, distance)
        case Bundle() if len(mark.y) and len(mark.x) > 1:
            return _strand(plot, mark, place)
        case Bars() if len(mark.values):
            return _bar(plot, mark, place)
        case Heatmap():
            return _cell(plot, mark, place)
        case Surface():
            x, y = (each.ravel() for each in np.meshgrid(mark.x, mark.y))
            index, spot, _distance = nearest(plot, x, y, place)
            value = _reading(Axis(plot.chart.scale.label if plot.chart.scale else ""), mark.values.flat[index])
            return Hit(Pick(description=describe(plot.chart, x[index], y[index], value)), spot, REACH / 2)
        case Segments() if mark.captions:
            index, spot, distance = nearest(plot, mark.to_x, mark.to_y, place)
            text = describe(plot.chart, mark.to_x[index], mark.to_y[index], mark.captions[index])
            return Hit(Pick(description=text), spot, distance)
        case Boxes() if mark.texts:
            index, spot, distance = nearest(plot, mark.x, mark.y, place)
            text = _joined(_text(mark.captions, index), mark.texts[index])
            return Hit(Pick(key=index, description=text), None, distance - min(plot.x_axis.unit, plot.y_axis.unit) / 3)
    return None


def _point(plot: ChartPlot, mark: Points, place: QPointF) -> Hit:
    index, spot, distance = nearest(plot, mark.x, mark.y, place)
    rows = Pick().rows
    if mark.rows is not None:
        rows = np.unique(mark.rows[(mark.x == mark.x[index]) & (mark.y == mark.y[index])])
    headings = (mark.name, _text(mark.labels or mark.captions, index), _row_text(plot.chart, rows))
    text = describe(plot.chart, mark.x[index], mark.y[index], *headings)
    if mark.values is not None and plot.chart.scale and not plot.chart.scale.ends:
        text = _joined(
            text, _reading(Axis(plot.chart.scale.label, percent=plot.chart.scale.percent), mark.values[index])
        )
    return Hit(Pick(rows, _key(mark.keys, index), text), spot, distance)


def _strand(plot: ChartPlot, mark: Bundle, place: QPointF) -> Hit:
    x = plot.x_axis.places(mark.x)
    left = int(np.abs((x[1:] + x[:-1]) / 2 - place.x()).argmin())
    share = float(np.clip((place.x() - x[left]) / ((x[left + 1] - x[left]) or 1), 0, 1))
    ends = plot.y_axis.places(mark.y[:, left : left + 2])
    heights = ends[:, 0] * (1 - share) + ends[:, 1] * share
    gaps = np.nan_to_num(np.abs(heights - place.y()), nan=np.inf)
    index, vertex = int(gaps.argmin()), left + round(share)
    rows = Pick().rows if mark.rows is None else mark.rows[index : index + 1]
    text = describe(plot.chart, mark.x[vertex], mark.y[index, vertex], mark.name, _row_text(plot.chart, rows))
    return Hit(Pick(rows, None, text), QPointF(place.x(), heights[index]), float(gaps[index]))


def _bar(plot: ChartPlot, mark: Bars, place: QPointF) -> Hit:
    middles, thickness, starts, ends = bar_places(plot, mark)
    along, across = (place.y(), place.x()) if mark.horizontal else (place.x(), place.y())
    index = int(np.abs(middles - along).argmin())
    low, high = sorted((starts[index], np.nan_to_num(ends[index], nan=starts[index])))
    beside, beyond = abs(middles[index] - along) - thickness / 2, max(low - across, across - high, 0)
    # The whole lane answers, so that a bar of no length can be hovered too.
    distance = max(beside, 0) + min(beyond / 100, REACH / 2)
    position, value, edge = mark.positions[index], mark.values[index], middles[index] - thickness / 2
    x, y = (value, position) if mark.horizontal else (position, value)
    box = QRectF(low, edge, high - low, thickness) if mark.horizontal else QRectF(edge, low, thickness, high - low)
    text = describe(plot.chart, x, y, mark.name, _text(mark.labels, index))
    text = _joined(text, _interval(bar_axes(plot, mark)[1].spec, mark, index))
    return Hit(Pick(key=_key(mark.keys, index), description=text), box, float(distance))


def _cell(plot: ChartPlot, mark: Heatmap, place: QPointF) -> Hit | None:
    row, column = round(plot.y_axis.at(place.y()) - mark.top), round(plot.x_axis.at(place.x()) - mark.left)
    if not (0 <= row < mark.values.shape[0] and 0 <= column < mark.values.shape[1]):
        return None
    rows = Pick().rows
    if mark.rows is not None:
        rows = np.unique(mark.rows[mark.row_cells == row * mark.values.shape[1] + column])
    key = None if mark.keys is None or mark.keys[row, column] < 0 else int(mark.keys[row, column])
    value = named(
        mark.name or (plot.chart.scale.label if plot.chart.scale else ""), cell_text(mark, mark.values[row, column])
    )
    text = _joined(_reading(plot.chart.y, row + mark.top), _reading(plot.chart.x, column + mark.left), value)
    details = {name: values[row, column] for name, values in mark.details.items()}
    text = _joined(text, *(named(name, show_number(number)) for name, number in details.items() if number == number))
    return Hit(Pick(rows, key, text), cell_box(plot, column + mark.left, row + mark.top))
