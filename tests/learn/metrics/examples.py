"""Outcomes for the metrics' tests."""

import numpy as np
from scipy.special import softmax

from learnerapp.learn.metrics.predictions import Decision, Predictions


def predictions(truth, scores, folds=None, units=None, rows=None, **decision):
    """Scores of one column, or a flat list, are regression."""
    scores = np.asarray(scores, dtype=float).reshape(len(truth), -1)
    rows = np.arange(len(truth)) if rows is None else np.asarray(rows)
    folds = np.zeros(len(truth), dtype=np.int64) if folds is None else np.asarray(folds)
    classes = scores.shape[1] if scores.shape[1] > 1 else 0
    units = rows if units is None else np.asarray(units)
    return Predictions(rows, folds, units, np.asarray(truth, dtype=float), scores, Decision(classes, **decision))


def labelled(truth, predicted, classes=2, **options):
    return predictions(truth, np.eye(classes)[predicted], **options)


def random_predictions(seed, rows, classes, skill=1.0, **options):
    """Class scores are rounded, so that many are tied."""
    random = np.random.default_rng(seed)
    if not classes:
        truth = random.normal(5, 2, rows)
        return predictions(truth, truth + random.normal(size=rows) / skill, **options)
    truth = random.permutation(np.arange(rows) % (classes + 1) % classes)
    scores = random.normal(size=(rows, classes)) + skill * np.eye(classes)[truth]
    scores = softmax(scores.round(1), axis=1) if options.get("probabilities") else scores.round(1)
    return predictions(truth, scores, **options)


def repeated(once, times):
    """The same predictions under repeated validation."""
    rows = np.tile(np.arange(len(once.truth)), times)
    folds = np.concatenate([once.folds + repeat * (once.folds.max() + 1) for repeat in range(times)])
    return Predictions(once.rows[rows], folds, once.units[rows], once.truth[rows], once.scores[rows], once.decision)
