"""A chart's frame: the view, its axes, the legend, the color bar and the titles, and how they share the page."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from learnerapp.common.types import FloatArray
from learnerapp.plots.qt.axes import ChartAxis
from learnerapp.plots.qt.color_bar import ColorBar
from learnerapp.plots.qt.legend import ChartLegend
from learnerapp.plots.qt.look import Look
from learnerapp.plots.qt.ranges import full_spans
from learnerapp.plots.qt.text import FINE, SMALL, TITLE, Face, Label, PlainLabel
from learnerapp.plots.qt.theme import LIGHT
from learnerapp.plots.qt.zoom import ChartViewBox
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Axis, Chart, Heatmap

BLANK = Chart("", Axis(hidden=True), Axis(hidden=True), ())
_MARGIN = 10.0
_GAP = 14.0
_Lines = list[tuple[str, Face, Role]]


class ChartPlot(pg.PlotItem):
    """It fills its scene, and shows one chart after another, since a PlotItem is slow to make."""

    def __init__(self) -> None:
        x, y = ChartAxis("bottom"), ChartAxis("left")
        super().__init__(viewBox=ChartViewBox(), axisItems={"bottom": x, "left": y}, enableMenu=False)
        self.x_axis, self.y_axis, self.legend = x, y, ChartLegend(self)
        self.chart, self.look = BLANK, Look(LIGHT)
        self.color_bar: ColorBar | None = None
        self.fitters: list[Callable[[], None]] = []
        """They suit the marks to the size of the plot and the range in view, whenever either has changed."""
        self.taken: list[QRectF] = []
        """The room that further captions must keep clear of."""
        self.captions: list[tuple[Label, str]] = []
        """The text among the marks, with its colors."""
        self._titles: list[PlainLabel] = []
        self._arranged: object = None
        self.hideButtons()
        self.setMinimumSize(1, 1)

    @property
    def area(self) -> QRectF:
        """Where the marks go."""
        return QRectF(self.vb.geometry())

    @property
    def labels(self) -> list[Label]:
        """All the text outside the area."""
        axes = [self.x_axis, self.y_axis, *([self.color_bar.axis] if self.color_bar and self._has_bar else [])]
        along = [label for axis in axes for label in (*axis.labels, axis.title)]
        return [*along, *self.legend.labels, *(title.label for title in self._titles)]

    @property
    def framed(self) -> bool:
        return not any(isinstance(mark, Heatmap) for mark in self.chart.marks)

    @property
    def _has_bar(self) -> bool:
        return self.chart.scale is not None and self.chart.scale.bar

    def set_frame(self, chart: Chart, look: Look) -> None:
        """Empty the plot for this chart's marks. The zoom stays if the axes and their ranges are the same."""
        for item in list(self.vb.addedItems):
            self.vb.removeItem(item)
        self.legend.clear()
        axes, in_view = (self.x_axis, self.y_axis), self.vb.viewRect()
        before = [(axis.spec, axis.full) for axis in axes]
        self.chart, self.look, self.fitters, self._arranged = chart, look, [], None
        for axis, spec, span in zip(axes, (chart.x, chart.y), full_spans(chart), strict=True):
            axis.set_axis(spec, span, look, self.framed)
        zoomed = self.vb.zoomed
        self.vb.set_chart(chart, self.x_axis.full, self.y_axis.full, look)
        if zoomed and before == [(axis.spec, axis.full) for axis in axes]:
            self.vb.setRange(in_view, padding=0)
        if chart.scale and self._has_bar:
            self.color_bar = self.color_bar or ColorBar(self)
            self.color_bar.set_scale(chart.scale, look)
        if self.color_bar:
            self.color_bar.setVisible(self._has_bar)
        self.update()

    def add(self, item: Any) -> Any:
        """It is drawn over the items before it."""
        self.vb.addItem(item)
        return item

    def to_view(self, x: Any, y: Any) -> tuple[FloatArray, FloatArray]:
        return self.x_axis.to_view(x), self.y_axis.to_view(y)

    def places(self, x: Any, y: Any) -> tuple[FloatArray, FloatArray]:
        """Where data lie in the scene."""
        return self.x_axis.places(x), self.y_axis.places(y)

    def in_view(self, box: QRectF) -> QRectF:
        """From the scene to the view, corner for corner."""
        x, y = self.x_axis.at, self.y_axis.at
        return QRectF(QPointF(x(box.left()), y(box.top())), QPointF(x(box.right()), y(box.bottom())))

    def caption(self, *choices: Label, color: str | None = None) -> bool:
        """Write the first of these that lies inside the plot and clear of other captions, if any does."""
        for label in choices:
            box = label.outline.boundingRect()
            if self.area.contains(box) and not any(map(box.intersects, self.taken)):
                self.taken.append(box.adjusted(-2, 0, 2, 0))
                self.captions.append((label, color or self.look.theme.color(label.role)))
                return True
        return False

    def write_captions(self, painter: QPainter) -> None:
        for label, color in self.captions:
            label.write(painter, color)

    def arrange(self) -> None:
        """Bring everything up to date with the size and the range in view."""
        if self._arranged != (state := (self.size(), self.vb.viewRange())):
            self._arranged, self.taken, self.captions = state, [], []
            self._share_page(self.width(), self.height())
            self.vb.updateMatrix()
            for fit in self.fitters:
                fit()
            self.update()

    def _share_page(self, width: float, height: float) -> None:
        chart, legend, inner = self.chart, self.legend, width - 2 * _MARGIN
        heading = [(line, TITLE, Role.TEXT) for line in TITLE.wrap(chart.title, inner, 2)]
        heading += [(line, SMALL, Role.MUTED) for line in SMALL.wrap(chart.subtitle, inner, 2)]
        footing = [(line, FINE, Role.MUTED) for line in FINE.wrap(f"{chart.footnote} {chart.advice}".strip(), inner, 4)]
        top = _MARGIN + _depth(heading) + 7
        bottom = height - _MARGIN - (_depth(footing) + 5 if footing else 0)
        legend.fit(chart, self.look, inner, bottom - top)
        size = legend.entries
        plot_top = top + (size.height + 4 if size.height and not legend.beside else 0)
        room = QRectF(_MARGIN, plot_top, inner - (size.width + _GAP if legend.beside else 0), bottom - plot_top)
        bar_depth = self._fit_axes(room, 0 if legend.beside else 8)

        # A plot of fixed shape may leave height unused; the heading and the footnote stay next to it.
        area = self.area
        lowered = 0.0 if legend.beside and size.height > bottom - area.top() else area.top() - plot_top
        if legend.beside:
            legend.setPos(area.right() + bar_depth + _GAP, top + lowered - 2)
        else:
            legend.setPos(self._centered(size.width) - size.width / 2, top + lowered)
        foot = bottom if legend.beside else area.bottom() + self.x_axis.height()
        for title in self._titles:
            self.scene().removeItem(title)
        self._titles = self._stacked(heading, _MARGIN + lowered) + self._stacked(footing, foot + 6)

    def _fit_axes(self, room: QRectF, least_right: float) -> float:
        """The labels depend on the plot's size, and it on theirs; after two guesses, their room only grows."""
        depths, guesses, page = [0.0, 0.0, 0.0], 0, self.size()
        while True:
            left, below, right = depths
            area = self._shaped(room.adjusted(left, 0, -max(right, least_right), -below))
            self.y_axis.setWidth(left)
            self.x_axis.setHeight(below)
            margins = area.left() - left, area.top(), page.width() - area.right(), page.height() - area.bottom() - below
            self.layout.setContentsMargins(*margins)
            self.layout.activate()
            bar = self.color_bar if self._has_bar else None
            needed = [
                self.y_axis.fit((0.2 if self.chart.x.categories else 0.34) * page.width(), page.width()),
                self.x_axis.fit(min(0.17 * page.height(), 130), page.width()),
                _GAP + bar.fit(area.right() + _GAP, area.top(), area.height()) if bar else 0.0,
            ]
            guesses += 1
            needed = needed if guesses <= 2 else list(map(max, depths, needed))
            if needed == depths:
                return right
            depths = needed

    def _shaped(self, room: QRectF) -> QRectF:
        """On whole pixels, and in the view's own proportions if the chart asks for that."""
        least = QSizeF(20, 20)
        area = QRectF(room.topLeft(), room.size().expandedTo(least))
        if self.chart.equal_aspect:
            middle, shape = area.center(), self.vb.viewRect().size()
            shape *= min(area.width() / shape.width(), area.height() / shape.height())
            area.setSize(shape.expandedTo(least))
            area.moveCenter(middle)
        return QRectF(area.toRect())

    def _centered(self, length: float) -> float:
        """The middle of something that is centered on the plot as far as the page allows."""
        return float(min(max(self.area.center().x(), _MARGIN + length / 2), self.width() - _MARGIN - length / 2))

    def _stacked(self, lines: _Lines, top: float) -> list[PlainLabel]:
        x = self._centered(max((face.width(text) for text, face, _role in lines), default=0))
        return [
            PlainLabel(
                Label(text, x, top + _depth(lines[:n]) + face.height / 2, face, role=role), self.look.theme, self
            )
            for n, (text, face, role) in enumerate(lines)
        ]


def _depth(lines: _Lines) -> float:
    return sum(face.height + 1 for _text, face, _role in lines)
