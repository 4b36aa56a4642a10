"""Single decision trees. Every split limit of a batch is cut from one growth."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.tree.growing import Grower, Limits
from learnerapp.learn.models.tree.model import LEAF, Tree

_MIN_PARENT = 10


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[Tree]:
    largest = max(batch, key=lambda settings: settings["max_splits"])
    limits = Limits(largest["max_splits"], largest["min_leaf"], _MIN_PARENT, largest.get("criterion", "gini"))
    whole, masses = Grower(data, largest["level_sets"]).grow(data.y, data.weights, limits)
    splits = ((whole.columns != LEAF) & (whole.children < 2 * settings["max_splits"]) for settings in batch)
    return [_keep_splits(whole, _merge_leaves(whole, split, masses) if data.classes else split) for split in splits]


def _merge_leaves(tree: Tree, split: BoolArray, masses: FloatArray) -> BoolArray:
    """The splits that remain once sibling leaves that do not lower the error are merged, from the bottom up."""
    split, errors = split.copy(), masses * (1 - tree.values.max(axis=1))
    nodes = np.flatnonzero(split)
    first = tree.children[nodes]
    idle = errors[first] + errors[first + 1] >= errors[nodes] - 1e-10 * masses[nodes]
    nodes, first = nodes[idle], first[idle]
    while (merging := split[nodes] & ~split[first] & ~split[first + 1]).any():
        split[nodes[merging]] = False
    return split


def _keep_splits(tree: Tree, split: BoolArray) -> Tree:
    """The tree with only these splits, which include all that lie above any of them."""
    first = tree.children[split]
    kept = np.zeros(len(split), bool)
    kept[0] = kept[first] = kept[first + 1] = True
    numbers = (np.cumsum(kept) - 1).astype(np.int32)
    return Tree(
        np.where(split, tree.columns, LEAF)[kept],
        np.where(split, tree.thresholds, 0.0)[kept],
        np.where(split, numbers[tree.children], 0)[kept],
        tree.values[kept],
        tree.rows[kept],
        None if tree.sets is None else (tree.sets * split)[kept],
    )
