"""Growing decision trees level by level, as MATLAB does, from columns that are ranked once for all of them."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.tree import criteria, splits
from learnerapp.learn.models.tree.level_sets import WIDEST
from learnerapp.learn.models.tree.model import LEAF, Tree
from learnerapp.learn.models.tree.rank_sort import rank_columns

_CRITERIA = {"gini": criteria.SQUARES, "deviance": criteria.DEVIANCE, "twoing": criteria.TWOING}


@dataclass(frozen=True)
class Limits:
    max_splits: int
    min_leaf: int
    min_parent: int = 2
    criterion: str = "gini"
    """Regression trees leave it alone: for them it is least squares."""
    predictors: int | None = None
    """How many predictors are drawn for each split, if not all."""


def threshold_between(lower: FloatArray, upper: FloatArray) -> FloatArray:
    """Midpoints that are strictly above `lower`, even where the two are adjacent floats."""
    middle = lower / 2 + upper / 2
    return np.where(middle > lower, middle, upper)


def _predictor_starts(data: TrainingSet) -> IntArray:
    """The first column of each number and of each category."""
    follows = np.append(False, data.dummy[1:] & (np.diff(data.source) == 0))
    starts = np.flatnonzero(~follows)
    widths = np.diff(starts, append=len(follows))
    return np.flatnonzero(~follows | np.repeat(widths > WIDEST, widths))


class Grower:
    """Grows any number of trees on the same predictors.

    With `level_sets` a category is one predictor, whose levels a split divides in any way. Otherwise each of its 0/1
    columns is a predictor.
    """

    def __init__(self, data: TrainingSet, level_sets: bool = False) -> None:
        self.starts = _predictor_starts(data) if level_sets else np.arange(data.x.shape[1])
        """Each predictor's first column. That is all there is to know of a category with two levels."""
        rows, columns, widths = len(data.x), len(self.starts), np.diff(self.starts, append=data.x.shape[1])
        self._classes = data.classes
        self._labels = data.y.astype(np.uint32) if data.classes else np.zeros(rows, np.uint32)
        self._values = np.zeros((columns, rows))
        """Each column's value at each rank."""
        ranks, last_ranks = np.empty((columns, rows), np.uint32), np.empty(columns, np.int64)
        for block in row_blocks(columns, rows):
            part = np.ascontiguousarray(data.x.take(self.starts[block], axis=1).T)
            rank_columns(part, np.argsort(part, axis=1), ranks[block], self._values[block], last_ranks[block])
        for index in np.flatnonzero(widths > 2):
            ranks[index] = data.x[:, self.starts[index] :][:, : widths[index]].argmax(axis=1)
        self._table = splits.RankedColumns(ranks, last_ranks, widths > 2)
        random_state = np.random.default_rng(data.seed).integers(2**62, size=1)
        self._scratch = splits.new_scratch(rows, columns, max(data.classes, 1), random_state)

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
        children = np.zeros(most, np.int32)
        sample = splits.Sample(y, self._labels, weights, uses, np.empty(length))
        min_parent = max(limits.min_parent, 2 * limits.min_leaf)
        rules = splits.Rules(_CRITERIA[limits.criterion], limits.min_leaf, min_parent, limits.predictors or columns)
        self._scratch.columns[:] = np.arange(columns)

        spans[0, 1] = len(rows)
        nodes = splits.Nodes(spans, means, masses, sizes, impurities, cuts, gains, children)
        count = splits.grow(self._table, rows, sample, rules, self._scratch, nodes)

        split = children[:count] > 0
        column, upper, lower = cuts[:count].T
        by_set = split & self._table.categorical[column]
        by_value = split & ~by_set
        thresholds = threshold_between(self._values[column, lower * by_value], self._values[column, upper * by_value])
        thresholds = np.where(by_value, thresholds, 0.5 * by_set)
        tested = np.where(split, self.starts[column], LEAF).astype(np.int32)
        sets = upper * by_set if by_set.any() else None
        return Tree(tested, thresholds, children[:count], means[:count], sizes[:count], sets), masses[:count]
