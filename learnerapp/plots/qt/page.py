"""A figure on paper: the scale that gives its type a size in points, its panels' places, and its natural height.

Figures are drawn from a scene of widgets, which Qt allows only in a process's main thread.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from string import ascii_lowercase

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter

from learnerapp.common.errors import InputError
from learnerapp.plots.qt.items import scene_to_device
from learnerapp.plots.qt.look import USUAL_POINTS, Look
from learnerapp.plots.qt.plot import ChartPlot
from learnerapp.plots.qt.scene import ChartCanvas
from learnerapp.plots.qt.text import SMALL, TITLE, Face, Label
from learnerapp.plots.qt.theme import PAPER
from learnerapp.plots.specs.marks import Bars, Boxes, Chart, Points, Ruler

MM_AN_INCH = 25.4
_RULER_PITCH = 30.0
_POSTER_MM, _PAGE_MM = 210.0, 230.0
_LEAST_SIDE = 80.0
_LETTER = 13.0
"""The height that a panel's letter takes."""
_TALLEST_PLOT, _ROW_PITCH, _NEARLY_EVEN = 400.0, 16.0, 30.0


@dataclass(frozen=True, eq=False)
class Cell:
    """One plot of a figure."""

    chart: Chart
    box: QRectF
    letter: str = ""
    least_depths: tuple[float, float] = (0.0, 0.0)


def units_an_inch(chart: Chart, width_mm: float) -> float:
    """Of the scene. Unless a size was chosen, type grows with a figure that is wider than a page."""
    points = chart.style.size or USUAL_POINTS * max(1.0, width_mm / _POSTER_MM)
    return 72 * SMALL.size / points


def page_size(chart: Chart, width_mm: float, height_mm: float) -> QSizeF:
    return QSizeF(width_mm, height_mm) * (units_an_inch(chart, width_mm) / MM_AN_INCH)


def natural_height(chart: Chart, width_mm: float) -> float:
    """In whole millimeters: squares stay square, and every category has room for its name."""
    page = page_size(chart, width_mm, 1.0)
    heights = _row_heights(chart, page.width())
    return float(round(min(max(sum(heights) / page.height(), 30), _PAGE_MM * max(1.0, width_mm / _POSTER_MM), 1000)))


def cells(chart: Chart, page: QSizeF) -> list[Cell]:
    """Panels share the height as they would like to, and their axes line up where that costs little."""
    if not chart.panels:
        return [Cell(chart, QRectF(0, 0, page.width(), page.height()))]
    heights, width = _row_heights(chart, page.width()), page.width() / chart.columns
    heights = [height * page.height() / sum(heights) for height in heights]
    places = [divmod(index, chart.columns) for index in range(len(chart.panels))]
    boxes = [QRectF(column * width, sum(heights[:row]), width, heights[row]) for row, column in places]
    depths = [
        _measured(own, box.size() - QSizeF(0, _LETTER)).depths for own, box in zip(chart.panels, boxes, strict=True)
    ]

    def least(index: int, side: int) -> float:
        inline = (
            depth[side] for depth, at in zip(depths, places, strict=True) if at[1 - side] == places[index][1 - side]
        )
        return max(depth for depth in inline if depth <= depths[index][side] + _NEARLY_EVEN)

    return [
        Cell(own, boxes[index], ascii_lowercase[index % 26], (least(index, 0), least(index, 1)))
        for index, own in enumerate(chart.panels)
    ]


def paint_cell(painter: QPainter, cell: Cell, density: float, vector: bool) -> None:
    """At the painter's origin, in the scene's units. `density` is the pixels to one of those."""
    canvas, top = _canvas(), _LETTER * bool(cell.letter)
    whole = QRectF(0, 0, cell.box.width(), cell.box.height() - top)
    _check_room(whole.size())
    canvas.plot.setGeometry(whole)
    canvas.plot.least_depths = cell.least_depths
    canvas.show_chart(cell.chart, Look(PAPER, density, vector))
    painter.save()
    painter.fillRect(QRectF(-1, -1, cell.box.width() + 4, cell.box.height() + 4), PAPER.surface)
    if cell.letter:
        Label(cell.letter, 4, 8, Face(TITLE.size, True, cell.chart.style.font), 0).write(painter, PAPER.text)
    painter.translate(0, top)
    token = scene_to_device.set(painter.transform())
    try:
        canvas.scene().render(painter, whole, whole)
    finally:
        scene_to_device.reset(token)
        painter.restore()
        canvas.show_chart(None, Look(PAPER))


@cache
def _canvas() -> ChartCanvas:
    """One serves every figure, and is never shown."""
    return ChartCanvas()


def _check_room(size: QSizeF) -> None:
    if min(size.width(), size.height()) < _LEAST_SIDE:
        raise InputError(
            "figure-crowded",
            "The figure is too small for its text. Make it larger, or use a smaller font or fewer panels.",
        )


def _measured(chart: Chart, size: QSizeF) -> ChartPlot:
    """The frame alone, which is quick."""
    _check_room(size)
    plot = _canvas().plot
    plot.setGeometry(QRectF(0, 0, size.width(), size.height()))
    plot.least_depths = (0.0, 0.0)
    plot.set_frame(chart, Look(PAPER).styled(chart.style))
    plot.arrange()
    return plot


def _row_heights(chart: Chart, width: float) -> list[float]:
    if not chart.panels:
        return [_wanted_height(chart, width)]
    return [_LETTER + max(_wanted_height(own, width / chart.columns) for own in row) for row in _rows(chart)]


def _rows(chart: Chart) -> Iterator[tuple[Chart, ...]]:
    return (chart.panels[first : first + chart.columns] for first in range(0, len(chart.panels), chart.columns))


def _wanted_height(chart: Chart, width: float) -> float:
    height = min(width, _TALLEST_PLOT + 50)
    for _pass in range(3):  # The legend and the labels depend on the height, and it on them.
        plot = _measured(chart, QSizeF(width, height))
        across, shape, rows = plot.free.width(), plot.vb.viewRect(), len(chart.y.categories)
        bars = sum(isinstance(mark, Bars) and mark.base is None for mark in chart.marks)
        if chart.equal_aspect:
            wanted = min(across * shape.height() / shape.width(), _TALLEST_PLOT)
        elif rows and chart.x.categories:
            wanted = max(min(across * rows / len(chart.x.categories), _TALLEST_PLOT), min(rows, 40) * 13.0)
            wanted = min(wanted, max(across, rows * _ROW_PITCH))
        elif any(isinstance(mark, Ruler) for mark in chart.marks):
            wanted = rows * _RULER_PITCH
        elif rows:
            wrapped = any(label.whole != label.text for label in plot.y_axis.labels)
            swarms = any(isinstance(mark, Points) and len(mark.x) > 20 * rows for mark in chart.marks)
            wanted = max(min(rows, 50) * max(_ROW_PITCH + max(10 * wrapped, 5 * swarms), 8.0 * bars + 4), 0.3 * across)
        else:
            wanted = min((0.6 if any(isinstance(mark, Boxes) for mark in chart.marks) else 0.75) * across, 300.0)
        if plot.legend.beside:
            wanted = max(wanted, 14.0 * min(len(plot.legend.entries.swatches), 25))
        if abs(wanted - plot.free.height()) < 2:
            break
        height = max(_LEAST_SIDE + 1, height + wanted - plot.free.height())
    return height
