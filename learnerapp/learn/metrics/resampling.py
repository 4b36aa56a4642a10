"""The correction of a winner's score, by resampling stored predictions.

Whole units are drawn, so the repeats of a row, and the rows of a group, stay together.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.metrics.catalogue import Metric
from learnerapp.learn.metrics.evaluation import pooled
from learnerapp.learn.metrics.intervals import interval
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
    # Where choosing gained nothing, the draws' own noise could lift the score above the best one.
    best = max((prediction_sets[winner] for winner in left_out), key=lambda own: metric.merit(metric.compute(own)))
    if metric.merit(values[metric.id]) > metric.merit(metric.compute(best)):
        values = pooled(best)
    usual = prediction_sets[list(left_out)[int(shares.argmax())]]
    # The draws show the luck of choosing, but cannot invent a mistake that no candidate made.
    drawn = np.concatenate(scores)
    low, high = interval(usual, metric, seed, values[metric.id])
    if np.isfinite(drawn).any():
        least, most = np.quantile(drawn[np.isfinite(drawn)], [_TAIL, 1 - _TAIL]).tolist()
        low, high = min(low, least), max(high, most)
    return CorrectedMetrics(values, low, high)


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
