"""Extra Trees: a forest whose cuts are drawn at random (Geurts, Ernst and Wehenkel, 2006)."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Settings, Shape
from learnerapp.common.tasks import BOTH_TASKS, Task
from learnerapp.learn.kernels.rates import CALL, NUMBER, PASS, SORT
from learnerapp.learn.models.base import Algorithm, Cost, Fitted, Preset, TrainingSet
from learnerapp.learn.models.ensemble.presets import FAMILY, LEARNERS, PREDICTORS
from learnerapp.learn.models.tree.presets import MIN_LEAF, usual_leaf_sizes


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

    from learnerapp.learn.models.sklearn_adapter import fit_forest

    estimator = (ExtraTreesClassifier if data.classes else ExtraTreesRegressor)(
        max(settings["learners"] for settings in batch),
        max_features=min(batch[0]["predictors"], data.x.shape[1]),
        min_samples_leaf=batch[0]["min_leaf"],
        # Weights then decide the draws: a deep tree would otherwise undo them by giving each row a leaf of its own.
        bootstrap=bool(np.ptp(data.weights)),
        random_state=data.seed % 2**32,
    )
    forest = fit_forest(estimator, data)
    return [forest.first(settings["learners"]) for settings in batch]


def _cost(shape: Shape, settings: Settings) -> Cost:
    nodes = max(2, shape.rows * (1 if shape.classes else 2) / settings["min_leaf"])
    visits = shape.rows * math.log2(nodes) * (min(settings["predictors"], shape.features) + 2)
    cells, trees = shape.rows * shape.features, settings["learners"]
    seconds = cells * SORT + trees * (40 * CALL + 7 * visits * PASS)
    return Cost(seconds, NUMBER * (4 * cells + trees * nodes * (14 + shape.classes)))


_ALGORITHM = Algorithm(
    (LEARNERS, PREDICTORS, replace(MIN_LEAF, grid=usual_leaf_sizes)),
    _fit,
    _cost,
    shares=frozenset({"learners"}),
    library="sklearn",
)

PRESETS = tuple(
    Preset(
        "extra-trees",
        N_("Extra Trees"),
        N_("Averages 100 deep trees whose cuts are drawn at random. Often smoother than a random forest."),
        task,
        FAMILY,
        _ALGORITHM,
        {"learners": 100},
        {"predictors": lambda shape: math.ceil(shape.features / 3)} if task is Task.REGRESSION else {},
        in_matlab=False,
    )
    for task in BOTH_TASKS
)
