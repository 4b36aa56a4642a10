"""Bagged trees and random forests. Every size of a batch is a first part of the largest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.tree.growing import Grower, Limits
from learnerapp.learn.models.tree.model import Forest


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[Forest]:
    largest = max(batch, key=lambda settings: settings["learners"])
    limits = Limits(largest["max_splits"], largest["min_leaf"], predictors=largest["predictors"])
    grower, random, rows = Grower(data, largest["level_sets"]), np.random.default_rng(data.seed), len(data.y)
    # Weights decide the draws: a deep tree would otherwise undo them by giving each heavy row a leaf of its own.
    chances, equal = data.weights / data.weights.sum(), np.ones(rows)
    trees = (
        grower.grow(data.y, equal, limits, random.multinomial(rows, chances))[0] for _ in range(largest["learners"])
    )
    forest = replace(Forest.of(trees, np.zeros(max(data.classes, 1))), average=True)
    return [forest.first(settings["learners"]) for settings in batch]
