"""Choosing the metric by which a session's models are compared."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import Message, message
from learnerapp.common.parameters import Parameter
from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray
from learnerapp.learn.metrics.catalogue import Metric, choosing_metric, find_metric, metrics, spelled
from learnerapp.learn.metrics.predictions import Decision, Predictions
from learnerapp.learn.metrics.tally import Tally
from learnerapp.study.study import Card, Study

FOR_LOPSIDED = find_metric(Task.CLASSIFICATION, "balanced_accuracy")
_LOPSIDED = 0.8
BETA = Parameter(
    "beta", N_("Beta of F-beta"), N_("How many times as much as precision recall counts."), "number", 2.0, 0.01, 100
)
_CALIBRATION = ("calibration_slope", "calibration_intercept")
_IN_PAPERS = {
    0: ("r2", "rmse", "mae", "mape", "bias", "rpd"),
    2: ("auc", "accuracy", "recall", "specificity", "precision", "npv", "f1", "brier", *_CALIBRATION),
    3: ("accuracy", "balanced_accuracy", "precision", "specificity", "f1", "auc", "kappa", "mcc", "brier", "log_loss"),
}
"""By the number of classes."""
_OF_TWO_CLASSES = {"recall": N_("Sensitivity (recall)"), "precision": N_("Precision (PPV)")}


def shown_metrics(study: Study) -> tuple[Metric, ...]:
    """All that the session's tables can show."""
    return tuple(dict.fromkeys([*metrics(study.task, len(study.dataset.classes)), study.metric]))


def offered_metrics(study: Study) -> tuple[Metric, ...]:
    """Those that can say which model is best; the many averages last."""
    return tuple(sorted((metric for metric in shown_metrics(study) if metric.ideal is None), key=is_average))


def is_average(metric: Metric) -> bool:
    return metric.id.endswith(("_macro", "_micro", "_weighted"))


def paper_metrics(study: Study) -> tuple[Metric, ...]:
    """The few that a paper on such a response reports, and the session's own, less those that no trained model has."""
    usual = [find_metric(study.task, id) for id in _IN_PAPERS[min(len(study.dataset.classes), 3)]]
    had = [metric for metric in usual if any(not math.isnan(card.score(metric.id)) for card in study.trained)]
    return tuple(dict.fromkeys([*(had or usual), study.metric]))


def reported_metrics(study: Study, card: Card) -> list[Metric]:
    """Those of paper_metrics() that this model has, and the session's own."""
    return [m for m in paper_metrics(study) if m is study.metric or not math.isnan(card.score(m.id))]


def metric_name(study: Study, metric: Metric) -> str:
    """Translated, as a table of this session calls it."""
    if metric.id.startswith("f_beta"):
        return _(metric.name).replace(_("F-beta"), f"F{study.beta:g}")
    return _(_OF_TWO_CLASSES.get(metric.id, metric.name) if len(study.dataset.classes) == 2 else metric.name)


def usable_metrics(study: Study, candidates: Sequence[Metric]) -> tuple[Metric, ...]:
    """Those that a perfect model would have a score by."""
    split, classes = study.problem.split, len(study.dataset.classes)
    truth = np.unique(study.dataset.y[split.rows[(split.held_in >= 0).any(axis=0)]])
    if not classes:
        # The extremes and the value nearest to 0 decide, and the window cannot wait for a million.
        truth = np.unique(truth[[0, int(np.abs(truth).argmin()), -1]])
    rows, perfect = np.arange(len(truth)), np.eye(classes)[truth.astype(np.int64)] if classes else truth[:, None]
    tally = Tally(Predictions(rows, rows, rows, truth, perfect, Decision(classes, True, study.positive)))
    return tuple(metric for metric in candidates if metric is study.metric or not np.isnan(metric.measure(tally)[0]))


def with_metric(study: Study, id: str) -> Study:
    """Refuses a metric that no model could have on these rows, such as MAPE where the response can be 0."""
    metric = choosing_metric(study.task, id)
    if metric is study.metric:
        return study
    if not usable_metrics(study, [metric]):
        raise InputError(
            "metric-unusable",
            "Models cannot be compared by {metric} here. {cause}",
            metric=named(metric),
            cause=message("label", metric.why_undefined),
        )
    return replace(study, metric_id=metric.id)


def with_metrics(studies: Sequence[Study], ids: Sequence[str]) -> tuple[Study, ...]:
    """Each response takes the metric that is for its task. One that is for none is refused."""
    chosen = list(studies)
    for id in ids:
        suited = [
            i for i, study in enumerate(chosen) if any(metric.id == spelled(id) for metric in metrics(study.task))
        ]
        for index in suited or [0]:
            chosen[index] = with_metric(chosen[index], id)
    return tuple(chosen)


def named(metric: Metric) -> Message:
    return message("label", metric.name)


def lopsided_advice(labels: FloatArray) -> Message | None:
    """Why FOR_LOPSIDED suits a response with these classes better than accuracy, if it does."""
    counts = np.unique(labels[~np.isnan(labels)], return_counts=True)[1]
    if len(counts) < 2 or counts.max() < _LOPSIDED * counts.sum():
        return None
    return message(
        "lopsided-metric",
        "One class holds {share} of the rows, so accuracy rewards ignoring the others. Balanced accuracy suits such "
        "classes better.",
        share=f"{np.floor(1000 * counts.max() / counts.sum()) / 1000:.1%}",
    )


def metric_advice(study: Study) -> Message | None:
    return lopsided_advice(study.dataset.y) if study.metric.id in ("accuracy", "error") else None
