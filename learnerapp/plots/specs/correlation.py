"""The correlations between the numeric columns, as a heat map."""

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, complete
from learnerapp.common.tasks import Task
from learnerapp.data.table import Kind
from learnerapp.explore.correlation import Correlations, correlations
from learnerapp.jobs.job import Call, job_progress
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.marks import Axis, Chart, ColorScale, Heatmap
from learnerapp.plots.specs.sources import sentences
from learnerapp.study.study import Study

_MOST_COLUMNS = 500
_COEFFICIENT = Parameter(
    "coefficient",
    N_("Correlation"),
    N_("Pearson measures straight-line relations. Spearman uses ranks, so it suits curves and resists outliers."),
    "choice",
    "pearson",
    choices=(Choice("pearson", N_("Pearson")), Choice("spearman", N_("Spearman"))),
)


def _numeric(study: Study) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The predictors that are not categories, and the response if it is a quantity."""
    setup, numeric = study.setup, {column.name for column in study.table.columns if column.kind is not Kind.CATEGORY}
    response = (setup.response,) if setup.response and setup.task is Task.REGRESSION else ()
    return tuple(name for name in setup.predictors if name in numeric), response


def _options(view: View) -> tuple[Parameter, ...]:
    count = len(_numeric(view.study)[0])
    if count <= _MOST_COLUMNS:
        return (_COEFFICIENT,)
    help = N_("A map of a wide table begins at this one of its numeric predictors.")
    return _COEFFICIENT, Parameter("first_column", N_("From column"), help, "integer", 1, low=1, high=count - 1)


def _first(view: View) -> int:
    options: Settings = complete(_options(view), view.options)
    return options.get("first_column", 1) - 1


def _request(view: View) -> Request:
    predictors, response = _numeric(view.study)
    names = predictors[_first(view) :][:_MOST_COLUMNS] + response
    if len(names) < 2:
        raise InputError("chart-needs-numbers", "This plot needs at least two numeric columns.")
    arguments = (names, str(complete(_options(view), view.options)["coefficient"]))
    return Request(arguments, Call(correlations, view.study.table, *arguments, job_progress))


def _build(view: View) -> Chart:
    found: Correlations = view.analysis
    study, first = view.study, _first(view)
    method = _COEFFICIENT.show(str(complete(_options(view), view.options)["coefficient"]))
    count, notes = len(_numeric(study)[0]), []
    if count > _MOST_COLUMNS:
        text = _("Predictors {first} to {last} of {count}.")
        notes.append(text.format(first=first + 1, last=min(first + _MOST_COLUMNS, count), count=count))
    if found.fewest_rows < len(study.table):
        text = _("Each pair uses the rows in which both have a value, at the fewest {count}.")
        notes.append(text.format(count=found.fewest_rows))
    if found.ranked_once:
        notes.append(_("Each column was ranked once, so pairs with gaps are approximate."))
    if np.isnan(found.values).any():
        notes.append(_("A cell is blank where a column is constant or the rows are too few."))
    if count < len(study.setup.predictors):
        notes.append(_("Categories are left out."))
    return Chart(
        _("Correlation"),
        Axis(categories=found.names),
        Axis(categories=found.names, reversed=True),
        (Heatmap(found.values, _("Correlation"), "z.2f"),),
        f"{study.table.name} · {method}",
        sentences(*notes),
        ColorScale(_("Correlation"), -1, 1, diverging=True),
    )


CORRELATION = Drawing(_build, options=_options, request=_request)
