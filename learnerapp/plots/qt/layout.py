"""Sharing a page among the titles, the axes, the legend, the color bar and the plot."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF

from learnerapp.plots.qt.axes import Ruler, bottom_ruler, side_ruler
from learnerapp.plots.qt.legend import Legend, column_legend, listed_marks, row_legend
from learnerapp.plots.qt.scales import Scale, Span
from learnerapp.plots.qt.text import BODY, FINE, SMALL, TITLE, Face, Label
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Axis, Chart, ColorScale

_MARGIN = 10.0
_GAP = 14.0
_BAR_WIDTH = 11.0
_AXIS_TITLE = BODY.height + 5


@dataclass(frozen=True)
class Layout:
    area: QRectF
    """Where the marks go."""
    x: Scale
    y: Scale
    bottom: Ruler
    left: Ruler
    legend: Legend
    color_bar: QRectF | None
    labels: tuple[Label, ...]
    """All the text outside the area."""


def lay_out(chart: Chart, spans: tuple[Span, Span], width: float, height: float) -> Layout:
    inner = width - 2 * _MARGIN
    heading = [(line, TITLE, Role.TEXT) for line in TITLE.wrap(chart.title, inner, 2)]
    heading += [(line, SMALL, Role.MUTED) for line in SMALL.wrap(chart.subtitle, inner, 2)]
    footing = [(line, FINE, Role.MUTED) for line in FINE.wrap(chart.footnote, inner, 4)]
    top = _MARGIN + _depth(heading) + 7
    bottom = height - _MARGIN - (_depth(footing) + 5 if footing else 0)

    above, beside = _legends(chart, inner, bottom - top)
    bar_depth = _color_bar_depth(chart.scale)
    right = (beside.width + _GAP if beside.width else 0) + bar_depth
    plot_top = top + (above.height + 4 if above.height else 0)
    room = QRectF(_MARGIN, plot_top, inner - max(right, 8), bottom - plot_top)
    area, x, y, below, left, depths = _fit_plot(chart, spans, room, width, height)

    # A plot of fixed shape may leave height unused; the heading and the footnote stay next to it.
    lowered = area.top() - plot_top if beside.height <= bottom - area.top() else 0.0
    legend = (
        beside.moved(area.right() + bar_depth + _GAP, top + lowered - 2)
        if beside.width
        else above.moved(_centered(area, above.width, width) - above.width / 2, top + lowered)
    )
    foot = bottom if beside.width else area.bottom() + depths[1]
    labels = [*below.labels, *left.labels, *legend.labels, *_axis_titles(chart, area, depths)]
    labels += _stacked(heading, _MARGIN + lowered, area, width) + _stacked(footing, foot + 6, area, width)
    bar = None
    if chart.scale and bar_depth:
        bar = QRectF(area.right() + _GAP, area.top(), _BAR_WIDTH, area.height())
        labels += _color_bar_labels(chart.scale, bar, area.right() + bar_depth)
    return Layout(area, x, y, below, left, legend, bar, tuple(labels))


def _legends(chart: Chart, width: float, height: float) -> tuple[Legend, Legend]:
    """The legend above the plot and the one beside it; one at least is empty."""
    marks = listed_marks(chart)
    if not marks:
        return Legend(), Legend()
    spare = width - height - 20 if chart.equal_aspect else 0
    if spare < 110 and (row := row_legend(marks, chart.legend_title, width, 2 if width < 560 else 1)):
        return row, Legend()
    share = 0.4 if chart.equal_aspect else 0.3
    return Legend(), column_legend(marks, chart.legend_title, max(share * width, spare), height)


def _fit_plot(
    chart: Chart, spans: tuple[Span, Span], room: QRectF, width: float, height: float
) -> tuple[QRectF, Scale, Scale, Ruler, Ruler, tuple[float, float]]:
    """The labels depend on the plot's size, and it on theirs; after the first guess, their room only grows."""
    depths, guesses = (0.0, 0.0), 0
    while True:
        area = QRectF(room.left() + depths[0], room.top(), room.width() - depths[0], room.height() - depths[1])
        area.setSize(area.size().expandedTo(QRectF(0, 0, 20, 20).size()))
        if chart.equal_aspect:
            area = _shaped(area, (spans[0][1] - spans[0][0]) / (spans[1][1] - spans[1][0]))
        area = QRectF(area.toRect())
        x = Scale(chart.x, spans[0], area.left(), area.right())
        y = Scale(chart.y, spans[1], area.bottom(), area.top())
        left = side_ruler(y, area.left(), (0.2 if chart.x.categories else 0.34) * width)
        below = bottom_ruler(x, area.bottom(), min(0.17 * height, 130), width)
        needed = (left.depth + _title_depth(chart.y), below.depth + _title_depth(chart.x))
        guesses += 1
        if guesses > 2 and needed[0] <= depths[0] and needed[1] <= depths[1]:
            return area, x, y, below, left, depths
        depths = needed if guesses <= 2 else (max(depths[0], needed[0]), max(depths[1], needed[1]))


def _title_depth(axis: Axis) -> float:
    return _AXIS_TITLE if axis.label and not axis.hidden else 0.0


def _shaped(room: QRectF, ratio: float) -> QRectF:
    width = max(20.0, min(room.width(), room.height() * ratio))
    area = QRectF(0, 0, width, max(20.0, min(room.height(), width / ratio)))
    area.moveCenter(room.center())
    return area


def _axis_titles(chart: Chart, area: QRectF, depths: tuple[float, float]) -> list[Label]:
    middle, labels = area.center(), []
    if _title_depth(chart.x):
        y = area.bottom() + depths[1] - BODY.height / 2
        labels.append(Label(BODY.elide(chart.x.label, area.width() + 16), middle.x(), y, BODY, whole=chart.x.label))
    if _title_depth(chart.y):
        text = BODY.elide(chart.y.label, area.height() + 8)
        x = area.left() - depths[0] + BODY.height / 2 - 1
        labels.append(Label(text, x, middle.y(), BODY, angle=90, whole=chart.y.label))
    return labels


def _depth(lines: list[tuple[str, Face, Role]]) -> float:
    return sum(face.height + 1 for _text, face, _role in lines)


def _centered(area: QRectF, length: float, width: float) -> float:
    """The middle of something that is centered on the plot as far as the page allows."""
    return min(max(area.center().x(), _MARGIN + length / 2), width - _MARGIN - length / 2)


def _stacked(lines: list[tuple[str, Face, Role]], top: float, area: QRectF, width: float) -> list[Label]:
    x = _centered(area, max((face.width(text) for text, face, _role in lines), default=0), width)
    return [
        Label(text, x, top + _depth(lines[:index]) + face.height / 2, face, role=role)
        for index, (text, face, role) in enumerate(lines)
    ]


def _color_ruler(scale: ColorScale, bar: QRectF) -> Ruler:
    if scale.ends or not scale.high > scale.low:
        texts = scale.ends or (Axis(percent=scale.percent).show(scale.low),)
        axis = Axis(categories=texts, positions=(0.03, 0.97) if scale.ends else (0.5,))
        return side_ruler(Scale(axis, (0, 1), bar.bottom(), bar.top()), bar.right() - 2, 70, anchor=0)
    along = Scale(Axis(percent=scale.percent), (scale.low, scale.high), bar.bottom(), bar.top())
    return side_ruler(along, bar.right() - 2, 70, anchor=0)


def _color_bar_depth(scale: ColorScale | None) -> float:
    if scale is None or not scale.bar:
        return 0.0
    # The tallest bar has the most ticks, and so the longest numbers.
    numbers = _color_ruler(scale, QRectF(0, 0, _BAR_WIDTH, 1000)).depth
    return _GAP + _BAR_WIDTH + numbers + (SMALL.height + 2 if scale.label else 0)


def _color_bar_labels(scale: ColorScale, bar: QRectF, right: float) -> list[Label]:
    text = SMALL.elide(scale.label, bar.height())
    title = [Label(text, right - SMALL.height / 2, bar.center().y(), angle=90, whole=scale.label)] if text else []
    return [*_color_ruler(scale, bar).labels, *title]
