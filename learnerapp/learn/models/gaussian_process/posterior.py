"""The posterior mean of a Gaussian process whose kernel and noise are settled."""

import numpy as np
from scipy.linalg import lapack

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.blocks import row_blocks
from learnerapp.learn.kernels.gram import solve_gram, tall_blocks, weighted_gram
from learnerapp.learn.kernels.kernel_functions import Kernel
from learnerapp.learn.kernels.landmarks import Landmarks
from learnerapp.learn.models.gaussian_process.likelihood import (
    factorize,
)
from learnerapp.learn.models.gaussian_process.presets import EXACT_ROWS, LANDMARKS


def condition(
    kernel: Kernel, x: FloatArray, residuals: FloatArray, noises: FloatArray, order: IntArray
) -> tuple[IntArray, FloatArray]:
    """The rows and coefficients of the posterior mean given every row, with noise relative to the signal."""
    if len(x) <= EXACT_ROWS:
        factor = factorize(lambda: _covariance(kernel, x), noises)
        return np.arange(len(x)), lapack.dpotrs(factor, residuals, lower=True)[0]
    landmarks = Landmarks(kernel, x, order[:LANDMARKS])
    gram, right = np.eye(len(landmarks.rows)), np.zeros((len(landmarks.rows), *residuals.shape[1:]))
    for block in tall_blocks(len(x), len(gram)):
        features = landmarks.features(x[block])
        gram += weighted_gram(features, 1 / noises[block])
        right += ((residuals[block].T / noises[block]) @ features).T
    return landmarks.rows, landmarks.coefficients(solve_gram(gram, right))


def _covariance(kernel: Kernel, x: FloatArray) -> FloatArray:
    """Its upper triangle, which is all that is factorized."""
    (left, right), covariance = kernel.form.factors(x), np.zeros((len(x), len(x)))
    for block in row_blocks(len(x), len(x)):
        covariance[block, block.start :] = kernel.of(kernel.form.product(left[block], right[block.start :]))
    np.fill_diagonal(covariance, 1)
    return covariance
