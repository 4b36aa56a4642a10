"""Training rows with the same class counts in every fold, for curves that pool the folds' scores.

Where a fold holds out rows of one class, as under leave-one-out, that class is the one that its model has seen least.
Every row's own class then scores a little low, and the pooled AUC of a useless model falls well below 0.5. Dropping
as many rows of the other classes removes the bias (Austin, Pe'er and Korem, 2025).
"""

from weakref import WeakKeyDictionary

import numpy as np

from learnerapp.common.types import IntArray
from learnerapp.data.problem import Problem
from learnerapp.data.splits.split import Method

_counts: WeakKeyDictionary[Problem, IntArray | None] = WeakKeyDictionary()


def even_counts(problem: Problem) -> IntArray | None:
    """For each class, the rows that every fold can train on; None where the folds' own scores can be pooled."""
    if problem not in _counts:
        _counts[problem] = _even_counts(problem)
    return _counts[problem]


def even_rows(problem: Problem, fold: int) -> IntArray:
    """Of a fold's training rows, even_counts() of each class. Groups are dropped whole, as far as that goes."""
    counts, rows = even_counts(problem), problem.split.fold(fold)[0]
    assert counts is not None
    turns = np.random.default_rng([problem.seed, fold]).random(problem.split.units.max() + 1)
    rows = rows[np.argsort(turns[problem.split.units[rows]], kind="stable")]
    return np.sort(np.concatenate([rows[problem.dataset.y[rows] == label][:n] for label, n in enumerate(counts)]))


def _even_counts(problem: Problem) -> IntArray | None:
    split, classes = problem.split, len(problem.dataset.classes)
    if not classes or split.folds < 2 or split.method is Method.TIME:
        return None
    labels = problem.dataset.y[split.rows].astype(np.int64)
    cells = (split.held_in.astype(np.int64) * classes + labels)[split.held_in >= 0]
    held = np.bincount(cells, minlength=split.folds * classes).reshape(-1, classes)
    sizes = np.bincount(labels, minlength=classes)
    counts = np.maximum(sizes - held.max(axis=0), 1)
    # With less than half the rows, the fits would no longer stand for the model.
    return counts if np.mean(np.count_nonzero(held, axis=1) == 1) >= 0.5 and 2 * counts.sum() >= sizes.sum() else None
