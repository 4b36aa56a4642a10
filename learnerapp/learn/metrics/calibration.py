"""Whether predicted probabilities can be taken at their word: the losses, the slope and the intercept."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.learn.metrics.formulas import ClassMeasure
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.learn.metrics.tally import Tally, ratio, true_classes

LEAST = float(np.finfo(np.float64).eps)
"""A probability counts as no nearer to 0 or 1 than this, as in scikit-learn."""
_MOST_STEPS, _TOLERANCE = 60, 1e-5
_MANY_ROWS, _BINS = 10_000, 4096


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

    A fixed tiny margin would let one such row decide the slope. All NaN where there is no other probability.
    """
    margins = np.minimum(probability, 1 - probability)
    sure = margins <= 0
    margin = margins[~sure].min() / 2 if not sure.all() else np.nan
    margins = np.maximum(np.where(sure, margin, margins), LEAST)
    return np.sign(probability - 0.5) * np.log((1 - margins) / margins)


@dataclass(frozen=True)
class Recalibration(ClassMeasure):
    """A coefficient of the logistic regression of a class's occurrence on the log odds that it was given."""

    which: Literal["slope", "intercept"]

    def each(self, tally: Tally) -> FloatArray:
        return np.column_stack([self.of_class(tally, index) for index in range(tally.predictions.decision.classes)])

    def positive(self, tally: Tally) -> FloatArray:
        return self.of_class(tally, tally.predictions.decision.positive)

    def of_class(self, tally: Tally, index: int) -> FloatArray:
        predictions = tally.predictions
        # The baseline's probabilities differ only from fold to fold, so a slope would be that of the folds.
        if not predictions.decision.probabilities or (
            predictions.decision.ignores_predictors and self.which == "slope"
        ):
            return np.full(len(tally.size), np.nan)
        odds = logit(predictions.scores[:, index])
        if np.isnan(odds).any():
            return np.full(len(tally.size), np.nan)
        rows = np.ones((1, len(odds))) if tally.weights is None else tally.weights
        events = rows * (predictions.truth == index)
        if len(odds) > _MANY_ROWS:
            odds, rows, events = _binned(odds, rows, events)
        return (_slope if self.which == "slope" else _intercept)(odds, rows, events)


def _binned(odds: FloatArray, rows: FloatArray, events: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Bins so narrow that four digits stay the same, and the time no longer grows with the rows."""
    bins = ((odds - odds.min()) * (_BINS / max(np.ptp(odds), 1e-300))).astype(np.int64)
    counts = np.bincount(bins)
    rows, events = (np.array([np.bincount(bins, own)[counts > 0] for own in part], float) for part in (rows, events))
    return np.bincount(bins, odds)[counts > 0] / counts[counts > 0], rows, events


def _chance(odds: FloatArray) -> FloatArray:
    return 1 / (1 + np.exp(-odds))


def _slope(odds: FloatArray, rows: FloatArray, events: FloatArray) -> FloatArray:
    """By Newton's method, for each resample. NaN where the classes do not overlap, since the slope is then infinite."""
    lows, highs = (
        [extreme(np.where(part > 0, odds, start), axis=1, initial=start) for part in (events, rows - events)]
        for extreme, start in ((np.min, np.inf), (np.max, -np.inf))
    )
    overlap = (lows[0] < highs[1]) & (lows[1] < highs[0])
    slopes = np.full(len(rows), np.nan)
    if not overlap.any():
        return slopes
    scale = odds.std()
    x, rows, events = (odds - odds.mean()) / scale, rows[overlap], events[overlap]
    powers = np.column_stack([np.ones_like(x), x, x * x])
    seen, (level, slope) = events @ powers[:, :2], np.zeros((2, len(rows)))
    for _step in range(_MOST_STEPS):
        chance = _chance(level[:, None] + slope[:, None] * x)
        expected = rows * chance
        (g0, g1), (h0, h1, h2) = (seen - expected @ powers[:, :2]).T, ((expected * (1 - chance)) @ powers).T
        step = ratio(h0 * g1 - h1 * g0, h0 * h2 - h1 * h1)
        level, slope = level + ratio(g0 - h1 * step, h0), slope + step
        if not (np.abs(step) + np.abs(ratio(g0, h0)) > _TOLERANCE).any():
            break
    slopes[overlap] = np.where(np.abs(step) <= _TOLERANCE, slope / scale, np.nan)
    return slopes


def _intercept(odds: FloatArray, rows: FloatArray, events: FloatArray) -> FloatArray:
    """With the slope held at 1: the shift of the log odds after which as many events are expected as occurred."""
    seen, size = events.sum(axis=1), rows.sum(axis=1)
    shift = np.where((seen > 0) & (seen < size), 0.0, np.nan)
    low, high = shift - 64, shift + 64
    for _step in range(_MOST_STEPS):
        chance = _chance(shift[:, None] + odds)
        excess = np.vecdot(rows, chance) - seen
        low, high = np.where(excess < 0, shift, low), np.where(excess > 0, shift, high)
        # Newton's step overshoots where most probabilities are near 0 or 1; the bracket is halved instead.
        newton = shift - ratio(excess, np.vecdot(rows, chance * (1 - chance)))
        shift, before = np.where((low <= newton) & (newton <= high), newton, (low + high) / 2), shift
        if not (np.abs(shift - before) > _TOLERANCE).any():
            break
    return shift


SLOPE, INTERCEPT = Recalibration("slope"), Recalibration("intercept")
