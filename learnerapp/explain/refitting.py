"""Fitting a recipe again in the folds of its validation, for analyses that score held-out rows."""

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.problem import Problem
from learnerapp.data.splits.split import Method, Split
from learnerapp.learn.fitting import fit_pipeline
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.recipe import Recipe

_MOST_FOLDS = 10


def refit(problem: Problem, recipe: Recipe, rows: IntArray) -> Pipeline:
    """A blend finds its members and weights anew, since those that it settled on have seen the held-out rows."""
    return fit_pipeline(problem, recipe.unsettled, rows)


def balanced_order(labels: FloatArray, seed: int) -> IntArray:
    """A shuffle that begins with one of each label, and holds them in proportion however early it is cut."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    grouped = shuffled[np.argsort(labels[shuffled], kind="stable")]
    counts = np.unique(labels, return_counts=True)[1]
    ranks = np.arange(len(labels)) - np.repeat(np.cumsum(counts) - counts, counts)
    return grouped[np.argsort(ranks / np.repeat(counts, counts), kind="stable")]


def refit_count(split: Split) -> int:
    count = split.folds // len(split.held_in)
    return count if split.method is Method.TIME else min(count, _MOST_FOLDS)


def refitted_folds(split: Split) -> list[tuple[IntArray, IntArray]]:
    """The first repeat's folds, merged where they are many."""
    count = split.folds // len(split.held_in)
    if count == refit_count(split):
        return [split.fold(index) for index in range(count)]
    merged = split.held_in[0] % _MOST_FOLDS
    return [(split.rows[merged != index], split.rows[merged == index]) for index in range(_MOST_FOLDS)]
