"""The model's average answer over two predictors: a contour map, a line for each category, or a table of cells."""

from dataclasses import replace

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Parameter, Settings, complete
from learnerapp.data.splits.split import sample_rows
from learnerapp.data.table import Kind, show_value
from learnerapp.explain.dependence import JointDependence, Sweep, joint_dependence
from learnerapp.jobs.job import Call, job_progress
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.explaining import STRONGEST, chosen_output, class_options, output_name, predictor_option
from learnerapp.plots.specs.marks import Axis, Chart, ColorScale, Heatmap, Line, Mark, Points, Surface
from learnerapp.plots.specs.sources import fitted_pipeline, sentences, trained_card

_MOST_POINTS = 300
_ROWS = Parameter(
    "show_rows", N_("Show the rows"), N_("Far from all rows, the model is only guessing."), "switch", True
)


def _options(view: View) -> tuple[Parameter, ...]:
    first = predictor_option(view)
    return first, replace(first, id="second", label=N_("Second predictor")), *class_options(view), _ROWS


def _request(view: View) -> Request:
    options, names = complete(_options(view), view.options), view.study.dataset.names
    first, second = (
        None if options[id] == STRONGEST.id else names.index(options[id]) for id in ("predictor", "second")
    )
    call = Call(joint_dependence, view.study.problem, fitted_pipeline(view), first, second, job_progress)
    return Request((first, second), call)


def _build(view: View) -> Chart:
    options: Settings = complete(_options(view), view.options)
    found: JointDependence = view.analysis
    card, dataset, output = trained_card(view), view.study.dataset, chosen_output(view, options)
    (across, up), values, label = (
        found.sweeps,
        found.means[:, :, output].T,
        output_name(dataset, card.recipe.probabilities, output),
    )
    if across.discrete and not up.discrete:
        across, up, values = up, across, values.T
    notes = [_("Averages over {count} training rows.").format(count=found.rows)]
    if not across.discrete:
        notes.append(_("Numbers run from their 1st to their 99th percentile."))
    notes += (
        _("{name} has rarer categories too.").format(name=own.variable.label) for own in found.sweeps if own.partial
    )
    scale = ColorScale(label, float(values.min()), float(values.max()))
    chart = Chart(_("Partial dependence on two predictors"), _axis(across), _axis(up), (), card.title, scale=scale)

    marks: list[Mark]
    if across.discrete:
        marks = [Heatmap(values)]
    elif up.discrete:
        marks = [Line(across.values, values[index], name, index) for index, name in enumerate(_names(up))]
        chart = replace(chart, y=Axis(label), scale=None, legend_title=up.variable.label)
    else:
        marks = [Surface(across.values, up.values, values)]
        if options[_ROWS.id]:
            rows = sample_rows(np.arange(len(across.seen)), _MOST_POINTS, view.study.setup.seed)
            own = dataset.table_rows[view.study.problem.split.rows[rows]]
            marks.append(Points(across.seen[rows], up.seen[rows], color=Role.MUTED, symbol="dot", rows=own))
            notes.append(_("Dots mark {count} training rows.").format(count=len(rows)))
    return replace(chart, marks=tuple(marks), footnote=sentences(*notes))


def _names(sweep: Sweep) -> tuple[str, ...]:
    return tuple(show_value(value, sweep.variable.kind, sweep.variable.levels) for value in sweep.values.tolist())


def _axis(sweep: Sweep) -> Axis:
    if sweep.discrete:
        return Axis(sweep.variable.label, categories=_names(sweep))
    ends = float(sweep.values[0]), float(sweep.values[-1])
    return Axis(sweep.variable.label, dates=sweep.variable.kind is Kind.DATE, limits=ends)


JOINT_DEPENDENCE = Drawing(_build, options=_options, request=_request)
