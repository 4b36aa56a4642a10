"""What a worker does for a validated recipe: fit it outside the folds, and test it."""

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
    test_file: Dataset | None,
    decision: Decision,
) -> tuple[Pipeline, Evaluation]:
    fitted = fitted or fit_without_test_rows(problem, recipe)
    source = problem.dataset if test_file is None else test_file
    rows = problem.split.test_rows if test_file is None else np.arange(len(test_file))
    return fitted, evaluate(predictions_on(source, rows, fitted.score(source.x[rows]), decision))
