"""Intervals, paired tests and the correction of a winner's score, by resampling stored predictions.

Whole units are drawn, so the repeats of a row, and the rows of a group, stay together.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.metrics import formulas
from learnerapp.learn.metrics.catalogue import Metric
from learnerapp.learn.metrics.evaluation import pooled
from learnerapp.learn.metrics.predictions import CorrectedMetrics, Predictions
from learnerapp.learn.metrics.tally import Tally, distinct

_TAIL = 0.025
_BLOCK_CELLS = 1_000_000
_DRAW_CELLS = 3_000_000
_FEWEST_DRAWS, _MOST_DRAWS = 200, 1000
_HEAT_DRAWS, _HOPELESS = 40, 6
"""After this many draws, a candidate that trails another by this many deviations of their gap is no longer scored."""
_FEWEST_RACED = 500
"""Units. Among fewer, a rare draw can upset the order, and scoring every candidate costs little."""


def correct(prediction_sets: Sequence[Predictions], metric: Metric, seed: int) -> CorrectedMetrics:
    """What choosing the best of these by `metric` is worth on new rows. All share their rows and truth.

    Bootstrap bias-corrected cross-validation (Tsamardinos, Greasidou and Borboudakis 2018): each draw picks a winner,
    which is scored on the units that were not drawn.
    """
    if len(prediction_sets) == 1 or distinct(prediction_sets[0].units) == 1:
        best = max(prediction_sets, key=lambda predictions: metric.merit(metric.compute(predictions)))
        return CorrectedMetrics(pooled(best), *interval(best, metric, seed))
    race = _Race(prediction_sets, metric)
    left_out: dict[int, FloatArray] = {}
    scores = []
    for weights in _draws(prediction_sets[0], seed, _HEAT_DRAWS):
        winners = race.winners(weights)
        for winner in np.unique(winners).tolist():
            unseen = (weights[winners == winner] == 0).astype(np.float64)
            scores.append(metric.measure(Tally(prediction_sets[winner], unseen)))
            left_out[winner] = left_out.get(winner, 0.0) + unseen.sum(axis=0)
    # A winner's draws are scored together: the few rows that one draw leaves out would bias ratios such as R².
    results = [pooled(prediction_sets[winner], counts) for winner, counts in left_out.items()]
    shares = np.array([counts.sum() for counts in left_out.values()])
    values = {id: _average(np.array([result[id] for result in results]), shares) for id in results[0]}
    return CorrectedMetrics(values, *_limits(np.concatenate(scores), metric, prediction_sets[0]))


def interval(predictions: Predictions, metric: Metric, seed: int) -> tuple[float, float]:
    """The 95% bootstrap interval of a metric; NaN where the metric is undefined or there is one unit."""
    return intervals([predictions], metric, seed)[0]


def intervals(prediction_sets: Sequence[Predictions], metric: Metric, seed: int) -> list[tuple[float, float]]:
    """The interval() of each of these, which share their units and so their draws."""
    if not prediction_sets or distinct(prediction_sets[0].units) < 2:
        return [(math.nan, math.nan)] * len(prediction_sets)
    blocks = [
        [metric.measure(Tally(predictions, weights)) for predictions in prediction_sets]
        for weights in _draws(prediction_sets[0], seed)
    ]
    return [
        _limits(scores, metric, predictions)
        for scores, predictions in zip(np.hstack(blocks), prediction_sets, strict=True)
    ]


def compare(a: Predictions, b: Predictions, metric: Metric, seed: int) -> float:
    """The two-sided p-value that two models scored on the same rows are equally good; NaN where either has no score."""
    if not math.isfinite(metric.compute(a) - metric.compute(b)):
        return math.nan
    if metric.loss:
        return _sign_flip_test(np.bincount(a.units, metric.loss(a) - metric.loss(b)).astype(np.float64), seed)
    gaps = np.concatenate([metric.measure(Tally(a, w)) - metric.measure(Tally(b, w)) for w in _draws(a, seed)])
    gaps = gaps[~np.isnan(gaps)]
    against = min(np.count_nonzero(gaps <= 1e-12), np.count_nonzero(gaps >= -1e-12))
    # A handful of units cannot show more than that all of them agree.
    return min(1.0, max(2 * (int(against) + 1) / (len(gaps) + 1), 2.0 ** (1 - distinct(a.units))))


def _blocks(width: int, first: int = 0) -> Iterator[int]:
    """How many draws to make at a time, so that time and memory stay bounded. A block ends after `first`."""
    draws = min(max(_DRAW_CELLS // width, _FEWEST_DRAWS), _MOST_DRAWS)
    step = max(1, _BLOCK_CELLS // width)
    cuts = [*range(0, first, step), *range(first, draws, step), draws]
    return (end - start for start, end in pairwise(cuts))


def _draws(predictions: Predictions, seed: int, first: int = 0) -> Iterator[FloatArray]:
    """Blocks of draws by predictions: how often each one's unit was drawn."""
    units, unit = np.unique(predictions.units, return_inverse=True)
    random = np.random.default_rng(seed)
    for draws in _blocks(len(unit), first):
        weights = np.empty((draws, len(unit)))
        for row, drawn in zip(weights, random.integers(len(units), size=(draws, len(units))), strict=True):
            row[:] = np.bincount(drawn, minlength=len(units))[unit]
        yield weights


class _Race:
    """Picks each draw's best candidate; of equals, the first."""

    def __init__(self, prediction_sets: Sequence[Predictions], metric: Metric) -> None:
        self._prediction_sets, self._metric = prediction_sets, metric
        self._running, self._heat = np.arange(len(prediction_sets)), np.empty((len(prediction_sets), 0))
        self._is_raced = distinct(prediction_sets[0].units) >= _FEWEST_RACED
        with np.errstate(over="ignore", invalid="ignore"):
            self._losses = (
                np.array([metric.loss(predictions) for predictions in prediction_sets]) if metric.loss else None
            )

    def winners(self, weights: FloatArray) -> IntArray:
        with np.errstate(over="ignore", invalid="ignore"):
            merits = self._merits(weights)
            merits[np.isnan(merits)] = -np.inf
            winners = self._running[merits.argmax(axis=0)]
            if self._is_raced and self._heat.shape[1] < _HEAT_DRAWS:
                self._heat = np.hstack([self._heat, merits])
                if self._heat.shape[1] >= _HEAT_DRAWS:
                    self._running = self._hopeful()
        return winners

    def _hopeful(self) -> IntArray:
        """Of candidates that tied in every draw, such as trees that never reach their limit, only the first."""
        firsts = np.sort(np.unique(self._heat, axis=0, return_index=True)[1])
        gaps = self._heat[self._heat.mean(axis=1).argmax()] - self._heat[firsts]
        return firsts[~(gaps.mean(axis=1) > _HOPELESS * gaps.std(axis=1))]

    def _merits(self, weights: FloatArray) -> FloatArray:
        """Of the candidates that are still running, by draws."""
        if self._losses is not None:
            return -(self._losses @ weights.T)[self._running]
        running = (self._prediction_sets[index] for index in self._running.tolist())
        values = np.array([self._metric.measure(Tally(predictions, weights)) for predictions in running])
        return values if self._metric.higher_is_better else -values


def _average(values: FloatArray, shares: FloatArray) -> float:
    """Undefined where the winners of most draws leave it undefined."""
    defined = ~np.isnan(values)
    if shares[defined].sum() <= shares.sum() / 2:
        return math.nan
    return float(np.average(values[defined], weights=shares[defined]))


def _limits(scores: FloatArray, metric: Metric, predictions: Predictions) -> tuple[float, float]:
    scores = scores[np.isfinite(scores)]
    if not len(scores):
        return math.nan, math.nan
    low, high = np.quantile(scores, [_TAIL, 1 - _TAIL]).tolist()
    if metric.loss is formulas.mistakes and low == high and low in (0, 1):
        # Resampling cannot invent a mistake, so a clean sheet gets the exact binomial limit.
        limit = _TAIL ** (1 / distinct(predictions.units))
        return (limit, 1.0) if low else (0.0, 1 - limit)
    return low, high


def _sign_flip_test(differences: FloatArray, seed: int) -> float:
    """The share of ways of swapping the two models within units that give as large a gap as the one seen."""
    differences = differences[differences != 0]
    if not len(differences):
        return 1.0
    random = np.random.default_rng(seed)
    flips = (random.integers(2, size=(draws, len(differences)), dtype=bool) for draws in _blocks(len(differences)))
    gaps = np.abs(differences.sum() - 2 * np.concatenate([flipped @ differences for flipped in flips]))
    as_large = int(np.count_nonzero(gaps >= abs(differences.sum()) - 1e-12 * np.abs(differences).sum()))
    return (as_large + 1) / (len(gaps) + 1)
