"""Ensembles: many simple models, boosted, bagged or fitted to random subsets of the predictors."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from learnerapp.common.i18n import N_
from learnerapp.common.lazy import Lazy
from learnerapp.common.parameters import Parameter, Settings, Shape
from learnerapp.common.tasks import Task
from learnerapp.learn.kernels.rates import CALL, PASS
from learnerapp.learn.models.base import Algorithm, Cost, Family, Preset
from learnerapp.learn.models.discriminant.presets import SHRINKAGE, covariance_cost
from learnerapp.learn.models.neighbors.presets import NEIGHBORS, search_cost
from learnerapp.learn.models.tree.presets import (
    LEVEL_SETS,
    MAX_SPLITS,
    MIN_LEAF,
    growth_seconds,
    sorting_cost,
    split_count,
    usual_leaf_sizes,
)

if TYPE_CHECKING:
    from learnerapp.learn.models.ensemble import bagging, boosting, subspace
else:
    bagging = Lazy("learnerapp.learn.models.ensemble.bagging")
    boosting = Lazy("learnerapp.learn.models.ensemble.boosting")
    subspace = Lazy("learnerapp.learn.models.ensemble.subspace")

FAMILY = Family("ensemble", N_("Ensembles"), "mdi6.forest")

SPLIT_BYTES = 100
_DRAWN_SHARE = 1 - 1 / math.e
"""Of the rows, those that a bootstrap sample holds."""


def _column_counts(shape: Shape) -> list[int]:
    columns = shape.features
    return sorted({math.ceil(count) for count in (math.sqrt(columns), columns / 3, columns / 2, columns)})


LEARNERS = Parameter(
    "learners",
    N_("Number of learners"),
    N_("How many simple models are combined. More are usually better, and take longer."),
    "integer",
    30,
    low=1,
    high=10_000,
    log=True,
    search=lambda shape: (10, 500),
    grid=lambda shape: (10, 30, 100, 200),
)
RATE = Parameter(
    "learning_rate",
    N_("Learning rate"),
    N_("The size of each learner's correction. A lower rate needs more learners."),
    "number",
    0.1,
    low=1e-6,
    high=1,
    log=True,
    search=lambda shape: (1e-3, 1),
    grid=lambda shape: (0.03, 0.1, 0.3, 1.0),
)
PREDICTORS = Parameter(
    "predictors",
    N_("Predictors to sample"),
    N_("How many predictors, drawn at random, each split chooses from."),
    "integer",
    None,
    low=1,
    high=10_000_000,
    log=True,
    automatic=lambda shape: math.ceil(math.sqrt(shape.features)),
    search=lambda shape: (1, max(2, shape.features)),
    grid=_column_counts,
)
_SPLIT_PREDICTORS = replace(
    PREDICTORS,
    whole_categories=LEVEL_SETS.id,
    search=lambda shape: (1, max(2, shape.with_whole_categories().features)),
    grid=lambda shape: _column_counts(shape.with_whole_categories()),
)
_DIMENSION = replace(
    PREDICTORS,
    id="dimension",
    label=N_("Subspace dimension"),
    help=N_("How many predictors, drawn at random, each learner sees."),
    automatic=lambda shape: math.ceil(shape.features / 2),
)
_BOOSTING_PARAMETERS = (
    LEARNERS,
    RATE,
    replace(MAX_SPLITS, default=20, grid=lambda shape: (1, 4, 10, 20, 50)),
    MIN_LEAF,
    LEVEL_SETS,
)


def _trees_cost(shape: Shape, settings: Settings, rows: float, features: int) -> Cost:
    seen = replace(shape, rows=round(rows), features=features)
    seen = seen.with_whole_categories() if settings["level_sets"] else seen
    sorting, splits = sorting_cost(shape), split_count(seen, settings)
    each = growth_seconds(seen, splits) + 10 * CALL + 10 * shape.rows * (2 + shape.classes) * PASS
    return Cost(
        sorting.seconds + settings["learners"] * each, sorting.bytes + settings["learners"] * splits * SPLIT_BYTES
    )


def _boosting_cost(shape: Shape, settings: Settings) -> Cost:
    return _trees_cost(shape, settings, shape.rows, shape.features)


def _bagging_cost(shape: Shape, settings: Settings) -> Cost:
    cost = _trees_cost(shape, settings, _DRAWN_SHARE * shape.rows, min(settings["predictors"], shape.features))
    # Deep trees are lopsided, and their many small nodes cost more by the row.
    return replace(cost, seconds=1.4 * cost.seconds)


def _subspace(shape: Shape, settings: Settings) -> Shape:
    return replace(shape, features=min(settings["dimension"], shape.features))


def _subspace_discriminant_cost(shape: Shape, settings: Settings) -> Cost:
    each = covariance_cost(_subspace(shape, settings))
    return Cost(settings["learners"] * each.seconds, each.bytes)


def _subspace_knn_cost(shape: Shape, settings: Settings) -> Cost:
    each = search_cost(_subspace(shape, settings), settings["neighbors"])
    return Cost(settings["learners"] * each.seconds, each.bytes)


_SHARES = frozenset({"learners"})
_ADABOOST = Algorithm(
    _BOOSTING_PARAMETERS,
    boosting.fit_adaboost,
    _boosting_cost,
    _SHARES,
    probabilities=lambda settings: False,
)
_RUSBOOST = replace(_ADABOOST, fit=boosting.fit_rusboost)
_LEAST_SQUARES = Algorithm(_BOOSTING_PARAMETERS, boosting.fit_least_squares, _boosting_cost, _SHARES)
_BAGGING = Algorithm(
    (LEARNERS, _SPLIT_PREDICTORS, replace(MIN_LEAF, grid=usual_leaf_sizes), MAX_SPLITS, LEVEL_SETS),
    bagging.fit,
    _bagging_cost,
    _SHARES,
)
_SUBSPACE_DISCRIMINANT = Algorithm(
    (LEARNERS, _DIMENSION, replace(SHRINKAGE, grid=0)),
    subspace.fit_discriminants,
    _subspace_discriminant_cost,
    _SHARES,
)
_SUBSPACE_KNN = Algorithm(
    (LEARNERS, _DIMENSION, replace(NEIGHBORS, default=1, grid=lambda shape: (1, 3, 10))),
    subspace.fit_neighbors,
    _subspace_knn_cost,
    _SHARES,
)

_BOOSTED = Preset(
    "boosted-trees",
    N_("Boosted Trees"),
    N_("Small trees, each correcting the mistakes of those before it."),
    Task.CLASSIFICATION,
    FAMILY,
    _ADABOOST,
)
_BAGGED = Preset(
    "bagged-trees",
    N_("Bagged Trees"),
    N_("Averages 30 deep trees grown on resampled rows. Accurate with little tuning."),
    Task.CLASSIFICATION,
    FAMILY,
    _BAGGING,
)
_FOREST = Preset(
    "random-forest",
    N_("Random Forest"),
    N_("Averages 100 deep trees, each split choosing among a few random predictors."),
    Task.CLASSIFICATION,
    FAMILY,
    _BAGGING,
    {"learners": 100},
    in_matlab=False,
)

PRESETS = (
    _BOOSTED,
    replace(_BOOSTED, task=Task.REGRESSION, algorithm=_LEAST_SQUARES, values={"max_splits": 10, "min_leaf": 8}),
    _BAGGED,
    replace(
        _BAGGED, task=Task.REGRESSION, values={"min_leaf": 8}, automatic={"predictors": lambda shape: shape.features}
    ),
    Preset(
        "subspace-discriminant",
        N_("Subspace Discriminant"),
        N_("Averages linear discriminants on random halves of the predictors. Good with many predictors."),
        Task.CLASSIFICATION,
        FAMILY,
        _SUBSPACE_DISCRIMINANT,
    ),
    Preset(
        "subspace-knn",
        N_("Subspace KNN"),
        N_("Nearest neighbors vote on random halves of the predictors. Good with many predictors."),
        Task.CLASSIFICATION,
        FAMILY,
        _SUBSPACE_KNN,
    ),
    Preset(
        "rusboosted-trees",
        N_("RUSBoosted Trees"),
        N_("Boosting that samples every class down to the rarest. Use it when classes are unbalanced."),
        Task.CLASSIFICATION,
        FAMILY,
        _RUSBOOST,
    ),
    _FOREST,
    replace(_FOREST, task=Task.REGRESSION, automatic={"predictors": lambda shape: math.ceil(shape.features / 3)}),
)
