"""Growing decision trees level by level, as MATLAB does, from columns that are ranked once for all of them."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.tree import splits as tree_splits
from learnerapp.learn.models.tree.model import LEAF, Tree
from learnerapp.learn.models.tree.rank_sort import rank_columns

_CRITERIA = {"gini": tree_splits.SQUARES, "deviance": tree_splits.DEVIANCE, "twoing": tree_splits.TWOING}


@dataclass(frozen=True)
class Limits:
    max_splits: int
    min_leaf: int
    min_parent: int = 2
    criterion: str = "gini"
    """Regression trees leave it alone: for them it is least squares."""
    predictors: int | None = None
    """How many columns are drawn for each split, if not all."""


def threshold_between(lower: FloatArray, upper: FloatArray) -> FloatArray:
    """Midpoints that are strictly above `lower`, even where the two are adjacent floats."""
    middle = lower / 2 + upper / 2
    return np.where(middle > lower, middle, upper)


class Grower:
    """Grows any number of trees on the same predictors."""

    def __init__(self, data: TrainingSet) -> None:
        rows, columns = data.x.shape
        self._classes = data.classes
        self._labels = data.y.astype(np.uint32) if data.classes else np.zeros(rows, np.uint32)
        self._values = np.zeros((columns, rows))
        """Each column's value at each rank."""
        self._ranks, self._floors = np.empty((columns, rows), np.uint32), np.empty(columns, np.int64)
        for block in row_blocks(columns, rows):
            part = np.array(data.x[:, block].T, order="C")
            rank_columns(part, np.argsort(part, axis=1), self._ranks[block], self._values[block], self._floors[block])
        self._state = np.random.default_rng(data.seed).integers(2**62, size=1)
        self._room = tree_splits.room(rows)

    def grow(
        self, y: FloatArray, weights: FloatArray, limits: Limits, counts: IntArray | None = None
    ) -> tuple[Tree, FloatArray]:
        """A tree and the weight in each node. Each row is used `counts` times, and `weights` are those of one use.

        Splits are numbered by level, then by falling gain, and split s makes nodes 2s + 1 and 2s + 2. So the tree for
        a smaller budget is a first part of this one.
        """
        columns, length = self._values.shape
        uses = np.ones(length, np.uint32) if counts is None else counts.astype(np.uint32)
        y, weights = np.require(y, np.float64, ["C", "W"]), weights * uses
        rows = np.flatnonzero(weights).astype(np.uint32)
        most, width = 2 * min(limits.max_splits, len(rows) - 1) + 1, max(self._classes, 1)
        means, masses, impurities, gains = np.zeros((most, width)), np.zeros(most), np.zeros(most), np.zeros(most)
        sizes, spans, cuts = np.zeros(most, np.int64), np.zeros((most, 2), np.int64), np.full((most, 3), LEAF)
        children, amounts, spare = np.zeros(most, np.int32), np.empty(length), np.empty(length, np.uint32)
        table = self._ranks, self._floors
        rules = (
            _CRITERIA[limits.criterion],
            limits.min_leaf,
            max(limits.min_parent, 2 * limits.min_leaf),
            limits.predictors or columns,
        )
        scratch = self._state, np.arange(columns), np.zeros((3, width)), *self._room

        spans[0, 1] = len(rows)
        level = slice(0, 1)
        while True:
            summary = masses[level], sizes[level], impurities[level]
            tree_splits.summarize(
                rows, spans[level], y, weights, uses, not self._classes, amounts, means[level], *summary
            )
            count = level.stop
            if count == most:
                break
            sample = self._labels, amounts, weights, uses
            tree_splits.find_splits(
                *table, rows, spans[level], *summary, *sample, *rules, *scratch, cuts[level], gains[level]
            )
            parents = level.start + (cuts[level, 0] != LEAF).nonzero()[0]
            if not len(parents):
                break
            parents = parents[(-gains[parents]).argsort(kind="stable")[: (most - count) // 2]]
            level = slice(count, count + 2 * len(parents))
            children[parents] = np.arange(level.start, level.stop, 2)
            tree_splits.divide(self._ranks, rows, spans[parents], cuts[parents], spare, spans[level])

        split = children[:count] > 0
        column, upper, lower = cuts[:count].T
        thresholds = threshold_between(self._values[column, lower], self._values[column, upper])
        tested = np.where(split, column, LEAF).astype(np.int32)
        tree = Tree(tested, np.where(split, thresholds, 0.0), children[:count], means[:count], sizes[:count])
        return tree, masses[:count]
