"""What a worker does for a validated recipe: fit it outside the folds, and test it."""

from collections.abc import Mapping

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message
from learnerapp.data.dataset import Dataset
from learnerapp.data.fingerprints import fingerprints, training_row_notices
from learnerapp.data.matching import align
from learnerapp.data.problem import Problem
from learnerapp.data.table import Table
from learnerapp.learn.fitting import fit_pipeline
from learnerapp.learn.metrics.evaluation import evaluate
from learnerapp.learn.metrics.predictions import Decision, Evaluation
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.results import predictions_on


def fit_without_test_rows(problem: Problem, recipe: Recipe) -> Pipeline:
    return fit_pipeline(problem, recipe, problem.split.rows)


def fit_and_test(
    problem: Problem,
    recipe: Recipe,
    fitted: Pipeline | None,
    test_file: Dataset | None,
    decision: Decision,
) -> tuple[Pipeline, Evaluation]:
    fitted = fitted or fit_without_test_rows(problem, recipe)
    source = problem.dataset if test_file is None else test_file
    rows = problem.split.test_rows if test_file is None else np.arange(len(test_file))
    return fitted, evaluate(predictions_on(source, rows, fitted.score(source.x[rows]), decision))


def read_test_rows(
    problem: Problem, table: Table, mapping: Mapping[str, str] | None = None
) -> tuple[Dataset, tuple[Message, ...]]:
    """Another table's rows with a known response, coded as the problem's are."""
    dataset = problem.dataset
    aligned = align(table, dataset.predictors, dataset.response, mapping)
    if aligned.y is None:
        raise InputError(
            "test-without-response",
            "{table} cannot test a model, because it holds no values of the response “{name}”.",
            table=table.name,
            name=dataset.response.name,
        )
    rows = np.flatnonzero(~np.isnan(aligned.y))
    test = Dataset(dataset.predictors, dataset.response, aligned.x[rows], aligned.y[rows], rows)
    known = fingerprints(np.column_stack([dataset.x, dataset.y]))
    return test, (*table.notices, *aligned.notices, *training_row_notices(known, np.column_stack([test.x, test.y])))
