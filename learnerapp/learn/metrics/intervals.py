"""95% intervals of metrics, from stored predictions.

A percentile bootstrap cannot invent a mistake that it has not seen, so it is too narrow for few rows and for scores
near perfect. These come from formulas that allow for such mistakes, and need no SciPy, which the window cannot load.
"""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from statistics import NormalDist

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.learn.metrics import formulas
from learnerapp.learn.metrics.base import Metric
from learnerapp.learn.metrics.calibration import brier_losses
from learnerapp.learn.metrics.chance import blocks, fold_dependence, jackknife_weights, without_threshold
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.learn.metrics.tally import Tally, distinct

Limits = tuple[float, float]
_Z = NormalDist().inv_cdf(0.975)
_MANY_ROWS, _BATCHES = 10_000, 20
_T_OF_FEW = (12.706205, 4.302653, 3.182446, 2.776445)


def interval(predictions: Predictions, metric: Metric, seed: int, around: float | None = None) -> Limits:
    """NaN where the metric is undefined or there is one unit. `around` takes the place of the metric's own value."""
    return _Sample(predictions, seed).limits(metric, around)


def intervals(
    predictions: Predictions, metrics: Iterable[Metric], seed: int, around: Mapping[str, float] | None = None
) -> dict[str, Limits]:
    """The interval() of each, by id."""
    sample = _Sample(predictions, seed)
    return {metric.id: sample.limits(metric, around[metric.id] if around else None) for metric in metrics}


def t_quantile(freedom: int) -> float:
    """Student's 97.5% point, by Fisher's expansion where that is good to four digits."""
    if freedom <= len(_T_OF_FEW):
        return _T_OF_FEW[freedom - 1]
    terms = (np.polyval(c, _Z**2) for c in ([1, 1], [5, 16, 3], [3, 19, 17, -15], [79, 776, 1482, -1920, -945]))
    return _Z * (
        1 + float(np.dot(list(terms), 1 / (np.array([4, 96, 384, 92160]) * float(freedom) ** np.arange(1, 5))))
    )


def wilson(share: float, rows: float) -> Limits:
    """The score interval of a share, with continuity correction."""

    def lower(share: float) -> float:
        share = max(share - 0.5 / rows, 0)
        reach = _Z * math.sqrt(share * (1 - share) / rows + (_Z / rows) ** 2 / 4)
        return share**2 / (share + _Z**2 / rows / 2 + reach)

    return lower(share), 1 - lower(1 - share)


def _highest(metric: Metric, predictions: Predictions) -> float:
    if metric.loss is not brier_losses:
        return math.inf
    return 1.0 if predictions.decision.classes == 2 else 2.0


class _Sample:
    """What the intervals of one set of predictions share."""

    def __init__(self, predictions: Predictions, seed: int) -> None:
        self._predictions, self._seed, self._whole = predictions, seed, Tally(predictions)
        self._units, self._rows = distinct(predictions.units), distinct(predictions.rows)

    def limits(self, metric: Metric, around: float | None = None) -> Limits:
        own = float(metric.measure(self._whole)[0])
        value = own if around is None else around
        if self._units < 2 or not math.isfinite(own - value):
            return math.nan, math.nan
        if metric.out_of:
            span = 1 - metric.lowest
            rows = self._effective_rows(metric, metric.out_of(self._whole)[0], (own - metric.lowest) / span)
            low, high = wilson(min(max((value - metric.lowest) / span, 0), 1), rows)
            return metric.lowest + span * low, metric.lowest + span * high
        if metric.loss is formulas.costs:
            return self._of_costs(value)
        if metric.loss:
            return self._of_loss(metric, metric.loss(self._predictions), value)
        reach = self._reach(metric) * math.sqrt(self._dependence)
        return value - reach, value + reach

    def _effective_rows(self, metric: Metric, support: float, share: float) -> float:
        """Of a share that is as uncertain as the metric (Korn and Graubard, 1998)."""
        judged = self._predictions if metric.is_count else without_threshold(self._predictions)
        rows = support * self._rows / len(judged.rows) / self._design_effect(judged)
        if not metric.is_count or self._units < self._rows:
            reach = self._reach(metric) / (1 - metric.lowest)
            if reach > 1e-9 and 0 < share < 1:
                rows = min(rows, share * (1 - share) * (_Z / reach) ** 2)
        # Areas have no room to spare from counting in whole rows, so they take the full factor.
        return float(rows / self._dependence ** (1 if metric.is_count else 2))

    def _of_costs(self, total: float) -> Limits:
        """As a share of the cost of making the dearest mistake in every row."""
        matrix = self._predictions.decision.costs
        most = self._rows * (1.0 if matrix is None else float(matrix.max()))
        low, high = wilson(min(total / most, 1), self._rows / self._design_effect(self._predictions) / self._dependence)
        return most * low, most * high

    def _of_loss(self, metric: Metric, losses: FloatArray, value: float) -> Limits:
        """A t interval of the log, with each limit as if its most extreme unit had occurred once more.

        Errors are skewed, and few rows seldom show the largest; Fay and Feuer (1997) allow for that in the same way.
        """
        predictions = self._predictions
        if not losses.any():
            return value, value
        base = np.abs(predictions.truth - predictions.truth.mean()) ** metric.relative
        pulls = np.bincount(predictions.units, losses / losses.sum() - base / base.sum())
        # A few units can look more alike than errors ever are.
        variance = max(float(pulls @ pulls) * self._units / (self._units - 1), 2 / self._units**2) * self._dependence
        down, up = (
            pull + t_quantile(self._units - 1) * math.sqrt(variance + pull**2)
            for pull in (-float(pulls.min()), float(pulls.max()))
        )
        low, high = sorted(math.exp(step * metric.power) for step in (-down, up))
        if metric.higher_is_better and metric.power > 0:
            return 1 - (1 - value) * high, 1 - (1 - value) * low
        return value * low, min(value * high, _highest(metric, predictions))

    def _reach(self, metric: Metric) -> float:
        """Half the width of the jackknife's t interval; NaN where leaving a unit out leaves the metric undefined."""
        if self._batches:
            values = np.concatenate([metric.measure(batch) for batch in self._batches])
            return t_quantile(_BATCHES - 1) * math.sqrt(values.var() / (_BATCHES - 1))
        values = metric.measure(self._jackknife)
        return t_quantile(len(values) - 1) * math.sqrt((len(values) - 1) * values.var())

    @cached_property
    def _batches(self) -> list[Tally]:
        """Of many rows, parts with plenty of every class. Their spread does the jackknife's job far sooner."""
        predictions = self._predictions
        if len(predictions.rows) < _MANY_ROWS or self._units < self._rows:
            return []
        if predictions.decision.classes and np.unique(predictions.truth, return_counts=True)[1].min() < 10 * _BATCHES:
            return []
        block = blocks(predictions.units, _BATCHES, self._seed)
        return [Tally(predictions.take(np.flatnonzero(block == index))) for index in range(_BATCHES)]

    @cached_property
    def _jackknife(self) -> Tally:
        return Tally(self._predictions, jackknife_weights(self._predictions, self._seed))

    @cached_property
    def _dependence(self) -> float:
        # A score varies less than a gap between two does, and the limits have some room of their own.
        return math.sqrt(fold_dependence(self._predictions))

    def _design_effect(self, predictions: Predictions) -> float:
        """How many rows of a group are worth one independent row, were one more group to be all wrong."""
        if self._units == self._rows:
            return 1.0
        size = self._rows / self._units
        wrong, repeats = formulas.mistakes(predictions), len(predictions.rows) / self._rows
        between = np.bincount(predictions.units, wrong - wrong.mean()) / repeats
        return max(1.0, float((between @ between + size**2) / (self._rows * wrong.var() + size)))
