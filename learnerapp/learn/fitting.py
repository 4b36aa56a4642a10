"""From a recipe and some rows to a fitted pipeline. Nothing here sees any other row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.errors import FitError
from learnerapp.common.parameters import resolve
from learnerapp.common.progress import Progress, no_progress
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.problem import Problem
from learnerapp.learn.forecasts import shape_of
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.preparation import Preparation, learn_preparation
from learnerapp.learn.ranking.catalogue import rank
from learnerapp.learn.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Prepared:
    """Training rows after preparation, ready for any recipe with the same preparation key."""

    preparation: Preparation
    x: FloatArray
    y: FloatArray
    classes: int


def offered_predictors(dataset: Dataset, recipe: Recipe) -> IntArray:
    if recipe.predictors is None:
        return np.arange(len(dataset.predictors))
    return np.flatnonzero(np.isin(dataset.names, recipe.predictors))


def rank_predictors(dataset: Dataset, recipe: Recipe, seed: int, progress: Progress = no_progress) -> IntArray:
    """The predictors that the recipe offers, best first by its ranking method."""
    offered = offered_predictors(dataset, recipe)
    narrowed = replace(dataset, x=dataset.x[:, offered], predictors=tuple(dataset.predictors[i] for i in offered))
    ranking = rank(narrowed, recipe.settings["select"], recipe.ranker_settings, seed, progress, recipe.ranking_depth)
    return offered[ranking.order]


def prepare(dataset: Dataset, recipe: Recipe, seed: int, order: IntArray | None = None) -> Prepared:
    """`order` is rank_predictors() of these same rows, where the caller has it already."""
    if recipe.settings["select"] == OFF:
        used = offered_predictors(dataset, recipe)
    else:
        order = rank_predictors(dataset, recipe, seed) if order is None else order
        used = np.sort(order[: recipe.settings["top"]])
    return Prepared(*learn_preparation(dataset, used, recipe.settings), dataset.y, len(dataset.classes))


def fit_batch(prepared: Prepared, recipes: Sequence[Recipe], seed: int) -> list[Pipeline]:
    """Fit recipes that have the same batch key."""
    first = recipes[0]
    seen, y, weights = np.arange(0), prepared.y, np.ones(len(prepared.y))
    if prepared.classes:
        seen, labels = np.unique(prepared.y.astype(np.int64), return_inverse=True)
        if len(seen) < 2:
            raise FitError(
                "one-class-fold", "A fold trains on one class only. Choose another validation scheme, or add rows."
            )
        y, weights = labels.astype(np.float64), _class_weights(first, seen, np.bincount(labels))[labels]
    source = prepared.preparation.source
    dummy = np.arange(len(source)) >= prepared.preparation.numeric_width
    data = TrainingSet(prepared.x, y, len(seen), weights / weights.mean(), source, dummy, seed)
    shape = shape_of(y, len(source), len(seen))
    batch = [resolve(recipe.preset.parameters, recipe.settings, shape) for recipe in recipes]
    return [
        Pipeline(prepared.preparation, fitted, settings, prepared.classes, seen, first.probabilities)
        for fitted, settings in zip(first.preset.algorithm.fit(data, batch), batch, strict=True)
    ]


def fit_dataset(dataset: Dataset, recipe: Recipe, seed: int) -> Pipeline:
    return fit_batch(prepare(dataset, recipe, seed), [recipe], seed)[0]


def fit_pipeline(problem: Problem, recipe: Recipe, rows: IntArray) -> Pipeline:
    return fit_dataset(problem.dataset.take(rows), recipe, problem.seed)


def _class_weights(recipe: Recipe, seen: IntArray, counts: IntArray) -> FloatArray:
    weights = 1 / counts if recipe.settings["balance"] else np.ones(len(seen))
    if recipe.costs is not None and not recipe.probabilities:
        # Without probabilities there is no expected cost to minimize, so costly classes weigh more instead.
        cost_of_missing = recipe.costs[seen].sum(axis=1)
        weights = weights * np.maximum(cost_of_missing, 1e-3 * recipe.costs.max())
    return weights
