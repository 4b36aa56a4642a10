"""All metrics of a set of predictions: pooled, across folds, and by class."""

import numpy as np

from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.metrics.catalogue import metrics
from learnerapp.learn.metrics.predictions import Evaluation, Predictions
from learnerapp.learn.metrics.tally import Tally, distinct, ratio, true_classes

TOTALS = ("sse", "total_cost")
_FEW_CELLS = 100_000


def pooled(predictions: Predictions, weights: FloatArray | None = None) -> dict[str, float]:
    """Every metric of the task, over all predictions at once. `weights` says how much each prediction counts."""
    tally = Tally(predictions, None if weights is None else weights[None])
    task = Task.CLASSIFICATION if predictions.decision.classes else Task.REGRESSION
    return {metric.id: float(metric.measure(tally)[0]) for metric in metrics(task)}


def evaluate(predictions: Predictions, with_spread: bool = True) -> Evaluation:
    """The pooled metrics and their spread. One fold has no spread, and neither have folds of one row."""
    values = pooled(predictions)
    if not with_spread or distinct(predictions.folds) in (1, len(predictions.folds)):
        return Evaluation(predictions, values, dict.fromkeys(values, np.nan))
    spread = _deviations(_by_fold(predictions))
    return Evaluation(predictions, values, dict(zip(values, spread.tolist(), strict=True)))


def _by_fold(predictions: Predictions) -> FloatArray:
    """Folds by metrics. A fold's total is scaled up to all rows, so that it is in the units of the pooled one."""
    known = metrics(Task.CLASSIFICATION if predictions.decision.classes else Task.REGRESSION)
    if predictions.decision.classes and distinct(predictions.folds) * predictions.scores.size <= _FEW_CELLS:
        # On so few rows the calls take the time, so all folds are measured at once, as resamples are.
        within = predictions.folds == np.flatnonzero(np.bincount(predictions.folds))[:, None]
        tally = Tally(predictions, within.astype(np.float64))
        return np.column_stack([metric.measure(tally) for metric in known])
    order = np.argsort(predictions.folds, kind="stable")
    folds = np.split(order, np.flatnonzero(np.diff(predictions.folds[order])) + 1)
    table = np.array([list(pooled(predictions.take(fold)).values()) for fold in folds])
    totals = [metric.id in TOTALS for metric in known]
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
