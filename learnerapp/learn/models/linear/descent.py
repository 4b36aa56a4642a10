"""Penalized linear models whose loss has a gradient. The columns must be centered."""

from collections.abc import Callable
from functools import partial

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.kernels.gram import weighted_gram
from learnerapp.learn.kernels.lbfgs import minimize
from learnerapp.learn.models.svm.margins import Margins

Rows = slice | IntArray
Loss = Callable[[FloatArray, Rows], tuple[float, FloatArray]]
"""From the sums of some rows, as outputs by rows: their total loss, and its derivative by each sum."""

_WHITENED_COLUMNS = 500
_CURVATURE = 0.1
"""A typical second derivative of the losses, by which the columns are balanced against the penalty."""
_ITERATIONS = 1000
_SGD_STEPS, _SGD_PASSES = 4000, 10


def squared_loss(y: FloatArray, weights: FloatArray) -> Loss:
    def loss(sums: FloatArray, rows: Rows) -> tuple[float, FloatArray]:
        errors = sums - y[rows]
        slopes = weights[rows] * errors
        return float(np.vdot(slopes, errors)) / 2, slopes

    return loss


def logistic_loss(labels: IntArray, weights: FloatArray) -> Loss:
    """With one output, it is the log odds of the second class; otherwise there is one for each class."""

    def loss(sums: FloatArray, rows: Rows) -> tuple[float, FloatArray]:
        lags = np.vstack([np.zeros_like(sums), sums]) if len(sums) == 1 else sums
        lags = lags - lags.max(axis=0)
        odds = np.exp(np.maximum(lags, -60))
        total = odds.sum(axis=0)
        truth = labels[rows] * len(total) + np.arange(len(total))
        odds *= weights[rows] / total
        odds.ravel()[truth] -= weights[rows]
        return float(weights[rows] @ (np.log(total) - lags.ravel()[truth])), odds[-len(sums) :]

    return loss


def margin_loss(margins: Margins, rounding: float) -> Loss:
    """The price of the margins, with its corner rounded over this width."""

    def loss(sums: FloatArray, rows: Rows) -> tuple[float, FloatArray]:
        errors = margins.targets[rows] - sums
        errors -= np.clip(errors, -margins.epsilon, margins.epsilon)
        shares = np.clip(errors / rounding, -1, 1)
        prices = np.where(errors > 0, margins.high[rows], -margins.low[rows]) * shares
        return float(np.vdot(prices, errors - rounding / 2 * shares)), -prices

    return loss


def descend(x: FloatArray, losses: list[Loss], outputs: int, ridge: float, lasso: float) -> FloatArray:
    """Minimize mean loss + ridge |b|²/2 + lasso sum(|b|), under each of the losses in turn.

    Gives outputs by columns, with the intercepts as one more column.
    """
    rows, columns = x.shape
    # The search runs in coordinates where the problem is round, so that units and correlation do not slow it.
    unit = _units(x, ridge)
    turn = None
    if not lasso and columns <= min(_WHITENED_COLUMNS, rows):
        curvature = weighted_gram(x, np.full(rows, _CURVATURE / rows)) + ridge * np.eye(columns)
        values, vectors = np.linalg.eigh(curvature * unit * unit[:, None])
        turn = (vectors / np.sqrt(np.maximum(values, 1e-12))).T

    def unpack(point: FloatArray) -> tuple[FloatArray, FloatArray]:
        table = point.reshape(outputs, -1)
        return (table[:, :-1] if turn is None else table[:, :-1] @ turn) * unit, table[:, -1:] / _CURVATURE**0.5

    def objective(loss: Loss, point: FloatArray) -> tuple[float, FloatArray]:
        coefficients, intercepts = unpack(point)
        value, slopes = loss(coefficients @ x.T + intercepts, slice(None))
        gradient = (slopes @ x / rows + ridge * coefficients) * unit
        level = slopes.mean(axis=1) / _CURVATURE**0.5
        value = value / rows + ridge / 2 * float(np.vdot(coefficients, coefficients))
        return value, np.column_stack([gradient if turn is None else gradient @ turn.T, level]).ravel()

    point = np.zeros(outputs * (columns + 1))
    prices = np.tile(np.append(lasso * unit, 0), outputs) if lasso else None
    tolerance = 1e-7 if turn is not None else 1e-5
    for loss in losses:
        point = minimize(partial(objective, loss), point, _ITERATIONS, tolerance, lasso=prices)
    return np.hstack(unpack(point))


def descend_stochastically(
    x: FloatArray, loss: Loss, outputs: int, ridge: float, lasso: float, seed: int
) -> FloatArray:
    """As descend(), by proximal gradient steps on small batches of rows, with a rate that falls to zero."""
    rows, columns = x.shape
    random = np.random.default_rng(seed)
    batch = max(10, _SGD_PASSES * rows // _SGD_STEPS)
    unit = _units(x, ridge) * _CURVATURE**0.5
    sample = x[random.permutation(rows)[:300]] * unit
    # A batch's curvature is at most about the table's largest plus its share of the longest row's.
    longest = np.einsum("ij,j,ij->i", x, unit**2, x).max()
    steepness = 1 + np.linalg.eigvalsh(sample @ sample.T)[-1] / len(sample) + longest / batch
    coefficients, intercepts = np.zeros((outputs, columns)), np.zeros((outputs, 1))
    for rate in np.linspace(1, 0, _SGD_STEPS, endpoint=False) / steepness:
        chosen = random.integers(rows, size=batch)
        part, rates = x[chosen], rate * unit**2
        slopes = loss(coefficients @ part.T + intercepts, chosen)[1] / batch
        intercepts -= rate * slopes.sum(axis=1, keepdims=True)
        coefficients -= rates * (slopes @ part)
        if lasso:
            coefficients -= np.clip(coefficients, -lasso * rates, lasso * rates)
        else:
            coefficients /= 1 + ridge * rates
    return np.hstack([coefficients, intercepts])


def _units(x: FloatArray, ridge: float) -> FloatArray:
    curvatures = _CURVATURE * np.einsum("ij,ij->j", x, x) / len(x) + ridge
    return np.where(curvatures > 0, curvatures, 1) ** -0.5
