"""ReliefF, and RReliefF for regression (Robnik-Šikonja and Kononenko 2003)."""

from collections.abc import Iterator

import numpy as np

from learnerapp.common.messages import message
from learnerapp.common.parameters import Settings
from learnerapp.common.progress import Progress
from learnerapp.common.tasks import Task
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.learn.ranking import columns
from learnerapp.learn.ranking import relieff_kernels as relief
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.effort import relieff_queries

_BLOCK = 32
_RANK_SCALE = 50
"""In regression, the neighbor of rank r weighs exp(-(r / this)²)."""


def rank(dataset: Dataset, settings: Settings, seed: int, progress: Progress) -> Ranking:
    x, notices = columns.filled(dataset)
    categorical = columns.categorical(dataset)
    x -= x.min(axis=0)
    x /= np.where(categorical, 1, x.max(axis=0))
    queries = np.arange(len(x))
    if (count := relieff_queries(*x.shape)) < len(x):
        queries = np.sort(np.random.default_rng(seed).choice(len(x), count, replace=False))
        notice = message(
            "relieff-sample",
            "To save time, a random sample of {sample} of the {rows} rows was compared with all the others.",
            sample=count,
            rows=len(x),
        )
        notices += (notice,)
    score = _classification if dataset.task is Task.CLASSIFICATION else _regression
    scores = score(x, categorical, dataset.y, queries, settings["neighbors"], progress)
    return Ranking("relieff", settings, scores, columns.best_first(scores), notices)


def _classification(
    x: FloatArray, categorical: BoolArray, y: FloatArray, queries: IntArray, k: int, progress: Progress
) -> FloatArray:
    labels = columns.level_codes(y)
    sizes = np.bincount(labels)
    slot_class = np.repeat(np.arange(len(sizes)), np.minimum(sizes, k))
    miss = (sizes / np.minimum(sizes, k))[slot_class]
    hit = -1 / np.clip(sizes - 1, 1, k)
    sums = np.zeros(x.shape[1])
    # In a class of k rows or fewer a row is listed as its own last neighbor, where it adds differences of 0.
    for rows, neighbors in _neighbors(x, categorical, labels, queries, k, progress):
        own = labels[rows, None]
        weights = np.where(slot_class == own, hit[own], miss / (len(x) - sizes[own]))
        relief.add_differences(x, rows, neighbors, weights, sums)
    return sums / len(queries)


def _regression(
    x: FloatArray, categorical: BoolArray, y: FloatArray, queries: IntArray, k: int, progress: Progress
) -> FloatArray:
    k, y = min(k, len(x) - 1), columns.unit_range(y)
    by_rank = np.exp(-((np.arange(1, k + 1) / _RANK_SCALE) ** 2))
    by_rank /= by_rank.sum()
    sums, totals = np.zeros((2, x.shape[1])), np.zeros((2, 1))
    for rows, neighbors in _neighbors(x, categorical, np.zeros(len(x), dtype=np.int64), queries, k, progress):
        change = np.abs(y[neighbors] - y[rows, None])
        for side, weights in enumerate((by_rank * change, by_rank * (1 - change))):
            relief.add_differences(x, rows, neighbors, weights, sums[side])
            totals[side] += weights.sum()
    where_it_changes, where_it_stays = sums / np.where(totals > 0, totals, 1)
    return where_it_changes - where_it_stays


def _neighbors(
    x: FloatArray, categorical: BoolArray, labels: IntArray, queries: IntArray, k: int, progress: Progress
) -> Iterator[tuple[IntArray, IntArray]]:
    """Blocks of query rows, with each one's k nearest rows of every class, class after class."""
    by_class = np.argsort(labels, kind="stable")
    position = np.argsort(by_class)
    table = relief.fixed_point(x, categorical, by_class)
    sizes = np.append(0, np.bincount(labels))
    bounds, slots = np.cumsum(sizes), np.cumsum(np.minimum(sizes, k))
    block, nearest = relief.aligned(_BLOCK, len(x)), np.empty((_BLOCK, slots[-1]), np.int64)
    for first in range(0, len(queries), _BLOCK):
        progress(first / len(queries))
        rows = queries[first : first + _BLOCK]
        # The last block is filled up with repeats, as the kernel takes its queries in pairs.
        places = position.take(rows.take(np.arange(_BLOCK), mode="clip"))
        relief.distances(table, places, block)
        block[np.arange(_BLOCK), places] = relief.FAR
        relief.shortlist(block, table.rounding, bounds, slots, nearest)
        yield rows, by_class[nearest[: len(rows)]]
