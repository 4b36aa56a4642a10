"""Moving rows onto equations, such as a mixture's total, which a search by chance would never meet exactly."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.learn.optimization.bounds import Bounds

TOLERANCE = 1e-9
_STEPS, _NUDGE = 12, 1e-6


@dataclass(frozen=True, eq=False)
class Equations:
    misses: Callable[[FloatArray], FloatArray]
    """Rows by equations, each in units of its usual size."""
    bounds: Sequence[Bounds]
    """Of every input."""
    movable: Sequence[int]
    """The inputs that the equations depend on, and that are free numbers."""

    def solved(self, x: FloatArray, tidy: bool = False) -> FloatArray:
        """Whole numbers are rounded one by one, and the rest make up for it. If `tidy`, so are the others."""
        left = np.ones(len(self.movable), bool)
        x = self._projected(x, left)
        for place in sorted(range(len(left)), key=lambda place: not self.bounds[self.movable[place]].whole):
            own = self.bounds[self.movable[place]]
            if own.whole or tidy:
                left[place], moved = False, x.copy()
                moved[:, self.movable[place]] = own.rounded(x[:, self.movable[place]])
                moved = self._projected(moved, left)
                x = moved if own.whole else np.where(self._met(self.misses(moved))[:, None], moved, x)
        return x

    def _met(self, misses: FloatArray) -> BoolArray:
        return np.asarray((abs(misses) <= TOLERANCE / 1000).all(axis=1))

    def _projected(self, x: FloatArray, allowed: BoolArray) -> FloatArray:
        """Gauss-Newton steps of least length. An input that is pushed against an end of its range stays there."""
        x, columns, rows = x.copy(), np.array(self.movable, np.int64)[allowed], np.arange(len(x))
        low, high = np.array([[self.bounds[at].low, self.bounds[at].high] for at in columns]).reshape(-1, 2).T
        for _step in range(_STEPS if len(columns) else 0):
            misses = self.misses(x[rows])
            wrong = ~self._met(misses) & np.isfinite(misses).all(axis=1)
            rows, misses = rows[wrong], misses[wrong]
            if not len(rows):
                break
            values, nudged = x[np.ix_(rows, columns)], np.tile(x[rows], (len(columns), 1, 1))
            nudged[np.arange(len(columns)), :, columns] += (_NUDGE * (high - low))[:, None]
            changed = self.misses(nudged.reshape(-1, x.shape[1])).reshape(len(columns), *misses.shape)
            slopes = np.nan_to_num((changed - misses).transpose(1, 2, 0) / _NUDGE)
            step = _least_step(slopes, misses)
            stuck = ((values <= low) & (step < 0)) | ((values >= high) & (step > 0))
            step = _least_step(slopes * ~stuck[:, None], misses) if stuck.any() else step
            moved = (values + step * (high - low)).clip(low, high)
            x[np.ix_(rows, columns)], rows = moved, rows[(moved != values).any(axis=1)]
            if not len(rows):
                break
        return x


def _least_step(slopes: FloatArray, misses: FloatArray) -> FloatArray:
    return -(np.linalg.pinv(slopes, rtol=1e-7) @ misses[:, :, None])[:, :, 0]
