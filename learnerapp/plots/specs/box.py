"""One column in each class or set, as box plots over the rows' points."""

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Parameter, Settings, complete, literal_choices
from learnerapp.common.types import FloatArray
from learnerapp.common.units import state_p
from learnerapp.data.table import Kind
from learnerapp.explore.description import ColumnSummary, summary_of
from learnerapp.explore.description_text import NOT_INDEPENDENT, TESTS
from learnerapp.explore.groups import GroupedRows, grouped_rows, grouping_options, rows_described, variables_of
from learnerapp.jobs.job import Call
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.marks import Axis, Chart, Line, Mark, Points, Segments
from learnerapp.plots.specs.sources import gap_note, sentences

_HALF_WIDTH, _REACH = 0.26, 1.5
_MOST_POINTS = 1_000
_LOG = Parameter("log", N_("Log scale"), N_("It spreads out skewed values. All must be above 0."), "switch", False)


def _options(view: View) -> tuple[Parameter, ...]:
    study = view.study
    numbers = [variable for variable in variables_of(study).values() if variable.kind is not Kind.CATEGORY]
    if not numbers:
        raise InputError("chart-needs-number", "This plot needs a numeric column.")
    choices = literal_choices(variable.name for variable in numbers)
    default = study.setup.response if numbers[-1].name == study.setup.response else choices[0].id
    help = N_("Shows every row, and not only those beyond the whiskers.")
    return (
        Parameter("column", N_("Column"), N_("The column to plot."), "choice", default, choices=choices),
        *grouping_options(study),
        Parameter("every_point", N_("All points"), help, "switch", len(study.table) <= _MOST_POINTS),
        _LOG,
    )


def _rows(view: View) -> tuple[Settings, GroupedRows]:
    options: Settings = complete(_options(view), view.options)
    return options, grouped_rows(view.study, [options["column"]], options)


def compare_groups(rows: GroupedRows) -> ColumnSummary:
    return summary_of(rows.columns[0], rows, "auto")


def _request(view: View) -> Request:
    return Request((), Call(compare_groups, _rows(view)[1]))


def _build(view: View) -> Chart:
    options, rows = _rows(view)
    column, jitter = rows.columns[0], np.random.default_rng(0)
    known = ~np.isnan(column.values)
    if not known.any():
        raise InputError("chart-empty-column", "The column “{name}” has no values.", name=column.name)
    if options["log"] and (column.kind is Kind.DATE or column.values[known].min() <= 0):
        raise InputError("chart-needs-positive", "A log scale needs numbers above 0.")
    points, boxes, names = list[Mark](), list[Mark](), []
    for place, name in enumerate(rows.names):
        members = np.flatnonzero(known & (rows.groups == place))
        names.append(f"{name} (n = {len(members)})")
        if len(members):
            values = column.values[members]
            low, high, box = _box(values, place)
            shown = members if options["every_point"] else members[(values < low) | (values > high)]
            across = place + jitter.uniform(-0.18, 0.18, len(shown)) * options["every_point"]
            own = rows.table_rows[shown]
            points.append(Points(across, column.values[shown], color=place, rows=own if (own >= 0).all() else None))
            boxes += box
    label = rows.by.label if rows.by else ""
    return Chart(
        _("Box plot"),
        Axis(label, categories=tuple(names), limits=(-0.6, len(names) - 0.4)),
        Axis(column.label, log=options["log"], dates=column.kind is Kind.DATE),
        (*points, *boxes),
        rows_described(view.study, options) or view.study.table.name,
        sentences(
            _("Boxes show the median and quartiles; whiskers reach the last value within 1.5 interquartile ranges."),
            _test_note(rows, view.analysis),
            gap_note(column.values),
        ),
    )


def _box(values: FloatArray, place: int) -> tuple[float, float, list[Mark]]:
    """The ends of the whiskers, and the marks."""
    first, median, third = np.quantile(values, [0.25, 0.5, 0.75])
    reach = _REACH * (third - first)
    low, high = min(first, values[values >= first - reach].min()), max(third, values[values <= third + reach].max())
    left, right, cap = place - _HALF_WIDTH, place + _HALF_WIDTH, _HALF_WIDTH / 2
    strokes = [
        *((left, y, right, y) for y in (first, third)),
        *((x, first, x, third) for x in (left, right)),
        *((place, edge, place, end) for edge, end in ((first, low), (third, high))),
        *((place - cap, end, place + cap, end) for end in (low, high)),
    ]
    x, y, to_x, to_y = np.array(strokes).T
    middle = Line(np.array([left, right]), np.array([median, median]), color=Role.TEXT)
    return low, high, [Segments(x, y, to_x, to_y, color=Role.TEXT), middle]


def _test_note(rows: GroupedRows, summary: ColumnSummary) -> str:
    if found := summary.comparison:
        return _("{test}: {p}.").format(test=_(TESTS[found.method][1]), p=state_p(found.p))
    return _(NOT_INDEPENDENT) if len(rows.names) > 1 and not rows.independent else ""


BOX_PLOT = Drawing(_build, options=_options, request=_request)
