"""Paired tests between models that were scored on the same rows, allowing for how many were compared."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.learn.metrics.base import Metric
from learnerapp.learn.metrics.chance import blocks, fold_dependence, jackknife_weights
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.learn.metrics.tally import Tally

_FLIPS, _MOST_BLOCKS = 1999, 300

_known: WeakKeyDictionary[Predictions, dict[tuple[str, int], FloatArray]] = WeakKeyDictionary()
"""Models finish one by one, and the others' parts need not be worked out again."""


def lead_p_values(
    prediction_sets: Sequence[Predictions],
    reference: int,
    metric: Metric,
    seed: int,
    chosen: bool,
    shown: FloatArray | None = None,
) -> FloatArray:
    """For each set, the two-sided p-value that it is as good as the reference; NaN where that cannot be told.

    The models are swapped at random within units, and each gap's t statistic is set against the largest of all
    (Westfall and Young, 1993), so that chance makes any p-value small no more often than it would one. A reference that
    was `chosen` for its score could have been any of the sets, so then all pairs count. Where the scores that are
    `shown` have been corrected for a search, a gap counts only as far as they show it too.
    """
    parts = np.array([_parts(predictions, metric, seed) for predictions in prediction_sets])
    usable = np.isfinite(parts).all(axis=1)
    if not usable[reference] or parts.shape[1] < 2:
        return np.full(len(parts), np.nan)
    signs = np.random.default_rng(seed).choice([-1.0, 1.0], size=(parts.shape[1], _FLIPS))
    largest = np.zeros(_FLIPS)
    for index in np.flatnonzero(usable).tolist() if chosen else [reference]:
        others = usable & (np.arange(len(parts)) > index if chosen else True)
        largest = np.maximum(largest, _t_statistics(parts, index, others, signs).max(axis=0, initial=0))
    seen = np.full(len(parts), np.nan)
    seen[usable] = _t_statistics(parts, reference, usable, np.ones((parts.shape[1], 1)))[:, 0]
    dependence = np.array([fold_dependence(predictions) for predictions in prediction_sets])
    # The gap between two good models is mostly what each has learned of the noise, so it gets the full factor.
    seen /= np.sqrt(np.ceil(dependence.max()) if chosen else dependence)
    if shown is not None:
        raw = np.array([metric.compute(predictions) for predictions in prediction_sets])
        with np.errstate(all="ignore"):
            seen *= np.clip(np.nan_to_num((shown - shown[reference]) / (raw - raw[reference])), 0, 1)
    p_values = (1 + (largest >= seen[:, None] * (1 - 1e-9)).sum(axis=1)) / (1 + _FLIPS)
    # A handful of units cannot show more than that all of them agree.
    return np.where(usable, np.maximum(p_values, 2.0 ** (1 - parts.shape[1])), np.nan)


def _parts(predictions: Predictions, metric: Metric, seed: int) -> FloatArray:
    """Each unit's or block's part in the score: its loss, or else its jackknife pseudo-value."""
    known = _known.setdefault(predictions, {})
    if (metric.id, seed) not in known:
        with np.errstate(over="ignore", invalid="ignore"):
            if metric.loss:
                parts = np.bincount(blocks(predictions.units, _MOST_BLOCKS, seed), metric.loss(predictions))
            else:
                whole = metric.compute(predictions)
                without = metric.measure(Tally(predictions, jackknife_weights(predictions, seed)))
                parts = whole + (len(without) - 1) * (without.mean() - without)
        known[metric.id, seed] = parts.astype(np.float64)
    return known[metric.id, seed]


def _t_statistics(parts: FloatArray, index: int, others: BoolArray, signs: FloatArray) -> FloatArray:
    """Of the gaps between one model and the others, without their signs: the others by the flips."""
    gaps, count = parts[others] - parts[index], parts.shape[1]
    gaps[np.abs(gaps) <= 1e-9 * np.abs(parts[index])] = 0
    gaps /= np.maximum(np.abs(gaps).max(axis=1, keepdims=True), 1e-300)
    sums = np.abs(gaps @ signs) / np.maximum(np.linalg.norm(gaps, axis=1, keepdims=True), 1e-300)
    return sums * np.sqrt((count - 1) / np.maximum(count - sums**2, 1e-9))
