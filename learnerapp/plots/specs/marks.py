"""A chart as plain data: two axes and a few general marks. All text is already translated, and never markup."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.table import Kind, show_value
from learnerapp.plots.specs.colors import Color, Role

Key = int | str
"""What a part of a chart stands for: a card's number, a trial's index, a predictor's name."""


def show_number(value: float) -> str:
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:z.4g}"


@dataclass(frozen=True, eq=False)
class Pick:
    """What was clicked."""

    rows: IntArray = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    """Rows of the table that the chart was drawn from: the test file's, for a chart of a test file."""
    key: Key | None = None
    description: str = ""
    """The hover text of what was clicked."""


@dataclass(frozen=True)
class Axis:
    label: str = ""
    log: bool = False
    percent: bool = False
    """The values are fractions, shown as percentages."""
    dates: bool = False
    """The values are days since 1970."""
    whole: bool = False
    """Ticks fall on whole numbers only."""
    reversed: bool = False
    """Runs from right to left, or from the top down."""
    categories: tuple[str, ...] = ()
    """Names that take the place of numbers. They stand at 0, 1, 2 and so on, unless `positions` says where."""
    positions: tuple[float, ...] = ()
    limits: tuple[float, float] | None = None
    """Low and high; None fits the marks."""
    hidden: bool = False
    bounds: tuple[float | None, float | None] = (None, None)
    """The user's own low and high, which go before `limits`."""

    @property
    def places(self) -> FloatArray:
        """Where the categories stand, ascending."""
        return np.array(self.positions or range(len(self.categories)), dtype=np.float64)

    def nearest(self, values: FloatArray) -> IntArray:
        """The category at each value, which may be jittered around it."""
        places = self.places
        return np.searchsorted((places[1:] + places[:-1]) / 2, values).astype(np.int64)

    def show(self, value: float) -> str:
        if math.isnan(value):
            return ""
        if self.categories:
            return self.categories[self.nearest(np.array([value]))[0]]
        if self.dates:
            return show_value(value, Kind.DATE, ())
        return f"{value:.1%}" if self.percent else show_number(value)


@dataclass(frozen=True)
class ColorScale:
    """How the values of points and cells become colors."""

    label: str
    low: float
    high: float
    diverging: bool = False
    """Orange through neutral to blue, instead of dark to bright."""
    reversed: bool = False
    percent: bool = False
    bar: bool = True
    """Whether a color bar is drawn."""
    ends: tuple[str, str] | None = None
    """Words for the bar's low and high end, in place of numbers."""


@dataclass(frozen=True, eq=False)
class Line:
    x: FloatArray
    y: FloatArray
    """NaN breaks the line."""
    name: str = ""
    """A mark with a name is listed in the legend."""
    color: Color = 0
    low: FloatArray | None = None
    high: FloatArray | None = None
    """With `low`, a band around the line."""
    steps: bool = False
    """Each y holds until the next x."""
    dots: bool = False
    dashed: bool = False
    keys: tuple[Key, ...] = ()
    """One for each vertex."""
    note: str = ""
    """Follows the name in the legend, such as an AUC; only its interval can be cut. A line may be nothing but those."""


@dataclass(frozen=True, eq=False)
class Bundle:
    """Many thin lines over the same x. About 10,000 segments draw without a stall; sample beyond that, and say so."""

    x: FloatArray
    y: FloatArray
    """Lines by x."""
    name: str = ""
    color: Color = 0
    dashed: bool = False
    rows: IntArray | None = None
    """The table row of each line."""
    in_legend: bool = True
    values: FloatArray | None = None
    """Colors each line through the chart's scale, in place of `color`."""


@dataclass(frozen=True, eq=False)
class Points:
    """One series of points. Those with a NaN are not drawn."""

    x: FloatArray
    y: FloatArray
    name: str = ""
    color: Color = 0
    values: FloatArray | None = None
    """Colors each point through the chart's scale, in place of `color`; NaN is an open gray circle."""
    symbol: Literal["series", "cross", "ring", "star", "dot"] = "series"
    """A ring or a star is larger, and singles points out. A dot is small, and stays in the background."""
    rows: IntArray | None = None
    keys: tuple[Key, ...] = ()
    labels: tuple[str, ...] = ()
    """Hover text for each point, beside its coordinates."""
    captions: tuple[str, ...] = ()
    """Written next to each point where there is room."""
    in_legend: bool = True


@dataclass(frozen=True, eq=False)
class Bars:
    """Several of these in one chart stand side by side, unless they have a `base`."""

    positions: FloatArray
    values: FloatArray
    name: str = ""
    color: Color = 0
    horizontal: bool = False
    """The positions run along y."""
    low: FloatArray | None = None
    high: FloatArray | None = None
    """With `low`, an interval on each bar."""
    base: FloatArray | None = None
    """Where each bar starts, for stacks and waterfalls; it ends at base + value."""
    width: float = 0.72
    faded: BoolArray | None = None
    """Bars drawn pale, such as predictors that are not kept."""
    keys: tuple[Key, ...] = ()
    labels: tuple[str, ...] = ()
    """Hover text for each bar."""
    captions: tuple[str, ...] = ()
    """Written at the end of each bar where there is room."""

    @property
    def starts(self) -> FloatArray:
        return np.zeros(len(self.values)) if self.base is None else self.base


@dataclass(frozen=True, eq=False)
class Heatmap:
    """Cell (i, j) is centered on (left + j, top + i), and colored through the chart's scale. NaN is blank."""

    values: FloatArray
    name: str = ""
    """What the values are."""
    format: str = ".3g"
    """A format specification for the values, which are written in the cells where they fit."""
    shades: FloatArray | None = None
    """Decides the colors in place of `values`. A cell whose shade is NaN is left blank."""
    left: float = 0.0
    top: float = 0.0
    keys: IntArray | None = None
    """Shaped as `values`; -1 where a cell cannot be picked."""
    rows: IntArray | None = None
    row_cells: IntArray | None = None
    """For each of the table rows in `rows`, the flat index of the cell that picks it."""
    texts: NDArray[np.object_] | None = None
    """Shaped as `values`: what is written in a cell in place of its value, or None."""
    details: dict[str, FloatArray] = field(default_factory=dict)
    """By name, further numbers of each cell, for hovering and for the saved data."""


@dataclass(frozen=True)
class Highlight:
    """An outline around the heat map cell at (x, y)."""

    x: float
    y: float
    name: str = ""
    color: Color = Role.ERROR


@dataclass(frozen=True)
class Reference:
    """A dashed line across the plot: at x, at y, or with neither, the diagonal y = x."""

    x: float | None = None
    y: float | None = None
    name: str = ""
    color: Color = Role.MUTED


@dataclass(frozen=True, eq=False)
class Segments:
    """Straight lines from (x, y) to (to_x, to_y): a dendrogram, loadings, errors."""

    x: FloatArray
    y: FloatArray
    to_x: FloatArray
    to_y: FloatArray
    name: str = ""
    color: Color = Role.MUTED
    arrows: bool = False
    captions: tuple[str, ...] = ()
    """Written at each segment's end where there is room."""


@dataclass(frozen=True, eq=False)
class Boxes:
    """A tree of text boxes, each at most one unit wide and high. Text too small to read appears on zooming in."""

    x: FloatArray
    y: FloatArray
    texts: tuple[str, ...]
    """May hold line breaks."""
    parents: IntArray
    """The box that each is joined to, or -1."""
    colors: tuple[Color, ...]
    captions: tuple[str, ...] = ()
    """Written on the connector that leads to each box."""


@dataclass(frozen=True, eq=False)
class Marker:
    """A handle that can be dragged along a curve. Releasing it reports the value of the vertex under it."""

    x: FloatArray
    y: FloatArray
    values: FloatArray
    at: tuple[float, float]
    """Where it stands now."""
    name: str = ""
    value_name: str = ""
    color: Color = 0


@dataclass(frozen=True, eq=False)
class Ruler:
    """A level scale at y, with a tick at each x. A tick without a text is a small one."""

    y: float
    x: FloatArray
    texts: tuple[str, ...]
    """The outermost are always written, and the others in this order where there is room."""
    categories: bool = False
    """No text may be left out, so those that would overlap are listed together."""
    name: str = ""


@dataclass(frozen=True)
class SideText:
    """A column to the right of the plot, with a text for each category of y. The y axis leaves room for its heading."""

    heading: str
    texts: tuple[str, ...]
    name: str = ""


@dataclass(frozen=True, eq=False)
class Surface:
    """Values on a grid, colored through the chart's scale, with contour lines. The grid ascends."""

    x: FloatArray
    y: FloatArray
    values: FloatArray
    """y by x."""
    name: str = ""


Mark = (
    Line
    | Bundle
    | Points
    | Bars
    | Heatmap
    | Highlight
    | Reference
    | Segments
    | Boxes
    | Marker
    | Ruler
    | SideText
    | Surface
)
Listed = Line | Bundle | Points | Bars | Highlight | Reference | Segments | Marker
"""The marks that a legend can show."""


@dataclass(frozen=True)
class Style:
    """How the user wants a chart drawn. Plots never set it."""

    font: str = ""
    size: float | None = None
    """In points."""
    palette: str = "color-blind"
    colors: tuple[tuple[int, str], ...] = ()
    """Series that have a color of their own, as #rrggbb."""
    legend: str = "auto"
    grid: bool = False
    """In print."""


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    """Drawn in this order."""
    subtitle: str = ""
    """Facts joined by " · ", such as the model and the rows."""
    footnote: str = ""
    """Sentences that describe the figure. On paper they are its caption."""
    scale: ColorScale | None = None
    """Needed by heat maps, and by points with values."""
    equal_aspect: bool = False
    """A unit is as long on x as on y."""
    legend_title: str = ""
    row_numbers: IntArray | None = None
    """What the table's rows are called, where that is not their place counted from 1."""
    advice: str = ""
    """Sentences for whoever looks at the screen: what to make of it, or what to try. Paper leaves them out."""
    style: Style = Style()
    panels: "tuple[Chart, ...]" = ()
    """A combined figure is these alone, lettered a, b, c, in rows of `columns`."""
    columns: int = 1

    def numbers_of(self, rows: IntArray) -> IntArray:
        return rows + 1 if self.row_numbers is None else self.row_numbers[rows]


def legend_marks(chart: Chart) -> list[Listed]:
    marks = [mark for mark in chart.marks if isinstance(mark, Listed) and mark.name]
    return [mark for mark in marks if not isinstance(mark, Points | Bundle) or mark.in_legend]
