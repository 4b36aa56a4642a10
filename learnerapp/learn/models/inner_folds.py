"""Cross-validation within a fold's training rows, for a model that chooses one of its own settings."""

import numpy as np

from learnerapp.common.types import IntArray
from learnerapp.learn.models.base import TrainingSet

_LARGE = 200_000


def fold_count(rows: int, columns: int, classes: int) -> int:
    """Five, or three where the columns times the rows and classes make each fit slow."""
    return 3 if rows * columns * max(classes - 1, 1) > _LARGE else 5


def inner_folds(data: TrainingSet) -> list[tuple[IntArray, IntArray]]:
    """Each fold's training rows and held-out rows, balanced by the response. Every class is in every training part.

    So a class of one row is never held out, and where all classes are such there are no folds.
    """
    shuffled = np.random.default_rng(data.seed).permutation(len(data.y))
    dealt = shuffled[np.argsort(data.y[shuffled], kind="stable")]
    labels = data.y[dealt].astype(np.int64) if data.classes else np.zeros(len(dealt), np.int64)
    dealt = dealt[np.bincount(labels)[labels] > 1]
    count = min(fold_count(len(data.x), data.x.shape[1], data.classes), len(dealt))
    return [(np.setdiff1d(shuffled, dealt[fold::count]), dealt[fold::count]) for fold in range(count)]
