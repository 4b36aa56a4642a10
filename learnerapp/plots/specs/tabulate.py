"""Any chart's data as one long table, with a row for each point, bar, cell or vertex."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.types import FloatArray
from learnerapp.data.building import text_column
from learnerapp.data.names import unique_names
from learnerapp.data.table import Column, Kind, Table
from learnerapp.plots.specs.marks import (
    Axis,
    Bars,
    Boxes,
    Bundle,
    Chart,
    Heatmap,
    Line,
    Mark,
    Marker,
    Points,
    Ruler,
    Segments,
    SideText,
    Surface,
)


@dataclass(frozen=True, eq=False)
class _Part:
    """One mark's rows."""

    series: str
    x: FloatArray
    y: FloatArray
    numbers: dict[str, FloatArray | None] = field(default_factory=dict)
    labels: Sequence[str] = ()


def chart_table(chart: Chart) -> Table:
    """Guides, such as reference lines and highlights, are not data and are left out."""
    parts = [part for mark in chart.marks if (part := _part(chart, mark)) and len(part.x)]
    columns = [
        _axis_column(chart.x, "x", [part.x for part in parts]),
        _axis_column(chart.y, "y", [part.y for part in parts]),
    ]
    if any(part.series for part in parts):
        columns.insert(0, text_column(_("Series"), [part.series for part in parts for _row in range(len(part.x))]))
    for name in dict.fromkeys(name for part in parts for name, values in part.numbers.items() if values is not None):
        pieces = [np.full(len(p.x), np.nan) if (values := p.numbers.get(name)) is None else values for p in parts]
        columns.append(Column(name, Kind.NUMBER, np.hstack([np.empty(0), *pieces])))
    if any(part.labels for part in parts):
        columns.append(text_column(_("Label"), [text for p in parts for text in p.labels or [""] * len(p.x)]))
    for side in (mark for mark in chart.marks if isinstance(mark, SideText)):
        columns.append(text_column(side.heading, [side.texts[row] for p in parts for row in chart.y.nearest(p.y)]))
    names, _notices = unique_names([column.name for column in columns])
    return Table(chart.title, tuple(replace(column, name=name) for column, name in zip(columns, names, strict=True)))


def _part(chart: Chart, mark: Mark) -> _Part | None:
    value = chart.scale.label if chart.scale and chart.scale.label else _("Value")
    match mark:
        case Line():
            return _Part(mark.name, mark.x, mark.y, {_("Lower"): mark.low, _("Upper"): mark.high})
        case Bundle():
            rows = np.arange(len(mark.y)) + 1 if mark.rows is None else chart.numbers_of(mark.rows)
            name = _("Line") if mark.rows is None else _("Row")
            numbers: dict[str, FloatArray | None] = {name: np.repeat(rows, len(mark.x)).astype(np.float64)}
            numbers[value] = None if mark.values is None else np.repeat(mark.values, len(mark.x))
            return _Part(mark.name, np.tile(mark.x, len(mark.y)), mark.y.ravel(), numbers)
        case Points():
            numbers = {
                value: mark.values,
                _("Row"): None if mark.rows is None else chart.numbers_of(mark.rows).astype(np.float64),
            }
            return _Part(mark.name, mark.x, mark.y, numbers, mark.labels or mark.captions)
        case Bars():
            x, y = (mark.values, mark.positions) if mark.horizontal else (mark.positions, mark.values)
            return _Part(mark.name, x, y, {_("Lower"): mark.low, _("Upper"): mark.high}, mark.labels)
        case Heatmap():
            y, x = np.indices(mark.values.shape, dtype=np.float64).reshape(2, -1)
            numbers = {name: values.ravel() for name, values in ({value: mark.values} | mark.details).items()}
            return _Part(mark.name, x + mark.left, y + mark.top, numbers)
        case Segments():
            return _Part(mark.name, mark.to_x, mark.to_y, {_("From x"): mark.x, _("From y"): mark.y}, mark.captions)
        case Boxes():
            return _Part("", mark.x, mark.y, labels=mark.texts)
        case Ruler():
            return _Part("", mark.x, np.full(len(mark.x), mark.y), labels=mark.texts)
        case Surface():
            x, y = (each.ravel() for each in np.meshgrid(mark.x, mark.y))
            return _Part(mark.name, x, y, {value: mark.values.ravel()})
        case Marker():
            return _Part(mark.name, np.array(mark.at[:1]), np.array(mark.at[1:]))
    return None


def _axis_column(axis: Axis, fallback: str, pieces: list[FloatArray]) -> Column:
    name, values = axis.label or fallback, np.hstack([np.empty(0), *pieces])
    if not axis.categories:
        return Column(name, Kind.DATE if axis.dates else Kind.NUMBER, values)
    names = text_column(name, axis.categories)
    return Column(
        name, names.kind, np.where(np.isnan(values), np.nan, names.values[axis.nearest(values)]), names.levels
    )
