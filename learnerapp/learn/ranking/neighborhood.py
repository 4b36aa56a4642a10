"""The loss that neighborhood component analysis minimizes (Yang, Wang and Zuo 2012)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from learnerapp.common.threads import Result, in_threads, shared_out
from learnerapp.common.types import BoolArray, FloatArray, IntArray, Singles
from learnerapp.learn.ranking.nca_kernels import add_differences, distances

_BLOCK_CELLS = 65_536
_FARTHEST = 50
"""Beyond this a row's share of e to the minus distance is nothing, and would underflow into slow arithmetic."""
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True, eq=False)
class Neighborhood:
    table: Singles
    """Predictors by rows, numbers first."""
    categorical: BoolArray
    y: Singles
    classes: bool

    def take(self, rows: IntArray) -> "Neighborhood":
        return replace(self, table=self.table.take(rows, axis=1), y=self.y[rows])

    def objective(self, weights: FloatArray, penalty: float) -> tuple[float, FloatArray]:
        """The mean leave-one-out loss plus the penalty, and its gradient."""
        count = len(self.y)
        caps = np.where(self.categorical, 1, np.inf).astype(np.float32)

        def slopes_and_loss(rows: IntArray, shares: Singles) -> FloatArray:
            own, sums = self.y[rows, None], np.zeros(len(weights) + 1)
            losses = (self.y != own).astype(np.float32) if self.classes else np.abs(self.y - own)
            expected = np.vecdot(shares, losses)
            sums[-1] = expected.sum(dtype=np.float64)
            shares *= np.subtract(expected[:, None], losses, out=losses)
            add_differences(self.table, caps, rows, shares, sums)
            return sums

        sums = np.sum(self._for_blocks(slopes_and_loss, weights, np.arange(count), count), axis=0)
        slopes, total = sums[:-1], sums[-1]
        # The published loss for classes is -1 for the same class and 0 otherwise: one less than the above.
        value = total / count - self.classes + penalty * weights @ weights
        return float(value), 2 * weights * (slopes / count + penalty)

    def held_out_error(self, weights: FloatArray, training: int) -> float:
        """The squared error of predicting the later rows from the first `training`; for classes, the Brier score."""
        targets = (self.y[:, None] == np.unique(self.y)).astype(np.float32) if self.classes else self.y[:, None]

        def error(rows: IntArray, shares: Singles) -> float:
            return float(np.sum((shares @ targets[:training] - targets[rows]) ** 2))

        return sum(self._for_blocks(error, weights, np.arange(training, len(self.y)), training))

    def _for_blocks(
        self, function: Callable[[IntArray, Singles], Result], weights: FloatArray, queries: IntArray, among: int
    ) -> list[Result]:
        """Its value for each block of query rows, given the chance that each picks each of the first rows."""
        squares = (weights**2).astype(np.float32)
        used = squares * np.ptp(self.table, axis=1) > _NEGLIGIBLE
        table = self.table[used] * squares[used, None]
        caps = np.where(self.categorical, squares, np.float32(np.inf))[used]
        step = max(16, _BLOCK_CELLS // among)

        def of_blocks(firsts: IntArray) -> list[Result]:
            buffer, results = np.empty((step, among), np.float32), []
            for first in firsts.tolist():
                rows = queries[first : first + step]
                block = buffer[: len(rows)]
                distances(table, caps, rows, block)
                itself = np.flatnonzero(rows < among), rows[rows < among]
                block[itself] = np.inf
                np.subtract(block.min(axis=1, keepdims=True), block, out=block)
                np.exp(np.maximum(block, -_FARTHEST, out=block), out=block)
                block *= 1 / block.sum(axis=1, keepdims=True)
                results.append(function(rows, block))
            return results

        return list(chain.from_iterable(in_threads(of_blocks, shared_out(np.arange(0, len(queries), step)))))
