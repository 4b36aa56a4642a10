"""Cross-validation within a fold's training rows, for a model that chooses one of its own settings."""

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.models.base import TrainingSet

_LARGE = 200_000


def fold_count(rows: int, columns: int, classes: int) -> int:
    """Five, or three where the columns times the rows and classes make each fit slow."""
    return 3 if rows * columns * max(classes - 1, 1) > _LARGE else 5


def inner_folds(data: TrainingSet) -> list[tuple[IntArray, IntArray]]:
    """Each fold's training rows and held-out rows."""
    count = fold_count(len(data.x), data.x.shape[1], data.classes)
    folds = deal_folds(data.y, data.classes, data.groups, count, data.seed)
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in np.unique(folds[folds >= 0])]


def deal_folds(y: FloatArray, classes: int, groups: IntArray | None, count: int, seed: int) -> IntArray:
    """Each row's fold, balanced by the response and with groups kept whole.

    Every class is in every training part, so the rows of a class that one fold holds whole are in none, marked -1.
    """
    several = groups is not None and np.ptp(groups) > 0
    units = np.unique(groups, return_inverse=True)[1] if groups is not None and several else np.arange(len(y))
    means = np.bincount(units, y) / np.bincount(units)
    shuffled = np.random.default_rng(seed).permutation(len(means))
    folds = (np.argsort(shuffled[np.argsort(means[shuffled], kind="stable")]) % count)[units]
    for label in range(classes):
        if len(np.unique(folds[y == label])) == 1:
            folds[units == units[np.argmax(y == label)]] = -1
    return folds
