"""Single decision trees."""

import math
from collections.abc import Sequence
from dataclasses import replace

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Settings, Shape
from learnerapp.common.tasks import Task
from learnerapp.learn.kernels.rates import CACHE_MISS, CALL, NUMBER, PASS, SORT
from learnerapp.learn.models.base import Algorithm, Cost, Family, Fitted, Preset, TrainingSet

FAMILY = Family("tree", N_("Decision Trees"), "mdi6.file-tree")

_UNCACHED_ROWS = 125_000
"""With this many rows, a column no longer stays in the processor's cache."""

MAX_SPLITS = Parameter(
    "max_splits",
    N_("Maximum number of splits"),
    N_("More splits follow finer detail, and overfit sooner. Auto sets no limit."),
    "integer",
    None,
    low=1,
    high=10_000_000,
    log=True,
    automatic=lambda shape: max(1, shape.rows - 1),
    search=lambda shape: (1, max(2, shape.rows - 1)),
)
MIN_LEAF = Parameter(
    "min_leaf",
    N_("Minimum leaf size"),
    N_("The fewest rows that a leaf may hold. Larger leaves give smoother predictions."),
    "integer",
    1,
    low=1,
    high=10_000_000,
    log=True,
    search=lambda shape: (1, max(2, shape.rows // 2)),
)
LEVEL_SETS = Parameter(
    "level_sets",
    N_("Split categories into sets"),
    N_("A split may send any set of a category's levels each way. Otherwise it parts one level from the rest."),
    "switch",
    True,
    in_older_files=False,
)
_CRITERION = Parameter(
    "criterion",
    N_("Split criterion"),
    N_("How the tree measures whether a split separates the classes."),
    "choice",
    "gini",
    choices=(
        Choice("gini", N_("Gini's diversity index")),
        Choice("deviance", N_("Maximum deviance reduction")),
        Choice("twoing", N_("Twoing rule")),
    ),
    grid=lambda shape: ("gini", "deviance"),
)


def usual_leaf_sizes(shape: Shape) -> list[int]:
    return [size for size in (1, 4, 12, 36) if size <= max(1, shape.rows // 2)]


def split_count(shape: Shape, settings: Settings) -> float:
    """About how many splits a tree will make."""
    return max(1, min(settings["max_splits"], shape.rows / (2 * settings["min_leaf"])))


def growth_seconds(shape: Shape, splits: float) -> float:
    """The time to grow one tree from ranked columns. Most rows of a dummy column are passed over."""
    levels, columns = 1 + 1.2 * math.log2(splits), shape.features * (1 - 0.85 * shape.dummy_share)
    visit = 3 * PASS + min(shape.rows / _UNCACHED_ROWS, 1) * CACHE_MISS
    return levels * (3 * CALL + shape.rows * (columns + 3) * visit)


def sorting_cost(shape: Shape) -> Cost:
    cells = shape.rows * shape.features
    return Cost(20 * CALL + cells * SORT, 4 * NUMBER * cells)


def _cost(shape: Shape, settings: Settings) -> Cost:
    sorting, splits = sorting_cost(shape), split_count(shape, settings)
    seconds = sorting.seconds + growth_seconds(shape, splits)
    return Cost(seconds, sorting.bytes + 6 * NUMBER * splits * (shape.classes + 6))


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.tree.fit import fit

    return fit(data, batch)


_SHARES = frozenset({"max_splits"})
_CLASSIFIER = Algorithm(
    (replace(MAX_SPLITS, grid=10), replace(MIN_LEAF, grid=usual_leaf_sizes), _CRITERION, LEVEL_SETS),
    _fit,
    _cost,
    _SHARES,
)
_REGRESSOR = Algorithm((replace(MIN_LEAF, grid=12), replace(MAX_SPLITS, grid=6), LEVEL_SETS), _fit, _cost, _SHARES)

_SIZES = (
    ("fine-tree", N_("Fine Tree"), N_("Many leaves that draw fine distinctions. It may overfit."), 100, 4),
    ("medium-tree", N_("Medium Tree"), N_("A moderate number of leaves, balancing detail and stability."), 20, 12),
    ("coarse-tree", N_("Coarse Tree"), N_("Few leaves. The easiest tree to read and explain."), 4, 36),
)

PRESETS = tuple(
    Preset(id, name, guidance, task, FAMILY, algorithm, values, quick=True)
    for id, name, guidance, splits, leaf in _SIZES
    for task, algorithm, values in (
        (Task.CLASSIFICATION, _CLASSIFIER, {"max_splits": splits}),
        (Task.REGRESSION, _REGRESSOR, {"min_leaf": leaf}),
    )
)
