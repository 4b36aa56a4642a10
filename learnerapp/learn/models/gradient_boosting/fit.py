"""Gradient boosting with Newton steps. Every size of a batch is a first part of the largest."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from learnerapp.common.parameters import Settings
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.gradient_boosting.leaf_wise import LeafWiseBooster
from learnerapp.learn.models.gradient_boosting.presets import SYMMETRIC
from learnerapp.learn.models.gradient_boosting.symmetric import SymmetricBooster
from learnerapp.learn.models.inner_folds import best_step
from learnerapp.learn.models.tree.model import Forest

_ROUNDS = (25, 40, 60, 90, 130, 200, 300, 450, 700, 1000, 1400, 2000, 3000)
"""Those that are chosen from."""


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[Forest]:
    def booster(rows: TrainingSet) -> Callable[[int], Forest]:
        return (SymmetricBooster if batch[0]["growth"] == SYMMETRIC else LeafWiseBooster)(rows, batch[0]).after

    def path(rows: TrainingSet) -> Iterator[Forest]:
        return map(booster(rows), _ROUNDS)

    asked = [settings["learners"] for settings in batch]
    chosen = 0 if all(asked) else _ROUNDS[best_step(data, path)]
    most = max(rounds or chosen for rounds in asked)
    forest = booster(data)(most)
    each = len(forest.roots) // most
    return [
        forest.first(rounds * each) if rounds else replace(forest.first(chosen * each), chosen_rounds=chosen)
        for rounds in asked
    ]
