"""What a worker does to validate recipes: fit on a fold's training rows and score its held-out rows."""

import pickle
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from time import perf_counter
from weakref import WeakKeyDictionary

import numpy as np

from learnerapp.common.limits import usable_cores
from learnerapp.common.messages import Message
from learnerapp.common.parameters import Settings
from learnerapp.common.progress import Progress
from learnerapp.common.records import saved_as
from learnerapp.common.tasks import Task
from learnerapp.common.threads import using_threads
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.problem import Problem
from learnerapp.learn.blending.inner_folds import fold_rows
from learnerapp.learn.even_folds import even_counts, even_rows
from learnerapp.learn.fitting import Prepared, fit_batch, fit_pipeline, prepare, rank_predictors
from learnerapp.learn.models.linear import presets as linear
from learnerapp.learn.pipeline import Pipeline, Span, score_together
from learnerapp.learn.preprocessing.screening import corrected
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.catalogue import rank
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.warm_up import load_algorithm

TRAINING_SAMPLE = 1000
"""The training score of most models comes from at most this many rows, shared out over the first few folds."""
_SAMPLED_FOLDS = 5
_CACHE_BYTES = 100_000_000

_prepared_folds: OrderedDict[tuple[Problem, int, Hashable], Prepared] = OrderedDict()
_samples: WeakKeyDictionary[Problem, dict[bool, list[IntArray]]] = WeakKeyDictionary()


@saved_as("Scored")
@dataclass(frozen=True, eq=False)
class FoldScores:
    """One recipe's scores on one fold, or on several in their order."""

    held: FloatArray
    training: FloatArray
    fit_seconds: float
    score_seconds: float
    size: int
    """Of one fold's model, in bytes."""
    uses: IntArray
    """For each predictor, the number of folds that used it."""
    notices: tuple[Message, ...] = ()
    """Where fitting fell short in any fold."""
    even: FloatArray | None = None
    """As Predictions.even_scores."""
    automatic: dict[str, Span] = field(default_factory=dict)
    """By id, the values that the automatic settings took."""


def join(parts: Sequence[FoldScores]) -> FoldScores:
    return FoldScores(
        np.concatenate([part.held for part in parts]),
        np.concatenate([part.training for part in parts]),
        sum(part.fit_seconds for part in parts),
        sum(part.score_seconds for part in parts),
        max(part.size for part in parts),
        np.sum([part.uses for part in parts], axis=0),
        tuple({notice.id: notice for part in parts for notice in part.notices}.values()),
        None if parts[0].even is None else np.concatenate([part.even for part in parts if part.even is not None]),
        {
            id: (min(ends), max(ends))
            for id in {id: None for part in parts for id in part.automatic}
            if (ends := [end for part in parts for end in part.automatic.get(id, ())])
        },
    )


def scores_all_rows(recipe: Recipe) -> bool:
    """A linear regression's training error is so near its validation error that a sample would mislead."""
    return recipe.task is Task.REGRESSION and recipe.preset.family is linear.FAMILY


def training_samples(problem: Problem, whole: bool = False) -> list[IntArray]:
    """For each of the first folds, the training rows that its model is scored on too."""
    known = _samples.setdefault(problem, {})
    if whole not in known:
        folds = min(problem.split.folds, _SAMPLED_FOLDS)
        random, most = np.random.default_rng(problem.seed), None if whole else TRAINING_SAMPLE // folds
        known[whole] = [random.permutation(problem.split.fold(fold)[0])[:most].copy() for fold in range(folds)]
    return known[whole]


def rank_without_test_rows(
    problem: Problem, method: str, settings: Settings, corrections: Settings, progress: Progress, cores: int = 1
) -> Ranking:
    rows = corrected(problem.dataset.take(problem.split.rows), corrections)
    with using_threads(min(cores, usable_cores())):
        return replace(rank(rows, method, settings, problem.seed, progress), corrections=corrections)


def rank_folds(problem: Problem, recipe: Recipe, folds: range) -> list[IntArray]:
    return [rank_predictors(problem.dataset.take(fold_rows(problem, fold)[0]), recipe, problem.seed) for fold in folds]


def validate_folds(
    problem: Problem,
    recipes: Sequence[Recipe],
    folds: range,
    orders: Sequence[IntArray] | None = None,
    as_members: bool = False,
) -> list[FoldScores]:
    """Validate a batch. `orders` is what rank_folds() gave, where the recipes select predictors.

    The members of a blend are all scored on the same training rows, and their `folds` go on into the inner ones.
    """
    load_algorithm(recipes[0].preset)
    whole = scores_all_rows(recipes[0]) and not as_members
    samples = training_samples(problem, whole) if folds.start < _SAMPLED_FOLDS else []
    by_fold = []
    for position, fold in enumerate(folds):
        order, (rows, held) = orders[position] if orders else None, fold_rows(problem, fold)
        sample = samples[fold] if fold < len(samples) else np.arange(0)
        scored = _score_fold(problem, _fitter(problem, recipes, rows, order, fold), recipes, held, sample)
        if fold >= problem.split.folds:
            scored = [replace(own, uses=0 * own.uses) for own in scored]
        elif even_counts(problem) is not None:
            pipelines = _fitter(problem, recipes, even_rows(problem, fold), order)()
            evened = score_together(pipelines, problem.dataset.x[held])
            scored = [replace(own, even=even) for own, even in zip(scored, evened, strict=True)]
        by_fold.append(scored)
    return [join(parts) for parts in zip(*by_fold, strict=True)]


def _fitter(
    problem: Problem, recipes: Sequence[Recipe], rows: IntArray, order: IntArray | None, fold: int | None = None
) -> Callable[[], list[Pipeline]]:
    """Prepares the rows, and leaves the fit to be called and timed. Where they are a `fold`'s, they are kept."""
    first = recipes[0]
    if first.blended:
        # A mixture that was settled on all rows has seen the held-out ones. The recipes of such a batch are equal.
        return lambda: [fit_pipeline(problem, first.unsettled, rows)] * len(recipes)
    if fold is None:
        prepared = prepare(problem.dataset.take(rows), first, problem.seed, order)
    else:
        prepared = _prepared_fold(problem, first, fold, order)
    return partial(fit_batch, prepared, recipes, problem.seed)


def _score_fold(
    problem: Problem, fit: Callable[[], list[Pipeline]], recipes: Sequence[Recipe], held: IntArray, sample: IntArray
) -> list[FoldScores]:
    started = perf_counter()
    pipelines = fit()
    fitted = perf_counter()
    scores = score_together(pipelines, problem.dataset.x[np.concatenate([held, sample])])
    fit_seconds, score_seconds = (fitted - started) / len(recipes), (perf_counter() - fitted) / len(recipes)
    uses = np.bincount(pipelines[0].preparation.chosen, minlength=len(problem.dataset.predictors))
    return [
        FoldScores(
            own[: len(held)],
            own[len(held) :],
            fit_seconds,
            score_seconds,
            _size(pipeline),
            uses,
            pipeline.fitted.notices,
            automatic=pipeline.automatic_values(recipe.settings),
        )
        for recipe, pipeline, own in zip(recipes, pipelines, scores, strict=True)
    ]


def _size(record: object) -> int:
    """The bytes in a record and its arrays, which are measured and not copied."""
    arrays: list[pickle.PickleBuffer] = []
    shell = pickle.dumps(record, protocol=5, buffer_callback=arrays.append)
    return len(shell) + sum(memoryview(array).nbytes for array in arrays)


def _prepared_fold(problem: Problem, recipe: Recipe, fold: int, order: IntArray | None) -> Prepared:
    """A worker prepares each fold once for all models, as far as its cache holds them."""
    key = (problem, fold, recipe.preparation_key)
    if _prepared_folds and next(iter(_prepared_folds))[0] is not problem:
        _prepared_folds.clear()
    prepared = _prepared_folds.pop(key, None)
    if prepared is None:
        prepared = prepare(problem.dataset.take(fold_rows(problem, fold)[0]), recipe, problem.seed, order)
    _prepared_folds[key] = prepared
    while len(_prepared_folds) > 128 or sum(kept.x.nbytes for kept in _prepared_folds.values()) > _CACHE_BYTES:
        # The folds come round in turn, so dropping the oldest of one preparation would drop each just before its use.
        del _prepared_folds[next((other for other in _prepared_folds if other[2] != key[2]), key)]
    return prepared
