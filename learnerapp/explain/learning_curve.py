"""How a recipe's scores change with the number of rows that it is trained on."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import FitError, InputError
from learnerapp.common.progress import Progress, no_progress
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.problem import Problem
from learnerapp.data.splits.split import Method
from learnerapp.explain.refitting import balanced_order, refit, refitted_folds
from learnerapp.learn.metrics.evaluation import evaluate
from learnerapp.learn.metrics.predictions import Decision, Predictions
from learnerapp.learn.metrics.thresholds import validated
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.validation import TRAINING_SAMPLE

SHARES = (0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0)
_FEWEST_ROWS = 8


@dataclass(frozen=True)
class CurveScores:
    """By metric id."""

    values: Mapping[str, float]
    spread: Mapping[str, float]


@dataclass(frozen=True)
class Step:
    rows: float
    """Trained on, averaged over the folds."""
    training: CurveScores
    validation: CurveScores


@dataclass(frozen=True)
class LearningCurve:
    steps: tuple[Step, ...]
    folds: int
    failed: int
    """The number of sizes at which the model could not be fitted."""


def learning_curve(
    problem: Problem, recipe: Recipe, decision: Decision, progress: Progress = no_progress
) -> LearningCurve:
    """Train on growing, nested shares of each fold's training rows, always scoring the same held-out rows."""
    if problem.split.method is Method.RESUBSTITUTION:
        raise InputError("no-held-out-rows", "A learning curve needs held-out rows. Choose another validation scheme.")
    labels = problem.dataset.y if decision.classes else np.zeros(len(problem.dataset))
    folds = [(rows[balanced_order(labels[rows], problem.seed)], held) for rows, held in refitted_folds(problem.split)]
    largest = max(len(rows) for rows, _held in folds)
    shares = [share for share in SHARES if share == 1 or share * largest >= max(_FEWEST_ROWS, 2 * decision.classes)]
    steps, done = [], 0.0
    for share in shares:
        parts = [(rows[: max(2, round(share * len(rows)))], held) for rows, held in folds]
        try:
            steps.append(_step(problem, recipe, decision, parts))
        except (FitError, InputError):
            if share == 1:
                raise
        done += share
        progress(done / sum(shares))
    return LearningCurve(tuple(steps), len(folds), len(shares) - len(steps))


def _step(problem: Problem, recipe: Recipe, decision: Decision, folds: list[tuple[IntArray, IntArray]]) -> Step:
    training, validation = [], []
    for rows, held in folds:
        pipeline = refit(problem, recipe, np.sort(rows))
        sample = rows[:TRAINING_SAMPLE]
        training.append((sample, pipeline.score(problem.dataset.x[sample])))
        validation.append((held, pipeline.score(problem.dataset.x[held])))
    size = float(np.mean([len(rows) for rows, _held in folds]))
    return Step(size, _scores(problem, decision, training), _scores(problem, decision, validation))


def _scores(problem: Problem, decision: Decision, folds: list[tuple[IntArray, FloatArray]]) -> CurveScores:
    rows, scores = (np.concatenate(parts) for parts in zip(*folds, strict=True))
    fold = np.repeat(np.arange(len(folds)), [len(part) for part, _scores in folds])
    predictions = Predictions(rows, fold, problem.split.units[rows], problem.dataset.y[rows], scores, decision)
    evaluation = evaluate(validated(predictions, decision))
    return CurveScores(evaluation.values, evaluation.spread)
