"""ReliefF, and RReliefF for regression (Robnik-Šikonja and Kononenko 2003)."""

from collections.abc import Callable

import numpy as np

from learnerapp.common.messages import message
from learnerapp.common.parameters import Settings
from learnerapp.common.progress import Progress
from learnerapp.common.tasks import Task
from learnerapp.common.threads import in_threads
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.learn.ranking import columns
from learnerapp.learn.ranking import relieff_kernels as relief
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.effort import relieff_queries

_BLOCK = 32
_PART = 8 * _BLOCK
"""The rows that a thread takes at a time. It does not depend on the number of threads, so neither does rounding."""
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

    def differences(rows: IntArray, neighbors: IntArray) -> FloatArray:
        # In a class of k rows or fewer a row is listed as its own last neighbor, where it adds differences of 0.
        own, sums = labels[rows, None], np.zeros(x.shape[1])
        weights = np.where(slot_class == own, hit[own], miss / (len(x) - sizes[own]))
        relief.add_differences(x, rows, neighbors, weights, sums)
        return sums

    return _sum_over_neighbors(differences, x, categorical, labels, queries, k, progress) / len(queries)


def _regression(
    x: FloatArray, categorical: BoolArray, y: FloatArray, queries: IntArray, k: int, progress: Progress
) -> FloatArray:
    k, y = min(k, len(x) - 1), columns.unit_range(y)
    by_rank = np.exp(-((np.arange(1, k + 1) / _RANK_SCALE) ** 2))
    by_rank /= by_rank.sum()

    def differences(rows: IntArray, neighbors: IntArray) -> FloatArray:
        """With the sum of the weights as a last column."""
        change, sums = np.abs(y[neighbors] - y[rows, None]), np.zeros((2, x.shape[1] + 1))
        for side, weights in enumerate((by_rank * change, by_rank * (1 - change))):
            relief.add_differences(x, rows, neighbors, weights, sums[side, :-1])
            sums[side, -1] = weights.sum()
        return sums

    sums = _sum_over_neighbors(differences, x, categorical, np.zeros(len(x), np.int64), queries, k, progress)
    where_it_changes, where_it_stays = sums[:, :-1] / np.where(sums[:, -1:] > 0, sums[:, -1:], 1)
    return where_it_changes - where_it_stays


def _sum_over_neighbors(
    function: Callable[[IntArray, IntArray], FloatArray],
    x: FloatArray,
    categorical: BoolArray,
    labels: IntArray,
    queries: IntArray,
    k: int,
    progress: Progress,
) -> FloatArray:
    """The function takes a block of query rows, and each one's k nearest rows of every class, class after class."""
    by_class = np.argsort(labels, kind="stable")
    position = np.argsort(by_class)
    table = relief.fixed_point(x, categorical, by_class)
    sizes = np.append(0, np.bincount(labels))
    bounds, slots = np.cumsum(sizes), np.cumsum(np.minimum(sizes, k))

    def of_part(rows: IntArray) -> FloatArray:
        # The last block is filled up with repeats, as the kernel takes its queries in pairs.
        blocks = np.resize(position[rows], (-(-len(rows) // _BLOCK), _BLOCK))
        block, scratch = relief.aligned(_BLOCK, len(x)), relief.aligned(4, len(x))
        nearest = np.empty((*blocks.shape, slots[-1]), np.int64)
        for places, own in zip(blocks, nearest, strict=True):
            relief.distances(table, places, block)
            relief.shortlist(block, table.rounding, bounds, slots, scratch, own)
        return function(rows, by_class[nearest.reshape(-1, slots[-1])[: len(rows)]])

    parts, total = np.split(queries, range(_PART, len(queries), _PART)), np.zeros(1)
    for done, sums in enumerate(in_threads(of_part, parts)):
        progress(done / len(parts))
        total = total + sums
    return total
