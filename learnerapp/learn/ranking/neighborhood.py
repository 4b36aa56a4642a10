"""The loss that neighborhood component analysis minimizes (Yang, Wang and Zuo 2012)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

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
        total, slopes = 0.0, np.zeros(len(weights))
        for rows, shares in self._shares(weights, np.arange(count), count):
            own = self.y[rows, None]
            losses = (self.y != own).astype(np.float32) if self.classes else np.abs(self.y - own)
            expected = np.vecdot(shares, losses)
            total += expected.sum(dtype=np.float64)
            shares *= np.subtract(expected[:, None], losses, out=losses)
            add_differences(self.table, caps, rows, shares, slopes)
        # The published loss for classes is -1 for the same class and 0 otherwise: one less than the above.
        value = total / count - self.classes + penalty * weights @ weights
        return float(value), 2 * weights * (slopes / count + penalty)

    def held_out_error(self, weights: FloatArray, training: int) -> float:
        """The squared error of predicting the later rows from the first `training`; for classes, the Brier score."""
        targets = (self.y[:, None] == np.unique(self.y)).astype(np.float32) if self.classes else self.y[:, None]
        blocks = self._shares(weights, np.arange(training, len(self.y)), training)
        return sum(float(np.sum((shares @ targets[:training] - targets[rows]) ** 2)) for rows, shares in blocks)

    def _shares(self, weights: FloatArray, queries: IntArray, among: int) -> Iterator[tuple[IntArray, Singles]]:
        """Blocks of query rows, with the chance that each picks each of the first rows as its neighbor."""
        squares = (weights**2).astype(np.float32)
        used = squares * np.ptp(self.table, axis=1) > _NEGLIGIBLE
        table = self.table[used] * squares[used, None]
        caps = np.where(self.categorical, squares, np.float32(np.inf))[used]
        step = max(16, _BLOCK_CELLS // among)
        buffer = np.empty((step, among), np.float32)
        for first in range(0, len(queries), step):
            rows = queries[first : first + step]
            block = buffer[: len(rows)]
            distances(table, caps, rows, block)
            itself = np.flatnonzero(rows < among), rows[rows < among]
            block[itself] = np.inf
            np.subtract(block.min(axis=1, keepdims=True), block, out=block)
            np.exp(np.maximum(block, -_FARTHEST, out=block), out=block)
            block *= 1 / block.sum(axis=1, keepdims=True)
            yield rows, block
