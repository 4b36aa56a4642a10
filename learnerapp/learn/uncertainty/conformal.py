"""Conformal prediction: how far off a model was on held-out rows says how far off it may be on new ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.invariants import require, require_finite
from learnerapp.common.records import saved_as
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import Variable
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.learn.uncertainty.error_scale import ErrorScale, fit_error_scale, with_prediction

USUAL_LEVEL, LOWEST_LEVEL = 0.95, 0.5
_FOLDS, _MOST_POINTS = 5, 500
_ROUNDING = 1e-12
_FEWEST_TO_ADAPT = 30
_JUDGED_LEVELS = (0.8, 0.9, 0.95)
_FEWEST_GROUPS = 5
"""With fewer, there is no telling how much groups differ, and each counts as one row."""
_HALF_LIFE = 0.4
"""Under time order, the share of the validated period after which an error counts half."""


@saved_as("nonconformity")
@dataclass(frozen=True, eq=False)
class Nonconformity:
    """How badly held-out rows were predicted, as an empirical distribution."""

    scores: FloatArray
    """Ascending."""
    counts: FloatArray
    """How many independent rows have each score or a lower one."""

    @staticmethod
    def of(scores: FloatArray, weights: FloatArray) -> "Nonconformity":
        order = np.argsort(scores, kind="stable")
        # The worst are all kept, since high levels turn on them.
        kept = len(order) - np.unique(np.geomspace(1, len(order), _MOST_POINTS).round().astype(np.int64))[::-1]
        kept = kept if len(order) > _MOST_POINTS else np.arange(len(order))
        return Nonconformity(scores[order][kept], np.cumsum(weights[order])[kept])

    @property
    def rows(self) -> float:
        return float(self.counts[-1])

    def reaches(self, level: float) -> bool:
        return level * (self.rows + 1) <= self.rows + 1e-9

    def bound(self, level: float) -> float:
        """The score that a new row stays within at this level; the worst one, where the rows do not reach it."""
        return float(np.interp(level * (self.rows + 1), self.counts, self.scores))

    def check(self) -> None:
        require_finite(self.scores, None)
        require_finite(self.counts, len(self.scores))
        require(len(self.counts) and self.rows > 0, "there were no held-out rows")


@saved_as("conformal-intervals")
@dataclass(frozen=True, eq=False)
class ConformalIntervals:
    scale: ErrorScale
    errors: Nonconformity
    """Each in units of a scale that was fitted without it."""
    never_negative: bool

    def around(
        self, predicted: FloatArray, x: FloatArray, predictors: Sequence[Variable], level: float
    ) -> tuple[FloatArray, FloatArray]:
        widths = self.errors.bound(level) * self.scale.of_rows(predicted, x, predictors)
        below, above = widths.T + _ROUNDING * abs(predicted)
        least = np.minimum(predicted, 0) if self.never_negative else -np.inf
        return np.maximum(predicted - below, least), predicted + above

    def check(self, predictors: int) -> None:
        self.scale.check(predictors)
        self.errors.check()


@saved_as("conformal-sets")
@dataclass(frozen=True, eq=False)
class ConformalSets:
    """Each class is judged by its own rows, so that a rare one is not ruled out merely for being rare."""

    errors: Nonconformity
    by_class: tuple[Nonconformity | None, ...]

    def possible(self, scores: FloatArray, probabilities: bool, predicted: FloatArray, level: float) -> BoolArray:
        """Rows by classes. The predicted class is always among them."""
        possible = _shortfalls(scores, probabilities) <= [self._bound(own, level) for own in self.by_class]
        possible[np.arange(len(scores)), predicted.astype(np.int64)] = True
        return possible

    def _bound(self, own: Nonconformity | None, level: float) -> float:
        if own and own.reaches(level):
            return own.bound(level)
        return max(each.bound(level) for each in (own, self.errors) if each)

    def check(self, classes: int) -> None:
        require(0 < classes == len(self.by_class), "the classes are wrong")
        for each in filter(None, (self.errors, *self.by_class)):
            each.check()


def checked_level(level: object) -> float:
    if not isinstance(level, int | float) or not LOWEST_LEVEL <= level < 1:
        raise InputError(
            "bad-level", "The level must be at least 0.5 and below 1, such as 0.95, not {level}.", level=str(level)
        )
    return float(level)


def fit_intervals(
    held: Predictions, x: FloatArray, predictors: Sequence[Variable], in_time_order: bool
) -> ConformalIntervals:
    """`x` has a row for each held-out prediction."""
    errors, columns = held.truth - held.predicted, with_prediction(held.predicted, x, predictors)
    weights = _recency(held, in_time_order) * _independence(held, errors, abs(errors))
    units = np.unique(held.units, return_inverse=True)[1]
    by_time = in_time_order and held.folds.max() > 0
    shuffled = np.random.default_rng(0).permutation(units.max() + 1)[units]
    parts = held.folds * _FOLDS // (held.folds.max() + 1) if by_time else shuffled % _FOLDS
    # One width for all, one that follows the prediction, and one that follows the predictors too.
    choices = [(ErrorScale(np.ones(2), ()), np.ones((len(errors), 2)))]
    for count in (0, len(predictors)) if weights.sum() >= _FEWEST_TO_ADAPT else ():
        own = columns[:, : 1 + count], predictors[:count], errors, weights
        scale = fit_error_scale(*own)
        if not count or len(scale.effects) > 1:
            choices.append((scale, _cross_fitted(*own, parts, by_time)))
    scale, widths = min(choices, key=lambda choice: _interval_score(errors, choice[1], weights))
    never_negative = bool(held.truth.min() >= 0) and not in_time_order
    return ConformalIntervals(scale, Nonconformity.of(_scaled(errors, widths), weights), never_negative)


def _cross_fitted(
    columns: FloatArray,
    predictors: Sequence[Variable],
    errors: FloatArray,
    weights: FloatArray,
    parts: IntArray,
    forward: bool,
) -> FloatArray:
    """The widths for each part, from the other parts; if `forward`, from the earlier ones alone."""
    widths = np.full((len(errors), 2), errors.std() or 1.0)
    for part in np.unique(parts):
        own, known = parts == part, parts < part if forward else parts != part
        if known.any():
            widths[own] = fit_error_scale(columns[known], predictors, errors[known], weights[known]).at(columns[own])
    return widths


def _scaled(errors: FloatArray, widths: FloatArray) -> FloatArray:
    return np.maximum(-errors / widths[:, 0], errors / widths[:, 1])


def _interval_score(errors: FloatArray, widths: FloatArray, weights: FloatArray) -> float:
    """Winkler's: the width, and a price for each miss. Lower is better."""
    scores, total = _scaled(errors, widths), 0.0
    for level in _JUDGED_LEVELS:
        below, above = np.quantile(scores, level) * widths.T
        misses = np.maximum(-errors - below, errors - above).clip(0)
        total += weights @ (below + above + 2 / (1 - level) * misses)
    return total


def fit_sets(held: Predictions, in_time_order: bool) -> ConformalSets:
    truth, recency = held.truth.astype(np.int64), _recency(held, in_time_order)
    scores = _shortfalls(held.scores, held.decision.probabilities)[np.arange(len(truth)), truth]

    def among(rows: IntArray) -> Nonconformity | None:
        if not len(rows):
            return None
        return Nonconformity.of(scores[rows], recency[rows] * _independence(held.take(rows), scores[rows]))

    by_class = tuple(among(np.flatnonzero(truth == index)) for index in range(held.decision.classes))
    return ConformalSets(Nonconformity.of(scores, recency * _independence(held, scores)), by_class)


def _shortfalls(scores: FloatArray, probabilities: bool) -> FloatArray:
    """Scores that are not probabilities mean something only beside those of the other classes."""
    if probabilities:
        return -scores
    second, best = np.sort(scores, axis=1)[:, -2:].T[:, :, None]
    return np.where(scores == best, second, best) - scores


def _recency(held: Predictions, in_time_order: bool) -> FloatArray:
    return np.asarray(0.5 ** ((1 - (held.folds + 1) / (held.folds.max() + 1)) / _HALF_LIFE * in_time_order))


def _independence(held: Predictions, *measures: FloatArray) -> FloatArray:
    """How much of an independent row each prediction is worth: less, the more its group's errors are alike."""
    _units, groups, sizes = np.unique(held.units, return_inverse=True, return_counts=True)
    _rows, rows, repeats = np.unique(held.rows, return_inverse=True, return_counts=True)
    alike = max(_intraclass(each, groups, sizes) for each in measures) if len(sizes) >= _FEWEST_GROUPS else 1.0
    return np.asarray(1 / (repeats[rows] + alike * (sizes[groups] - repeats[rows])))


def _intraclass(values: FloatArray, groups: IntArray, sizes: IntArray) -> float:
    """The correlation of two values of one group, by analysis of variance."""
    count, means = len(values), np.bincount(groups, values) / sizes
    if count == len(sizes):
        return 0.0
    within = ((values - means[groups]) ** 2).sum() / (count - len(sizes))
    between = sizes @ (means - values.mean()) ** 2 / (len(sizes) - 1)
    size = (count - sizes @ sizes / count) / (len(sizes) - 1)
    return float((between - within) / (between + (size - 1) * within)) if between > within else 0.0
