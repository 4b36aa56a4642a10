"""Partial dependence: what a model says of each row as one predictor runs through its values."""

from collections.abc import Iterator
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
from learnerapp.explain.perturbation import affordable_rows, encoded_model, influence, within
from learnerapp.learn.blending.model import Blend
from learnerapp.learn.pipeline import Pipeline

MOST_VALUES = 40
_FEWEST_ROWS, _MOST_ROWS = 50, 1_000
_MOST_CELLS = 2_000_000
_GRID, _FEW_VALUES, _MOST_LEVELS = 25, 5, 12
_FEWEST_JOINT_ROWS, _MOST_JOINT_ROWS = 20, 300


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
        predictor = _by_influence(problem, pipeline, budget, part_of(progress, 0, 0.5))[0]
        progress = part_of(progress, 0.5, 1)
    column = dataset.x[training, predictor]
    values, distinct = _values(dataset.predictors[predictor], column[~np.isnan(column)])
    most = min(budget, _MOST_CELLS / max(pipeline.classes, 1)) / len(values)
    rows = sample_rows(training, within(most, _FEWEST_ROWS, _MOST_ROWS), problem.seed)
    x, curves = dataset.x[rows], []
    for scores in _swept(pipeline, x, predictor, values):
        curves.append(scores)
        progress(len(curves) / len(values))
    x[:, predictor] = np.nan
    at_gap = pipeline.score(x).mean(axis=0) if np.isnan(column).any() else None
    return Dependence(
        predictor, dataset.predictors[predictor], values, distinct, rows, np.stack(curves, axis=1), at_gap
    )


@dataclass(frozen=True, eq=False)
class Sweep:
    """The values that one of two predictors runs through."""

    variable: Variable
    values: FloatArray
    discrete: bool
    partial: bool
    """Its rarer categories are left out."""
    seen: FloatArray
    """Its value in each training row."""


@dataclass(frozen=True, eq=False)
class JointDependence:
    sweeps: tuple[Sweep, Sweep]
    means: FloatArray
    """The first predictor's values by the second's by outputs."""
    rows: int


def joint_dependence(
    problem: Problem, pipeline: Pipeline, first: int | None, second: int | None, progress: Progress = no_progress
) -> JointDependence:
    """A predictor that is not given is the most influential of the others."""
    problem = replace(problem, dataset=corrected_dataset(problem.dataset, pipeline))
    pipeline, dataset, training = after_correction(pipeline), problem.dataset, problem.split.rows
    budget, pair = affordable_rows(pipeline, len(training)), [first, second]
    if None in pair:
        ranked = _by_influence(problem, pipeline, budget, part_of(progress, 0, 0.2))
        spare = (
            index for index in [*ranked, *np.setdiff1d(range(len(dataset.predictors)), ranked)] if index not in pair
        )
        pair, progress = [next(spare, None) if own is None else own for own in pair], part_of(progress, 0.2, 1)
    first, second = pair
    if first is None or second is None or first == second:
        raise InputError("needs-two-predictors", "This plot needs two different predictors.")
    across, up = (_sweep(dataset.predictors[index], dataset.x[training, index]) for index in (first, second))
    most = min(budget / len(across.values), _MOST_CELLS / len(dataset.predictors)) / len(up.values)
    rows = sample_rows(training, within(most, _FEWEST_JOINT_ROWS, _MOST_JOINT_ROWS), problem.seed)
    x, means = np.tile(dataset.x[rows], (len(up.values), 1)), []
    x[:, second] = np.repeat(up.values, len(rows))
    for scores in _swept(pipeline, x, first, across.values):
        means.append(scores.reshape(len(up.values), len(rows), -1).mean(axis=1))
        progress(len(means) / len(across.values))
    return JointDependence((across, up), np.array(means), len(rows))


def _swept(pipeline: Pipeline, x: FloatArray, predictor: int, values: FloatArray) -> Iterator[FloatArray]:
    """The scores of the rows with each value in turn. The other predictors are prepared only once."""
    used, settings = pipeline.preparation.used, np.tile(x[0], (len(values), 1))
    parts = pipeline.fitted.members if isinstance(pipeline.fitted, Blend) else [pipeline]
    # Gaps that are filled from the nearest rows change with the value, so such rows are prepared anew.
    if predictor not in used or any(part.preparation.holds_rows for part in parts):
        return (pipeline.score(np.where(np.arange(x.shape[1]) == predictor, value, x)) for value in values)
    settings[:, predictor], model = values, encoded_model(pipeline)
    varied, columns = model.varied(model.encode(x[:, used])), model.columns[used.searchsorted(predictor)]
    return (varied(columns, np.tile(own, (len(x), 1))) for own in model.encode(settings[:, used])[:, columns])


def _sweep(variable: Variable, column: FloatArray) -> Sweep:
    known = column[~np.isnan(column)]
    values, distinct = _values(variable, known, _MOST_LEVELS)
    if variable.kind is Kind.CATEGORY or distinct <= _FEW_VALUES:
        return Sweep(variable, values, True, len(values) < distinct, column)
    low, high = np.quantile(known, [0.01, 0.99])
    low, high = (low, high) if high > low else (values[0], values[-1])
    return Sweep(variable, np.linspace(low, high, _GRID), False, False, column)


def _by_influence(problem: Problem, pipeline: Pipeline, budget: int, progress: Progress) -> list[int]:
    used = pipeline.preparation.used
    pairs = np.random.default_rng(problem.seed).choice(
        problem.split.rows, (2, within(budget / 4 / len(used), 16, 1000))
    )
    x, others = problem.dataset.x[pairs[..., None], used]
    moves = influence(encoded_model(pipeline), x, others, problem.seed, progress)
    return list(used[np.argsort(-moves, kind="stable")].tolist())


def _values(variable: Variable, known: FloatArray, most: int = MOST_VALUES) -> tuple[FloatArray, int]:
    values, counts = np.unique(known, return_counts=True)
    if not len(values):
        raise InputError("empty-predictor", "“{name}” has no values in the training rows.", name=variable.name)
    if len(values) <= most:
        return values, len(values)
    if variable.kind is Kind.CATEGORY:
        return np.sort(values[np.argsort(-counts, kind="stable")[:most]]), len(values)
    # Even steps alone would miss where a skewed predictor's rows are, and quantiles alone would miss its tail.
    quantiles = np.quantile(values, np.linspace(0, 1, most // 2 + 2)[1:-1])
    return np.union1d(np.linspace(values[0], values[-1], most // 2), quantiles), len(values)
