"""The extra fits that let a blend score each row with weights to which that row contributed nothing.

The other folds' held-out scores would not do, since the models that gave them learned from the row. So the rows are
dealt into five blocks, and each member is also fitted without two blocks at a time. The weights for one block come
from the fits that left it out, as scored on the other block that each left out. Under time order, a fold's weights
come from the folds before it, and the first fold's from the end of its own training rows.
"""

from dataclasses import dataclass
from itertools import combinations
from weakref import WeakKeyDictionary

import numpy as np

from learnerapp.common.types import IntArray
from learnerapp.data.problem import Problem
from learnerapp.data.splits.split import Method
from learnerapp.learn.models.inner_folds import deal_folds

BLOCKS = 5
_ALL_PAIRS, _RING, _FEWEST = list(combinations(range(BLOCKS), 2)), [(0, 1), (2, 3), (0, 4), (1, 2), (3, 4)], 3
_EARLY_SHARE = 0.7

_known: WeakKeyDictionary[Problem, "InnerFolds"] = WeakKeyDictionary()


def pairs_of_blocks(rows: int) -> list[tuple[int, int]]:
    """Each block is in at least one. The more rows there are, the fewer pairs give enough of them."""
    return _ALL_PAIRS if rows < 1500 else _RING if rows < 20_000 else _RING[:_FEWEST]


def most_evidence(classes: int) -> int:
    """More held-out rows than this would hardly change a blend's weights."""
    return max(min(20_000, 200_000 // max(classes, 1)), 5 * classes)


@dataclass(frozen=True, eq=False)
class InnerFolds:
    rows: IntArray
    blocks: IntArray
    """For every row of the dataset."""
    left_out: list[tuple[int, ...]]
    """The blocks that each inner fold does not train on."""
    most_held: int

    def __len__(self) -> int:
        return len(self.left_out)

    def fold(self, index: int) -> tuple[IntArray, IntArray]:
        out = np.isin(self.blocks[self.rows], self.left_out[index])
        held = self.rows[out]
        return self.rows[~out], held[:: 1 + len(held) // self.most_held]


def inner_folds_of(problem: Problem) -> InnerFolds:
    if problem not in _known:
        _known[problem] = _deal(problem)
    return _known[problem]


def fold_rows(problem: Problem, fold: int) -> tuple[IntArray, IntArray]:
    """As Split.fold(), with the inner folds numbered on after the split's own."""
    split = problem.split
    return split.fold(fold) if fold < split.folds else inner_folds_of(problem).fold(fold - split.folds)


def _deal(problem: Problem) -> InnerFolds:
    dataset, split = problem.dataset, problem.split
    blocks, classes = np.zeros(len(dataset), np.int64), len(dataset.classes)
    left_out: list[tuple[int, ...]]
    if split.method is Method.TIME:
        rows, left_out = split.fold(0)[0], [(1,)]
        times = rows if dataset.groups is None else dataset.groups[rows]
        blocks[rows] = times > np.quantile(times, _EARLY_SHARE, method="lower")
    else:
        rows, left_out = split.rows, [*pairs_of_blocks(len(split.rows))]
        blocks[rows] = deal_folds(dataset.y[rows] * bool(classes), split.units[rows], BLOCKS, problem.seed)

    def usable(out: tuple[int, ...]) -> bool:
        y = dataset.y[rows[~np.isin(blocks[rows], out)]]
        return 2 <= len(y) < len(rows) and (not classes or bool(np.ptp(y)))

    return InnerFolds(rows, blocks, list(filter(usable, left_out)), 2 * most_evidence(classes))
