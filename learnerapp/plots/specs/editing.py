"""The user's edits, applied to any chart's plain data.

Edits are values by key. The style's keys are the ids of STYLE. Every other key is a part of the chart with the text
that the app gives it, as in "x:Recall", so an edit can never end up on an axis that has come to show something else.
"""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from learnerapp.common.display_names import displayed_term, displaying
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Settings, Value, still_valid
from learnerapp.plots.specs.marks import Axis, Boxes, Bundle, Chart, Listed, Mark, Points, Style, legend_marks
from learnerapp.study.figures import FigureSpec
from learnerapp.study.study import Study

FONT = "font"
"""The key of the font's family, which depends on the computer and so is no choice."""
STYLE = (
    Parameter(
        "size",
        N_("Font size (pt)"),
        N_("The size in print of the axes' text and the legend. Auto is 8 pt, which suits most journals."),
        "number",
        None,
        low=5,
        high=36,
        automatic=lambda shape: None,
    ),
    Parameter(
        "colors",
        N_("Colors"),
        N_("Grayscale tells series apart by dashes, markers and hatching."),
        "choice",
        "color-blind",
        choices=(
            Choice("color-blind", N_("Color-blind safe")),
            Choice("contrast", N_("Color-blind safe, strong")),
            Choice("classic", N_("Classic")),
            Choice("grayscale", N_("Grayscale")),
        ),
    ),
    Parameter(
        "legend",
        N_("Legend"),
        N_("In a saved figure, Auto takes a free corner if there is one."),
        "choice",
        "auto",
        choices=(
            Choice("auto", N_("Auto")),
            Choice("above", N_("Above the plot")),
            Choice("beside", N_("Beside the plot")),
            Choice("upper-left", N_("Upper left")),
            Choice("upper-right", N_("Upper right")),
            Choice("lower-left", N_("Lower left")),
            Choice("lower-right", N_("Lower right")),
            Choice("none", N_("None")),
        ),
    ),
    Parameter("grid", N_("Grid lines in print"), N_("The window always shows them."), "switch", False),
    Parameter("show_title", N_("Title in print"), N_("Journals want it in the caption instead."), "switch", False),
    Parameter(
        "show_notes",
        N_("Notes in print"),
        N_("The model, the rows and the notes stay in the picture, as in the window."),
        "switch",
        False,
    ),
)
SHARED_STYLE = (FONT, "size", "colors", "grid")
"""What the figures of one paper have in common."""
COLOR = re.compile(r"#[0-9a-fA-F]{6}")
_LIMITS = {"x_low": N_("X from"), "x_high": N_("X to"), "y_low": N_("Y from"), "y_high": N_("Y to")}


def edit_key(part: str, original: str) -> str:
    """The parts: title, x, y, scale, legend, name (an entry or a category), color, and x_low, y_high and so on."""
    return f"{part}:{original}"


def labels_of(chart: Chart) -> dict[str, str]:
    """By part, the text of those that a chart has once."""
    labels = {"title": chart.title} | {part: axis.label for part, axis in axes_of(chart).items()}
    labels |= {"scale": chart.scale.label} if chart.scale and chart.scale.bar else {}
    return labels | ({"legend": chart.legend_title} if legend_marks(chart) else {})


def axes_of(chart: Chart) -> dict[str, Axis]:
    return {part: axis for part, axis in (("x", chart.x), ("y", chart.y)) if not axis.hidden}


def names_of(chart: Chart) -> list[str]:
    """The legend's entries, and then the categories."""
    return [*dict.fromkeys([*(mark.name for mark in legend_marks(chart)), *chart.x.categories, *chart.y.categories])]


def series_of(chart: Chart) -> dict[str, int]:
    """By name, the series that have a color of the palette. Of those without a name, only the first color counts."""
    shaded = [mark for mark in chart.marks if isinstance(mark, Points | Bundle) and mark.values is not None]
    marks = (mark for mark in chart.marks if isinstance(mark, Listed) and mark not in shaded)
    return {mark.name: mark.color for mark in marks if isinstance(mark.color, int) and (mark.name or mark.color == 0)}


def text_of(edits: Settings, part: str, original: str) -> str:
    value = edits.get(edit_key(part, original))
    return value if isinstance(value, str) else original


def limit_parameters(chart: Chart) -> tuple[Parameter, ...]:
    """For the axes of numbers. Their values are as the axis shows them, so 50 is 50%."""
    help, axes = N_("Leave it empty to fit the data."), axes_of(chart)
    return tuple(
        Parameter(id, label, help, "number", None, automatic=lambda shape: None)
        for id, label in _LIMITS.items()
        if (axis := axes.get(id[0])) and not (axis.categories or axis.dates)
    )


def limit_edit(chart: Chart, id: str, value: Value) -> tuple[str, float | None]:
    """The key and value of the edit, from one of limit_parameters()."""
    axis = axes_of(chart)[id[0]]
    return edit_key(id, axis.label), None if value is None else float(value) / (100 if axis.percent else 1)


def limits_of(chart: Chart, edits: Settings) -> dict[str, float | None]:
    """The reverse of limit_edit()."""
    axes = {each.id: axes_of(chart)[each.id[0]] for each in limit_parameters(chart)}
    values = {id: _limit(edits.get(edit_key(id, axis.label))) for id, axis in axes.items()}
    return {id: value * 100 if value and axes[id].percent else value for id, value in values.items()}


def check_limits(chart: Chart, edits: Settings) -> None:
    limits = limits_of(chart, edits)
    for part, axis in axes_of(chart).items():
        ends = [end for end in (limits.get(f"{part}_low"), limits.get(f"{part}_high")) if end is not None]
        if len(ends) == 2 and ends[0] >= ends[1]:
            raise InputError("limits-reversed", "An axis must run from a lower number to a higher one.")
        if axis.log and min(ends, default=1) <= 0:
            raise InputError("limits-not-positive", "The limits of a logarithmic axis must be above 0.")


def with_display_names(study: Study, chart: Chart) -> Chart:
    """Axis labels have them already, from the `label` of their column."""
    with displaying(study.presentation.names):
        return with_names(chart, displayed_term, lambda name: name) if study.presentation.names else chart


def as_edited(study: Study, chart: Chart, spec: FigureSpec) -> Chart:
    """As the window shows it."""
    return edited(with_display_names(study, chart), study.presentation.edits_of(spec))


def edited(chart: Chart, edits: Settings) -> Chart:
    """Edits may come from a file, so those that make no sense are passed over."""
    if not edits:
        return chart

    text = partial(text_of, edits)

    def name(original: str) -> str:
        return text("name", original) if original else ""

    def axis(part: str, original: Axis) -> Axis:
        low, high = (_limit(edits.get(edit_key(f"{part}_{end}", original.label))) for end in ("low", "high"))
        return replace(original, label=text(part, original.label), bounds=(low, high))

    style, font = still_valid(STYLE, edits), edits.get(FONT)
    own = [(series, str(edits.get(edit_key("color", name)))) for name, series in series_of(chart).items()]
    chart = with_names(chart, name, name)
    return replace(
        chart,
        title=text("title", chart.title),
        x=axis("x", chart.x),
        y=axis("y", chart.y),
        scale=chart.scale and replace(chart.scale, label=text("scale", chart.scale.label)),
        legend_title=text("legend", chart.legend_title),
        style=Style(
            font if isinstance(font, str) else "",
            None if style["size"] is None else float(style["size"]),
            str(style["colors"]),
            tuple((series, color) for series, color in own if COLOR.fullmatch(color)),
            str(style["legend"]),
            bool(style["grid"]),
        ),
    )


def with_names(chart: Chart, category: Callable[[str], str], series: Callable[[str], str]) -> Chart:
    """With new text for its categories and the captions among its marks, and for the marks' names."""

    def renamed(mark: Mark) -> Mark:
        if isinstance(mark, Boxes):
            return replace(mark, texts=tuple(map(category, mark.texts)))
        captions = {"captions": tuple(map(category, mark.captions))} if hasattr(mark, "captions") else {}
        return replace(mark, name=series(mark.name), **captions)  # type: ignore[arg-type]

    x, y = (replace(axis, categories=tuple(map(category, axis.categories))) for axis in (chart.x, chart.y))
    return replace(chart, x=x, y=y, marks=tuple(map(renamed, chart.marks)))


def _limit(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else None
