"""Held-out predictions: the stored result from which every metric, curve and comparison is worked out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray

GOALS = ("youden", "sensitivity", "specificity")


@saved_as("threshold-rule")
@dataclass(frozen=True)
class ThresholdRule:
    """How a threshold is chosen from validation predictions."""

    goal: str = "youden"
    """One of GOALS: the greatest sum of sensitivity and specificity, or enough of one and the most of the other."""
    wanted: float = 0.9
    """How much is enough."""


@saved_as("Decision")
@dataclass(frozen=True, eq=False)
class Decision:
    """How scores become predictions, and how mistakes are counted."""

    classes: int = 0
    """0 for regression."""
    probabilities: bool = False
    positive: int = 0
    threshold: float | None = None
    """With two classes: the positive class is predicted from this score upward."""
    costs: FloatArray | None = None
    """True class by predicted class; None where every mistake costs 1."""
    ignores_predictors: bool = False
    """The model is the baseline."""
    beta: float = 2.0
    """How many times as much as precision recall counts in the F-beta score."""
    rule: ThresholdRule | None = None
    """What chooses `threshold`, if anything does."""

    def predict(self, scores: FloatArray) -> FloatArray:
        if not self.classes:
            return scores[:, 0]
        if self.threshold is not None:
            chosen = np.where(scores[:, self.positive] >= self.threshold, self.positive, 1 - self.positive)
        elif self.costs is not None and self.probabilities:
            chosen = (scores @ self.costs).argmin(axis=1)
        else:
            # Scores that are not probabilities met the costs in training, as class weights.
            chosen = scores.argmax(axis=1)
        return chosen.astype(np.float64)


@saved_as("Outcome", derived=("thresholds",))
@dataclass(frozen=True, eq=False)
class Predictions:
    rows: IntArray
    """The dataset row of each prediction. Under repeated validation a row stands once for each repeat."""
    folds: IntArray
    units: IntArray
    """Predictions of one unit (a row, or a group) are not independent of each other."""
    truth: FloatArray
    """A test file may hold the class UNSEEN, which every model gets wrong."""
    scores: FloatArray
    decision: Decision
    even_scores: FloatArray | None = None
    """What the curves sweep, where folds hold out one class each: the scores of fits with equal class counts."""
    thresholds: FloatArray | None = None
    """For validation under a rule, each prediction's own threshold; NaN where none could be chosen."""

    @cached_property
    def predicted(self) -> FloatArray:
        if self.thresholds is None:
            return self.decision.predict(self.scores)
        positive, usual = self.decision.positive, replace(self.decision, threshold=None).predict(self.scores)
        chosen = np.where(self.scores[:, positive] >= self.thresholds, positive, 1 - positive)
        return np.where(np.isnan(self.thresholds), usual, chosen)

    def take(self, chosen: IntArray) -> "Predictions":
        columns = self.rows[chosen], self.folds[chosen], self.units[chosen], self.truth[chosen], self.scores[chosen]
        even, thresholds = (None if each is None else each[chosen] for each in (self.even_scores, self.thresholds))
        return Predictions(*columns, self.decision, even, thresholds)


@dataclass(frozen=True)
class CorrectedMetrics:
    """A winner's metrics without the optimism of having been chosen on the same rows."""

    values: dict[str, float]
    low: float
    high: float
    """The 95% interval of the metric that chose the winner."""


@saved_as("Evaluation", derived=("values", "spread"), predictions="outcome")
@dataclass(frozen=True, eq=False)
class Evaluation:
    predictions: Predictions
    values: Mapping[str, float] = field(default_factory=dict)
    """By metric id, pooled over all predictions. NaN where a metric is undefined."""
    spread: Mapping[str, float] = field(default_factory=dict)
    """By metric id, the standard deviation across folds. NaN where there is none."""
