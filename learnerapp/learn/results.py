"""Putting scores beside the truth, and judging them."""

from dataclasses import dataclass, field, replace

import numpy as np

from learnerapp.common.messages import Message
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.problem import Problem
from learnerapp.learn.metrics.evaluation import evaluate, evaluate_training
from learnerapp.learn.metrics.predictions import Decision, Evaluation, Predictions
from learnerapp.learn.metrics.thresholds import validated
from learnerapp.learn.pipeline import Span
from learnerapp.learn.validation import FoldScores, training_samples


@saved_as("Result")
@dataclass(frozen=True, eq=False)
class ValidationResult:
    """What validating a recipe gave."""

    validation: Evaluation
    training: Evaluation
    """The folds' models on the rows that they were fitted on, or on a sample of those."""
    seconds: float
    """Spent fitting, over all folds."""
    predictions_a_second: float
    size: int
    """Of one fold's model, in bytes."""
    kept: FloatArray
    """For each predictor, the share of folds that used it."""
    notices: tuple[Message, ...] = ()
    automatic: dict[str, Span] = field(default_factory=dict)
    """By id, the values that the automatic settings took in the folds."""
    member_scores: FloatArray | None = None
    """Of a blend: for each member of its mixture, the held-out scores that it has alone."""


def predictions_on(dataset: Dataset, rows: IntArray, scores: FloatArray, decision: Decision) -> Predictions:
    """One model's scores on independent rows, such as test rows."""
    return Predictions(rows, np.zeros_like(rows), rows, dataset.y[rows], scores, decision)


def held_out(problem: Problem, scores: FloatArray, decision: Decision, even: FloatArray | None = None) -> Predictions:
    """Scores that are in the order of the folds, and of the rows within each."""
    rows, folds, units = problem.split.held
    return validated(Predictions(rows, folds, units, problem.dataset.y[rows], scores, decision, even), decision)


def result_of(
    problem: Problem, scored: FoldScores, decision: Decision, notices: tuple[Message, ...] = ()
) -> ValidationResult:
    samples = training_samples(problem)
    if len(scored.training) > sum(map(len, samples)):
        samples = training_samples(problem, whole=True)
    validation = held_out(problem, scored.held, decision, scored.even)
    training = predictions_on(problem.dataset, np.concatenate(samples), scored.training, validation.decision)
    training = replace(training, folds=np.repeat(np.arange(len(samples)), [len(sample) for sample in samples]))
    return ValidationResult(
        evaluate(validation),
        evaluate_training(training),
        scored.fit_seconds,
        (len(scored.held) + len(scored.training)) / max(scored.score_seconds, 1e-9),
        scored.size,
        scored.uses / problem.split.folds,
        notices + scored.notices,
        scored.automatic,
    )
