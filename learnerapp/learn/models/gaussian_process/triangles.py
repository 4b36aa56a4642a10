"""Symmetric matrices over the rows, kept as strips of their upper triangle.

A strip is a few rows, from the diagonal rightward. It stays in the cache while a kernel is worked out on it.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from scipy.linalg import get_lapack_funcs

from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.kernel_functions import KernelForm

_HEIGHT = 64
_ABOVE_DIAGONAL = np.triu(np.ones((_HEIGHT, _HEIGHT)), 1)


def place(strip: FloatArray, size: int) -> tuple[slice, slice]:
    """Its rows and columns in the whole matrix."""
    start = size - strip.shape[1]
    return slice(start, start + len(strip)), slice(start, None)


def above_diagonal(strip: FloatArray) -> FloatArray:
    """Clears the rest in place."""
    strip[:, : len(strip)] *= _ABOVE_DIAGONAL[: len(strip), : len(strip)]
    return strip


def squared_distances(form: KernelForm, x: FloatArray) -> Iterator[FloatArray]:
    left, right = form.factors(x)
    for start in range(0, len(x), _HEIGHT):
        yield above_diagonal(form.product(left[start : start + _HEIGHT], right[start:]))


def add_product(strip: FloatArray, right: FloatArray, sums: FloatArray) -> None:
    """Add the share of matrix @ right that comes from a strip which is 0 up to the diagonal, and from its mirror."""
    rows, columns = place(strip, len(right))
    sums[rows] += strip @ right[columns]
    sums[columns] += strip.T @ right[rows]


def factorize(
    correlations: Callable[[], Iterable[FloatArray]], signal: float, noises: FloatArray, precision: type = np.float64
) -> FloatArray:
    """The lower Cholesky factor of signal * correlations + diag(noises). What lies above its diagonal means nothing."""
    covariance: FloatArray = np.zeros((len(noises), len(noises)), precision)
    # Rounding can make a covariance indefinite, and then the noise is raised. The last share always suffices.
    for share in (1e-13, 1e-10, 1e-7, 1e-4, 2):
        for strip in correlations():
            np.multiply(strip, signal, out=covariance[place(strip, len(noises))])
        np.fill_diagonal(covariance, signal + np.maximum(noises, share * len(noises) * signal))
        potrf = get_lapack_funcs("potrf", (covariance,))
        factor, failed = potrf(covariance.T, lower=True, clean=False, overwrite_a=True)
        if not failed:
            break
    return factor
