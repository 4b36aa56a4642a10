"""Partial dependence: what a model says of each row as one predictor runs through its values."""

from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.progress import Progress, no_progress, part_of
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Variable
from learnerapp.data.problem import Problem
from learnerapp.data.splits.split import sample_rows
from learnerapp.data.table import Kind
from learnerapp.explain.corrected import after_correction, corrected_dataset
from learnerapp.explain.perturbation import EncodedModel, affordable_rows, influence, within
from learnerapp.learn.pipeline import Pipeline

MOST_VALUES = 40
_FEWEST_ROWS, _MOST_ROWS = 50, 1_000
_MOST_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Dependence:
    predictor: int
    variable: Variable
    """What the values are of, which for a spectrum is the corrected channel."""
    values: FloatArray
    distinct: int
    """How many different values the rows have."""
    rows: IntArray
    """Of the dataset."""
    curves: FloatArray
    """Rows by values by outputs."""
    at_gap: FloatArray | None
    """The mean of each output with the value missing, where the predictor has gaps."""


def partial_dependence(
    problem: Problem, pipeline: Pipeline, predictor: int | None, progress: Progress = no_progress
) -> Dependence:
    """Without a predictor, of the one that moves the model's scores most."""
    problem, pipeline = (
        replace(problem, dataset=corrected_dataset(problem.dataset, pipeline)),
        after_correction(pipeline),
    )
    dataset, training = problem.dataset, problem.split.rows
    budget = affordable_rows(pipeline, len(training))
    if predictor is None:
        predictor = _most_influential(problem, pipeline, budget, part_of(progress, 0, 0.5))
        progress = part_of(progress, 0.5, 1)
    column = dataset.x[training, predictor]
    values, distinct = _values(dataset.predictors[predictor], column[~np.isnan(column)])
    most = min(budget, _MOST_CELLS / max(pipeline.classes, 1)) / len(values)
    rows = sample_rows(training, within(most, _FEWEST_ROWS, _MOST_ROWS), problem.seed)
    x, curves = dataset.x[rows], []

    def scores_at(value: float) -> FloatArray:
        x[:, predictor] = value
        return pipeline.score(x)

    for value in values.tolist():
        curves.append(scores_at(value))
        progress(len(curves) / len(values))
    at_gap = scores_at(np.nan).mean(axis=0) if np.isnan(column).any() else None
    return Dependence(
        predictor, dataset.predictors[predictor], values, distinct, rows, np.stack(curves, axis=1), at_gap
    )


def _most_influential(problem: Problem, pipeline: Pipeline, budget: int, progress: Progress) -> int:
    used = pipeline.preparation.used
    pairs = np.random.default_rng(problem.seed).choice(
        problem.split.rows, (2, within(budget / 4 / len(used), 16, 1000))
    )
    x, others = problem.dataset.x[pairs[..., None], used]
    return int(used[influence(EncodedModel(pipeline), x, others, problem.seed, progress).argmax()])


def _values(variable: Variable, known: FloatArray) -> tuple[FloatArray, int]:
    values, counts = np.unique(known, return_counts=True)
    if not len(values):
        raise InputError("empty-predictor", "“{name}” has no values in the training rows.", name=variable.name)
    if len(values) <= MOST_VALUES:
        return values, len(values)
    if variable.kind is Kind.CATEGORY:
        return np.sort(values[np.argsort(-counts, kind="stable")[:MOST_VALUES]]), len(values)
    # Even steps alone would miss where a skewed predictor's rows are, and quantiles alone would miss its tail.
    quantiles = np.quantile(values, np.linspace(0, 1, MOST_VALUES // 2 + 2)[1:-1])
    return np.union1d(np.linspace(values[0], values[-1], MOST_VALUES // 2), quantiles), len(values)
