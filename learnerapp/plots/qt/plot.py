"""A chart's frame: the view, its axes, the legend, the color bar and the titles, and how they share the page."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from learnerapp.common.types import FloatArray
from learnerapp.plots.qt.axes import ChartAxis
from learnerapp.plots.qt.color_bar import ColorBar
from learnerapp.plots.qt.corners import CORNERS, corner_box, free_corner
from learnerapp.plots.qt.legend import ChartLegend, in_a_corner
from learnerapp.plots.qt.look import Look
from learnerapp.plots.qt.ranges import full_spans
from learnerapp.plots.qt.side_text import SideColumns
from learnerapp.plots.qt.text import SMALL, TITLE, Face, Label, PlainLabel
from learnerapp.plots.qt.theme import LIGHT
from learnerapp.plots.qt.zoom import ChartViewBox
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Axis, Chart, Heatmap, Ruler, legend_marks

BLANK = Chart("", Axis(hidden=True), Axis(hidden=True), ())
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
        self.side = SideColumns(self)
        self.fitters: list[Callable[[], None]] = []
        """They suit the marks to the size of the plot and the range in view, whenever either has changed."""
        self.taken: list[QRectF] = []
        """The room that further captions must keep clear of."""
        self.captions: list[tuple[Label, str]] = []
        """The text among the marks, with its colors."""
        self.depths = self.least_depths = (0.0, 0.0)
        """What the left and the bottom axis take, and what they take at least, to line up with other panels."""
        self.free = QSizeF()
        """The room that the area has, whatever its shape."""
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
        return [*along, *self.side.labels, *self.legend.labels, *(title.label for title in self._titles)]

    @property
    def framed(self) -> bool:
        return not any(isinstance(mark, Heatmap | Ruler) for mark in self.chart.marks)

    @property
    def _margin(self) -> float:
        return 10.0 if self.look.screen else 4.0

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
        for axis, spec, span in zip(
            axes, (chart.x, chart.y), full_spans(chart, not look.screen and self.width() < 450), strict=True
        ):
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

    def part_at(self, point: QPointF) -> tuple[str, str] | None:
        """The part of the chart that is written there, as edits name it, and its text."""
        axes = {"x": self.x_axis, "y": self.y_axis}
        parts = [("title", title.label) for title in self._titles[:1] if self.chart.title]
        parts += [(part, axis.title) for part, axis in axes.items()]
        parts += [("scale", self.color_bar.axis.title)] if self.color_bar and self._has_bar else []
        for part, axis in axes.items():
            parts += [("name" if axis.spec.categories else f"{part}_low", label) for label in axis.labels]
        for label in self.legend.labels:
            parts.append(("legend" if label.whole == self.chart.legend_title else "name", label))
        for part, label in parts:
            if label.text and label.outline.boundingRect().adjusted(-3, -2, 3, 2).contains(point):
                return part, label.whole
        return None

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
        chart, legend, look, margin = self.chart, self.legend, self.look, self._margin
        inner, title = width - 2 * margin, look.face(TITLE if look.screen else replace(SMALL, bold=True))
        heading = [(line, title, Role.TEXT) for line in title.wrap(chart.title, inner, 2)]
        heading += [(line, look.small, Role.MUTED) for line in look.small.wrap(chart.subtitle, inner, 2)]
        notes = look.fine.wrap(f"{chart.footnote} {chart.advice}".strip(), inner, 4 if look.screen else 12)
        footing = [(line, look.fine, Role.MUTED) for line in notes]
        top = margin + _depth(heading) + (7 if look.screen else 3)
        bottom = height - margin - (_depth(footing) + 5 if footing else 0)
        lowered = self._place_legend(QRectF(margin, top, inner, bottom - top))
        for old in self._titles:
            self.scene().removeItem(old)
        foot = bottom if legend.beside else self.area.bottom() + self.x_axis.height()
        self._titles = self._stacked(heading, margin + lowered) + self._stacked(footing, foot + 6)

    def _place_legend(self, room: QRectF) -> float:
        """And fit the axes into what it leaves. Gives how far the heading may follow the plot down."""
        legend = self.legend
        if self._in_a_corner(room):
            return self.area.top() - room.top()
        legend.fit(self.chart, self.look, room.width(), room.height())
        size = legend.entries
        rest = room.adjusted(0, 0, -size.width - _GAP, 0) if legend.beside else QRectF(room)
        rest.setTop(room.top() + (size.height + 4 if size.height and not legend.beside else 0))
        bar_depth = self._fit_axes(rest, 0 if legend.beside else 8)

        # A plot of fixed shape may leave height unused; the heading and the footnote stay next to it.
        area = self.area
        lowered = 0.0 if legend.beside and size.height > room.bottom() - area.top() else area.top() - rest.top()
        if legend.beside:
            legend.setPos(area.right() + bar_depth + _GAP, room.top() + lowered - 2)
        else:
            legend.setPos(self._centered(size.width) - size.width / 2, room.top() + lowered)
        return lowered

    def _in_a_corner(self, room: QRectF) -> bool:
        """Put the legend in the corner that was asked for, or in print in a free one, and say whether it is."""
        corner = self.chart.style.legend
        automatic = corner == "auto" and not self.look.screen
        if not legend_marks(self.chart) or not (automatic or corner in CORNERS):
            return False
        self._fit_axes(room, 8)
        area = self.area
        entries = in_a_corner(self.chart, self.look, area.width() - 12, area.height() - 12)
        size = QSizeF(entries.width, entries.height)
        if automatic:
            fits = entries.whole and len(entries.swatches) == len(legend_marks(self.chart))
            corner = free_corner(self.chart, self.places, area, size) if fits else ""
        if corner:
            self.legend.beside = False
            self.legend.show_entries(entries, self.chart, self.look, QColor(self.look.theme.surface))
            self.legend.setPos(corner_box(corner, area, size).topLeft())
            self.taken.append(corner_box(corner, area, size))
        return bool(corner)

    def _fit_axes(self, room: QRectF, least_right: float) -> float:
        """The labels depend on the plot's size, and it on theirs; after two guesses, their room only grows."""
        depths, guesses, page = [0.0, 0.0, 0.0], 0, self.size()
        # In print a name that is cut short cannot be hovered, so names get more room.
        beside = (0.2 if self.chart.x.categories else 0.34) + (0 if self.look.screen else 0.16)
        beneath = min(0.17 * page.height(), 130) if self.look.screen else min(0.5 * page.height(), 170)
        while True:
            # Labels that leave the plot no room are cut off by the page instead.
            left, below, right = min(depths[0], room.width() - 30), min(depths[1], page.height() - 40), depths[2]
            free = room.adjusted(left, 0, -max(right, least_right), -below)
            area, self.free, self.depths = self._shaped(free), free.size(), (left, below)
            self.y_axis.setWidth(left)
            self.x_axis.setHeight(below)
            margins = area.left() - left, area.top(), page.width() - area.right(), page.height() - area.bottom() - below
            self.layout.setContentsMargins(*margins)
            self.layout.activate()
            bar = self.color_bar if self._has_bar else None
            needed = [
                max(self.y_axis.fit(beside * page.width(), page.width()), self.least_depths[0]),
                max(self.x_axis.fit(beneath, page.width()), self.least_depths[1]),
                self.side.fit() + (_GAP + bar.fit(area.right() + _GAP, area.top(), area.height()) if bar else 0.0),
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
            if any(self.least_depths):  # Panels in a row stand on one line.
                area.moveBottom(room.bottom())
        return QRectF(area.toRect())

    def _centered(self, length: float) -> float:
        """The middle of something that is centered on the plot as far as the page allows."""
        return float(
            min(max(self.area.center().x(), self._margin + length / 2), self.width() - self._margin - length / 2)
        )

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
