"""The sums that every metric is a formula of, for a set of predictions or many resamples of it at once."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import UNSEEN
from learnerapp.learn.metrics.predictions import Predictions


def ratio(top: FloatArray, bottom: FloatArray) -> FloatArray:
    """NaN where `bottom` is not positive."""
    return top / np.where(bottom > 0, bottom, np.nan)


def distinct(indices: IntArray) -> int:
    return int(np.count_nonzero(np.bincount(indices)))


def true_classes(predictions: Predictions) -> IntArray:
    """Class indices, with UNSEEN as one more class after the known ones."""
    return np.where(predictions.truth == UNSEEN, predictions.decision.classes, predictions.truth).astype(np.int64)


def ranking_scores(predictions: Predictions) -> FloatArray:
    """For each class, the score that its curves sweep: with more than two, its own minus the best other."""
    scores = predictions.scores if predictions.even_scores is None else predictions.even_scores
    if predictions.decision.ignores_predictors or _is_constant_in_folds(predictions):
        # Its scores differ only from fold to fold, so pooling them would rank the folds, not the rows.
        scores = np.broadcast_to(scores.mean(axis=0), scores.shape)
    if predictions.decision.classes <= 2:
        return scores
    second, best = np.hsplit(np.sort(scores, axis=1)[:, -2:], 2)
    return scores - np.where(scores == best, second, best)


def _is_constant_in_folds(predictions: Predictions) -> bool:
    """As for KNN with more neighbors than rows. In folds of one class, a good model is constant too."""
    scores, folds, truth = predictions.scores, predictions.folds, predictions.truth
    if not len(folds):
        return False
    example = np.zeros(folds.max() + 1, np.int64)
    example[folds] = np.arange(len(folds))
    if (scores[:, 0] != scores[example[folds], 0]).any() or (scores != scores[example[folds]]).any():
        return False
    return bool((np.bincount(folds, truth != truth[example[folds]]) > 0)[folds].mean() >= 0.5)


class Counts(NamedTuple):
    """Each class against the rest: resamples by classes."""

    tp: FloatArray
    fp: FloatArray
    fn: FloatArray
    tn: FloatArray


class _Side:
    """The scores of a class's rows, or of the other rows, in ascending order and with their weights."""

    def __init__(self, scores: FloatArray, chosen: BoolArray, weights: IntArray | None) -> None:
        if weights is None:
            self.scores = np.sort(scores[chosen])
            self.weights = np.ones((1, len(self.scores)), np.int64)
        else:
            order = np.argsort(scores[chosen])
            self.scores = scores[chosen][order]
            self.weights = weights.take(np.flatnonzero(chosen)[order] // chosen[0].size, axis=1)
        self.total = self.weights.sum(axis=1).astype(np.float64)

    @cached_property
    def _running(self) -> IntArray:
        # Whole numbers add up ten times as fast.
        running = np.zeros((len(self.weights), len(self.scores) + 1), np.int64)
        np.cumsum(self.weights, axis=1, out=running[:, 1:])
        return running

    def below(self, cuts: FloatArray, side: Literal["left", "right"] = "left") -> FloatArray:
        """The weight below each cut; from the right, that includes the weight on it."""
        return self._running.take(np.searchsorted(self.scores, cuts, side), axis=1).astype(np.float64)


class Areas(NamedTuple):
    """Under the ROC and precision-recall curves."""

    auc: FloatArray
    average_precision: FloatArray


def _areas(scores: FloatArray, member: BoolArray, weights: IntArray | None) -> Areas:
    """`scores` and `member` have a row for each prediction."""
    positives, negatives = _Side(scores, member, weights), _Side(scores, ~member, weights)
    beaten = negatives.below(positives.scores)
    tp, fp = positives.total[:, None] - positives.below(positives.scores), negatives.total[:, None] - beaten
    beaten += negatives.below(positives.scores, "right")
    return Areas(
        ratio(np.vecdot(positives.weights, beaten), 2 * positives.total * negatives.total),
        ratio(np.vecdot(positives.weights, tp / np.maximum(tp + fp, 1e-300)), positives.total),
    )


@dataclass(frozen=True, eq=False)
class Tally:
    """Every result has a leading axis of resamples, of length 1 where there are no weights."""

    predictions: Predictions
    weights: FloatArray | None = None
    """Resamples by predictions: how many times each counts."""
    _areas: dict[int, Areas] = field(default_factory=dict, init=False)

    def sum(self, values: FloatArray) -> FloatArray:
        return values.sum(keepdims=True) if self.weights is None else self.weights @ values

    def mean(self, values: FloatArray) -> FloatArray:
        return ratio(self.sum(values), self.size)

    def total(self, values: FloatArray) -> FloatArray:
        """A sum in which each row counts once, however often it was repeated or drawn."""
        return self.mean(values) * distinct(self.predictions.rows)

    @cached_property
    def size(self) -> FloatArray:
        return self.sum(np.ones(len(self.predictions.truth)))

    def deviation(self, power: int) -> FloatArray:
        """The mean of |y - ȳ| to a power; NaN where the truth does not vary."""
        truth = self.predictions.truth - self.predictions.truth[:1]
        center = self.mean(truth)
        distances = np.abs(truth - center[:, None]) ** power
        mean = ratio((distances if self.weights is None else distances * self.weights).sum(axis=1), self.size)
        return np.where(mean > np.abs(1e-12 * center) ** power, mean, np.nan)

    @cached_property
    def counts(self) -> Counts:
        """The last column is the class UNSEEN."""
        truth, predicted = true_classes(self.predictions), self.predictions.predicted.astype(np.int64)
        width = self.predictions.decision.classes + 1
        right = truth == predicted
        tp, fn = np.hsplit(self._count(np.where(right, truth, truth + width), 2 * width), 2)
        fp = self._count(np.where(right, width, predicted), width + 1)[:, :width]
        return Counts(tp, fp, fn, np.maximum(self.size[:, None] - tp - fp - fn, 0))

    def _count(self, labels: IntArray, width: int) -> FloatArray:
        if self.weights is None:
            return np.bincount(labels, minlength=width)[None].astype(np.float64)
        if width < min(len(self.weights), 64):
            return self.weights @ np.eye(width)[labels]
        return np.array([np.bincount(labels, weights, width) for weights in self.weights], dtype=np.float64)

    @cached_property
    def _scores(self) -> FloatArray:
        return ranking_scores(self.predictions)

    @cached_property
    def _times(self) -> IntArray | None:
        return None if self.weights is None else self.weights.astype(np.int64)

    def areas(self, index: int) -> Areas:
        """Under the curves of one class against the rest."""
        if index not in self._areas:
            self._areas[index] = _areas(self._scores[:, index], self.predictions.truth == index, self._times)
        return self._areas[index]

    @cached_property
    def micro_areas(self) -> Areas:
        """Under the curves of every pair of a row and a class."""
        return _areas(self._scores, self.predictions.truth[:, None] == np.arange(self._scores.shape[1]), self._times)
