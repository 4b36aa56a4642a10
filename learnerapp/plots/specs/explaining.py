"""The options and words that the plots of the Explain tab share."""

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, literal_choices
from learnerapp.data.dataset import Dataset
from learnerapp.data.problem import Problem
from learnerapp.learn.pipeline import Pipeline
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.sources import predictor_choices, trained_card
from learnerapp.study.latest_fit import includes_test_rows, latest_pipeline, latest_problem

STRONGEST = Choice(":strongest", N_("Most influential"))
SHOWN = Parameter("shown", N_("Predictors"), N_("How many predictors to show."), "integer", 15, low=1, high=500)
THOROUGH = Parameter(
    "thorough",
    N_("More precise"),
    N_("Uses larger samples. The estimates are steadier, and take about ten times as long."),
    "switch",
    False,
)


def predictor_option(view: View) -> Parameter:
    choices = (STRONGEST, *predictor_choices(view))
    help = N_("The predictor whose effect is shown.")
    return Parameter("predictor", N_("Predictor"), help, "choice", STRONGEST.id, choices=choices)


def class_options(view: View) -> tuple[Parameter, ...]:
    """None for regression."""
    classes = view.study.dataset.classes
    if not classes:
        return ()
    help, default = N_("The class whose score is explained."), classes[view.study.positive]
    return (Parameter("class", N_("Class"), help, "choice", default, choices=literal_choices(classes)),)


def chosen_output(view: View, options: Settings) -> int:
    return view.study.class_index(options["class"]) if "class" in options else 0


def output_name(dataset: Dataset, probabilities: bool, output: int) -> str:
    if not dataset.classes:
        return dataset.response.label_in(_("Predicted {response}"))
    text = _("Probability of {name}") if probabilities else _("Score of {name}")
    return text.format(name=dataset.classes[output])


def sample_note(count: int, rows: int) -> str:
    return _("A random sample of {count} of the {rows} rows.").format(count=count, rows=rows) if count < rows else ""


def latest_fit(view: View) -> tuple[Problem, Pipeline]:
    """The fit that the equation shows, so that a plot of coefficients agrees with their table."""
    card = trained_card(view)
    return latest_problem(view.study, card), latest_pipeline(card)


def fit_note(view: View) -> str:
    problem, pipeline = latest_fit(view)
    rows = problem.split.rows
    if includes_test_rows(view.study, trained_card(view)):
        return _("The model was retrained on {rows} rows, test rows included.").format(rows=len(rows))
    gaps = np.isnan(problem.dataset.x[np.ix_(rows, pipeline.preparation.used)]).any(axis=1).sum()
    if gaps:
        return _("The model was fitted on {rows} rows, of which {count} had gaps.").format(rows=len(rows), count=gaps)
    return _("The model was fitted on {rows} rows.").format(rows=len(rows))


def top_note(count: int, predictors: int) -> str:
    text = _("The first {count} of {predictors} predictors.")
    return text.format(count=count, predictors=predictors) if count < predictors else ""
