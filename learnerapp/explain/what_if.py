"""One row, as picked or typed, predicted and explained."""

from collections.abc import Mapping

import numpy as np

from learnerapp.common.messages import Message
from learnerapp.common.parameters import Settings
from learnerapp.common.progress import Progress, no_progress
from learnerapp.common.types import FloatArray
from learnerapp.data.matching import align, typed_row
from learnerapp.data.problem import Problem
from learnerapp.explain.lime import Lime, explain_by_lime
from learnerapp.explain.shapley import RowExplanation, explain_row
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.pipeline import Pipeline


def explain_typed(
    problem: Problem, pipeline: Pipeline, decision: Decision, texts: Mapping[str, str], progress: Progress = no_progress
) -> tuple[RowExplanation, tuple[Message, ...]]:
    """With notes on the gaps and odd values among the predictors that the model uses."""
    row, notes = _typed(problem, pipeline, texts)
    return explain_row(problem, pipeline, decision, row, progress), notes


def lime_of_typed(
    problem: Problem,
    pipeline: Pipeline,
    decision: Decision,
    texts: Mapping[str, str],
    settings: Settings,
    output: int | None,
) -> tuple[Lime, tuple[Message, ...]]:
    row, notes = _typed(problem, pipeline, texts)
    return explain_by_lime(problem, pipeline, decision, row, settings, output), notes


def _typed(problem: Problem, pipeline: Pipeline, texts: Mapping[str, str]) -> tuple[FloatArray, tuple[Message, ...]]:
    dataset, used = problem.dataset, pipeline.preparation.used
    predictors = [dataset.predictors[index] for index in used]
    aligned = align(typed_row(predictors, texts), predictors, dataset.response)
    row = np.full(len(dataset.predictors), np.nan)
    row[used] = aligned.x[0]
    return row, aligned.notes.get(0, ())
