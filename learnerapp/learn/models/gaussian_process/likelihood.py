"""The most likely hyperparameters of a Gaussian process, by Newton steps on the average information.

The average of the observed and expected information (Gilmour, Thompson and Cullis, 1995) costs only products with
vectors once the gradient is known, and reaches the optimum in a handful of factorizations.

With many rows the search is rough: it works in single precision where the noise allows, and estimates the inverse
covariance from random probes (Hutchinson, 1990). That moves the optimum by a small part of its standard error.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from scipy.linalg import get_lapack_funcs, lapack

from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.kernels.gram import solve_gram
from learnerapp.learn.kernels.kernel_functions import Kernel, KernelForm

SIGNAL, NOISE, MIXTURE, SCALES = range(4)
"""Places in a point, which holds logarithms: two variances, the mixture, then one length scale or one a column."""

_STEPS = 100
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
    squares: FloatArray
    correlations: FloatArray
    factor: FloatArray


class Likelihood:
    def __init__(
        self, form: KernelForm, x: FloatArray, y: FloatArray, weights: FloatArray, basis: FloatArray, rough: bool
    ) -> None:
        self._form, self._x, self._y, self._weights, self._basis = form, x, y, weights, basis
        self._probes = np.random.default_rng(0).choice([-1.0, 1.0], (_PROBES, len(x))).T if rough else None
        self._squares = cache(partial(_distances, form, x))

    def at(self, point: FloatArray) -> LikelihoodPoint:
        signal, noise, mixture, scale = map(math.exp, point[: SCALES + 1])
        single = self._probes is not None and signal * self._weights.max() < _SINGLE_RATIO * noise
        if len(point) > SCALES + 1:
            squares, scale = _distances(self._form, self._x * np.exp(-point[SCALES:]), single), 1.0
        else:
            squares = self._squares(single)
        kernel = Kernel(self._form, scale, mixture)
        correlations = _by_rows(kernel.of, squares)
        factor = factorize(lambda: correlations * signal, noise / self._weights)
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
                if gain < 0.25 * promise:
                    damping = max(5 * damping, 0.5)
                elif gain > 0.75 * promise:
                    damping = max(damping / 5, 1e-4)
                if gain > 0:
                    break
            here = there
        return here

    def _inverse(self, factor: FloatArray) -> tuple[FloatArray, FloatArray]:
        """The inverse covariance's diagonal, and a matrix that holds half of each pair of its other entries."""
        if self._probes is None:
            triangle = lapack.dpotri(factor, lower=True)[0].T
            return triangle.diagonal(), triangle
        solved = _lapack("trtrs", factor, self._probes, trans=1)
        halves = solved @ (solved.T / (2 * _PROBES))
        return 2 * halves.diagonal(), halves

    def _derivatives(self, here: LikelihoodPoint) -> tuple[FloatArray, FloatArray]:
        """The gradient of the value, and a matrix whose cross-products are the average information."""
        point, duals = here.point, here.duals.astype(here.factor.dtype)
        signal, noises = math.exp(point[SIGNAL]), math.exp(point[NOISE]) / self._weights
        diagonal, inverse = self._inverse(here.factor)
        # For each derivative of the covariance: its trace with the inverse, and its product with the duals.
        traces, images = np.zeros(len(point)), np.zeros((len(duals), len(point)))
        traces[NOISE], images[:, NOISE] = noises @ diagonal, noises * duals
        traces[SIGNAL] = len(duals) - traces[NOISE]
        images[:, SIGNAL] = self._y - self._basis @ here.trend - images[:, NOISE]
        if self._form is KernelForm.RATIONAL_QUADRATIC:
            change = _by_rows(here.kernel.mixture_slope, here.squares, here.correlations)
            traces[MIXTURE], images[:, MIXTURE] = 2 * signal * np.vdot(inverse, change), signal * (change @ duals)
        slope = _by_rows(here.kernel.slope, here.squares, here.correlations)
        if len(point) == SCALES + 1:
            slope *= here.squares
            traces[SCALES], images[:, SCALES] = 2 * signal * np.vdot(inverse, slope), signal * (slope @ duals)
        else:
            x = (self._x * np.exp(-point[SCALES:])).astype(slope.dtype)
            np.fill_diagonal(slope, 0)
            # For each row i and column c, the sum over j of slope[i, j] duals[j] (x[i, c] - x[j, c])².
            sums = (slope @ duals)[:, None] * x**2 - 2 * x * (slope @ (duals[:, None] * x))
            images[:, SCALES:] = signal * (sums + slope @ (duals[:, None] * x**2))
            slope *= inverse
            sums = (slope.sum(axis=0) + slope.sum(axis=1)) @ x**2 - 2 * np.einsum("ij,ij->j", x, slope @ x)
            traces[SCALES:] = 2 * signal * sums
        whitened = _lapack("trtrs", here.factor, images).astype(np.float64)
        return (traces - duals @ images) / 2, whitened / math.sqrt(2)


def factorize(build: Callable[[], FloatArray], noises: FloatArray) -> FloatArray:
    """The lower Cholesky factor of a newly built covariance with noise on its diagonal, made in its place."""
    # Rounding can make a covariance indefinite, and then the noise is raised. The last share always suffices.
    for share in (1e-13, 1e-10, 1e-7, 1e-4, 2):
        covariance = build()
        np.fill_diagonal(covariance, covariance.diagonal() + np.maximum(noises, share * len(noises) * covariance[0, 0]))
        factor, failed = get_lapack_funcs("potrf", (covariance,))(covariance.T, lower=True, overwrite_a=True)
        if not failed:
            break
    return factor


def _lapack(name: str, factor: FloatArray, right: FloatArray, **options: int) -> FloatArray:
    """Solve with a lower factor, in its precision."""
    return get_lapack_funcs(name, (factor,))(factor, right, lower=True, **options)[0]


def _distances(form: KernelForm, x: FloatArray, single: bool) -> FloatArray:
    compare, squares = form.against(x), np.empty((len(x), len(x)), np.float32 if single else np.float64)
    for block in row_blocks(len(x), len(x)):
        squares[block] = compare(x[block])
    np.fill_diagonal(squares, 0)
    return squares


def _by_rows(function: Callable[..., FloatArray], *matrices: FloatArray) -> FloatArray:
    """A function of each entry, worked out in blocks that stay in the cache."""
    values = np.empty_like(matrices[0])
    for block in row_blocks(*values.shape):
        values[block] = function(*(matrix[block] for matrix in matrices))
    return values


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
