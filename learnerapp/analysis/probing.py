"""Asking a fitted model what it would say of altered rows, within a budget that does not depend on the machine."""

from dataclasses import replace

import numpy as np

from learnerapp.common.progress import Progress
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.training.pipeline import Pipeline

_BUDGET = 3e9
_THOROUGH = 10


def affordable_rows(pipeline: Pipeline, training_rows: int, thorough: bool = False) -> int:
    """About how many rows the model scores in a few seconds, judged by its shape so that results repeat."""
    width = max(len(pipeline.preparation.source), len(pipeline.preparation.used))
    comparisons = training_rows * (width + 20) / 10 if pipeline.fitted.holds_rows else 0
    return int(_BUDGET * (_THOROUGH if thorough else 1) / (3000 + 8 * width + 200 * pipeline.classes + comparisons))


def within(value: float, low: int, high: int) -> int:
    return int(min(max(value, low), high))


def sample_rows(rows: IntArray, most: int, seed: int) -> IntArray:
    """All of the rows, or a seeded sample of them, ascending."""
    return np.sort(np.random.default_rng(seed).permutation(rows)[:most])


def narrowed(pipeline: Pipeline) -> Pipeline:
    """The same model, for rows that hold only the predictors that it uses."""
    return replace(pipeline, preparation=pipeline.preparation.narrowed())


def score_with(pipeline: Pipeline, x: FloatArray, column: int, values: FloatArray | float) -> FloatArray:
    """The scores of the rows with one column replaced. `x` is put back as it was."""
    own = x[:, column].copy()
    x[:, column] = values
    scores = pipeline.score(x)
    x[:, column] = own
    return scores


def influence(pipeline: Pipeline, x: FloatArray, others: FloatArray, seed: int, progress: Progress) -> FloatArray:
    """For each column, how far the scores move when it alone changes between a row's value and another row's."""
    # The rest are blends of the two rows, from all of one to all of the other: a model that is sure of both rows
    # would show nothing at the ends.
    own = np.random.default_rng(seed).random(x.shape) < (np.arange(len(x))[:, None] + 0.5) / len(x)
    rows, traded = np.where(own, x, others), np.where(own, others, x)
    usual = pipeline.score(rows)
    moves = np.zeros(rows.shape[1])
    for column in range(len(moves)):
        moves[column] = np.abs(score_with(pipeline, rows, column, traded[:, column]) - usual).mean()
        progress((column + 1) / len(moves))
    return moves


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))
