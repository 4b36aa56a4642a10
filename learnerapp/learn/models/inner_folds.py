"""Cross-validation within a fold's training rows, for a model that chooses one of its own settings."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.models.base import TrainingSet

_LARGE = 200_000
_ENOUGH_HELD = 5000
_PATIENCE = 2


def fold_count(rows: int, columns: int, classes: int) -> int:
    """Five, or three where the columns times the rows and classes make each fit slow."""
    return 3 if rows * columns * max(classes - 1, 1) > _LARGE else 5


def path_folds(rows: int, columns: int, classes: int) -> int:
    """About how many folds best_step() follows."""
    count = fold_count(rows, columns, classes)
    return min(count, math.ceil(_ENOUGH_HELD * count / rows))


def inner_folds(data: TrainingSet) -> list[tuple[IntArray, IntArray]]:
    """Each fold's training rows and held-out rows. Every class is in every training part.

    So a class of one row is never held out, and where all classes are such there are no folds.
    """
    count = fold_count(len(data.x), data.x.shape[1], data.classes)
    folds = deal_folds(data.y, data.groups, count, data.seed)
    for label in range(data.classes):
        if len(np.unique(folds[data.y == label])) == 1:
            folds[np.argmax(data.y == label)] = -1
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in np.unique(folds[folds >= 0])]


def deal_folds(y: FloatArray, groups: IntArray | None, count: int, seed: int) -> IntArray:
    """Each row's fold, balanced by `y`. Groups stay whole, unless there is only one."""
    units = np.arange(len(y)) if groups is None or not np.ptp(groups) else np.unique(groups, return_inverse=True)[1]
    means = np.bincount(units, y) / np.bincount(units)
    shuffled = np.random.default_rng(seed).permutation(len(means))
    return (np.argsort(shuffled[np.argsort(means[shuffled], kind="stable")]) % count)[units]


def best_step(data: TrainingSet, path: Callable[[TrainingSet, FloatArray], Iterable[FloatArray]]) -> int:
    """Follow a path of ever more flexible models in the folds together, and tell where their held-out loss is least.

    `path` takes the rows to learn from and those to score, and gives each model's scores.
    """
    folds = inner_folds(data)
    folds = folds[: 1 + int(np.cumsum([len(held) for _rows, held in folds]).searchsorted(_ENOUGH_HELD))]
    tests = [data.take(held) for _rows, held in folds]
    lowest, best = math.inf, 0
    paths = (path(data.take(rows), test.x) for (rows, _held), test in zip(folds, tests, strict=True))
    for step, scores in enumerate(zip(*paths, strict=True)):
        loss = sum(map(_loss, scores, tests))
        if loss < 0.999 * lowest:
            lowest, best = loss, step
        elif step >= best + _PATIENCE:
            break
    return best


def _loss(scores: FloatArray, data: TrainingSet) -> float:
    if not data.classes:
        return float(data.weights @ (scores[:, 0] - data.y) ** 2)
    return float(-data.weights @ np.log(np.maximum(scores[np.arange(len(scores)), data.y.astype(np.int64)], 1e-15)))
