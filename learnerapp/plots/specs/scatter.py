"""The rows by two of their columns or by many, with the mistakes of a classifier marked."""

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, complete, literal_choices
from learnerapp.common.tasks import Task
from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.data.dataset import UNSEEN
from learnerapp.data.table import Kind
from learnerapp.explain.refitting import balanced_order
from learnerapp.plots.specs.base import Drawing, View
from learnerapp.plots.specs.colors import Color, Role
from learnerapp.plots.specs.marks import Axis, Bundle, Chart, ColorScale, Mark, Points
from learnerapp.plots.specs.sources import PlottedRows, gap_note, predictor_choices, sample_of, sentences

_MOST_SEGMENTS = 5_000
_NOTHING = np.empty(0)

_SHOW = Parameter(
    "show",
    N_("Show"),
    N_("The data alone, or which rows the selected model predicts correctly."),
    "choice",
    "predictions",
    choices=(
        Choice("predictions", N_("Model predictions")),
        Choice("wrong", N_("Incorrect predictions only")),
        Choice("data", N_("Data")),
    ),
)
_SCALING = Parameter(
    "scaling",
    N_("Scaling"),
    N_("How predictors with different units are put on one axis."),
    "choice",
    "range",
    choices=(Choice("range", N_("Range 0 to 1")), Choice("z-score", N_("Z-score")), Choice("none", N_("None"))),
)


def _class_color(code: int) -> Color:
    return Role.TEXT if code == UNSEEN else code


def _verdicts(sample: PlottedRows, show: str) -> tuple[BoolArray, BoolArray]:
    """The rows to draw plainly, and those to draw as mistakes."""
    wrong = np.zeros(len(sample.rows), dtype=bool) if sample.predicted is None else sample.predicted != sample.truth
    return ~wrong & (show != "wrong" or sample.predicted is None), wrong


def _mistakes_name(wrong: BoolArray) -> str:
    return _("Incorrect ({count})").format(count=int(wrong.sum()))


def _scatter_options(view: View) -> tuple[Parameter, ...]:
    dataset = view.study.dataset
    choices = (*predictor_choices(view), *literal_choices([dataset.response.name]))
    numbers_first = sorted(dataset.predictors, key=lambda v: (v.kind is Kind.CATEGORY, v.low == v.high))
    x, y = (*numbers_first, dataset.response)[:2]
    axes = (
        Parameter("x", N_("X axis"), N_("What runs from left to right."), "choice", x.name, choices=choices),
        Parameter("y", N_("Y axis"), N_("What runs from bottom to top."), "choice", y.name, choices=choices),
    )
    return (*axes, _SHOW) if dataset.classes else axes


def _scatter(view: View) -> Chart:
    options = complete(_scatter_options(view), view.options)
    show = str(options.get("show", "data"))
    sample = sample_of(view, show != "data")
    (x_axis, x), (y_axis, y) = sample.along(str(options["x"])), sample.along(str(options["y"]), seed=1)
    response, scale = sample.source.response.label, None
    if view.study.task is Task.CLASSIFICATION:
        marks = _class_points(sample, x, y, show)
    else:
        marks = [Points(x, y, values=sample.truth, rows=sample.table_rows)]
        scale = ColorScale(response, float(sample.truth.min()), float(sample.truth.max()))
    footnote = sentences(gap_note(x, y), sample.note)
    return Chart(_("Scatter plot"), x_axis, y_axis, (*marks,), sample.subtitle, footnote, scale, legend_title=response)


def _class_points(sample: PlottedRows, x: FloatArray, y: FloatArray, show: str) -> list[Points]:
    (plain, wrong), truth, rows = _verdicts(sample, show), sample.truth, sample.table_rows
    points, crosses = [], []
    guesses = np.array([_("Predicted as {name}").format(name=name) for name in sample.source.classes], dtype=object)
    for code, name in sample.classes():
        color, own, missed = _class_color(code), plain & (truth == code), wrong & (truth == code)
        points.append(Points(x[own], y[own], name, color, rows=rows[own]))
        if sample.predicted is not None and missed.any():
            labels = tuple(guesses[sample.predicted[missed].astype(np.int64)])
            crosses.append(
                Points(x[missed], y[missed], name, color, None, "cross", rows[missed], labels=labels, in_legend=False)
            )
    if sample.predicted is not None:
        crosses.append(Points(_NOTHING, _NOTHING, _mistakes_name(wrong), Role.TEXT, symbol="cross"))
    return points + crosses


def _parallel_options(view: View) -> tuple[Parameter, ...]:
    choices = predictor_choices(view)
    first_help, count_help = N_("The predictor at the left."), N_("How many predictors to show, in the table's order.")
    first = Parameter("first", N_("First predictor"), first_help, "choice", choices[0].id, choices=choices)
    return first, Parameter("count", N_("Predictors"), count_help, "integer", 10, low=2, high=500), _SCALING, _SHOW


def _parallel(view: View) -> Chart:
    options: Settings = complete(_parallel_options(view), view.options)
    sample = sample_of(view, options["show"] != "data")
    names = sample.source.names
    if len(names) < 2:
        raise InputError("chart-needs-predictors", "This plot needs at least two predictors.")
    first = min(names.index(options["first"]), len(names) - 2)
    columns = slice(first, first + options["count"])
    y_axis, y = _scaled(sample, columns, options["scaling"])
    x = np.arange(y.shape[1], dtype=np.float64)

    plain, wrong = _verdicts(sample, options["show"])
    truth, wanted = sample.truth, np.flatnonzero(plain | wrong)
    drawn = np.zeros(len(truth), dtype=bool)
    drawn[wanted[balanced_order(truth[wanted], view.study.setup.seed)[: max(40, _MOST_SEGMENTS // len(x))]]] = True
    marks: list[Mark] = [
        Bundle(x, y[own], name, _class_color(code), dashed, sample.table_rows[own], in_legend=not dashed)
        for dashed, chosen in ((False, plain), (True, wrong))
        for code, name in sample.classes()
        for own in [drawn & chosen & (truth == code)]
    ]
    if sample.predicted is not None:
        marks.append(Bundle(x, y[:0], _mistakes_name(wrong), Role.TEXT, dashed=True))

    notes = []
    if drawn.sum() < len(wanted):
        text = _("A random sample of {shown} of the {count} rows, with the classes in proportion.")
        notes.append(text.format(shown=drawn.sum(), count=len(wanted)))
    if len(x) < len(names):
        text = _("Predictors {first} to {last} of {count}.")
        notes.append(text.format(first=first + 1, last=first + len(x), count=len(names)))
    if any(variable.kind is Kind.CATEGORY for variable in sample.source.predictors[columns]):
        notes.append(_("Categories are spaced evenly, in their order."))
    return Chart(
        _("Parallel coordinates"),
        Axis(categories=tuple(each.label for each in sample.source.predictors[columns]), limits=(-0.25, len(x) - 0.75)),
        y_axis,
        tuple(marks),
        sample.subtitle,
        sentences(*notes, sample.note),
        legend_title=sample.source.response.label,
    )


def _scaled(sample: PlottedRows, columns: slice, scaling: str) -> tuple[Axis, FloatArray]:
    values = sample.source.x[sample.rows, columns]
    if scaling == "none":
        return Axis(_("Value")), values
    known = np.ma.masked_invalid(values)
    if scaling == "range":
        axis, origin, unit = Axis(_("Position in the range"), percent=True), known.min(axis=0), np.ma.ptp(known, axis=0)
    else:
        axis, origin, unit = Axis(_("Standardized value")), known.mean(axis=0), known.std(axis=0, ddof=1)
    return axis, (values - origin.filled(0)) / np.where(unit.filled(0) > 0, unit.filled(0), 1)


SCATTER = Drawing(_scatter, options=_scatter_options)
PARALLEL = Drawing(_parallel, options=_parallel_options)
