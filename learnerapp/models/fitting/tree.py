"""Single decision trees. Every split limit of a batch is cut from one growth."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.models.base import TrainingSet
from learnerapp.models.fitted.tree import LEAF, Tree
from learnerapp.models.fitting.growing import Grower, Limits

_MIN_PARENT = 10


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[Tree]:
    grower = Grower(data)
    rules = [(settings["min_leaf"], settings.get("criterion", "gini")) for settings in batch]
    trees = {}
    for leaf, criterion in dict.fromkeys(rules):
        budgets = {i: settings["max_splits"] for i, settings in enumerate(batch) if rules[i] == (leaf, criterion)}
        whole, masses = grower.grow(data.y, data.weights, Limits(max(budgets.values()), leaf, _MIN_PARENT, criterion))
        errors = masses * (1 - whole.values.max(axis=1))
        for i, budget in budgets.items():
            split = (whole.columns != LEAF) & (whole.children < 2 * budget)
            trees[i] = _keep_splits(whole, _merge_leaves(whole, split, errors, masses) if data.classes else split)
    return [trees[i] for i in range(len(batch))]


def _merge_leaves(tree: Tree, split: BoolArray, errors: FloatArray, masses: FloatArray) -> BoolArray:
    """The splits that remain once sibling leaves that do not lower the error are merged, from the bottom up."""
    split = split.copy()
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
    )
