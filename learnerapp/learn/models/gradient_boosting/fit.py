"""Gradient boosting with Newton steps. Every size of a batch is a first part of the largest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.gradient_boosting.leaf_wise import LeafWiseBooster
from learnerapp.learn.models.gradient_boosting.presets import ROUNDS, SYMMETRIC
from learnerapp.learn.models.gradient_boosting.symmetric import SymmetricBooster
from learnerapp.learn.models.inner_folds import best_step
from learnerapp.learn.models.tree.model import Forest


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[Forest]:
    asked = [settings["learners"] for settings in batch]
    chosen = 0 if all(asked) else _choose_rounds(data, batch[0])
    most = max(rounds or chosen for rounds in asked)
    forest = _booster(data, batch[0]).grow(most)
    each = len(forest.roots) // most
    return [
        forest.first(rounds * each) if rounds else replace(forest.first(chosen * each), chosen_rounds=chosen)
        for rounds in asked
    ]


def _booster(data: TrainingSet, settings: Settings) -> SymmetricBooster | LeafWiseBooster:
    return (SymmetricBooster if settings["growth"] == SYMMETRIC else LeafWiseBooster)(data, settings)


def _choose_rounds(data: TrainingSet, settings: Settings) -> int:
    def path(rows: TrainingSet, held: FloatArray) -> Iterator[FloatArray]:
        booster, sums = _booster(rows, settings), np.zeros(1)
        for more in np.diff(ROUNDS, prepend=0).tolist():
            forest = booster.grow(more)
            sums = sums + forest.sums(held)
            yield forest.link.apply(forest.intercepts + sums)

    return ROUNDS[best_step(data, path)]
