"""From a classifier's scores to probabilities that mean what they say: one temperature, and a bias for each class."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.invariants import require, require_finite
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.models.linear.model import Link

FLOOR = 1e-4
"""Added to a probability before its log is taken, since a tree or a vote can be wholly sure and wrong."""
_SCALE_PRIOR, _BIAS_PRIOR = 4.0, 10.0
"""How firmly the scale is held at 1 and the biases at 0, which matters where rows are few."""
_LEAST_SCALE = 0.02
"""Above 0, so that calibrating never loses or reverses the order of the rows."""
_USUAL_SPREAD = 1.5
_STEPS = 20


@saved_as("calibration")
@dataclass(frozen=True, eq=False)
class Calibration:
    """softmax(scale * s + biases), where s is the scores, or log(FLOOR + the scores) if they are probabilities."""

    logs: bool
    scale: float
    biases: FloatArray

    def apply(self, scores: FloatArray) -> FloatArray:
        return Link.SOFTMAX.apply(self.scale * (np.log(scores + FLOOR) if self.logs else scores) + self.biases)

    def check(self, classes: int) -> None:
        require(0 < self.scale < 1e100, "a scale is absurd")
        require_finite(self.biases, classes)


def learn_calibration(scores: FloatArray, labels: IntArray, weights: FloatArray, logs: bool) -> Calibration:
    """By the log loss of held-out rows, of which there may be none."""
    classes = scores.shape[1]
    if not len(scores):
        return Calibration(logs, 1.0, np.zeros(classes))
    counts = np.bincount(labels, weights, classes)
    priors = np.log((counts + 0.5) / (counts + 0.5).sum())
    sums = np.ascontiguousarray((np.log(scores + FLOOR) if logs else scores).T)
    # Measured from what an uninformed model would say, so that a scale of 0 gives the classes' shares.
    center = priors if logs else np.average(sums, axis=1, weights=weights)
    sums -= center[:, None]
    sums -= sums.mean(axis=0)
    unit = 1.0 if logs else _USUAL_SPREAD / max(float(sums.std()), 1e-9)
    scale, biases = _minimize(unit * sums, priors, labels, weights)
    return Calibration(logs, scale * unit, biases + priors - scale * unit * center)


def _minimize(sums: FloatArray, priors: FloatArray, labels: IntArray, weights: FloatArray) -> tuple[float, FloatArray]:
    """Newton's method for the scale and the biases. `sums` is classes by rows."""
    classes, own = len(sums), (labels, np.arange(len(labels)))
    usual, firmness = np.eye(classes + 1)[0], np.append(_SCALE_PRIOR, np.full(classes, _BIAS_PRIOR))
    seen = np.append(weights @ sums[own], np.bincount(labels, weights, classes))

    def at(point: FloatArray) -> tuple[float, FloatArray]:
        lags = point[0] * sums + (priors + point[1:])[:, None]
        lags -= lags.max(axis=0)
        odds = np.exp(np.maximum(lags, -60))
        totals = odds.sum(axis=0)
        return float(weights @ (np.log(totals) - lags[own]) + firmness @ (point - usual) ** 2 / 2), odds / totals

    point = usual
    loss, shares = at(point)
    for _ in range(_STEPS):
        weighted, means = shares * weights, np.einsum("kn,kn->n", shares, sums)
        gradient = np.append(weights @ means, weighted.sum(axis=1)) - seen + firmness * (point - usual)
        apart, hessian = sums - means, np.diag(firmness)
        hessian[1:, 1:] += np.diag(weighted.sum(axis=1)) - weighted @ shares.T
        hessian[0, 1:] = hessian[1:, 0] = np.einsum("kn,kn->k", weighted, apart)
        hessian[0, 0] += np.vdot(weighted * apart, apart)
        step = np.linalg.solve(hessian, gradient)
        if point[0] - step[0] < _LEAST_SCALE:
            step[0] = point[0] - _LEAST_SCALE
            step[1:] = np.linalg.solve(hessian[1:, 1:], gradient[1:] - hessian[1:, 0] * step[0])
        while gradient @ step > 0.01 and (reached := at(point - step))[0] > loss:
            step /= 2
        if not gradient @ step > 0.01:
            break
        point, (loss, shares) = point - step, reached
    return float(point[0]), point[1:]
