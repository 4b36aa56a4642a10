"""The correlations between the numeric columns, as a heat map."""

from dataclasses import replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, complete, still_valid
from learnerapp.common.tasks import Task
from learnerapp.data.table import Kind
from learnerapp.explore.correlation import Correlations, correlations
from learnerapp.explore.description_text import NOT_INDEPENDENT
from learnerapp.explore.groups import rows_are_independent, subset_of, subset_options
from learnerapp.jobs.job import Call, job_progress
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.marks import Axis, Chart, ColorScale, Heatmap
from learnerapp.plots.specs.sources import sentences

_MOST_COLUMNS = 500
_COEFFICIENT = Parameter(
    "coefficient",
    N_("Correlation"),
    N_("Pearson measures straight-line relations. Spearman uses ranks, so it suits curves and resists outliers."),
    "choice",
    "pearson",
    choices=(Choice("pearson", N_("Pearson")), Choice("spearman", N_("Spearman"))),
)
_SIGNIFICANCE = Parameter(
    "significance",
    N_("Significance"),
    N_("Among many pairs, some reach p < 0.05 by chance. The adjustment limits the share of such false findings."),
    "choice",
    "p",
    choices=(Choice("p", N_("p-values")), Choice("adjusted", N_("Adjusted p-values (FDR)")), Choice("off", N_("Off"))),
)
_STARS = {"***": 0.001, "**": 0.01, "*": 0.05}


def _chosen(view: View) -> tuple[str, ...]:
    return subset_of(view.study, still_valid(subset_options(view.study), view.options))


def _numeric(view: View) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The chosen predictors that are not categories, and the response if it is a quantity."""
    setup, numeric = view.study.setup, {c.name for c in view.study.table.columns if c.kind is not Kind.CATEGORY}
    response = (setup.response,) if setup.response and setup.task is Task.REGRESSION else ()
    return tuple(name for name in _chosen(view) if name in numeric), response


def _options(view: View) -> tuple[Parameter, ...]:
    options, count = (_COEFFICIENT, *subset_options(view.study), _SIGNIFICANCE), len(view.study.setup.predictors)
    if count <= _MOST_COLUMNS:
        return options
    help = N_("A map of a wide table begins at this one of its numeric predictors.")
    return *options, Parameter("first_column", N_("From column"), help, "integer", 1, low=1, high=count - 1)


def _first(view: View) -> int:
    options: Settings = complete(_options(view), view.options)
    count = len(_numeric(view)[0])
    return min(options.get("first_column", 1), count - 1) - 1 if count > _MOST_COLUMNS else 0


def _request(view: View) -> Request:
    predictors, response = _numeric(view)
    names = predictors[_first(view) :][:_MOST_COLUMNS] + response
    if len(names) < 2:
        raise InputError("chart-needs-numbers", "This plot needs at least two numeric columns.")
    arguments = (names, str(complete(_options(view), view.options)["coefficient"]))
    return Request(arguments, Call(correlations, view.study.table, *arguments, job_progress))


def _cells(view: View, found: Correlations) -> tuple[Heatmap, list[str]]:
    """Stars take the place of the values above the diagonal, which those below it repeat."""
    cells = Heatmap(found.values, _("Correlation"), "z.2f", details={"n": found.counts})
    significance = complete(_options(view), view.options)["significance"]
    if significance == "off":
        return cells, []
    if not rows_are_independent(view.study):
        return cells, [_(NOT_INDEPENDENT)]
    adjusted = significance == "adjusted"
    p = found.adjusted_p if adjusted else found.p
    texts = np.select([p < level for level in _STARS.values()], list(_STARS), "").astype(object)
    texts[np.tril_indices(len(p))] = None
    details = {"n": found.counts, "p": found.p} | ({_("Adjusted p"): p} if adjusted else {})
    how = _("The p-values are adjusted by the Benjamini–Hochberg method.") if adjusted else ""
    return replace(cells, texts=texts, details=details), [
        _("Above the diagonal: * p < 0.05, ** p < 0.01, *** p < 0.001."),
        how,
    ]


def _build(view: View) -> Chart:
    found: Correlations = view.analysis
    study, first = view.study, _first(view)
    method = _COEFFICIENT.show(str(complete(_options(view), view.options)["coefficient"]))
    count, (cells, notes) = len(_numeric(view)[0]), _cells(view, found)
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
    if count < len(_chosen(view)):
        notes.append(_("Categories are left out."))
    return Chart(
        _("Correlation"),
        Axis(categories=found.names),
        Axis(categories=found.names, reversed=True),
        (cells,),
        f"{study.table.name} · {method}",
        sentences(*notes),
        ColorScale(_("Correlation"), -1, 1, diverging=True),
    )


CORRELATION = Drawing(_build, options=_options, request=_request)
