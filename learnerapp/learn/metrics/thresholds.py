"""Choosing a decision threshold from held-out scores, without flattering the metrics that follow from it."""

from dataclasses import replace

import numpy as np

from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.learn.metrics.chance import blocks
from learnerapp.learn.metrics.predictions import Decision, Predictions, ThresholdRule
from learnerapp.learn.metrics.tally import distinct

_MOST_FOLDS, _BLOCKS = 20, 10


def validated(predictions: Predictions, decision: Decision) -> Predictions:
    """Validation predictions under a decision. If that has a rule, it gets the threshold that all of them choose.

    That threshold is for new rows. These rows are classed part by part, each by the threshold that the other parts
    choose, so no row, nor any row of its group, has a say in its own.
    """
    if decision.rule is None:
        return replace(predictions, decision=decision, thresholds=None)
    scores, level = np.unique(predictions.scores[:, decision.positive], return_inverse=True)
    member, part = predictions.truth == decision.positive, _parts(predictions)
    overall = _choose(decision.rule, scores, level, member)
    others = (part != index for index in range(part.max() + 1))
    each = np.array([_choose(decision.rule, scores, level[rows], member[rows]) for rows in others], dtype=np.float64)
    return replace(predictions, decision=replace(decision, threshold=overall), thresholds=each[part])


def _parts(predictions: Predictions) -> IntArray:
    """Each unit's first fold. Where there is one fold, or one for every few rows, units are dealt into blocks."""
    _units, first, unit = np.unique(predictions.units, return_index=True, return_inverse=True)
    folds = predictions.folds[first]
    return folds[unit] if 1 < distinct(folds) <= _MOST_FOLDS else blocks(predictions.units, _BLOCKS, 0)


def _choose(rule: ThresholdRule, scores: FloatArray, level: IntArray, member: BoolArray) -> float | None:
    """Halfway between two neighboring scores. None unless the rows hold both classes. `level` points into `scores`."""
    if member.all() or not member.any():
        return None
    inside, outside = (np.bincount(level[rows], minlength=len(scores))[::-1] for rows in (member, ~member))
    present = inside + outside > 0
    descending = scores[::-1][present]
    # At index i, the i highest scores are called positive.
    tp, fp = (np.append(0, counts[present].cumsum()) for counts in (inside, outside))
    if rule.goal == "sensitivity":
        index = int(np.argmax(tp / tp[-1] >= rule.wanted - 1e-12))
    elif rule.goal == "specificity":
        # Of those that are specific enough, the most sensitive; and of those, the most specific.
        index = int(np.argmax(tp == tp[1 - fp / fp[-1] >= rule.wanted - 1e-12].max()))
    else:
        index = 1 + int(np.argmax((tp * fp[-1] - fp * tp[-1])[1:]))
    if index == 0:
        return float(np.nextafter(descending[0], np.inf))
    lowest, below = descending[index - 1], descending[min(index, len(descending) - 1)]
    halfway = below / 2 + lowest / 2
    return float(halfway if halfway > below else lowest)
