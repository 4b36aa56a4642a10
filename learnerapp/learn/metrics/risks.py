"""The calibration curve and the decision curve of the positive class's probabilities."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.learn.metrics.intervals import wilson
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.learn.metrics.tally import ratio

THRESHOLDS = np.arange(100) / 100
_SPAN, _GRID, _MOST_SMOOTHED, _FEWEST_DISTINCT = 2 / 3, 60, 2000, 10


@dataclass(frozen=True, eq=False)
class CalibrationBins:
    predicted: FloatArray
    observed: FloatArray
    low: FloatArray
    high: FloatArray
    """The 95% interval of the observed share."""


def _risks(predictions: Predictions) -> tuple[FloatArray, FloatArray]:
    """Each row's probability, and 1 where the class occurred."""
    positive = predictions.decision.positive
    return predictions.scores[:, positive], (predictions.truth == positive).astype(np.float64)


def calibration_bins(predictions: Predictions, count: int) -> CalibrationBins:
    """Of about equal numbers of rows. Equal probabilities share a bin, so there may be fewer."""
    risks, events = _risks(predictions)
    bins = np.searchsorted(np.quantile(risks, np.arange(1, count) / count), risks)
    found = []
    for rows in (bins == index for index in np.unique(bins)):
        share, units = events[rows].mean(), predictions.units[rows]
        # The repeats of a row, and the rows of a group, tell less than as many independent rows.
        errors = events[rows] - share if 0 < share < 1 else np.ones(len(units))
        together = np.bincount(units, errors)
        effect = max(1.0, float(together @ together / (errors @ errors)))
        found.append((risks[rows].mean(), share, *wilson(share, len(units) / effect)))
    return CalibrationBins(*np.array(found).T)


def smooth_calibration(predictions: Predictions) -> tuple[FloatArray, FloatArray]:
    """LOWESS of the outcome on the probability, with no robustness steps. Empty where few probabilities differ."""
    risks, events = _risks(predictions)
    if len(np.unique(risks)) < _FEWEST_DISTINCT:
        return np.empty(0), np.empty(0)
    grid = np.linspace(risks.min(), risks.max(), _GRID)
    if len(risks) > _MOST_SMOOTHED:
        order = np.argsort(risks)
        runs = np.arange(len(risks)) * _MOST_SMOOTHED // len(risks)
        risks, events = (np.bincount(runs, part[order]) / np.bincount(runs) for part in (risks, events))
    gaps, last = risks - grid[:, None], int(_SPAN * len(risks)) - 1
    reach = np.partition(np.abs(gaps), last, axis=1)[:, last, None]
    weights = (1 - np.minimum(np.abs(gaps) / np.maximum(reach, 1e-12), 1) ** 3) ** 3
    weights = ratio(weights, weights.sum(axis=1, keepdims=True))
    center, level = np.vecdot(weights, gaps), weights @ events
    gaps -= center[:, None]
    slope = (weights * gaps) @ events / np.maximum(np.vecdot(weights, gaps**2), 1e-12)
    return grid, np.clip(level - slope * center, 0, 1)


def net_benefit(predictions: Predictions) -> FloatArray:
    """At each of THRESHOLDS, of treating the rows whose probability reaches it (Vickers and Elkin, 2006)."""
    risks, events = _risks(predictions)
    passed = np.searchsorted(THRESHOLDS, risks, side="right")
    tp, fp = (np.bincount(passed, part, len(THRESHOLDS) + 1)[:0:-1].cumsum()[::-1] for part in (events, 1 - events))
    return (tp - fp * THRESHOLDS / (1 - THRESHOLDS)) / len(risks)


def benefit_of_treating_all(predictions: Predictions) -> FloatArray:
    share = _risks(predictions)[1].mean()
    return share - (1 - share) * THRESHOLDS / (1 - THRESHOLDS)
