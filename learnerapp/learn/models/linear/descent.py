"""Linear fits by L-BFGS, under the hinge loss or the logistic one."""

from collections.abc import Callable
from functools import partial

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.lbfgs import minimize
from learnerapp.learn.models.svm.margins import Margins

Loss = Callable[[FloatArray], tuple[float, FloatArray]]
"""From the sums, as outputs by rows: their total loss, and its derivative by each sum."""

_CURVATURE = 0.1
"""A typical second derivative of the losses."""
_ITERATIONS = 1000


def logistic_loss(labels: IntArray, weights: FloatArray) -> Loss:
    truth = labels * len(labels) + np.arange(len(labels))

    def loss(sums: FloatArray) -> tuple[float, FloatArray]:
        lags = sums - sums.max(axis=0)
        odds = np.exp(np.maximum(lags, -60))
        total = odds.sum(axis=0)
        odds *= weights / total
        odds.ravel()[truth] -= weights
        return float(weights @ (np.log(total) - lags.ravel()[truth])), odds

    return loss


def margin_loss(margins: Margins, rounding: float) -> Loss:
    """The price of the margins, with its corner rounded over this width."""

    def loss(sums: FloatArray) -> tuple[float, FloatArray]:
        errors = margins.targets - sums
        errors -= np.clip(errors, -margins.epsilon, margins.epsilon)
        shares = np.clip(errors / rounding, -1, 1)
        prices = np.where(errors > 0, margins.high, -margins.low) * shares
        return float(np.vdot(prices, errors - rounding / 2 * shares)), -prices

    return loss


def descend(
    x: FloatArray, losses: list[Loss], lasso: float, start: FloatArray, tolerance: float = 1e-5, ridge: float = 0.0
) -> FloatArray:
    """Minimize mean loss + lasso sum(|b|) + ridge |b|²/2, under each of the losses in turn.

    The columns must be centered. The start and the result are outputs by columns, and then the intercepts.
    """
    # The search runs in units that give every column the same curvature, so that their own do not slow it.
    ridges = np.append(np.full(x.shape[1], ridge), 0)
    curvatures = _CURVATURE * np.append(np.einsum("ij,ij->j", x, x) / len(x), 1) + ridges
    units = np.where(curvatures > 0, curvatures, 1) ** -0.5

    def objective(loss: Loss, point: FloatArray) -> tuple[float, FloatArray]:
        table = point.reshape(start.shape) * units
        value, slopes = loss(table[:, :-1] @ x.T + table[:, -1:])
        pulls, gradient = ridges * table, np.column_stack([slopes @ x, slopes.sum(axis=1)]) / len(x)
        return value / len(x) + float(np.vdot(pulls, table)) / 2, ((gradient + pulls) * units).ravel()

    point, prices = (start / units).ravel(), np.tile(np.append(lasso * units[:-1], 0), len(start))
    for loss in losses:
        point = minimize(partial(objective, loss), point, _ITERATIONS, tolerance, lasso=prices if lasso else None)
    return point.reshape(start.shape) * units
