"""A network's inputs in the form that is quickest to train on, and its first layer in the table's own terms again."""

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import Linear
from learnerapp.learn.models.moments import principal_axes
from learnerapp.learn.models.network.presets import finds_axes

_SPARSE_SHARE = 0.025
"""Where fewer rows leave a column's usual value, visiting them one by one is quicker than a pass over all."""


def working_units(data: TrainingSet) -> tuple[FloatArray, FloatArray]:
    """A shift and a divisor that bring raw columns to where the first weights suit them, and leave z-scores alone."""
    deviations = np.where(data.dummy, 0, (data.x - data.x[0]).std(axis=0))
    spread = np.maximum(deviations, min(deviations.max(initial=0), 1) or 1)
    return np.where(data.dummy, 0, data.x.mean(axis=0)), np.where(data.dummy, 1, spread)


class Inputs:
    """First the columns that are nearly all 0, such as rare levels; then the others, on as few axes as they span.

    L-BFGS takes the same steps on any orthonormal axes, and no gradient leads out of the space that the rows span.
    """

    def __init__(self, data: TrainingSet) -> None:
        rows, columns = data.x.shape
        center, self._spread = working_units(data)
        sample = np.sort(data.x[:: 1 + rows // 50], axis=0)
        usual = sample[len(sample) // 2]
        others = np.count_nonzero(data.x != usual, axis=0)
        self._is_sparse = (others > 0) & (others < _SPARSE_SHARE * rows) & (columns < rows)
        self.sparse = int(np.count_nonzero(self._is_sparse))
        self._center = np.where(self._is_sparse, usual, center)
        z = (data.x - self._center) / self._spread
        self._axes = _fewer_axes(z[:, ~self._is_sparse])
        self.x = self.of(z)

    def of(self, table: FloatArray) -> FloatArray:
        """Rows, or units' weights, with a column for each input in place of the table's columns."""
        dense = table[:, ~self._is_sparse]
        return np.hstack([table[:, self._is_sparse], dense if self._axes is None else dense @ self._axes])

    def first_layer(self, layer: Linear) -> Linear:
        sparse, dense = np.split(layer.coefficients, [self.sparse])
        weights = np.empty((len(self._spread), len(layer.intercepts)))
        weights[self._is_sparse] = sparse
        weights[~self._is_sparse] = dense if self._axes is None else self._axes @ dense
        weights /= self._spread[:, None]
        return Linear(weights, layer.intercepts - self._center @ weights)


def _fewer_axes(z: FloatArray) -> FloatArray | None:
    if not finds_axes(*z.shape):
        return None
    axes = principal_axes(z, 1)[1]
    return axes if axes.shape[1] < len(axes) else None
