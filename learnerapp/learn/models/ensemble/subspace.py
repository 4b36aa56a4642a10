"""Random subspace ensembles. Every size of a batch is a first part of the largest."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import IntArray
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.discriminant.fit import Classes
from learnerapp.learn.models.ensemble.model import SubspaceLinear, SubspaceNeighbors
from learnerapp.learn.models.neighbors import fit as neighbors


def fit_discriminants(data: TrainingSet, batch: Sequence[Settings]) -> list[SubspaceLinear]:
    classes, subspaces = Classes(data), _draw(data, batch)
    learners = tuple(classes.linear(columns, batch[0]["shrinkage"]) for columns in subspaces)
    return [SubspaceLinear(subspaces[: settings["learners"]], learners[: settings["learners"]]) for settings in batch]


def fit_neighbors(data: TrainingSet, batch: Sequence[Settings]) -> list[SubspaceNeighbors]:
    [whole] = neighbors.fit(data, [{"neighbors": batch[0]["neighbors"], "distance": "euclidean", "weight": "equal"}])
    subspaces = _draw(data, batch)
    return [SubspaceNeighbors(subspaces[: settings["learners"]], whole) for settings in batch]


def _draw(data: TrainingSet, batch: Sequence[Settings]) -> IntArray:
    random, learners = np.random.default_rng(data.seed), max(settings["learners"] for settings in batch)
    return np.sort([random.permutation(data.x.shape[1])[: batch[0]["dimension"]] for _ in range(learners)], axis=1)
