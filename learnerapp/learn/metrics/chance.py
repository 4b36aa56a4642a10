"""What guessing scores, and how far held-out predictions are from being independent of each other."""

from dataclasses import replace

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.metrics import formulas
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.learn.metrics.tally import distinct, true_classes


def guessing(predictions: Predictions, median: bool = False) -> Predictions:
    """The same rows, all given the shares of their classes, or their mean or median."""
    decision, truth = predictions.decision, predictions.truth
    if decision.classes:
        guess = np.bincount(true_classes(predictions), minlength=decision.classes)[: decision.classes] / len(truth)
    else:
        guess = np.array(np.median(truth) if median else truth.mean())
    scores = np.broadcast_to(guess, predictions.scores.shape).astype(np.float64)
    decision = replace(decision, probabilities=bool(decision.classes), threshold=None, rule=None)
    return replace(predictions, scores=scores, decision=decision, even_scores=None, thresholds=None)


def without_threshold(predictions: Predictions) -> Predictions:
    """Moving a threshold changes nothing of what a model has learned, nor of how sure its AUC is."""
    if predictions.decision.threshold is None and predictions.thresholds is None:
        return predictions
    return replace(predictions, decision=replace(predictions.decision, threshold=None, rule=None), thresholds=None)


def fold_dependence(predictions: Predictions) -> float:
    """The factor, from 1 to 2, by which cross-validation makes a score vary more than it would on new rows.

    Each row helps to predict the rows that predict it. Where a model has learned nothing but noise, that doubles the
    variance, as in Nadeau and Bengio's (2003) correction; the less it gets wrong, the less is left of the effect.
    """
    if distinct(predictions.folds) < 2:
        return 1.0
    loss = formulas.mistakes if predictions.decision.classes else formulas.squared_errors
    with np.errstate(all="ignore"):
        left = loss(without_threshold(predictions)).sum() / loss(guessing(predictions)).sum()
    return 1 + float(np.fmin(left, 1))


def blocks(units: IntArray, most: int, seed: int) -> IntArray:
    """For each prediction its unit, numbered from 0; or one of `most` blocks of units, where they are more."""
    present = np.bincount(units) > 0
    places = np.random.default_rng(seed).permutation(np.count_nonzero(present))
    return (places % most)[np.cumsum(present)[units] - 1]


def jackknife_weights(predictions: Predictions, seed: int) -> FloatArray:
    """Resamples by predictions, each without one unit or block. Their number keeps time and memory bounded."""
    block = blocks(predictions.units, int(np.clip(300_000 // len(predictions.units), 20, 100)), seed)
    return (block != np.arange(block.max() + 1)[:, None]).astype(np.float64)
