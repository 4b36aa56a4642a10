"""Settling on a mixture of members, and fitting a blend to some rows."""

from collections.abc import Callable, Sequence

import numpy as np

from learnerapp.common.errors import LearnerError
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.splits.split import sample_rows
from learnerapp.learn.blending.inner_folds import BLOCKS, most_evidence
from learnerapp.learn.blending.mixing import Evidence, Mixing, learn_mixing
from learnerapp.learn.blending.model import blend_of
from learnerapp.learn.forecasts import planned_members, shape_of_rows
from learnerapp.learn.models.inner_folds import deal_folds
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.recipe import Mixture, Recipe

FitEach = Callable[[Dataset, Sequence[Recipe], int], dict[Recipe, Pipeline | LearnerError]]


def mix_members(
    members: Sequence[Sequence[Recipe]], scores: Sequence[Sequence[FloatArray]], y: FloatArray, classes: int
) -> tuple[list[int], Mixing]:
    # Calibrating on the rows as they come would undo the balancing that every member was asked for.
    balanced = all(member[0].settings.get("balance") for member in members)
    return learn_mixing(Evidence(scores, [member[0].probabilities for member in members], y, classes, balanced))


def mixture_of(members: Sequence[Sequence[Recipe]], picks: Sequence[int], mixing: Mixing) -> Mixture:
    return Mixture(tuple(members[index][picks[index]] for index in mixing.earners), mixing.of(mixing.earners))


def fit_blend(dataset: Dataset, recipe: Recipe, seed: int, fit_each: FitEach) -> Pipeline:
    """A recipe that has no mixture yet finds one by cross-validation within these rows."""
    mixture = recipe.mixture or _settle(dataset, recipe, seed, fit_each)
    fitted = _successes(fit_each(dataset, mixture.recipes, seed))
    kept = [index for index, member in enumerate(mixture.recipes) if member in fitted]
    members = [fitted[mixture.recipes[index]] for index in kept]
    own = {parameter.id: recipe.settings[parameter.id] for parameter in recipe.preset.parameters}
    return blend_of(members, mixture.mixing.of(kept), own if recipe.is_blend else members[0].hyperparameters)


def _settle(dataset: Dataset, recipe: Recipe, seed: int, fit_each: FitEach) -> Mixture:
    classes = len(dataset.classes)
    members = planned_members(shape_of_rows(dataset, np.arange(len(dataset))), recipe)
    scores = {own: [np.zeros((0, max(classes, 1)))] for member in members for own in member}
    folds, y = deal_folds(dataset.y * bool(classes), dataset.groups, BLOCKS, seed), np.zeros(0)
    for fold in np.unique(folds):
        rows = dataset.take(np.flatnonzero(folds != fold))
        if len(rows) < 2 or (classes and not np.ptp(rows.y)) or len(y) >= most_evidence(classes):
            continue
        held = sample_rows(np.flatnonzero(folds == fold), most_evidence(classes), seed)
        fitted, y = _successes(fit_each(rows, list(scores), seed)), np.append(y, dataset.y[held])
        scores = {own: [*scores[own], pipeline.score(dataset.x[held])] for own, pipeline in fitted.items()}
    left = [kept for member in members if (kept := [own for own in member if own in scores])]
    joined = [[np.concatenate(scores[own]) for own in member] for member in left]
    return mixture_of(left, *mix_members(left, joined, y, classes))


def _successes(outcomes: dict[Recipe, Pipeline | LearnerError]) -> dict[Recipe, Pipeline]:
    """A blend does without the members that fail, unless all do."""
    fitted = {recipe: outcome for recipe, outcome in outcomes.items() if isinstance(outcome, Pipeline)}
    if not fitted:
        raise next(outcome for outcome in outcomes.values() if isinstance(outcome, LearnerError))
    return fitted
