"""Sending rows down all the trees of a forest at once, a level at a time."""

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.export.portable import graph as g
from learnerapp.export.portable.arithmetic import total
from learnerapp.export.portable.graph import Value
from learnerapp.learn.models.tree.model import LEAF, Forest


def forest_sums(forest: Forest, x: Value) -> Value:
    """For each output, the weighted sum of what the trees say."""
    leaves = _symmetric_leaves(forest, x) or _leaves(forest, x)
    terms = [[g.constant(0.0)] for _output in forest.intercepts]
    for target in np.unique(forest.targets):
        trees = np.flatnonzero(forest.targets == target)
        for output, values in enumerate(forest.values.T, target):
            terms[output].append(g.look_up(values, leaves[trees]) @ forest.weights[trees])
    return g.join(total(own[1:] or own) for own in terms)


def _symmetric_leaves(forest: Forest, x: Value) -> Value | None:
    """As _leaves(), far sooner and smaller, where each level of a full tree asks one question. Otherwise None."""
    trees, depth = len(forest.roots), _depth(forest)
    if forest.sets is not None or not depth or len(forest.columns) != trees * (2 ** (depth + 1) - 1):
        return None
    nodes, columns, thresholds = forest.roots[:, None], list[np.ndarray](), list[np.ndarray]()
    for _level in range(depth):
        for found, own in ((columns, forest.columns[nodes]), (thresholds, forest.thresholds[nodes])):
            if (own != own[:, :1]).any():
                return None
            found.append(own[:, 0])
        nodes = (forest.children[nodes][..., None] + np.arange(2)).reshape(trees, -1)
    rows = forest.children[nodes]
    if (np.diff(rows) != 1).any():
        return None

    def descend(places: Value, level: Value) -> Value:
        return places + places + (x[g.row_of(np.array(columns), level)] >= g.row_of(np.array(thresholds), level))

    return g.repeat(depth, g.spread(np.zeros(trees, np.int64), x), descend) + rows[:, 0]


def _leaves(forest: Forest, x: Value) -> Value:
    """Rows by trees: the row of `values` that each reaches."""
    is_split = forest.columns != LEAF
    splits, features = np.flatnonzero(is_split), x.width
    # Splits are numbered first, so that a number only rises on the way down and a leaf needs no entry of its own.
    numbers = np.where(is_split, np.cumsum(is_split) - 1, len(splits) + forest.children.astype(np.int64))
    children = np.append(numbers[forest.children[splits, None] + np.arange(2)], [0, 0])
    columns, thresholds = np.append(forest.columns[splits], 0), np.append(forest.thresholds[splits], 0)
    if forest.sets is not None:
        x = _with_level_bits(x, np.append(forest.sets[splits], 0), columns, thresholds)

    def descend(nodes: Value, _level: Value) -> Value:
        split = g.minimum(nodes, len(splits))
        column, threshold = g.look_up(columns, split), g.look_up(thresholds, split)
        value = g.pick(x, column)
        right = value >= threshold
        if x.width > features:
            halved, is_set = threshold * value, column >= features
            right = (is_set & (halved - g.floor(halved) >= 0.5)) | (~is_set & right)
        return g.maximum(nodes, g.look_up(children, split + split + right))

    return g.repeat(_depth(forest), g.spread(numbers[forest.roots], x), descend) - len(splits)


def _with_level_bits(x: Value, sets: IntArray, columns: IntArray, thresholds: FloatArray) -> Value:
    """Adds columns that shift a set's bits until the row's level is the first after the binary point.

    The splits by sets are changed in place: they test those columns, and hold their bits as their thresholds.
    """
    by_set = np.flatnonzero(sets)
    if not len(by_set):
        return x
    starts, which = np.unique(columns[by_set], return_inverse=True)
    shifts = np.zeros((x.width, len(starts)))
    for place, start in enumerate(starts):
        levels = int(sets[by_set[which == place]].max()).bit_length()
        assert levels <= 53, "a double holds the bits"
        shifts[start : start + levels, place] = 0.5 ** np.arange(1, levels + 1)
    columns[by_set], thresholds[by_set] = x.width + which, sets[by_set]
    return g.join([x, x @ shifts])


def _depth(forest: Forest) -> int:
    nodes, depth = forest.roots, 0
    while len(first := forest.children[nodes[forest.columns[nodes] != LEAF]]):
        nodes, depth = np.concatenate([first, first + 1]), depth + 1
    return depth
