"""Explicit features whose dot products are a kernel, as seen from some landmark rows (Nyström's method)."""

import numpy as np
from scipy.linalg import blas, lapack, solve_triangular

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.kernel_functions import Kernel


class Landmarks:
    """Exact where the candidates span the kernel's features, as all the rows always do."""

    def __init__(self, kernel: Kernel, x: FloatArray, candidates: IntArray) -> None:
        matrix = kernel.of(kernel.form.against(x[candidates])(x[candidates]))
        factor, order, rank, _ = lapack.dpstrf(matrix.T, tol=1e-12 * matrix.diagonal().max(), lower=True)
        self.rows: IntArray = candidates[order[:rank] - 1]
        self._factor = np.asfortranarray(factor[:rank, :rank])
        self._kernel = kernel
        self._compare = kernel.form.against(x[self.rows])

    def features(self, x: FloatArray) -> FloatArray:
        return blas.dtrsm(1.0, self._factor, self._kernel.of(self._compare(x)).T, lower=True, overwrite_b=True).T

    def coefficients(self, weights: FloatArray) -> FloatArray:
        """The multiple of each landmark's kernel that gives features @ weights."""
        return solve_triangular(self._factor, weights, lower=True, trans="T", check_finite=False)
