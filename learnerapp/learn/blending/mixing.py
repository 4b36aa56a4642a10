"""The weights of a blend, learned from its members' held-out scores. NumPy only."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.invariants import require, require_finite
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.blending.calibration import FLOOR, Calibration, learn_calibration

_VOTES = 50
_EVENNESS = 20
"""A pull toward equal weights that is worth so many rows, since few rows cannot tell good members apart."""


@saved_as("mixing")
@dataclass(frozen=True, eq=False)
class Mixing:
    """The weighted mean of the members' scores. Classes are calibrated for each member, and again after that."""

    weights: FloatArray
    calibrations: tuple[Calibration, ...] = ()
    overall: Calibration | None = None

    def apply(self, scores: Sequence[FloatArray]) -> FloatArray:
        mean = sum(self.weights[index] * self.alone(index, scores[index]) for index in self.earners)
        return self.overall.apply(np.asarray(mean)) if self.overall else np.asarray(mean)

    def alone(self, index: int, scores: FloatArray) -> FloatArray:
        return self.calibrations[index].apply(scores) if self.calibrations else scores

    def of(self, members: Sequence[int]) -> "Mixing":
        weights = self.weights[list(members)]
        calibrations = self.calibrations and tuple(self.calibrations[index] for index in members)
        return Mixing(weights / weights.sum(), calibrations, self.overall)

    @property
    def earners(self) -> list[int]:
        """The members that have weight, the heaviest first."""
        return list(np.argsort(-self.weights, kind="stable")[: np.count_nonzero(self.weights)].tolist())

    def check(self, probabilities: Sequence[bool], classes: int) -> None:
        """`probabilities` says of each member whether it gives them."""
        require_finite(self.weights, len(probabilities))
        require((self.weights > 0).all() and abs(self.weights.sum() - 1) < 1e-9, "the weights are absurd")
        logs = [own.logs for own in self.calibrations]
        require(logs == list(probabilities) if classes else not (logs or self.overall), "a calibration is another's")
        for calibration in filter(None, (*self.calibrations, self.overall)):
            calibration.check(classes)


@dataclass(frozen=True, eq=False)
class Evidence:
    """Held-out scores to learn from."""

    scores: Sequence[Sequence[FloatArray]]
    """For each member, those of each of its candidate settings: rows by outputs."""
    probabilities: Sequence[bool]
    y: FloatArray
    classes: int
    balanced: bool
    """Every class is to count equally."""


def learn_mixing(evidence: Evidence) -> tuple[list[int], Mixing]:
    """The best candidate of each member, and how to mix those."""
    y, weights = evidence.y, np.ones(len(evidence.y))
    if not evidence.classes:
        picks = [_least([float(np.square(own[:, 0] - y).sum()) for own in tried]) for tried in evidence.scores]
        errors = [tried[pick][:, 0] - y for tried, pick in zip(evidence.scores, picks, strict=True)]
        return picks, Mixing(_weigh(np.array(errors), len(y)))
    labels = y.astype(np.int64)
    if evidence.balanced and len(y):
        counts = np.bincount(labels)
        weights = len(y) / np.count_nonzero(counts) / counts[labels]
    picks = [
        _least([_log_loss(own, labels, weights) for own in tried]) if tried[1:] else 0 for tried in evidence.scores
    ]
    scores = [tried[pick] for tried, pick in zip(evidence.scores, picks, strict=True)]
    calibrations = tuple(
        learn_calibration(own, labels, weights, logs) for own, logs in zip(scores, evidence.probabilities, strict=True)
    )
    truth, roots = labels[:, None] == np.arange(evidence.classes), np.sqrt(weights)[:, None]
    errors = [((own.apply(s) - truth) * roots).ravel() for own, s in zip(calibrations, scores, strict=True)]
    mixing = Mixing(_weigh(np.array(errors), len(y)), calibrations)
    if len(mixing.earners) == 1:
        return picks, mixing
    # A mean of calibrated probabilities is too timid.
    return picks, replace(mixing, overall=learn_calibration(mixing.apply(scores), labels, weights, logs=True))


def _log_loss(probabilities: FloatArray, labels: IntArray, weights: FloatArray) -> float:
    return float(-weights @ np.log(probabilities[np.arange(len(labels)), labels] + FLOOR))


def _least(losses: Sequence[float]) -> int:
    """Where nothing tells them apart, the middle one."""
    return int(np.argmin(losses)) if max(losses) > min(losses) else len(losses) // 2


def _weigh(errors: FloatArray, rows: int) -> FloatArray:
    """Each vote goes to the member that leaves the mean with the least squared error (Caruana et al., 2004)."""
    products = errors @ errors.T
    products += (_EVENNESS * products.diagonal().min() / rows if rows else 1) * np.eye(len(errors))
    votes = np.zeros(len(errors))
    for _ in range(_VOTES):
        votes[np.argmin(2 * products @ votes + products.diagonal())] += 1
    return votes / _VOTES
