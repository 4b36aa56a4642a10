"""The learning curve: training and validation scores against the number of training rows."""

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.parameters import complete
from learnerapp.common.types import FloatArray
from learnerapp.explain.learning_curve import SHARES, CurveScores, LearningCurve, learning_curve
from learnerapp.explain.refitting import refit_count
from learnerapp.jobs.job import Call, job_progress
from learnerapp.learn.metrics.catalogue import Metric, find_metric
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.marks import Axis, Chart, Line
from learnerapp.plots.specs.sources import metric_option, sentences, trained_card, tuning_note
from learnerapp.study.metric_choice import metric_name


def _request(view: View) -> Request:
    card, study = trained_card(view), view.study
    arguments, fits = (card.recipe, study.decision(card)), sum(SHARES) * refit_count(study.problem.split)
    return Request((), Call(learning_curve, study.problem, *arguments, job_progress), fits)


def _build(view: View) -> Chart:
    card = trained_card(view)
    curve: LearningCurve = view.analysis
    metric = find_metric(view.study.task, str(complete([metric_option(view)], view.options)["metric"]))
    rows = np.array([step.rows for step in curve.steps])
    lines = (
        _line(rows, [step.validation for step in curve.steps], metric, _("Validation"), 0),
        _line(rows, [step.training for step in curve.steps], metric, _("Training"), 1),
    )
    bands = _("Bands span one standard deviation across {count} folds.").format(count=curve.folds)
    failed = _("Sizes at which the model could not be fitted: {count}.").format(count=curve.failed)
    return Chart(
        _("Learning curve"),
        Axis(_("Training rows"), whole=True),
        Axis(metric_name(view.study, metric), percent=metric.style == "percent"),
        lines,
        card.title,
        sentences(bands if curve.folds > 1 else "", failed if curve.failed else "", tuning_note(view)),
    )


def _line(rows: FloatArray, scores: list[CurveScores], metric: Metric, name: str, color: int) -> Line:
    values, spread = np.array([(score.values[metric.id], score.spread[metric.id]) for score in scores]).T
    low, high = values - spread, values + spread
    # A band stops where the metric does: scores that rise end at 1, and errors that fall end at 0.
    low, high = (
        (low, np.minimum(high, 1)) if metric.higher_is_better and metric.power > 0 else (np.maximum(low, 0), high)
    )
    return Line(rows, values, name, color, low, high, dots=True)


LEARNING_CURVE = Drawing(_build, options=lambda view: (metric_option(view),), request=_request)
