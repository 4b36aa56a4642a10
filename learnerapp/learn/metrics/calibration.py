"""Whether predicted probabilities can be taken at their word: the losses, the slope and the intercept."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.metrics.formulas import ClassMeasure
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.learn.metrics.tally import Tally, ratio, true_classes

LEAST = float(np.finfo(np.float64).eps)
"""A probability counts as no nearer to 0 or 1 than this, as in scikit-learn."""
_MOST_STEPS, _TOLERANCE = 60, 1e-5
_MOST_BINS, _FEWEST_BINS = 4096, 256
_BLOCK_CELLS = 50_000


def probabilities(predictions: Predictions) -> FloatArray:
    """All NaN where the scores are something else."""
    return predictions.scores if predictions.decision.probabilities else np.full(predictions.scores.shape, np.nan)


def _of_truth(predictions: Predictions) -> FloatArray:
    """The probability that each row's own class was given; 0 for one that the model never saw."""
    truth, last = true_classes(predictions), predictions.decision.classes - 1
    return probabilities(predictions)[np.arange(len(truth)), np.minimum(truth, last)] * (truth <= last)


def brier_losses(predictions: Predictions) -> FloatArray:
    """Summed over the classes. Two classes say the same thing twice, so their sum is halved."""
    own = _of_truth(predictions)
    squares = np.maximum(np.vecdot(predictions.scores, predictions.scores) - own**2, 0) + (1 - own) ** 2
    return squares / 2 if predictions.decision.classes == 2 else squares


def log_losses(predictions: Predictions) -> FloatArray:
    return -np.log(np.clip(_of_truth(predictions), LEAST, 1 - LEAST))


def logit(probability: FloatArray) -> FloatArray:
    """Votes and leaves give 0 and 1, whose log odds are infinite. They move halfway to the nearest other probability.

    A fixed tiny margin would let one such row decide the slope. All NaN where the last axis has no other probability.
    """
    margins = np.minimum(probability, 1 - probability)
    sure = margins <= 0
    margin = np.fmin.reduce(np.where(sure, np.nan, margins), axis=-1, keepdims=True) / 2
    margins = np.maximum(np.where(sure, margin, margins), LEAST)
    return np.sign(probability - 0.5) * np.log((1 - margins) / margins)


@dataclass(frozen=True)
class Recalibration(ClassMeasure):
    """A coefficient of the logistic regression of a class's occurrence on the log odds that it was given."""

    which: Literal["slope", "intercept"]

    def each(self, tally: Tally) -> FloatArray:
        return self._of_classes(tally, np.arange(tally.predictions.decision.classes)).T

    def positive(self, tally: Tally) -> FloatArray:
        return self._of_classes(tally, np.array([tally.predictions.decision.positive]))[0]

    def _of_classes(self, tally: Tally, classes: IntArray) -> FloatArray:
        """Classes by resamples. The arrays of the fits have those two axes, and then one of rows."""
        predictions = tally.predictions
        # The baseline's probabilities differ only from fold to fold, so a slope would be that of the folds.
        if not predictions.decision.probabilities or (
            predictions.decision.ignores_predictors and self.which == "slope"
        ):
            return np.full((len(classes), len(tally.size)), np.nan)
        weights = np.ones((1, len(predictions.truth))) if tally.weights is None else tally.weights
        # One fit gets four digits. Resamples only show how far it varies, and need fewer.
        bins = max(_MOST_BINS // len(weights), _FEWEST_BINS)
        is_binned = len(predictions.truth) > 2.5 * bins
        step, fits = 1 if is_binned else max(_BLOCK_CELLS // weights.size, 1), []
        for block in np.split(classes, range(step, len(classes), step)):
            odds, rows = logit(predictions.scores.T[block])[:, None], weights[None]
            events = rows * (predictions.truth == block[:, None, None])
            if is_binned:
                odds, rows, events = _binned(odds[0, 0], rows[0], events[0], bins)
            fits.append((_slope if self.which == "slope" else _intercept)(odds, rows, events))
        return np.concatenate(fits)


def _binned(odds: FloatArray, rows: FloatArray, events: FloatArray, count: int) -> list[FloatArray]:
    """One class's rows in narrow bins, so that the time of a fit no longer grows with them."""
    bins = np.nan_to_num((odds - odds.min()) * (count / max(np.ptp(odds), 1e-300))).astype(np.int64)
    sizes = np.bincount(bins)
    means, *sums = (np.array([np.bincount(bins, own) for own in part], float) for part in ([odds], rows, events))
    return [part[None].compress(sizes > 0, axis=2) for part in (ratio(means, sizes.astype(np.float64)), *sums)]


def _chance(odds: FloatArray) -> FloatArray:
    return 1 / (1 + np.exp(-odds))


def _slope(odds: FloatArray, rows: FloatArray, events: FloatArray) -> FloatArray:
    """By Newton's method. NaN where the classes do not overlap, since the slope is then infinite."""
    lows, highs = (
        [extreme(np.where(part > 0, odds, start), axis=2, initial=start) for part in (events, rows - events)]
        for extreme, start in ((np.min, np.inf), (np.max, -np.inf))
    )
    level = slope = np.where((lows[0] < highs[1]) & (lows[1] < highs[0]), 0.0, np.nan)
    scale = odds.std(axis=2)
    x = (odds - odds.mean(axis=2, keepdims=True)) / scale[:, None]
    powers = np.concatenate([np.ones_like(x), x, x * x], axis=1)
    seen = powers[:, :2] @ events.mT
    for _step in range(_MOST_STEPS):
        chance = _chance(level[..., None] + slope[..., None] * x)
        expected = rows * chance
        g0, g1 = (seen - powers[:, :2] @ expected.mT).swapaxes(0, 1)
        h0, h1, h2 = (powers @ (expected * (1 - chance)).mT).swapaxes(0, 1)
        step = ratio(h0 * g1 - h1 * g0, h0 * h2 - h1 * h1)
        level, slope = level + (g0 - h1 * step) / h0, slope + step
        if not (np.abs(step) + np.abs(g0 / h0) > _TOLERANCE).any():
            break
    return np.where(np.abs(step) <= _TOLERANCE, slope / scale, np.nan)


def _intercept(odds: FloatArray, rows: FloatArray, events: FloatArray) -> FloatArray:
    """With the slope held at 1: the shift of the log odds after which as many events are expected as occurred."""
    seen, size = events.sum(axis=2), rows.sum(axis=2)
    shift = np.where((seen > 0) & (seen < size) & ~np.isnan(odds).any(axis=2), 0.0, np.nan)
    low, high = shift - 64, shift + 64
    for _step in range(_MOST_STEPS):
        chance = _chance(shift[..., None] + odds)
        excess = np.vecdot(rows, chance) - seen
        low, high = np.where(excess < 0, shift, low), np.where(excess > 0, shift, high)
        # Newton's step overshoots where most probabilities are near 0 or 1; the bracket is halved instead.
        newton = shift - ratio(excess, np.vecdot(rows, chance * (1 - chance)))
        shift, before = np.where((low <= newton) & (newton <= high), newton, (low + high) / 2), shift
        if not (np.abs(shift - before) > _TOLERANCE).any():
            break
    return shift


SLOPE, INTERCEPT = Recalibration("slope"), Recalibration("intercept")
