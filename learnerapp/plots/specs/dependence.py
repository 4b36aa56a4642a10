"""Partial dependence: the model's average answer along one predictor, over the curves of single rows."""

from dataclasses import replace

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, complete
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Variable
from learnerapp.data.splits.split import sample_rows
from learnerapp.data.table import Kind
from learnerapp.explain.dependence import Dependence, partial_dependence
from learnerapp.jobs.job import Call, job_progress
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.explaining import (
    STRONGEST,
    chosen_output,
    class_options,
    output_name,
    predictor_option,
    sample_note,
)
from learnerapp.plots.specs.marks import Axis, Bundle, Chart, Line, Mark, show_number
from learnerapp.plots.specs.sources import fitted_pipeline, sentences, trained_card

_MOST_CURVES = 100
_CURVES = (
    Choice("rows", N_("Average and single rows")),
    Choice("centered", N_("Change from the first value")),
    Choice("average", N_("Average only")),
)
_CLASSES = Choice("classes", N_("Average of every class"))


def _options(view: View) -> tuple[Parameter, ...]:
    classes = class_options(view)
    help = N_("Curves of single rows that are not parallel show that the predictor interacts with others.")
    curves = Parameter("curves", N_("Show"), help, "choice", "rows", choices=_CURVES + (_CLASSES,) * len(classes))
    return predictor_option(view), *classes, curves


def _request(view: View) -> Request:
    name = complete(_options(view), view.options)["predictor"]
    predictor = None if name == STRONGEST.id else view.study.dataset.names.index(name)
    return Request(
        (predictor,), Call(partial_dependence, view.study.problem, fitted_pipeline(view), predictor, job_progress)
    )


def _build(view: View) -> Chart:
    options: Settings = complete(_options(view), view.options)
    found: Dependence = view.analysis
    card, dataset, output = trained_card(view), view.study.dataset, chosen_output(view, options)
    variable, show = found.variable, options["curves"]
    axis, x = _along(variable, found)
    dots = variable.kind is Kind.CATEGORY or len(x) == found.distinct
    label, notes = output_name(dataset, card.recipe.probabilities, output), _notes(view, found)

    marks: list[Mark] = []
    if show == _CLASSES.id:
        label = _("Probability") if card.recipe.probabilities else _("Score")
        means = found.curves.mean(axis=0)
        marks += [Line(x, means[:, index], name, index, dots=dots) for index, name in enumerate(dataset.classes)]
    else:
        curves = found.curves[:, :, output]
        if show == "centered":
            curves, label = curves - curves[:, :1], _("{output}, change").format(output=label)
        elif found.at_gap is not None:
            text = _("With the value missing, the average is {value}.")
            notes.append(text.format(value=show_number(found.at_gap[output])))
        if show != "average":
            drawn = sample_rows(np.arange(len(curves)), _MOST_CURVES, view.study.setup.seed)
            name = _("Single rows ({count})").format(count=len(drawn))
            marks.append(Bundle(x, curves[drawn], name, 4, rows=dataset.table_rows[found.rows[drawn]]))
        marks.append(Line(x, curves.mean(axis=0), _("Average"), Role.TEXT, dots=dots))
    legend = dataset.response.label if show == _CLASSES.id else ""
    chart = Chart(_("Partial dependence"), axis, Axis(label), (*marks,), card.title, sentences(*notes))
    flat = _("This predictor makes no difference to the model on these rows.")
    return replace(chart, legend_title=legend, advice=flat if (found.curves == found.curves[:, :1]).all() else "")


def _along(variable: Variable, found: Dependence) -> tuple[Axis, FloatArray]:
    if variable.kind is not Kind.CATEGORY:
        return Axis(variable.label, dates=variable.kind is Kind.DATE), found.values
    names = tuple(variable.levels[int(code)] for code in found.values)
    return Axis(variable.label, categories=names, limits=(-0.5, len(names) - 0.5)), np.arange(float(len(names)))


def _notes(view: View, found: Dependence) -> list[str]:
    notes = [sample_note(len(found.rows), len(view.study.problem.split.rows))]
    if view.study.dataset.predictors[found.predictor].kind is Kind.CATEGORY and len(found.values) < found.distinct:
        text = _("The {count} commonest of {levels} categories.")
        notes.append(text.format(count=len(found.values), levels=found.distinct))
    return notes


DEPENDENCE = Drawing(_build, options=_options, request=_request)
