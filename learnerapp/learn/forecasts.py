"""The size of a problem as automatic values, search ranges and forecasts see it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np

from learnerapp.common.messages import Message
from learnerapp.common.parameters import Shape, complete, resolve
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.problem import Problem
from learnerapp.learn.blending.inner_folds import BLOCKS, pairs_of_blocks
from learnerapp.learn.blending.portfolio import Member, members_of
from learnerapp.learn.even_folds import even_counts
from learnerapp.learn.factors import MIXING, factors, mixing_work, model_cost, preparation_seconds, ranker_seconds
from learnerapp.learn.models.base import Cost
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.encoding import MOST_LEVELS
from learnerapp.learn.preprocessing.options import plain_spectra
from learnerapp.learn.ranking.catalogue import find_ranker
from learnerapp.learn.recipe import Recipe

_SKEWED = 0.1
"""How far the mean lies above the median, in standard deviations."""
_CHANCE_SHARE, _CHANCE_STATISTIC = 0.03, 4.7
"""So many useless predictors reach this chi-square, and seem relevant."""
_INNER_SHARE = 0.75
"""The rows of a blend's inner fold, against those of a usual one."""

_plans: WeakKeyDictionary[Recipe, dict[Shape, list[Member]]] = WeakKeyDictionary()
_fold_shapes: WeakKeyDictionary[Problem, Shape] = WeakKeyDictionary()
_relevant_shares: WeakKeyDictionary[Problem, float] = WeakKeyDictionary()


def shape_of(y: FloatArray, features: int, classes: int) -> Shape:
    if classes:
        return Shape(len(y), features, classes)
    low, high = np.percentile(y, [25, 75], method="hazen")
    return Shape(len(y), features, 0, float((high - low) / 1.349 or y.std() or 1e-6))


def fold_shape(problem: Problem) -> Shape:
    """About what the largest fold trains on, with every predictor."""
    if problem not in _fold_shapes:
        rows, _held = problem.split.fold(problem.split.folds - 1)
        _fold_shapes[problem] = replace(shape_of_rows(problem.dataset, rows), folds=problem.split.folds)
    return _fold_shapes[problem]


def shape_of_rows(dataset: Dataset, rows: IntArray) -> Shape:
    # Levels are counted in the fold, so that those of test rows cannot move a default grid.
    sample = rows[:: 1 + len(rows) // 5000]
    dummies = sum(
        min(len(np.unique(codes[codes >= 0])), MOST_LEVELS) or 1
        for codes in (dataset.x[sample, index] for index, v in enumerate(dataset.predictors) if v.levels)
    )
    features = dummies + sum(not variable.levels for variable in dataset.predictors)
    y = dataset.y[rows]
    return replace(
        shape_of(y, features, len(dataset.classes)),
        dummy_share=dummies / features,
        predictors=len(dataset.predictors),
        skewed=not dataset.classes and y.min() > 0 and y.mean() - np.median(y) > _SKEWED * y.std(),
        spectral=bool(plain_spectra(dataset)),
        gap_share=float(np.isnan(dataset.x[sample[:: 1 + len(sample) // 200]]).mean()),
        log_spread=shape_of(np.log(y), features, 0).spread if y.min() > 0 else 1.0,
    )


def ranking_shape(problem: Problem, rows: int) -> Shape:
    """Ranking takes a category as one predictor."""
    if problem not in _relevant_shares:
        _relevant_shares[problem] = _relevant_share(problem.dataset, problem.split.rows)
    shape = Shape(rows, len(problem.dataset.predictors), len(problem.dataset.classes))
    return replace(shape, spectral=fold_shape(problem).spectral, relevant_share=_relevant_shares[problem])


def _relevant_share(dataset: Dataset, rows: IntArray) -> float:
    """In a sample, by whether a predictor's being above its median goes with the response's being so."""
    rows, columns = rows[:: 1 + len(rows) // 2000], np.arange(len(dataset.predictors))
    table = np.column_stack([dataset.x[np.ix_(rows, columns[:: 1 + len(columns) // 100])], dataset.y[rows]])
    ordered, middles = np.sort(table, axis=0), (~np.isnan(table)).sum(axis=0, keepdims=True) // 2
    sides = np.nan_to_num(np.sign(table - np.take_along_axis(ordered, middles, axis=0)))
    sides -= sides.mean(axis=0)
    squares = (sides**2).sum(axis=0)
    linked = len(rows) * (sides[:, -1] @ sides[:, :-1]) ** 2 > _CHANCE_STATISTIC * squares[-1] * squares[:-1]
    return max(float(linked.mean()), _CHANCE_SHARE)


def reduced_shape(shape: Shape, recipe: Recipe) -> Shape:
    """About what is left of a shape after the recipe's selection and PCA, with the response as it is fitted."""
    settings = recipe.settings
    limits = [shape.features]
    if recipe.predictors is not None:
        limits.append(len(recipe.predictors))
    if settings["select"] != OFF:
        limits.append(settings["top"])
    if settings["pca"] != OFF:
        limits.append(settings["pca_components"] if settings["pca"] == "count" else shape.rows)
    return replace(shape, features=min(limits), spread=shape.log_spread if recipe.log_response else shape.spread)


def planned_members(shape: Shape, recipe: Recipe) -> list[Member]:
    """Of a blended recipe."""
    known = _plans.setdefault(recipe, {})
    if shape not in known:
        fits = shape.folds * _refits(shape, recipe) + 1
        known[shape] = members_of(
            recipe, shape, lambda member: fits * _together(shape, member).seconds + _mixing(shape)
        )
    return known[shape]


def _refits(shape: Shape, recipe: Recipe) -> float:
    """How many times as long validating a blended recipe takes as validating its members would."""
    return 1 + _INNER_SHARE * len(pairs_of_blocks(shape.rows)) / shape.folds if recipe.is_blend else BLOCKS


def _mixing(shape: Shape) -> float:
    """The seconds for each member of a blend, which is mixed for each block of rows and for all."""
    return (BLOCKS + 1) * factors()[MIXING] * mixing_work(shape)


def _together(shape: Shape, recipes: Iterable[Recipe]) -> Cost:
    batches: dict[Hashable, list[Cost]] = defaultdict(list)
    for recipe in recipes:
        batches[recipe.preparation_key] = [Cost(_preparing(shape, recipe))]
        batches[recipe.batch_key].append(fold_cost(shape, recipe))
    costs = list(map(batch_cost, batches.values()))
    return Cost(sum(cost.seconds for cost in costs), max((cost.bytes for cost in costs), default=0))


def fold_cost(shape: Shape, recipe: Recipe) -> Cost:
    if recipe.blended:
        members = _together(shape, chain(*planned_members(shape, recipe)))
        return replace(members, seconds=members.seconds * _refits(shape, recipe))
    shape, preset = reduced_shape(shape, recipe), recipe.preset
    cost = model_cost(preset, shape, resolve(preset.parameters, recipe.settings, shape))
    prepared = 8.0 * shape.rows * shape.features
    return replace(cost, bytes=cost.bytes + 3 * prepared)


def _preparing(shape: Shape, recipe: Recipe) -> float:
    before_pca = replace(recipe, settings={**recipe.settings, "pca": OFF})
    return preparation_seconds(reduced_shape(shape, before_pca), recipe.settings)


def batch_cost(costs: Sequence[Cost]) -> Cost:
    """Of models that are fitted together."""
    return Cost(
        max(cost.seconds - cost.more_seconds for cost in costs) + sum(cost.more_seconds for cost in costs),
        max(cost.bytes - cost.more_bytes for cost in costs) + sum(cost.more_bytes for cost in costs),
    )


def approximations(shape: Shape, recipe: Recipe) -> tuple[Message, ...]:
    note = fold_cost(shape, recipe).note
    return (note,) if note else ()


def fit_seconds(problem: Problem, recipe: Recipe) -> float:
    """Roughly how long one fold's fit takes, with its ranking."""
    return forecast_seconds(problem, recipe.mixture.recipes if recipe.mixture else [recipe], 1) / problem.split.folds


def forecast_seconds(problem: Problem, recipes: Sequence[Recipe], workers: int) -> float:
    """Roughly how long validating the recipes takes, counting shared work once."""
    shape = fold_shape(problem)
    blends = sum(
        _refits(shape, recipe) * forecast_seconds(problem, [*chain(*members)], workers) + len(members) * _mixing(shape)
        for recipe in recipes
        if recipe.blended and (members := planned_members(shape, recipe))
    )
    batches: dict[Hashable, list[Cost]] = defaultdict(list)
    preparations: dict[Hashable, dict[Hashable, Recipe]] = defaultdict(dict)
    for recipe in (recipe for recipe in recipes if not recipe.blended):
        key = recipe.batch_key
        batches[key].append(fold_cost(shape, recipe))
        preparations[recipe.preparation_key][key] = recipe
        if recipe.ranking_key is not None:
            ranker = find_ranker(recipe.task, recipe.settings["select"])
            settings = complete(ranker.parameters, recipe.ranker_settings)
            share = min(1, 2 * (recipe.ranking_depth or shape.features) / shape.features)
            whole = ranker_seconds(recipe.task, ranker, ranking_shape(problem, shape.rows), settings)
            batches[recipe.ranking_key] = [Cost(share * whole)]
    folds = problem.split.folds
    seconds = sum(batch_cost(costs).seconds for costs in batches.values())
    # Each worker prepares a fold once, for all the batches that it is given.
    for alike in preparations.values():
        seconds += _preparing(shape, next(iter(alike.values()))) * min(workers, len(alike))
    if even_counts(problem) is not None:
        seconds *= 2
    return blends + seconds * folds / max(1, min(workers, folds * len(batches)))
