"""Means, spreads and covariances of weighted rows, which the Gaussian classifiers share."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.learn.models.base import TrainingSet

_NEGLIGIBLE = 1e-10
"""A spread or an eigenvalue below this share of its yardstick is rounding error."""
_FLOOR = 1e-3
"""The spread given to a column that is constant within a class, as a share of its overall spread."""


@dataclass(frozen=True, eq=False)
class Moments:
    """The rows of one class."""

    mean: FloatArray
    deviations: FloatArray
    """Rows less the mean, each times the root of its weight."""
    freedom: float
    """What the sums of squares are divided by: n - 1 where weights are 1."""

    @classmethod
    def of(cls, x: FloatArray, weights: FloatArray) -> Self:
        # Measuring from the first row makes the deviations of a constant column exactly zero.
        deviations, total = x - x[0], weights.sum()
        shift = weights @ deviations / total
        deviations -= shift
        deviations *= np.sqrt(weights)[:, None]
        return cls(x[0] + shift, deviations, float(total - weights @ weights / total) if len(x) > 1 else 0.0)

    @property
    def spreads(self) -> FloatArray:
        return standard_deviations(self.deviations, self.freedom)


def class_moments(data: TrainingSet) -> list[Moments]:
    return [Moments.of(data.x[data.y == k], data.weights[data.y == k]) for k in range(data.classes)]


def standard_deviations(deviations: FloatArray, freedom: float) -> FloatArray:
    return np.sqrt(np.einsum("ij,ij->j", deviations, deviations) / (freedom or 1))


def first_positive(spreads: FloatArray, fallback: FloatArray) -> FloatArray:
    return np.where(spreads > _NEGLIGIBLE * fallback, spreads, fallback)


def floored(spreads: FloatArray, overall: FloatArray) -> FloatArray:
    """Spreads within a class, with a small floor in place of zero."""
    return first_positive(spreads, _FLOOR * overall)


def principal_axes(deviations: FloatArray, freedom: float) -> tuple[FloatArray, FloatArray]:
    """The covariance's eigenvalues that are not zero, and their eigenvectors as columns. Quick for wide tables too."""
    rows, columns = deviations.shape
    wide = columns > rows
    squares, axes = np.linalg.eigh(deviations @ deviations.T if wide else deviations.T @ deviations)
    kept = squares > _NEGLIGIBLE * squares.max(initial=0)
    squares, axes = squares[kept], axes[:, kept]
    return squares / (freedom or 1), deviations.T @ (axes / np.sqrt(squares)) if wide else axes
