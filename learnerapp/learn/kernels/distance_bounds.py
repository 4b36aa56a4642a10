"""Quick lower bounds, in single precision, on the totals of differences between rows.

A row can have a total below t only if its bound is at most t * factor - offset, where the offset is the query's.
"""

from abc import ABC, abstractmethod

import numpy as np

from learnerapp.common.types import FloatArray, Singles
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.kernels.compiling import compiled

SQUARES, CUBES, ABSOLUTE, LARGEST, UNEQUAL = range(5)
"""How the differences between two rows are totalled."""
TILE = 512
"""Training rows that are bounded together. It is a power of two."""
_UNDERFLOW = 1e-30


class LowerBounds(ABC):
    factor: float
    """Turns a total into the units of the bounds."""

    def __init__(self, training: FloatArray) -> None:
        self._center = center = training.mean(axis=0)
        self._unit = float(max((training.max(axis=0) - center).max(), (center - training.min(axis=0)).max())) or 1.0
        # Shrinking by more than the rounding error of a sum keeps a bound a bound.
        self._shrink = 1 - (training.shape[1] + 8) * 2.0**-22

    @abstractmethod
    def prepare(self, queries: FloatArray) -> tuple[Singles, FloatArray]:
        """The queries as of_tile() takes them, and their offsets."""

    @abstractmethod
    def of_tile(self, queries: Singles, start: int) -> Singles:
        """Queries by the training rows of the tile that begins at `start`."""

    def _scaled(self, rows: FloatArray) -> FloatArray:
        # Clipping moves a query towards the training rows, so single precision cannot overflow and bounds still hold.
        return np.clip((rows - self._center) / self._unit, -1e12, 1e12)


def lower_bounds_for(training: FloatArray, measure: int) -> LowerBounds:
    return (_Products if measure in (SQUARES, CUBES) else _Differences)(training, measure)


class _Products(LowerBounds):
    """Squared Euclidean distances, from one matrix product."""

    def __init__(self, training: FloatArray, measure: int) -> None:
        super().__init__(training)
        rows, columns = training.shape
        # By the inequality of power means, a sum of squares is at most columns^(1/3) * (sum of cubes)^(2/3).
        self.factor = (columns ** (1 / 3) if measure == CUBES else 1) / self._unit**2
        self._training = np.empty((rows, columns + 1), np.float32)
        for block in row_blocks(rows, columns):
            self._training[block, :-1] = scaled = self._scaled(training[block])
            self._training[block, -1] = self._squares(scaled) - _UNDERFLOW

    def prepare(self, queries: FloatArray) -> tuple[Singles, FloatArray]:
        scaled = self._scaled(queries)
        prepared = np.ones((len(scaled), scaled.shape[1] + 1), np.float32)
        prepared[:, :-1] = -2 * scaled
        return prepared, self._squares(scaled)

    def of_tile(self, queries: Singles, start: int) -> Singles:
        return queries @ self._training[start : start + TILE].T

    def _squares(self, rows: FloatArray) -> FloatArray:
        return self._shrink * np.einsum("ij,ij->i", rows, rows)


class _Differences(LowerBounds):
    """The totals themselves, with many training rows to a vector register."""

    def __init__(self, training: FloatArray, measure: int) -> None:
        super().__init__(training)
        self._measure = measure
        self.factor = 1.0 if measure == UNEQUAL else 1 / (self._unit * self._shrink)
        starts = range(0, len(training), TILE)
        self._tiles = [self._padded(training[start : start + TILE]).T.copy() for start in starts]

    def prepare(self, queries: FloatArray) -> tuple[Singles, FloatArray]:
        prepared = self._padded(queries)
        if self._measure == UNEQUAL:
            return prepared, np.full(len(queries), 0.5)
        return prepared, -_UNDERFLOW - 2.0**-22 * np.abs(prepared).sum(axis=1, dtype=np.float64)

    def of_tile(self, queries: Singles, start: int) -> Singles:
        tile = self._tiles[start // TILE]
        totals = np.zeros((len(queries), tile.shape[1]), np.float32)
        _add_differences(tile, queries, self._measure, totals)
        return totals

    def _padded(self, rows: FloatArray) -> Singles:
        return np.pad(self._scaled(rows).astype(np.float32), ((0, 0), (0, -rows.shape[1] % 4)))


@compiled(fastmath={"nnan", "nsz"})
def _add_differences(tile: Singles, queries: Singles, measure: int, totals: Singles) -> None:
    """`tile` is predictors by rows. Four predictors go together, which spares loading and storing the totals."""
    one, zero = np.float32(1), np.float32(0)
    for r in range(0, len(tile), 4):
        w, x, y, z = tile[r], tile[r + 1], tile[r + 2], tile[r + 3]
        for query in range(len(queries)):
            own, total = queries[query], totals[query]
            a, b, c, d = own[r], own[r + 1], own[r + 2], own[r + 3]
            if measure == ABSOLUTE:
                for j in range(len(total)):
                    total[j] += (abs(w[j] - a) + abs(x[j] - b)) + (abs(y[j] - c) + abs(z[j] - d))
            elif measure == LARGEST:
                for j in range(len(total)):
                    total[j] = max(total[j], abs(w[j] - a), abs(x[j] - b), abs(y[j] - c), abs(z[j] - d))
            else:
                for j in range(len(total)):
                    front = (one if w[j] != a else zero) + (one if x[j] != b else zero)
                    total[j] += front + ((one if y[j] != c else zero) + (one if z[j] != d else zero))
