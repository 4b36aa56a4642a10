"""Boosting trees that grow best leaf first: one for each class and round, on all rows and columns."""

from dataclasses import replace

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.binning import equal_count_edges
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.gradient_boosting import histogram_trees
from learnerapp.learn.models.response import constant_sums
from learnerapp.learn.models.tree.growing import threshold_between
from learnerapp.learn.models.tree.model import LEAF, Forest, Tree


class LeafWiseBooster:
    def __init__(self, data: TrainingSet, settings: Settings) -> None:
        self._data, self._grower = data, _BinnedGrower(data.x, settings)
        # Of two classes only the second needs trees, as its sum is then the log odds.
        self._targets = [1] if data.classes == 2 else list(range(max(data.classes, 1)))
        self._intercepts, self._link = constant_sums(data)
        self._sums = np.repeat(self._intercepts[:, None], len(data.y), axis=1)

    def grow(self, rounds: int) -> Forest:
        """The trees of so many more rounds."""
        data, trees = self._data, []
        for _ in range(rounds):
            predictions = self._link.apply(self._sums.T).T
            for k in self._targets:
                predicted = predictions[k]
                gradients = predicted - (data.y == k if data.classes else data.y)
                curvatures = predicted * (1 - predicted) if data.classes else 1
                slopes = np.stack([data.weights * gradients, data.weights * curvatures])
                trees.append(self._grower.grow(slopes, self._sums[k]))
        targets = np.array(self._targets * rounds, np.int64)
        return replace(Forest.of(trees, self._intercepts), targets=targets, link=self._link)


def _thresholds(values: FloatArray) -> FloatArray:
    # Bins of fewer than three rows cost time on short, wide tables, and leaves are far larger than that.
    distinct, bins = np.unique(values), min(255, max(64, len(values) // 3))
    tops = distinct[:-1] if len(distinct) <= bins else equal_count_edges(values, bins)
    return threshold_between(tops, distinct[np.searchsorted(distinct, tops) + 1])


class _BinnedGrower:
    def __init__(self, x: FloatArray, settings: Settings) -> None:
        self._codes = np.empty(x.shape, np.uint8)
        cuts = []
        for column in range(x.shape[1]):
            values = np.ascontiguousarray(x[:, column])
            thresholds = _thresholds(values)
            self._codes[:, column] = np.searchsorted(thresholds, values, side="right")
            cuts.append(np.append(thresholds, 0))
        self._thresholds = np.concatenate(cuts)
        self._offsets = np.cumsum([0, *map(len, cuts)]).astype(np.uint32)
        self._rules = int(settings["min_leaf"]), float(settings["learning_rate"])
        leaves = max(1, min(settings["max_splits"] + 1, len(x) // settings["min_leaf"]))
        self._histograms = np.empty((leaves, len(self._thresholds), 3))

    def grow(self, slopes: FloatArray, sums: FloatArray) -> Tree:
        """A tree of Newton steps for these gradients and curvatures. Its steps are also added to `sums`."""
        most, rows = 2 * len(self._histograms) - 1, np.arange(len(sums), dtype=np.uint32)
        nodes, gains, steps = np.zeros((most, 6), np.int64), np.zeros(most), np.zeros(most)
        spare = np.empty_like(rows)
        count = histogram_trees.grow(
            self._codes, self._offsets, slopes, *self._rules, self._histograms, rows, spare, nodes, gains, steps, sums
        )
        columns, bins, children, starts, ends, _ = nodes[:count].T
        return Tree(
            np.where(children > 0, columns, LEAF).astype(np.int32),
            self._thresholds[self._offsets[columns] + bins],
            children.astype(np.int32),
            steps[:count, None],
            ends - starts,
        )
