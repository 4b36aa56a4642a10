"""All metrics of a set of predictions: pooled, across folds, and by class."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.metrics.catalogue import Metric, metrics
from learnerapp.learn.metrics.predictions import Evaluation, Predictions
from learnerapp.learn.metrics.tally import Tally, distinct, ratio, true_classes

TOTALS = ("sse", "total_cost")
_FEW_CELLS = 100_000
_INSTANT_CELLS = 10_000
"""Of so few scores, even the window's thread can work a metric out."""


def pooled(predictions: Predictions, weights: FloatArray | None = None) -> dict[str, float]:
    """Every metric of the task, over all predictions at once. `weights` says how much each prediction counts."""
    tally = Tally(predictions, None if weights is None else weights[None])
    return {metric.id: float(metric.measure(tally)[0]) for metric in _metrics_of(predictions)}


def evaluate(predictions: Predictions) -> Evaluation:
    """The pooled metrics and their spread. One fold has no spread, and neither have folds of one row."""
    values, folds = pooled(predictions), distinct(predictions.folds)
    if folds in (1, len(predictions.folds)):
        return Evaluation(predictions, values, dict.fromkeys(values, np.nan))
    if predictions.decision.classes and folds * predictions.scores.size <= _FEW_CELLS:
        return Evaluation(predictions, values, _when_needed(predictions, across_folds=True))
    return Evaluation(predictions, values, dict(zip(values, _deviations(_by_fold(predictions)).tolist(), strict=True)))


def evaluate_training(predictions: Predictions) -> Evaluation:
    """Of the rows that were fitted, which have no spread."""
    values = _when_needed(predictions)
    return Evaluation(predictions, values, dict.fromkeys(values, np.nan))


def _when_needed(predictions: Predictions, across_folds: bool = False) -> Mapping[str, float]:
    """Few of these are ever looked at, and on a small table all of them take longer than most fits do."""
    values = _OnDemand(predictions, across_folds)
    return values if predictions.scores.size <= _INSTANT_CELLS else dict(values)


class _OnDemand(Mapping[str, float]):
    """By metric id its pooled value, or its standard deviation across the folds, worked out when first asked for."""

    def __init__(self, predictions: Predictions, across_folds: bool) -> None:
        self._predictions, self._across_folds = predictions, across_folds
        self._metrics = {metric.id: metric for metric in _metrics_of(predictions)}
        self._known: dict[str, float] = {}

    def __reduce__(self) -> tuple[type, tuple[Predictions, bool]]:
        return _OnDemand, (self._predictions, self._across_folds)

    def __iter__(self) -> Iterator[str]:
        return iter(self._metrics)

    def __len__(self) -> int:
        return len(self._metrics)

    def __getitem__(self, id: str) -> float:
        if id not in self._known:
            found = self._metrics[id].measure(self._tally)
            self._known[id] = float(_deviations(found) if self._across_folds else found[0])
        return self._known[id]

    @cached_property
    def _tally(self) -> Tally:
        """All folds are measured at once, as resamples are."""
        if not self._across_folds:
            return Tally(self._predictions)
        folds = self._predictions.folds
        return Tally(self._predictions, (folds == np.flatnonzero(np.bincount(folds))[:, None]).astype(np.float64))


def _metrics_of(predictions: Predictions) -> tuple[Metric, ...]:
    return metrics(Task.CLASSIFICATION if predictions.decision.classes else Task.REGRESSION)


def _by_fold(predictions: Predictions) -> FloatArray:
    """Folds by metrics. A fold's total is scaled up to all rows, so that it is in the units of the pooled one."""
    order = np.argsort(predictions.folds, kind="stable")
    folds = np.split(order, np.flatnonzero(np.diff(predictions.folds[order])) + 1)
    table = np.array([list(pooled(predictions.take(fold)).values()) for fold in folds])
    totals = [metric.id in TOTALS for metric in _metrics_of(predictions)]
    table[:, totals] *= distinct(predictions.rows) / np.array([[len(fold)] for fold in folds])
    return table


def per_class(predictions: Predictions) -> dict[str, FloatArray]:
    """By metric id, the value of each class against the rest. Empty for regression."""
    classes, tally = predictions.decision.classes, Tally(predictions)
    return {m.id: m.by_class(tally)[0, :classes] for m in metrics(Task.CLASSIFICATION) if classes and m.by_class}


def confusion(predictions: Predictions) -> IntArray:
    """Predictions by true class (rows) and predicted class. Where the truth holds UNSEEN, that is an extra last row."""
    classes = predictions.decision.classes
    cells = true_classes(predictions) * classes + predictions.predicted.astype(np.int64)
    counts = np.bincount(cells, minlength=(classes + 1) * classes).reshape(classes + 1, classes)
    return counts if counts[-1].any() else counts[:-1]


def _deviations(table: FloatArray) -> FloatArray:
    """Each column's standard deviation, over the folds in which it is defined."""
    defined = np.isfinite(table)
    count = defined.sum(axis=0, dtype=np.float64)
    with np.errstate(over="ignore", invalid="ignore"):
        squares = (table - ratio(table.sum(axis=0, where=defined), count)) ** 2
        deviations = np.sqrt(ratio(squares.sum(axis=0, where=defined), count - 1))
    # Equal scores can still differ in their last digits.
    return np.where(deviations < 1e-14 * np.abs(table).max(axis=0, where=defined, initial=0), 0.0, deviations)
