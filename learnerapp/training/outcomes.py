"""Putting scores beside the truth, and judging them."""

from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.messages import Message
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.problem import Problem
from learnerapp.metrics.evaluation import evaluate
from learnerapp.metrics.outcome import Decision, Evaluation, Outcome
from learnerapp.training.validation import Scored, training_samples


@dataclass(frozen=True, eq=False)
class Result:
    """What validating a recipe gave."""

    validation: Evaluation
    training: Evaluation
    """The folds' models on a sample of the rows that they were fitted on."""
    seconds: float
    """Spent fitting, over all folds."""
    predictions_a_second: float
    size: int
    """Of one fold's model, in bytes."""
    kept: FloatArray
    """For each predictor, the share of folds that used it."""
    notices: tuple[Message, ...] = ()


def outcome_on(dataset: Dataset, rows: IntArray, scores: FloatArray, decision: Decision) -> Outcome:
    """One model's scores on independent rows, such as test rows."""
    return Outcome(rows, np.zeros_like(rows), rows, dataset.y[rows], scores, decision)


def held_out(problem: Problem, scores: FloatArray, decision: Decision) -> Outcome:
    """Scores that are in the order of the folds, and of the rows within each."""
    rows, folds, units = problem.split.held
    return Outcome(rows, folds, units, problem.dataset.y[rows], scores, decision)


def result_of(problem: Problem, scored: Scored, decision: Decision, notices: tuple[Message, ...] = ()) -> Result:
    samples = training_samples(problem)
    training = outcome_on(problem.dataset, np.concatenate(samples), scored.training, decision)
    training = replace(training, folds=np.repeat(np.arange(len(samples)), [len(sample) for sample in samples]))
    return Result(
        evaluate(held_out(problem, scored.held, decision)),
        evaluate(training, with_spread=False),
        scored.fit_seconds,
        (len(scored.held) + len(scored.training)) / max(scored.score_seconds, 1e-9),
        scored.size,
        scored.uses / problem.split.folds,
        notices + scored.notices,
    )


def decided_anew(evaluation: Evaluation, decision: Decision, with_spread: bool = True) -> Evaluation:
    """The same scores under another positive class or threshold."""
    return evaluate(replace(evaluation.outcome, decision=decision), with_spread)
