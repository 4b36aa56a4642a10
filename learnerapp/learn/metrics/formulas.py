"""The arithmetic of the metrics: a loss for each prediction, or a value for each resample of a tally."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.learn.metrics.tally import Counts, Tally, distinct, ratio, true_classes


def mistakes(predictions: Predictions) -> FloatArray:
    return (predictions.truth != predictions.predicted).astype(np.float64)


def costs(predictions: Predictions) -> FloatArray:
    matrix = predictions.decision.costs
    if matrix is None:
        return mistakes(predictions)
    with_unseen = np.vstack([matrix, np.full(len(matrix), matrix.max())])
    return with_unseen[true_classes(predictions), predictions.predicted.astype(np.int64)]


def absolute_errors(predictions: Predictions) -> FloatArray:
    """All 0 for an exact fit, which rounding alone leaves errors in."""
    errors = np.abs(predictions.truth - predictions.predicted)
    return 0 * errors if errors.max(initial=0) < 1e-12 * np.abs(predictions.truth).max(initial=0) else errors


def squared_errors(predictions: Predictions) -> FloatArray:
    return absolute_errors(predictions) ** 2


def relative_errors(predictions: Predictions) -> FloatArray:
    return ratio(absolute_errors(predictions), np.abs(predictions.truth))


def symmetric_errors(predictions: Predictions) -> FloatArray:
    errors = absolute_errors(predictions)
    return np.where(errors == 0, 0.0, ratio(2 * errors, np.abs(predictions.truth) + np.abs(predictions.predicted)))


def bias(tally: Tally) -> FloatArray:
    """The mean of ŷ - y. Least squares makes it 0 on training rows, but for rounding."""
    truth = tally.predictions.truth
    mean = tally.mean(tally.predictions.predicted - truth)
    return np.where(np.abs(mean) < 1e-13 * tally.mean(np.abs(truth)), 0.0, mean)


def performance_to_deviation(tally: Tally, squares: FloatArray) -> FloatArray:
    """The sample standard deviation of the truth over the RMSE."""
    rows = distinct(tally.predictions.rows)
    return np.sqrt(tally.deviation(2) * rows / max(rows - 1, 1) / tally.mean(squares))


def _shares(tally: Tally) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Each class's share of the truth and of the predictions, and the agreement beyond what those give by chance."""
    tp, fp, fn, _tn = tally.counts
    actual, called = (ratio(count, count.sum(axis=1, keepdims=True)) for count in (tp + fn, tp + fp))
    return actual, called, ratio(tp.sum(axis=1), tally.size) - np.vecdot(actual, called)


def matthews(tally: Tally) -> FloatArray:
    actual, called, agreement = _shares(tally)
    return ratio(agreement, np.sqrt((1 - np.vecdot(actual, actual)) * (1 - np.vecdot(called, called))))


def kappa(tally: Tally) -> FloatArray:
    actual, called, agreement = _shares(tally)
    return ratio(agreement, 1 - np.vecdot(actual, called))


def all_rows(tally: Tally) -> FloatArray:
    return tally.size


class ClassMeasure(ABC):
    """A measure of one class against the rest, and its averages over the classes that the truth holds."""

    @abstractmethod
    def each(self, tally: Tally) -> FloatArray:
        """Resamples by classes."""

    def positive(self, tally: Tally) -> FloatArray:
        return self.each(tally)[:, tally.predictions.decision.positive]

    def plain(self, tally: Tally) -> FloatArray:
        return self.positive(tally) if tally.predictions.decision.classes == 2 else self.macro(tally)

    def macro(self, tally: Tally) -> FloatArray:
        return self._average(tally, np.sign(tally.counts.tp + tally.counts.fn))

    def weighted(self, tally: Tally) -> FloatArray:
        return self._average(tally, tally.counts.tp + tally.counts.fn)

    def _average(self, tally: Tally, weights: FloatArray) -> FloatArray:
        values = self.each(tally)
        weights = weights[:, : values.shape[1]]
        return ratio(np.vecdot(np.where(weights > 0, values, 0), weights), weights.sum(axis=1))


@dataclass(frozen=True)
class Support(ClassMeasure):
    """The number of rows that a measure rests on. An average rests on fewer than the sum, by Kish's formula."""

    rows: Callable[[Counts], FloatArray]

    def each(self, tally: Tally) -> FloatArray:
        return self.rows(tally.counts)[:, :-1]

    def micro(self, tally: Tally) -> FloatArray:
        return tally.size

    def _average(self, tally: Tally, weights: FloatArray) -> FloatArray:
        weights = weights[:, :-1]
        spread = (weights**2 / np.maximum(self.each(tally), 1)).sum(axis=1)
        return np.minimum(ratio(weights.sum(axis=1) ** 2, spread), tally.size)


@dataclass(frozen=True)
class Rate(ClassMeasure):
    hits: Callable[[Counts], FloatArray]
    support: Support
    counts_unseen: bool = False
    """Rows of a class that the model never saw enter the averages as one more class, all missed."""

    def formula(self, counts: Counts) -> FloatArray:
        return ratio(self.hits(counts), self.support.rows(counts))

    def each(self, tally: Tally) -> FloatArray:
        return self.formula(tally.counts)[:, self._classes]

    def micro(self, tally: Tally) -> FloatArray:
        return self.formula(Counts(*(count[:, self._classes].sum(axis=1) for count in tally.counts)))

    @property
    def _classes(self) -> slice:
        return slice(None if self.counts_unseen else -1)


@dataclass(frozen=True)
class Area(ClassMeasure):
    which: Literal["auc", "average_precision"]
    support: Support

    def each(self, tally: Tally) -> FloatArray:
        return np.column_stack([getattr(tally.areas(c), self.which) for c in range(tally.predictions.decision.classes)])

    def micro(self, tally: Tally) -> FloatArray:
        return getattr(tally.micro_areas, self.which)

    def positive(self, tally: Tally) -> FloatArray:
        return getattr(tally.areas(tally.predictions.decision.positive), self.which)


def f_score(beta: float) -> Rate:
    return Rate(lambda c: c.tp, Support(lambda c: c.tp + (beta**2 * c.fn + c.fp) / (1 + beta**2)), counts_unseen=True)


def f_beta(average: str, support: bool = False) -> Callable[[Tally], FloatArray]:
    """One of the F-score's averages, or its support, with the beta of the predictions' decision."""

    def formula(tally: Tally) -> FloatArray:
        rate = f_score(tally.predictions.decision.beta)
        return getattr(rate.support if support else rate, average)(tally)

    return formula


PRECISION = Rate(lambda c: c.tp, Support(lambda c: c.tp + c.fp))
RECALL = Rate(lambda c: c.tp, Support(lambda c: c.tp + c.fn), counts_unseen=True)
SPECIFICITY = Rate(lambda c: c.tn, Support(lambda c: c.tn + c.fp))
NEGATIVE_PREDICTIVE_VALUE = Rate(lambda c: c.tn, Support(lambda c: c.tn + c.fn))
# By chance alone, the AUC of m rows against n varies as a share of 3mn / (m + n) rows does.
AUC = Area("auc", Support(lambda c: ratio(3 * (c.tp + c.fn) * (c.tn + c.fp), c.tp + c.fn + c.tn + c.fp)))
AVERAGE_PRECISION = Area("average_precision", RECALL.support)
