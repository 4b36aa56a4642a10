"""Partial least squares. For classes it is PLS-DA: the response is one 0/1 column for each class."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.kernels.gram import center_columns
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.models.linear.model import Linear


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[Linear]:
    x, y, x_means, y_means = _centered(data)
    rotations, loadings = _components(x, y, max(settings["components"] for settings in batch))
    solutions = (rotations[: settings["components"]].T @ loadings[: settings["components"]] for settings in batch)
    return [Linear(coefficients, y_means - x_means @ coefficients) for coefficients in solutions]


def importance_in_projection(data: TrainingSet, components: int) -> tuple[FloatArray, int]:
    """Wold's VIP of each column, and the number of components that the table holds of those wanted."""
    x, y, *_means = _centered(data)
    rotations, loadings = _components(x, y, components)
    explained = ((x @ rotations.T) ** 2).sum(axis=0) * (loadings**2).sum(axis=1)
    # Each rotation is its component's weights plus a sum of the earlier ones', and the weights are orthonormal.
    weights = np.linalg.qr(rotations.T)[0]
    return np.sqrt(x.shape[1] * weights**2 @ explained / (explained.sum() or 1)), int(np.count_nonzero(explained))


def _centered(data: TrainingSet) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
    """x and y less their means and times the roots of the weights; and those means."""
    x = data.x.copy()
    y = np.eye(data.classes)[data.y.astype(np.int64)] if data.classes else data.y[:, None].copy()
    x_means, y_means = center_columns(x, data.weights), center_columns(y, data.weights)
    roots = np.sqrt(data.weights)[:, None]
    x *= roots
    return x, y * roots, x_means, y_means


def _components(x: FloatArray, y: FloatArray, wanted: int) -> tuple[FloatArray, FloatArray]:
    """NIPALS's rotations and response loadings, one a row, without deflating x (Dayal and MacGregor, 1997).

    Components beyond those that the table holds are left at zero.
    """
    count = min(wanted, x.shape[1], len(x) - 1)
    rotations, x_loadings = np.zeros((2, count, x.shape[1]))
    y_loadings = np.zeros((count, y.shape[1]))
    covariance = x.T @ y
    exhausted = 1e-12 * np.linalg.norm(covariance)
    squares = np.einsum("ij,ij->j", x, x)
    for index in range(count):
        direction = covariance @ np.linalg.eigh(covariance.T @ covariance)[1][:, -1]
        rotation = direction - (x_loadings[:index] @ direction) @ rotations[:index]
        scores = x @ rotation
        size = scores @ scores
        if np.linalg.norm(direction) <= exhausted or size <= 1e-16 * (squares @ rotation**2):
            break
        rotations[index], x_loadings[index] = rotation, scores @ x / size
        y_loadings[index] = rotation @ covariance / size
        covariance -= size * np.outer(x_loadings[index], y_loadings[index])
    return rotations, y_loadings
