"""What a worker does for a validated recipe: fit it outside the folds, and test it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from learnerapp.data.dataset import Dataset
from learnerapp.data.problem import Problem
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
    sets: Mapping[str, Dataset | None],
    decision: Decision,
) -> tuple[Pipeline, dict[str, Evaluation]]:
    """`sets` holds a test file's rows, or None for the test share, by id."""
    fitted = fitted or fit_without_test_rows(problem, recipe)
    tests = {}
    for id, file in sets.items():
        source = file or problem.dataset
        rows = np.arange(len(file)) if file else problem.split.test_rows
        predictions = predictions_on(source, rows, fitted.score(source.x[rows]), decision)
        tests[id] = evaluate(predictions if file else replace(predictions, units=problem.split.units[rows]))
    return fitted, tests
