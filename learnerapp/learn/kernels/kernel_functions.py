"""The kernels of support vector machines and Gaussian processes. NumPy only."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.records import saved_as
from learnerapp.common.types import Columns, FloatArray

# Results nearer to zero than exp(-60) lead to subnormal numbers, on which processors are many times slower.
_LOWEST_EXPONENT = -60.0
_KEPT_PAIRS = 1_000_000
_LARGEST_BASE = 1e6
"""In squared scales. Taking an outlier's part from a larger sum would leave nothing of the other columns'."""


class KernelForm(StrEnum):
    QUADRATIC = "quadratic"
    CUBIC = "cubic"
    GAUSSIAN = "gaussian"
    SQUARED_EXPONENTIAL = "squared-exponential"
    RATIONAL_QUADRATIC = "rational-quadratic"
    MATERN_52 = "matern-52"
    MATERN_32 = "matern-32"
    EXPONENTIAL = "exponential"

    @property
    def degree(self) -> int:
        """The degree of a polynomial kernel; 0 for the others, which depend on distance."""
        return {KernelForm.QUADRATIC: 2, KernelForm.CUBIC: 3}.get(self, 0)

    def against(self, vectors: FloatArray) -> Callable[[FloatArray], FloatArray]:
        """Gives, for rows by vectors, what this form is a function of: dot products or squared distances."""
        if self.degree:
            return lambda rows: rows @ vectors.T
        center = vectors.sum(axis=0) / max(len(vectors), 1)
        right = _right(vectors - center)
        return lambda rows: self.product(_left(rows - center), right)

    def factors(self, x: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Two tables whose product() compares any rows of x with any others."""
        if self.degree:
            return x, x
        centered = x - x.mean(axis=0)
        return _left(centered), _right(centered)

    def product(self, left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
        base = left @ right.T
        return base if self.degree else np.abs(base, out=base)


def _left(rows: FloatArray) -> FloatArray:
    """The rows must be centered, which keeps the digits of distances far from the origin."""
    return np.column_stack([rows, np.einsum("ij,ij->i", rows, rows), np.ones(len(rows))])


def _right(rows: FloatArray) -> FloatArray:
    return np.column_stack([-2 * rows, np.ones(len(rows)), np.einsum("ij,ij->i", rows, rows)])


_ROOT_FACTORS = {KernelForm.EXPONENTIAL: 1.0, KernelForm.MATERN_32: math.sqrt(3), KernelForm.MATERN_52: math.sqrt(5)}


@saved_as("Kernel")
@dataclass(frozen=True)
class Kernel:
    form: KernelForm
    scale: float
    mixture: float = 1.0
    """The rational quadratic's alpha."""

    def of(self, base: NDArray[Any]) -> NDArray[Any]:
        """The kernel's values, as a new array of the same type, from what Form.against() gave."""
        if self.form.degree:
            linear = base * self.scale**-2
            linear += 1
            values = linear * linear
            return values if self.form is KernelForm.QUADRATIC else np.multiply(values, linear, out=values)
        if self.form is KernelForm.RATIONAL_QUADRATIC:
            exponent = base * (0.5 / self.mixture / self.scale**2)
            np.log1p(exponent, out=exponent)
            exponent *= -self.mixture
            return _decay(exponent)
        if self.form not in _ROOT_FACTORS:
            return _decay(base * ((-1 if self.form is KernelForm.GAUSSIAN else -0.5) / self.scale**2))
        reach = self._reach(base)
        values = _decay(-reach)
        if self.form is KernelForm.MATERN_52:
            reach *= reach / 3 + 1
        if self.form is not KernelForm.EXPONENTIAL:
            reach += 1
            values *= reach
        return values

    def varied(self, vectors: FloatArray, x: FloatArray) -> Callable[[Columns, FloatArray], FloatArray] | None:
        """Gives what Form.against() would, had some columns of x other values. None where it cannot be kept."""
        if len(x) * len(vectors) > _KEPT_PAIRS:
            return None
        base = self.form.against(vectors)(x)
        if np.abs(base).max(initial=0) > _LARGEST_BASE * self.scale**2:
            return None

        def compare(columns: Columns, values: FloatArray) -> FloatArray:
            # Dot products and squared distances are both sums over the columns, so one product gives the change.
            old, own = x[:, columns], vectors[:, columns]
            if self.form.degree:
                return base + (values - old) @ own.T
            center, moves = own.sum(axis=0) / max(len(own), 1), values - old
            sizes = (moves * (values + old - 2 * center)).sum(axis=1)
            altered = np.column_stack([moves, sizes]) @ np.column_stack([2 * (center - own), np.ones(len(own))]).T
            altered += base
            return np.abs(altered, out=altered)

        return compare

    def slope(self, squares: FloatArray, values: FloatArray) -> FloatArray:
        """For a Gaussian process's kernel: times a squared distance, this is its derivative by log(scale)."""
        if self.form is KernelForm.SQUARED_EXPONENTIAL:
            return values * self.scale**-2
        if self.form is KernelForm.RATIONAL_QUADRATIC:
            return values / (squares * (0.5 / self.mixture) + self.scale**2)
        reach = self._reach(squares)
        if self.form is KernelForm.EXPONENTIAL:
            # The derivative is 0 at distance 0; a distance that is only rounding must not be divided by.
            reach[reach < 1e-6] = np.inf
            reach *= self.scale**2
            return np.divide(values, reach, out=reach)
        if self.form is KernelForm.MATERN_32:
            return values / (reach + 1) * (3 / self.scale**2)
        return values / (reach * reach / (reach + 1) + 3) * (5 / self.scale**2)

    def mixture_slope(self, squares: FloatArray, values: FloatArray) -> FloatArray:
        """The rational quadratic's derivative by log(mixture)."""
        ratio = squares * (0.5 / self.mixture / self.scale**2)
        slope = ratio / (ratio + 1)
        slope -= np.log1p(ratio, out=ratio)
        slope *= values
        slope *= self.mixture
        return slope

    def _reach(self, squares: NDArray[Any]) -> NDArray[Any]:
        reach = np.sqrt(squares)
        reach *= _ROOT_FACTORS[self.form] / self.scale
        return reach


def _decay(exponent: NDArray[Any]) -> NDArray[Any]:
    if exponent.min(initial=0) < _LOWEST_EXPONENT:
        np.maximum(exponent, _LOWEST_EXPONENT, out=exponent)
    return np.exp(exponent, out=exponent)
