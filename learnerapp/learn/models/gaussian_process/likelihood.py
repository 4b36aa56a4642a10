"""The most likely hyperparameters of a Gaussian process, by Newton steps on the average information.

The average of the observed and expected information (Gilmour, Thompson and Cullis, 1995) costs only products with
vectors once the gradient is known, and reaches the optimum in a handful of factorizations.

A rough search, for many rows, works in single precision where the noise allows, and estimates the inverse
covariance from random probes (Hutchinson, 1990). That moves the optimum by a small part of its standard error.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.linalg import get_lapack_funcs, lapack

from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.gram import solve_gram
from learnerapp.learn.kernels.kernel_functions import Kernel, KernelForm
from learnerapp.learn.models.gaussian_process.triangles import (
    above_diagonal,
    add_product,
    factorize,
    place,
    squared_distances,
)

SIGNAL, NOISE, MIXTURE, SCALES = range(4)
"""Places in a point, which holds logarithms: two variances, the mixture, then one length scale or one a column."""

_STEPS = 100
_LAST_GAIN = 5
"""In tolerances. The step after one that gains so little would promise less than one."""
_LONGEST_STEP = 2.0
_PROBES = 64
_SINGLE_RATIO = 1e3
"""Single precision serves while the signal's variance is at most so many times the noise's."""


@dataclass(frozen=True, eq=False)
class LikelihoodPoint:
    point: FloatArray
    value: float
    """Minus the log likelihood, without its constant."""
    trend: FloatArray
    """The coefficients of the basis."""
    duals: FloatArray
    kernel: Kernel
    squares: list[FloatArray]
    correlations: list[FloatArray]
    """Both as strips."""
    factor: FloatArray


class Likelihood:
    def __init__(
        self, form: KernelForm, x: FloatArray, y: FloatArray, weights: FloatArray, basis: FloatArray, rough: bool
    ) -> None:
        self._form, self._x, self._y, self._weights, self._basis = form, x, y, weights, basis
        self.size = len(x)
        self._probes = np.random.default_rng(0).choice([-1.0, 1.0], (_PROBES, len(x))).T if rough else None
        self._squares = cache(lambda precision: _distances(form, x, precision))

    def at(self, point: FloatArray) -> LikelihoodPoint:
        signal, noise, mixture, scale = map(math.exp, point[: SCALES + 1])
        single = self._probes is not None and signal * self._weights.max() < _SINGLE_RATIO * noise
        precision = np.float32 if single else np.float64
        if len(point) > SCALES + 1:
            squares, scale = _distances(self._form, self._x * np.exp(-point[SCALES:]), precision), 1.0
        else:
            squares = self._squares(precision)
        kernel = Kernel(self._form, scale, mixture)
        correlations = list(map(kernel.of, squares))
        factor = factorize(lambda: correlations, signal, noise / self._weights, precision)
        solved = _lapack("potrs", factor, np.column_stack([self._basis, self._y])).astype(np.float64)
        normal = self._basis.T @ solved
        trend = np.asarray(np.linalg.lstsq(normal[:, :-1], normal[:, -1])[0], np.float64)
        duals = solved[:, -1] - solved[:, :-1] @ trend
        value = float((self._y - self._basis @ trend) @ duals / 2 + np.log(factor.diagonal(), dtype=np.float64).sum())
        return LikelihoodPoint(point, value, trend, duals, kernel, squares, correlations, factor)

    def maximize(self, here: LikelihoodPoint, low: FloatArray, high: FloatArray, tolerance: float) -> LikelihoodPoint:
        """Climb within the bounds, until a step promises less than `tolerance` in log likelihood."""
        damping = 0.01
        if self._probes is not None:
            # The probes' own error promises about this much.
            tolerance = max(tolerance, (len(low) + 2) / _PROBES)
        for _ in range(_STEPS):
            gradient, root = self._derivatives(here)
            while True:
                step = _bounded_step(gradient, root, damping, low - here.point, high - here.point)
                promise = -(gradient @ step + np.sum((root @ step) ** 2) / 2)
                if not promise > tolerance:
                    return here
                there = self.at(np.clip(here.point + step, low, high))
                gain = here.value - there.value
                if max(gain, float(promise)) < _LAST_GAIN * tolerance:
                    return there if gain > 0 else here
                if gain < 0.25 * promise:
                    damping = max(5 * damping, 0.5)
                elif gain > 0.75 * promise:
                    damping = max(damping / 5, 1e-4)
                if gain > 0:
                    break
            here = there
        return here

    def _inverse(self, factor: FloatArray) -> tuple[FloatArray, Callable[[slice, slice], FloatArray]]:
        """The inverse covariance's diagonal, and what gives the strip of it at some rows and columns."""
        if self._probes is None:
            triangle = lapack.dpotri(factor, lower=True)[0].T
            return triangle.diagonal(), lambda rows, columns: triangle[rows, columns]
        solved = np.ascontiguousarray(_lapack("trtrs", factor, self._probes, trans=1)) / math.sqrt(_PROBES)
        return np.vecdot(solved, solved), lambda rows, columns: solved[rows] @ solved[columns].T

    def _derivatives(self, here: LikelihoodPoint) -> tuple[FloatArray, FloatArray]:
        """The gradient of the value, and a matrix whose cross-products are the average information."""
        point, duals, size = here.point, here.duals.astype(here.factor.dtype), self.size
        signal, noises = math.exp(point[SIGNAL]), math.exp(point[NOISE]) / self._weights
        diagonal, inverse_at = self._inverse(here.factor)
        # For each derivative of the covariance: its trace with the inverse, and its product with the duals.
        traces, images = np.zeros(len(point)), np.zeros((size, len(point)))
        by_column = len(point) > SCALES + 1
        if by_column:
            x = (self._x * np.exp(-point[SCALES:])).astype(duals.dtype)
            powers = duals[:, None] * np.column_stack([np.ones(size, duals.dtype), x, x**2])
            moments, totals = np.zeros_like(powers), np.zeros(size)
        for squares, correlations in zip(here.squares, here.correlations, strict=True):
            rows, columns = place(squares, size)
            inverse, slope, changes = inverse_at(rows, columns), here.kernel.slope(squares, correlations), {}
            if self._form is KernelForm.RATIONAL_QUADRATIC:
                changes[MIXTURE] = here.kernel.mixture_slope(squares, correlations)
            if by_column:
                add_product(above_diagonal(slope), powers, moments)
                slope *= inverse
                add_product(slope, np.ones_like(duals), totals)
                traces[SCALES:] -= 2 * np.einsum("ij,ij->j", x[rows], slope @ x[columns])
            else:
                changes[SCALES] = slope * squares
            for index, change in changes.items():
                traces[index] += np.vecdot(inverse, change).sum()
                add_product(change, duals, images[:, index])
        if by_column:
            # Sums over pairs of rows, of (x[i, c] - x[j, c])² multiplied out.
            first, second = np.split(moments[:, 1:], 2, axis=1)
            images[:, SCALES:] = moments[:, :1] * x**2 - 2 * x * first + second
            traces[SCALES:] += totals @ x**2
        traces, images = 2 * signal * traces, signal * images
        traces[NOISE], images[:, NOISE] = noises @ diagonal, noises * duals
        traces[SIGNAL] = size - traces[NOISE]
        images[:, SIGNAL] = self._y - self._basis @ here.trend - images[:, NOISE]
        whitened = _lapack("trtrs", here.factor, images).astype(np.float64)
        # The duals say nothing of the process's mean, which the basis takes up. Without the one degree of freedom
        # that it gives the signal, steps would overshoot along the ridge where signal and scale grow together.
        mean = np.eye(1, len(point), SIGNAL) * bool(self._basis.size)
        return (traces - duals @ images) / 2, np.vstack([whitened, mean]) / math.sqrt(2)


def _lapack(name: str, factor: FloatArray, right: FloatArray, **options: int) -> FloatArray:
    """Solve with a lower factor, in its precision."""
    return get_lapack_funcs(name, (factor,))(factor, right, lower=True, **options)[0]


def _distances(form: KernelForm, x: FloatArray, precision: type) -> list[FloatArray]:
    return [strip.astype(precision, copy=False) for strip in squared_distances(form, x)]


def _bounded_step(
    gradient: FloatArray, root: FloatArray, damping: float, low: FloatArray, high: FloatArray
) -> FloatArray:
    """A step within the bounds that lowers the damped quadratic model: follow Newton, stopping at each bound met."""
    low, high = np.maximum(low, -_LONGEST_STEP), np.minimum(high, _LONGEST_STEP)
    step = np.zeros(len(gradient))
    free = np.where(gradient > 0, low < 0, high > 0)
    for _ in range(10):
        direction = np.zeros(len(step))
        slope = gradient + (root @ step) @ root + damping * step
        direction[free] = -_solve_damped(root[:, free], damping, slope[free])
        to_bound = np.where(direction > 0, high, low) - step
        lengths = np.divide(to_bound, direction, out=np.ones(len(step)), where=np.abs(direction) > np.abs(to_bound))
        step += lengths.min() * direction
        if lengths.min() == 1:
            break
        free[lengths == lengths.min()] = False
    return step


def _solve_damped(root: FloatArray, damping: float, right: FloatArray) -> FloatArray:
    """Solve (root' root + damping) s = right, through whichever side of `root` is shorter."""
    if root.shape[1] <= len(root):
        return solve_gram(root.T @ root + damping * np.eye(len(right)), right)
    return (right - solve_gram(root @ root.T + damping * np.eye(len(root)), root @ right) @ root) / damping
