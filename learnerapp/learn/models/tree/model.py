"""One decision tree, and weighted sums of many."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.invariants import require, require_finite, require_indices, require_shape
from learnerapp.common.records import saved_as
from learnerapp.common.types import Columns, FloatArray, IntArray
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.models.base import Fitted, Varied
from learnerapp.learn.models.linear.model import Link

LEAF = -1
Nodes = NDArray[np.int32]


def tested_columns(model: "Tree | Forest", node: int) -> list[int]:
    """The columns whose sum a split compares with its threshold: just one, or those of a set of levels."""
    column, bits = int(model.columns[node]), 0 if model.sets is None else int(model.sets[node])
    return [column + place for place in range(bits.bit_length()) if bits >> place & 1] or [column]


def _check_nodes(model: "Tree | Forest", features: int) -> None:
    columns, thresholds, children = model.columns, model.thresholds, model.children
    require_shape(columns, None, dtype=np.int32)
    require_shape(children, len(columns), dtype=np.int32)
    require_finite(thresholds, len(columns))
    require(len(columns) and ((columns >= LEAF) & (columns < features)).all(), "a split names no column")
    parents = np.flatnonzero(columns != LEAF)
    first = children[parents]
    require(((first > parents) & (first < len(columns) - 1)).all(), "a child does not follow its parent")
    require(np.bincount(np.concatenate([first, first + 1]), minlength=1).max() <= 1, "a node has two parents")
    if model.sets is not None:
        require_shape(model.sets, len(columns), dtype=np.int64)
        room = np.where(columns == LEAF, 0, np.minimum(features - columns, 63))
        require(not (model.sets >> room).any(), "a split names no column")


@saved_as("tree")
@dataclass(frozen=True, eq=False)
class Tree(Fitted):
    """Node 0 is the root. A row goes to children[node] if its value is below the threshold, else to the node after."""

    columns: Nodes
    """The column that each node tests, or LEAF."""
    thresholds: FloatArray
    children: Nodes
    values: FloatArray
    """Nodes by outputs: the class shares, or the mean, of the training rows that reach the node."""
    rows: IntArray
    """How many training rows reach each node."""
    sets: IntArray | None = None
    """For each node 0, or a set of one category's levels: bit i stands for the 0/1 column columns[node] + i.

    The value that such a node tests is the sum of those columns, and its threshold is 0.5. None is all 0.
    """

    @cached_property
    def _forest(self) -> "Forest":
        return Forest.of([self], np.zeros(self.values.shape[1]))

    def score(self, x: FloatArray) -> FloatArray:
        return self._forest.score(x)

    def varied(self, x: FloatArray) -> Varied:
        return self._forest.varied(x)

    def check(self, features: int, outputs: int) -> None:
        _check_nodes(self, features)
        require_finite(self.values, len(self.columns), outputs)
        require_shape(self.rows, len(self.columns), dtype=np.int64)


@saved_as("forest")
@dataclass(frozen=True, eq=False)
class Forest(Fitted):
    """link(intercepts + the weighted sum, or mean, of what the trees say). Nodes are as in Tree, tree after tree."""

    roots: IntArray
    weights: FloatArray
    targets: IntArray
    """For each tree, the first of the outputs that its values add to."""
    columns: Nodes
    thresholds: FloatArray
    children: Nodes
    """For a leaf, its row of `values`."""
    values: FloatArray
    intercepts: FloatArray
    average: bool = False
    link: Link = Link.IDENTITY
    sets: IntArray | None = None
    chosen_rounds: int | None = None
    """Where boosting chose their number by cross-validation."""

    @property
    def chosen(self) -> dict[str, FloatArray | float | None]:
        return {"learners": self.chosen_rounds}

    @classmethod
    def of(cls, trees: Iterable[Tree], intercepts: FloatArray) -> Self:
        """The plain sum of the trees. It takes them one at a time, and keeps only what scoring needs."""
        columns, thresholds, children, values, roots = [], [], [], [], []
        nodes = leaves = 0
        own_sets: dict[int, IntArray] = {}
        for tree in trees:
            leaf = tree.columns == LEAF
            table, entries = _leaf_table(tree.values[leaf])
            links = tree.children + nodes
            links[leaf] = entries + leaves
            roots.append(nodes)
            columns.append(tree.columns)
            thresholds.append(tree.thresholds)
            children.append(links)
            values.append(table)
            if tree.sets is not None:
                own_sets[nodes] = tree.sets
            nodes, leaves = nodes + len(leaf), leaves + len(table)
        sets = np.zeros(nodes, np.int64)
        for root, own in own_sets.items():
            sets[root : root + len(own)] = own
        return cls(
            np.array(roots, np.int64),
            np.ones(len(roots)),
            np.zeros(len(roots), np.int64),
            np.concatenate(columns),
            np.concatenate(thresholds),
            np.concatenate(children),
            np.concatenate(values),
            intercepts,
            sets=sets if own_sets else None,
        )

    def first(self, trees: int) -> Self:
        if trees >= len(self.roots):
            return self
        nodes = self.roots[trees]
        columns, children = self.columns[:nodes], self.children[:nodes]
        return replace(
            self,
            roots=self.roots[:trees],
            weights=self.weights[:trees],
            targets=self.targets[:trees],
            columns=columns,
            thresholds=self.thresholds[:nodes],
            children=children,
            values=self.values[: children[columns == LEAF].max() + 1],
            sets=self.sets[:nodes] if self.sets is not None and self.sets[:nodes].any() else None,
        )

    def score(self, x: FloatArray) -> FloatArray:
        return self.score_batch([self], x)[0]

    @classmethod
    def score_batch(cls, models: Sequence[Self], x: FloatArray) -> list[FloatArray]:
        """The models are the first trees of the largest, so each tree is walked once."""
        x = np.require(x, np.float64, ["C", "W"])
        whole = max(models, key=lambda model: len(model.roots))
        sums = np.zeros((len(x), len(whole.intercepts)))
        scores = {}
        for done, size in pairwise([0, *sorted({len(model.roots) for model in models})]):
            # Every tree visits every row, so the rows of a wide table are taken a few at a time, to stay in the cache.
            for block in row_blocks(len(x), 8 * x.shape[1]):
                whole._add(x[block], slice(done, size), sums[block])
            scores[size] = whole._linked(sums, size)
        return [scores[len(model.roots)] for model in models]

    def varied(self, x: FloatArray) -> Varied:
        """Only the trees that test the altered columns are walked, unless they are most."""
        x, count = np.require(x, np.float64, ["C", "W"]), len(self.roots)
        sums = self.sums(x)
        usual, rescored, nodes = self._linked(sums, count), super().varied(x), np.flatnonzero(self.columns != LEAF)
        tested = self.columns[nodes].astype(np.int64)
        if self.sets is not None:
            places = range(int(self.sets.max()).bit_length())
            members = [np.flatnonzero(self.sets >> place & 1) for place in places]
            tested = np.concatenate([tested, *(self.columns[members[place]] + place for place in places)])
            nodes = np.concatenate([nodes, *members])
        tested, testers = np.divmod(np.unique(tested * count + self.roots.searchsorted(nodes, "right") - 1), count)

        def scores(columns: Columns, values: FloatArray) -> FloatArray:
            altered = np.zeros(x.shape[1], bool)
            altered[columns] = True
            trees = np.unique(testers[altered[tested]])
            if not len(trees):
                return usual
            if 2 * len(trees) > count:
                return rescored(columns, values)
            own, before = x[:, columns].copy(), self._add(x, trees, np.zeros_like(sums))
            x[:, columns] = values
            after = self._add(x, trees, np.zeros_like(sums))
            x[:, columns] = own
            return self._linked(sums + (after - before), count)

        return scores

    def sums(self, x: FloatArray) -> FloatArray:
        """What the trees add up to, before the intercepts and the link."""
        return self._add(np.require(x, np.float64, ["C", "W"]), slice(None), np.zeros((len(x), len(self.intercepts))))

    def _add(self, x: FloatArray, trees: slice | IntArray, sums: FloatArray) -> FloatArray:
        from learnerapp.learn.models.tree.walk import add_leaf_values

        sets = np.zeros(0, np.int64) if self.sets is None else self.sets
        nodes = self.columns, self.thresholds, self.children, self.values, sets
        add_leaf_values(x, self.roots[trees], self.weights[trees], self.targets[trees], *nodes, sums)
        return sums

    def _linked(self, sums: FloatArray, trees: int) -> FloatArray:
        return self.link.apply(self.intercepts + sums / (self.weights[:trees].sum() if self.average else 1))

    def check(self, features: int, outputs: int) -> None:
        _check_nodes(self, features)
        require_indices(self.roots, len(self.columns), None)
        require(len(self.roots) and (np.diff(self.roots) > 0).all(), "the trees are out of order")
        require_finite(self.weights, len(self.roots))
        require(not self.average or (self.weights > 0).all(), "a weight is not positive")
        require_finite(self.values, None, None)
        require_indices(self.targets, outputs - self.values.shape[1] + 1, len(self.roots))
        require_indices(self.children[self.columns == LEAF], len(self.values), None, dtype=np.int32)
        require_finite(self.intercepts, outputs)


def _leaf_table(values: FloatArray) -> tuple[FloatArray, IntArray]:
    """Leaf values, and each leaf's row of them. Most leaves of a deep tree hold one class, and those share a row."""
    leaves, width = values.shape
    if leaves <= width or width == 1:
        return values, np.arange(leaves)
    entries = values.argmax(axis=1)
    mixed = (values[np.arange(leaves), entries] != 1) | (np.count_nonzero(values, axis=1) != 1)
    entries[mixed] = width + np.arange(np.count_nonzero(mixed))
    return np.concatenate([np.eye(width), values[mixed]]), entries
