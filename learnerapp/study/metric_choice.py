"""Choosing the metric by which a session's models are compared."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, message
from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray
from learnerapp.learn.metrics.catalogue import Metric, find_metric, metrics
from learnerapp.learn.metrics.predictions import Decision, Predictions
from learnerapp.learn.metrics.tally import Tally
from learnerapp.study.study import Study

FOR_LOPSIDED = find_metric(Task.CLASSIFICATION, "balanced_accuracy")
_LOPSIDED = 0.8


def offered_metrics(study: Study) -> tuple[Metric, ...]:
    return tuple(dict.fromkeys([*metrics(study.task, len(study.dataset.classes)), study.metric]))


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
    metric = find_metric(study.task, id)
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
        spelled = id.strip().lower().replace("-", "_")
        suited = [i for i, study in enumerate(chosen) if any(metric.id == spelled for metric in metrics(study.task))]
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
