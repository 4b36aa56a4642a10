"""A hyperparameter search: its plan, and the points that it has tried."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from learnerapp.common.messages import Message
from learnerapp.common.parameters import Settings, Value
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.data.problem import Problem
from learnerapp.learn.metrics.base import Metric
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.metrics.evaluation import pooled
from learnerapp.learn.metrics.intervals import interval
from learnerapp.learn.metrics.predictions import CorrectedMetrics, Decision, Predictions
from learnerapp.learn.metrics.resampling import correct
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.results import held_out
from learnerapp.learn.validation import FoldScores


class Strategy(StrEnum):
    GRID = "grid"
    RANDOM = "random"
    BAYES = "bayes"


@saved_as("Axis")
@dataclass(frozen=True)
class SearchAxis:
    parameter: str
    values: tuple[Value, ...]
    """The grid's points. Random and Bayesian search draw from these too, unless the axis is a range."""
    range: bool = False
    """Random and Bayesian search may draw anything from the first value to the last."""
    log: bool = False


@saved_as("Plan")
@dataclass(frozen=True)
class Plan:
    axes: tuple[SearchAxis, ...]
    metric: str
    strategy: Strategy = Strategy.GRID
    iterations: int = 30
    """Of a random or Bayesian search."""
    time_limit: float | None = None
    """In seconds."""
    nested: bool = False


@saved_as("Trial")
@dataclass(frozen=True, eq=False)
class Trial:
    point: Settings
    """A value for each axis."""
    score: float
    """The plan's metric; NaN where the point failed."""
    scored: FoldScores | None
    error: Message | None = None


@saved_as("Search", derived=("corrected", "outdated"))
@dataclass(frozen=True, eq=False)
class Search:
    plan: Plan
    base: Recipe
    """The recipe before tuning."""
    trials: tuple[Trial, ...] = ()
    """In the plan's order, whichever finished first."""
    untuned: Trial | None = None
    nested_scores: FloatArray | None = None
    """Each fold's held-out scores from the winner of a search that never saw that fold."""
    corrected: CorrectedMetrics | None = None
    complete: bool = False
    """False while it runs, and where Stop or the time limit cut it short."""
    outdated: bool = False
    """The trials were scored before the positive class or the threshold changed."""
    nested_even: FloatArray | None = None
    """As Predictions.even_scores, for `nested_scores`."""

    @property
    def best(self) -> int | None:
        """The index of the winning trial; of equals, the first."""
        metric = find_metric(self.base.task, self.plan.metric)
        scored = [index for index, trial in enumerate(self.trials) if not math.isnan(trial.score)]
        return max(scored, key=lambda index: metric.merit(self.trials[index].score), default=None)

    @cached_property
    def in_vain(self) -> bool:
        """Whether it has ended, and its winner promises no more than the model that it started from."""
        if self.best is None or self.corrected is None or self.untuned is None or self.outdated:
            return False
        metric = find_metric(self.base.task, self.plan.metric)
        promised = min(map(metric.merit, (self.trials[self.best].score, self.corrected.values[metric.id])))
        untuned = metric.merit(self.untuned.score)
        return promised <= untuned + 1e-9 * abs(untuned)

    def recipe(self, trial: Trial) -> Recipe:
        return self.base.with_settings(trial.point)

    def predictions(self, problem: Problem, trial: Trial, decision: Decision) -> Predictions:
        assert trial.scored is not None
        decision = replace(decision, probabilities=self.recipe(trial).probabilities)
        return held_out(problem, trial.scored.held, decision, trial.scored.even)

    def contenders(self, problem: Problem, decision: Decision, metric: Metric) -> list[Predictions]:
        """The predictions of the winner and of the trials that do not beat it.

        Under another metric, threshold or positive class than the search's, some trials may beat the winner. They
        are not the model, so a correction must not credit it with their scores.
        """
        if self.best is None:
            return []
        prediction_sets = {
            i: self.predictions(problem, trial, decision) for i, trial in enumerate(self.trials) if trial.scored
        }
        merits = {i: metric.merit(metric.compute(predictions)) for i, predictions in prediction_sets.items()}
        most = merits[self.best]
        return [predictions for i, predictions in prediction_sets.items() if merits[i] <= most]

    def with_correction(self, problem: Problem, decision: Decision) -> "Search":
        metric = find_metric(self.base.task, self.plan.metric)
        if self.best is None:
            return self
        winner = self.trials[self.best]
        outdated = not math.isclose(metric.compute(self.predictions(problem, winner, decision)), winner.score)
        if self.nested_scores is None:
            corrected = correct(self.contenders(problem, decision, metric), metric, problem.seed)
        else:
            outer = held_out(problem, self.nested_scores, decision, self.nested_even)
            corrected = CorrectedMetrics(pooled(outer), *interval(outer, metric, problem.seed))
        return replace(self, corrected=corrected, outdated=outdated)
