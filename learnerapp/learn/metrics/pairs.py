"""The difference between two models' scores on the same rows, with its 95% interval and its p-value.

Every test sums over units first, so the repeats of a row, and the rows of a group, count as one.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.types import FloatArray
from learnerapp.learn.metrics import formulas
from learnerapp.learn.metrics.base import Metric
from learnerapp.learn.metrics.chance import fold_dependence, jackknife_weights
from learnerapp.learn.metrics.intervals import t_quantile
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.learn.metrics.tally import Tally, distinct, ranking_scores, true_classes

TESTS = {
    "delong": N_("DeLong"),
    "mcnemar": N_("McNemar"),
    "paired_t": N_("Paired t"),
    "jackknife": N_("Jackknife"),
}


@dataclass(frozen=True)
class Difference:
    """NaN wherever it cannot be told."""

    first: float
    second: float
    difference: float
    """The first minus the second."""
    low: float
    high: float
    p: float
    """Two-sided."""
    test: str
    """One of TESTS."""
    variance_factor: float
    """From 1 to 2: how far the variance was raised because cross-validated rows help to predict each other."""
    p_plain: float
    """Without that factor, as other programs give it."""


class _Noise(NamedTuple):
    test: str
    error: float
    """The difference's standard error."""
    freedom: int | None = None
    """Of Student's t; None for the normal distribution."""
    step: float = 0.0
    """A continuity correction."""


def compare_pair(first: Predictions, second: Predictions, metric: Metric, seed: int) -> Difference:
    one, other = metric.compute(first), metric.compute(second)
    gap, factor = one - other, max(fold_dependence(first), fold_dependence(second))
    with np.errstate(all="ignore"):
        noise = _noise(first, second, metric, gap, seed)
    if not math.isfinite(gap + noise.error):
        return Difference(one, other, gap, math.nan, math.nan, math.nan, noise.test, factor, math.nan)

    def p_value(error: float) -> float:
        beyond = max(abs(gap) - noise.step, 0)
        # Units that all show the same gap can tell no more than that they all agree.
        return _tails(beyond / error, noise.freedom) if error else 2.0 ** (1 - distinct(first.units)) if beyond else 1.0

    error = noise.error * math.sqrt(factor)
    reach = noise.step + error * (t_quantile(noise.freedom) if noise.freedom else NormalDist().inv_cdf(0.975))
    return Difference(
        one, other, gap, gap - reach, gap + reach, p_value(error), noise.test, factor, p_value(noise.error)
    )


def _noise(first: Predictions, second: Predictions, metric: Metric, gap: float, seed: int) -> _Noise:
    units = distinct(first.units)
    if units < 2 or not math.isfinite(gap):
        return _Noise("", math.nan)
    if metric.id == "auc" and first.decision.classes == 2:
        return _delong(first, second)
    if (weights := _weights_of_mistakes(first, metric)) is not None:
        gaps = np.bincount(first.units, weights * (formulas.mistakes(first) - formulas.mistakes(second)))
        step = float(weights[weights > 0].min()) * len(first.rows) / distinct(first.rows)
        # Two models that agree on every row here may still differ on the next.
        return _Noise("mcnemar", max(float(np.linalg.norm(gaps)), step), step=step)
    if metric.loss and (mean := (losses := metric.loss(first) - metric.loss(second)).mean()):
        pulls = np.bincount(first.units, losses - mean) / len(losses)
        # The metric rises or falls with the mean loss, so the two gaps share one t statistic.
        return _Noise("paired_t", math.sqrt(pulls @ pulls * units / (units - 1)) * abs(gap / mean), units - 1)
    weights = jackknife_weights(first, seed)
    without = metric.measure(Tally(first, weights)) - metric.measure(Tally(second, weights))
    return _Noise("jackknife", math.sqrt((len(without) - 1) * without.var()), len(without) - 1)


def _weights_of_mistakes(predictions: Predictions, metric: Metric) -> FloatArray | None:
    """How far a mistake in each row moves the metric, for those in which that depends on the row's class alone."""
    truth, decision = true_classes(predictions), predictions.decision
    if metric.loss is formulas.mistakes:
        return np.full(len(truth), 1 / len(truth))
    if metric.id in ("recall", "specificity") and decision.classes == 2 and truth.max() < 2:
        counted = (truth == decision.positive) == (metric.id == "recall")
        return counted / counted.sum()
    return None


def _delong(first: Predictions, second: Predictions) -> _Noise:
    """DeLong, DeLong and Clarke-Pearson (1988), in Obuchowski's (1997) form, which is the same for independent rows."""
    member, units = first.truth == first.decision.positive, first.units
    gaps = _placements(first) - _placements(second)
    gaps -= gaps[member].mean()
    inside, outside = (np.bincount(units, gaps * side) / side.sum() for side in (member, ~member))
    counts = np.array([distinct(units[member]), distinct(units[~member]), distinct(units)])
    variance = np.array([inside @ inside, outside @ outside, 2 * inside @ outside]) @ (counts / (counts - 1))
    return _Noise("delong", float(np.sqrt(np.maximum(variance, 0))))


def _placements(predictions: Predictions) -> FloatArray:
    """For each row, the share of the other side's rows with which it is in the right order. Ties count half."""
    positive = predictions.decision.positive
    scores, member = ranking_scores(predictions)[:, positive], predictions.truth == positive
    placements = np.empty(len(scores))
    for side, sign in ((member, 1), (~member, -1)):
        own, others = sign * scores[side], np.sort(sign * scores[~side])
        placements[side] = (np.searchsorted(others, own) + np.searchsorted(others, own, "right")) / (2 * len(others))
    return placements


def _tails(statistic: float, freedom: int | None) -> float:
    """Both tails of the normal distribution, or of Student's t by its finite series: the window cannot load SciPy."""
    if freedom is None:
        return math.erfc(statistic / math.sqrt(2))
    angle, odd = math.atan(statistic / math.sqrt(freedom)), freedom % 2
    steps = np.arange(1 + odd, freedom - 1, 2)
    series = math.sin(angle) * (1 + np.cumprod(math.cos(angle) ** 2 * steps / (steps + 1)).sum())
    inside = 2 / math.pi * (angle + (freedom > 1) * math.cos(angle) * series) if odd else series
    return max(1 - float(inside), 1e-15)
