"""From a recipe and some rows to a fitted pipeline. Nothing here sees any other row."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.errors import FitError, LearnerError
from learnerapp.common.parameters import resolve
from learnerapp.common.progress import Progress, no_progress
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.problem import Problem
from learnerapp.learn.blending.settling import fit_blend
from learnerapp.learn.forecasts import shape_of
from learnerapp.learn.kernels.blocks import by_blocks
from learnerapp.learn.models.base import TrainingSet
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.base import OFF, some_rows
from learnerapp.learn.preprocessing.log_response import LogResponse, fitted_response
from learnerapp.learn.preprocessing.preparation import Preparation, learn_preparation
from learnerapp.learn.preprocessing.screening import learn_spectra, screened
from learnerapp.learn.ranking.catalogue import rank
from learnerapp.learn.recipe import Recipe

_COMPARED_ROWS = 2000
"""A model that compares a row with all its training rows is asked for the residuals of only so many."""


@dataclass(frozen=True, eq=False)
class Prepared:
    """Training rows after preparation, ready for any recipe with the same preparation key."""

    preparation: Preparation
    x: FloatArray
    y: FloatArray
    """The log of the response, where the recipe asks for that."""
    classes: int
    groups: IntArray | None


def offered_predictors(dataset: Dataset, recipe: Recipe) -> IntArray:
    if recipe.predictors is None:
        return np.arange(len(dataset.predictors))
    return np.flatnonzero(np.isin(dataset.names, recipe.predictors))


def rank_predictors(dataset: Dataset, recipe: Recipe, seed: int, progress: Progress = no_progress) -> IntArray:
    """The predictors that the recipe offers and does not drop, best first by its ranking method."""
    offered = offered_predictors(dataset, recipe)
    offered, narrowed = screened(dataset, offered, learn_spectra(dataset, offered, recipe.settings), recipe.settings)
    narrowed = replace(narrowed, y=fitted_response(dataset, recipe.settings))
    ranking = rank(narrowed, recipe.settings["select"], recipe.ranker_settings, seed, progress, recipe.ranking_depth)
    return offered[ranking.order]


def prepare(dataset: Dataset, recipe: Recipe, seed: int, order: IntArray | None = None) -> Prepared:
    """`order` is rank_predictors() of these same rows, where the caller has it already."""
    settings, used = recipe.settings, offered_predictors(dataset, recipe)
    y, spectra = fitted_response(dataset, settings), learn_spectra(dataset, used, settings)
    if settings["select"] != OFF:
        order = rank_predictors(dataset, recipe, seed) if order is None else order
        used = np.sort(order[: settings["top"]])
    elif settings["drop_redundant"]:
        used = screened(dataset, used, spectra, settings)[0]
    return Prepared(
        *learn_preparation(dataset, used, settings, spectra, native=recipe.native_categories),
        y,
        len(dataset.classes),
        dataset.groups,
    )


def fit_batch(prepared: Prepared, recipes: Sequence[Recipe], seed: int) -> list[Pipeline]:
    """Fit recipes that have the same batch key."""
    first = recipes[0]
    assert first.preset.algorithm.fit is not None
    seen, y, weights = np.arange(0), prepared.y, np.ones(len(prepared.y))
    if prepared.classes:
        seen, labels = np.unique(prepared.y.astype(np.int64), return_inverse=True)
        if len(seen) < 2:
            raise FitError(
                "one-class-fold", "A fold trains on one class only. Choose another validation scheme, or add rows."
            )
        y, weights = labels.astype(np.float64), class_weights(first, seen, np.bincount(labels))[labels]
    source, dummy = prepared.preparation.groups, prepared.preparation.dummies
    data = TrainingSet(prepared.x, y, len(seen), weights / weights.mean(), source, dummy, seed, prepared.groups)
    shape = replace(shape_of(y, len(source), len(seen)), predictors=len(np.unique(source)))
    batch = [resolve(recipe.preset.parameters, recipe.settings, shape) for recipe in recipes]
    pipelines = [
        Pipeline(prepared.preparation, fitted, settings, prepared.classes, seen, first.probabilities)
        for fitted, settings in zip(first.preset.algorithm.fit(data, batch), batch, strict=True)
    ]
    return [_with_log_response(pipeline, prepared) for pipeline in pipelines] if first.log_response else pipelines


def fit_dataset(dataset: Dataset, recipe: Recipe, seed: int) -> Pipeline:
    if recipe.blended:
        return fit_blend(dataset, recipe, seed, _fit_each)
    return fit_batch(prepare(dataset, recipe, seed), [recipe], seed)[0]


def _fit_each(dataset: Dataset, recipes: Sequence[Recipe], seed: int) -> dict[Recipe, Pipeline | LearnerError]:
    """Recipes of any kinds, with all work that they can share done once."""
    batches: dict[Hashable, dict[Hashable, list[Recipe]]] = defaultdict(lambda: defaultdict(list))
    for recipe in recipes:
        batches[recipe.preparation_key][recipe.batch_key].append(recipe)
    outcomes: dict[Recipe, Pipeline | LearnerError] = {}
    for alike in batches.values():
        prepared = None
        for batch in alike.values():
            try:
                prepared = prepared or prepare(dataset, batch[0], seed)
                outcomes.update(zip(batch, fit_batch(prepared, batch, seed), strict=True))
            except LearnerError as error:
                outcomes.update(dict.fromkeys(batch, error))
    return outcomes


def fit_pipeline(problem: Problem, recipe: Recipe, rows: IntArray) -> Pipeline:
    return fit_dataset(problem.dataset.take(rows), recipe, problem.seed)


def _with_log_response(pipeline: Pipeline, prepared: Prepared) -> Pipeline:
    rows = some_rows(len(prepared.y), _COMPARED_ROWS) if pipeline.fitted.holds_rows else slice(None)
    logs = pipeline.all_classes(by_blocks(pipeline.fitted.score, prepared.x[rows], prepared.x.shape[1]))[:, 0]
    return replace(pipeline, log_response=LogResponse.learn(prepared.y[rows] - logs))


def class_weights(recipe: Recipe, seen: IntArray, counts: IntArray) -> FloatArray:
    weights = 1 / counts if recipe.settings["balance"] else np.ones(len(seen))
    if recipe.costs is not None and not recipe.probabilities:
        # Without probabilities there is no expected cost to minimize, so costly classes weigh more instead.
        cost_of_missing = recipe.costs[seen].sum(axis=1)
        weights = weights * np.maximum(cost_of_missing, 1e-3 * recipe.costs.max())
    return weights
