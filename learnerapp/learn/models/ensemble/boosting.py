"""AdaBoost, RUSBoost and least-squares boosting. Every size of a batch is a first part of the largest."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, islice

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import IntArray
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.tree.growing import Grower, Limits
from learnerapp.learn.models.tree.model import Forest, Tree

Rounds = Iterator[tuple[Tree, float]]
"""Trees with their weights, for as long as boosting makes progress."""

_LEAST_LOSS = 1e-10


def fit_adaboost(data: TrainingSet, batch: Sequence[Settings]) -> list[Forest]:
    return _fit(_m1 if data.classes == 2 else _m2, data, batch)


def fit_rusboost(data: TrainingSet, batch: Sequence[Settings]) -> list[Forest]:
    return _fit(partial(_m2, samples=_undersamples(data)), data, batch)


def fit_least_squares(data: TrainingSet, batch: Sequence[Settings]) -> list[Forest]:
    mean = np.average(data.y, weights=data.weights)
    forests = _fit(_least_squares, replace(data, y=data.y - mean), batch)
    return [replace(forest, intercepts=np.array([mean])) for forest in forests]


def _fit(
    boost: Callable[[TrainingSet, Grower, Limits, float], Rounds], data: TrainingSet, batch: Sequence[Settings]
) -> list[Forest]:
    largest = max(batch, key=lambda settings: settings["learners"])
    limits = Limits(largest["max_splits"], largest["min_leaf"])
    rounds = boost(data, Grower(data, largest["level_sets"]), limits, largest["learning_rate"])
    trees, weights = zip(*islice(rounds, largest["learners"]), strict=True)
    forest = replace(Forest.of(trees, np.zeros(max(data.classes, 1))), weights=np.array(weights, np.float64))
    return [forest.first(settings["learners"]) for settings in batch]


def _least_squares(data: TrainingSet, grower: Grower, limits: Limits, rate: float) -> Rounds:
    residuals = data.y
    while True:
        tree = grower.grow(residuals, data.weights, limits)[0]
        yield tree, rate
        residuals = residuals - rate * tree.score(data.x)[:, 0]


def _stalls(loss: float) -> bool:
    """A perfect or a useless tree leaves the weights as they were, so boosting ends. Only a first one is kept."""
    return not _LEAST_LOSS < loss < 0.5 - _LEAST_LOSS


def _learner_weight(loss: float, rate: float) -> float:
    """Finite for a perfect tree, and just above zero for a useless one, so that either can stand alone."""
    loss = min(max(loss, _LEAST_LOSS), 0.5 - _LEAST_LOSS)
    return rate / 2 * math.log((1 - loss) / loss)


def _m1(data: TrainingSet, grower: Grower, limits: Limits, rate: float) -> Rounds:
    weights, signs = data.weights / data.weights.sum(), 2 * data.y - 1
    for index in count():
        tree = grower.grow(data.y, weights, limits)[0]
        tree = replace(tree, values=np.where(tree.values[:, :1] >= tree.values[:, 1:], [1.0, -1.0], [-1.0, 1.0]))
        margins = signs * tree.score(data.x)[:, 1]
        loss = weights[margins < 0].sum()
        if index and _stalls(loss):
            return
        step = _learner_weight(loss, rate)
        yield tree, step
        weights = weights * np.exp(-step * margins)
        weights /= weights.sum()


def _m2(
    data: TrainingSet, grower: Grower, limits: Limits, rate: float, samples: Iterator[IntArray] | None = None
) -> Rounds:
    truth = np.arange(len(data.y)), data.y.astype(np.int64)
    weights = np.repeat(data.weights[:, None], data.classes, axis=1)
    weights[truth] = 0
    for index in count():
        # The floor keeps every sampled row in play, however long it has been classified with ease.
        row_weights = np.maximum(weights.sum(axis=1), 1e-100)
        weights /= row_weights.sum()
        tree = grower.grow(data.y, row_weights, limits, next(samples) if samples else None)[0]
        shares = tree.score(data.x)
        margins = shares[truth][:, None] - shares
        loss = float(np.vdot(weights, 1 - margins)) / 2
        # With samples there is no need to stop, as the next one gives another tree.
        if index and _stalls(loss) and samples is None:
            return
        step = _learner_weight(loss, rate)
        yield tree, step
        weights *= np.exp(-step * (1 + margins))


def _undersamples(data: TrainingSet) -> Iterator[IntArray]:
    """Which rows to use in each round: as many of every class as the rarest has."""
    random = np.random.default_rng(data.seed)
    classes = [np.flatnonzero(data.y == k) for k in range(data.classes)]
    size = min(len(members) for members in classes)
    while True:
        drawn = np.concatenate([random.choice(members, size, replace=False) for members in classes])
        yield np.bincount(drawn, minlength=len(data.y))
