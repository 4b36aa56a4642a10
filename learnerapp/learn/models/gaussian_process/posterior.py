"""The posterior mean of a Gaussian process whose kernel and noise are settled."""

import numpy as np
from scipy.linalg import lapack

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.gram import solve_gram, tall_blocks, weighted_gram
from learnerapp.learn.kernels.kernel_functions import Kernel
from learnerapp.learn.kernels.landmarks import Landmarks
from learnerapp.learn.models.gaussian_process.presets import EXACT_ROWS, LANDMARKS
from learnerapp.learn.models.gaussian_process.triangles import factorize, squared_distances


def condition(
    kernel: Kernel, x: FloatArray, residuals: FloatArray, noises: FloatArray, order: IntArray
) -> tuple[IntArray, FloatArray]:
    """The rows and coefficients of the posterior mean given every row, with noise relative to the signal."""
    if len(x) <= EXACT_ROWS:
        factor = factorize(lambda: map(kernel.of, squared_distances(kernel.form, x)), 1.0, noises)
        return np.arange(len(x)), lapack.dpotrs(factor, residuals, lower=True)[0]
    landmarks = Landmarks(kernel, x, order[:LANDMARKS])
    gram, right = np.eye(len(landmarks.rows)), np.zeros((len(landmarks.rows), *residuals.shape[1:]))
    for block in tall_blocks(len(x), len(gram)):
        features = landmarks.features(x[block])
        gram += weighted_gram(features, 1 / noises[block])
        right += ((residuals[block].T / noises[block]) @ features).T
    return landmarks.rows, landmarks.coefficients(solve_gram(gram, right))
