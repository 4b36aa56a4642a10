"""The shape of the training rows' numbers: an ellipsoid, and smaller ones within it where the rows form clumps."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from learnerapp.common.invariants import require, require_finite
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray

_MOST_AXES, _ROWS_AN_AXIS, _MOST_LOADINGS = 40, 4, 100_000
_THINNEST = 0.01
"""In standard deviations. Where columns depend on each other exactly, rounding must not make a row unusual."""
_MOST_CLUMPS, _CLUMP_AXES, _ROWS_A_CLUMP, _SMALLEST_CLUMP = 8, 10, 60, 10
_CLUMP_FLOOR = 0.05
"""The least variance of a clump in any direction, as a share of the whole's."""
_FILLING_STEPS = 30


@saved_as("row-cloud")
@dataclass(frozen=True, eq=False)
class Cloud:
    """Probabilistic principal components of standardized rows, and a Gaussian mixture on the leading ones."""

    center: FloatArray
    axes: FloatArray
    """Axes by columns."""
    spreads: FloatArray
    rest: float
    """The spread in every direction across the axes."""
    clump_centers: FloatArray
    clump_shapes: FloatArray
    """For each clump, the Cholesky factor of its precision."""

    def distances(self, z: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Mahalanobis distances: of each row, of each row to its nearest clump, and of each cell given its row."""
        centered = self.filled(z) - self.center
        pull = self._times_precision(centered)
        whole = np.sqrt(np.maximum(np.einsum("ij,ij->i", centered, pull), 0))
        nearest, (clumps, leading) = np.zeros(len(z)), self.clump_centers.shape
        if clumps:
            apart = self.clump_shapes.transpose(0, 2, 1) @ (
                self._leading(centered, leading).T - self.clump_centers[:, :, None]
            )
            nearest = np.sqrt(np.einsum("cji,cji->ci", apart, apart).min(axis=0))
        np.abs(pull, out=pull)
        pull /= np.sqrt(self._diagonal)
        return whole, nearest, pull

    def filled(self, z: FloatArray) -> FloatArray:
        """Gaps take the likeliest values given the rest of their row, by conjugate gradients."""
        if not np.isnan(z).any():
            return z
        rows = np.flatnonzero(np.isnan(z).any(axis=1))
        gaps, own = np.isnan(z[rows]), np.nan_to_num(z[rows] - self.center)
        direction = residual = -self._times_precision(own) * gaps
        for _step in range(min(gaps.sum(axis=1).max() + 1, _FILLING_STEPS)):
            pull, size = self._times_precision(direction) * gaps, (residual**2).sum(axis=1, keepdims=True) + 1e-30
            step = size / ((direction * pull).sum(axis=1, keepdims=True) + 1e-30)
            own, residual = own + step * direction, residual - step * pull
            direction = residual + (residual**2).sum(axis=1, keepdims=True) / size * direction
        z = z.copy()
        z[rows] = own + self.center
        return z

    def draw(self, count: int, random: np.random.Generator) -> FloatArray:
        """Rows such as training might have had."""
        scores = random.standard_normal((count, len(self.axes)))
        clumps, leading = self.clump_centers.shape
        for index in range(clumps):
            own = scores[index::clumps, :leading]
            own[:] = self.clump_centers[index] + own @ np.linalg.pinv(self.clump_shapes[index])
        return self.center + (scores * self.spreads) @ self.axes

    def check(self, columns: int) -> None:
        require_finite(self.center, columns)
        require_finite(self.axes, None, columns)
        require_finite(self.spreads, len(self.axes))
        require_finite(self.clump_centers, None, None)
        clumps, leading = self.clump_centers.shape
        require_finite(self.clump_shapes, clumps, leading, leading)
        require(leading <= len(self.axes), "sizes disagree")
        require(all(_THINNEST <= spread < 1e6 for spread in (*self.spreads, self.rest)), "a spread is absurd")

    def _leading(self, centered: FloatArray, count: int) -> FloatArray:
        return centered @ self.axes[:count].T / self.spreads[:count]

    def _times_precision(self, centered: FloatArray) -> FloatArray:
        if len(self.center) <= 2 * len(self.axes):
            return centered @ self._precision
        return centered / self.rest**2 + (centered @ self.axes.T * self._gains) @ self.axes

    @cached_property
    def _precision(self) -> FloatArray:
        return np.eye(len(self.center)) / self.rest**2 + (self.axes.T * self._gains) @ self.axes

    @cached_property
    def _gains(self) -> FloatArray:
        return np.asarray(self.spreads**-2 - self.rest**-2)

    @cached_property
    def _diagonal(self) -> FloatArray:
        return np.maximum(self.rest**-2 + self._gains @ self.axes**2, 1e-12)


def fit_cloud(z: FloatArray) -> Cloud:
    """`z` is standardized, and may have gaps."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    cloud = _ellipsoid(np.nan_to_num(z))
    for _round in range(2 if np.isnan(z).any() else 0):
        cloud = _ellipsoid(cloud.filled(z))
    clumps = min(len(z) // _ROWS_A_CLUMP, _MOST_CLUMPS)
    leading = min(int((cloud.spreads > 5 * _THINNEST).sum()), _CLUMP_AXES)
    if clumps < 2 or leading < 2:
        return cloud
    mixture = GaussianMixture(clumps, reg_covar=_CLUMP_FLOOR, max_iter=15, tol=0.01, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixture.fit(cloud._leading(cloud.filled(z) - cloud.center, leading))
    # The center of a few rows would give those rows away.
    kept = mixture.weights_ * len(z) >= _SMALLEST_CLUMP
    return replace(cloud, clump_centers=mixture.means_[kept], clump_shapes=mixture.precisions_cholesky_[kept])


def _ellipsoid(z: FloatArray) -> Cloud:
    from sklearn.decomposition import PCA

    rows, columns = z.shape
    count = max(min(columns, _MOST_AXES, rows // _ROWS_AN_AXIS, _MOST_LOADINGS // columns), 1)
    with np.errstate(invalid="ignore"):
        pca = PCA(count, random_state=0).fit(z)
    left = z.var(axis=0, ddof=1).sum() - pca.explained_variance_.sum()
    rest = max(float(np.sqrt(max(left, 0) / max(columns - count, 1))), _THINNEST)
    spreads = np.maximum(np.sqrt(pca.explained_variance_), rest)
    return Cloud(pca.mean_, np.ascontiguousarray(pca.components_), spreads, rest, np.zeros((0, 0)), np.zeros((0, 0, 0)))
