"""Boosting symmetric trees: one a round, whose leaves hold a step for every class."""

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import IntArray
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.gradient_boosting.presets import depth_of
from learnerapp.learn.models.gradient_boosting.symmetric_kernels import (
    BINS,
    Binned,
    Codes,
    Rules,
    Trees,
    bin_columns,
    boost,
    new_scratch,
)
from learnerapp.learn.models.response import constant_sums, standard_response
from learnerapp.learn.models.tree.model import LEAF, Forest

_BINNED_ROWS = 100_000
"""The bins' edges come from a sample of about so many."""


def _binned(codes: Codes, bins: IntArray, row_share: float) -> Binned:
    """A column has a usual bin where the rows outside it are under half as many as a tree draws."""
    middle = np.sort(codes[:, :: 1 + codes.shape[1] // 100])
    usual = middle[:, middle.shape[1] // 2]
    outside = codes != usual[:, None]
    counts = np.count_nonzero(outside, axis=1)
    sparse = counts < row_share * codes.shape[1] / 2
    rows = outside[sparse].nonzero()[1].astype(np.uint32)
    return Binned(
        codes, bins, np.where(sparse, usual.astype(np.int64), -1), rows, np.append(0, np.cumsum(counts * sparse))
    )


class SymmetricBooster:
    def __init__(self, data: TrainingSet, settings: Settings) -> None:
        rows, columns = data.x.shape
        self._classes, self._depth = data.classes, depth_of(settings)
        codes, self._thresholds = np.empty((columns, rows), np.uint8), np.empty((columns, BINS))
        sample = np.sort(np.ascontiguousarray(data.x[:: 1 + rows // _BINNED_ROWS].T))
        bins = bin_columns(np.require(data.x, requirements=["C", "W"]), sample, codes, self._thresholds)
        self._table, self._order = _binned(codes, bins, settings["row_share"]), np.flatnonzero(bins > 1)
        self._intercepts, self._link = constant_sums(data)
        if data.classes:
            # Of two classes only the second needs steps, as its sum is then the log odds.
            start = np.diff(self._intercepts) if data.classes == 2 else self._intercepts - self._intercepts.mean()
            y, self._unit = data.y, 1.0
        else:
            response = standard_response(data)
            start, y, self._unit = np.zeros(1), response.values, response.deviation
        self._sums = np.repeat(start[:, None], rows, axis=1).astype(np.float32)
        self._y, self._weights = y.astype(np.float32), data.weights.astype(np.float32)
        self._rules = Rules(
            data.classes,
            float(settings["learning_rate"]),
            float(settings["leaf_penalty"]),
            float(settings["row_share"]),
            min(int(settings["predictors"]), len(self._order)),
            min(int(settings["cuts"]), BINS),
            int(settings["min_leaf"]),
        )
        self._state = np.random.default_rng(data.seed).integers(2**63, size=1, dtype=np.uint64)

    def grow(self, rounds: int) -> Forest:
        """The trees of so many more rounds."""
        columns, cuts = np.empty((2, rounds, self._depth), np.int64)
        trees = Trees(columns, cuts, np.empty((rounds, len(self._sums), 2**self._depth), np.float32))
        scratch = new_scratch(len(self._sums), len(self._y), self._depth, self._rules.cuts)
        boost(self._table, self._order, self._y, self._weights, self._sums, self._rules, self._state, scratch, trees)
        return self._forest(trees)

    def _forest(self, trees: Trees) -> Forest:
        """Each tree is written out in full: node n has the children 2n + 1 and 2n + 2."""
        count, outputs, leaves = trees.steps.shape
        levels = np.repeat(np.arange(self._depth), 2 ** np.arange(self._depth))
        roots, splits = np.arange(count) * (2 * leaves - 1), slice(leaves - 1)
        columns, children = np.full((2, count, 2 * leaves - 1), LEAF, np.int32)
        thresholds = np.zeros(columns.shape)
        columns[:, splits] = trees.columns[:, levels]
        thresholds[:, splits] = self._thresholds[trees.columns, trees.cuts][:, levels]
        children[:, splits] = roots[:, None] + 2 * np.arange(leaves - 1) + 1
        children[:, splits.stop :] = np.arange(count * leaves).reshape(count, leaves)
        return Forest(
            roots,
            np.ones(count),
            np.full(count, int(self._classes == 2)),
            columns.ravel(),
            thresholds.ravel(),
            children.ravel(),
            np.ascontiguousarray(trees.steps.transpose(0, 2, 1), np.float64).reshape(-1, outputs) * self._unit,
            self._intercepts,
            link=self._link,
        )
