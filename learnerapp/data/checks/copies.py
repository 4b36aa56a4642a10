"""Rows that are copies of one another, exactly or but for the noise of measuring, and not by chance."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from learnerapp.common.threads import in_threads, shared_out
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.arrays import distinct_count, ranked
from learnerapp.data.fingerprints import fingerprints
from learnerapp.data.splits.split import sample_rows

_Item = TypeVar("_Item")
_SAMPLE_ROWS, _MOST_COLUMNS = 20_000, 48
_MOST_COPIES = 20
"""More near-copies of one row than this are a cluster, which new rows will belong to as well."""
_FEWEST_LINKS = 12
_COMPARED_IN_FULL = 3_000
_CACHED_CELLS, _BUCKETS = 100_000, 1 << 20
_GRID_ROUNDS, _GRID_AXES = 10, 8


def exact_copies(columns: Sequence[FloatArray]) -> IntArray | None:
    """A code for each row that its copies share; None unless there are several times as many as chance gives."""
    count = len(columns[0])
    # Most tables have no copies, and a few columns rule out nearly all of their rows.
    suspects = _repeated(_hashes(spread(columns, 4)))
    if not (repeats := len(suspects) - distinct_count(_hashes([column[suspects] for column in columns]))):
        return None
    rows = sample_rows(np.arange(count), _SAMPLE_ROWS, 0)
    chance = _chance_repeats([column[rows] for column in spread(columns, _MOST_COLUMNS)]) * (count / len(rows)) ** 2
    return ranked(_hashes(columns))[1] if repeats > 3 * chance + 6 * chance**0.5 else None


def near_copies(x: FloatArray) -> IntArray | None:
    """The same for standardized measurements, where rows are either very near to each other or far apart."""
    count, random = len(x), np.random.default_rng(0)
    probes = sample_rows(np.arange(count), int(np.clip(2e7 // count, 40, 300)), 0)
    nearest = _nearest(x, probes)
    floor = float(np.linalg.norm([_resolution(column) for column in x[:_SAMPLE_ROWS].T]))
    limit = float(np.quantile(nearest[:, -1], 0.2))
    if radius := _radius(nearest.ravel(), floor, limit, 2.0, 0.2 * len(probes)):
        return connected(count, *_pairs_within(x, radius, random))
    # Replicates mostly stand one below the other, where much more noise still lets them be told from strangers.
    steps = np.sqrt(sum(np.diff(column) ** 2 for column in x.T))
    strangers = np.linalg.norm(x[random.integers(count, size=500)] - x[random.integers(count, size=500)], axis=1)
    if radius := _radius(steps, floor, float(np.quantile(strangers, 0.2)), 1.6, 0.3 * count):
        runs = np.append(0, np.cumsum(steps > radius))
        is_apart = runs[-1] > 0 and np.median(steps[steps > radius]) >= 0.6 * np.median(strangers)
        return runs if is_apart and np.median(np.bincount(runs)[runs]) <= _MOST_COPIES else None
    return None


def connected(count: int, first: IntArray, second: IntArray) -> IntArray:
    """For each of `count` rows, the lowest row that a chain of these pairs links it to."""
    roots = np.arange(count)
    while (apart := roots[first] != roots[second]).any():
        ends = roots[first[apart]], roots[second[apart]]
        np.minimum.at(roots, np.maximum(*ends), np.minimum(*ends))
        while ((higher := roots[roots]) != roots).any():
            roots = higher
    return roots


def spread(columns: Sequence[_Item], most: int) -> Sequence[_Item]:
    return columns[:: -(-len(columns) // most)] if columns else columns


def _hashes(columns: Sequence[FloatArray]) -> IntArray:
    return fingerprints(np.array(columns).T, exact=True)


def _repeated(hashes: IntArray) -> IntArray:
    """The rows whose hash another has too, and maybe a few more."""
    ordered, is_marked = np.sort(hashes), np.zeros(_BUCKETS, bool)
    is_marked[ordered[1:][ordered[1:] == ordered[:-1]] & (_BUCKETS - 1)] = True
    return np.flatnonzero(is_marked[hashes & (_BUCKETS - 1)])


def _chance_repeats(columns: Sequence[FloatArray]) -> float:
    """By the columns' own repeats; and, since columns depend on each other, by the rows that differ in just one."""
    count = len(columns[0])
    distinct, coded, sizes = zip(*(np.unique(c, return_inverse=True, return_counts=True) for c in columns), strict=True)
    agreeing = np.array([*map(_agreement, distinct, sizes)])
    random = np.random.default_rng(0)
    parts = [random.integers(2**56, size=count)[codes] for codes in coded]
    whole = np.sum(parts, axis=0)
    repeats, pairs = _repeats_and_pairs(whole)
    more_repeats, more_pairs = (np.array([_repeats_and_pairs(whole - part) for part in parts]) - (repeats, pairs)).T
    # Common rows make many pairs for each repeat, with their near misses as with each other.
    near_misses = np.maximum(more_repeats, more_pairs * repeats / max(pairs, 1))
    by_misses = near_misses * agreeing / np.maximum(1 - agreeing, 1 / count)
    return float(max(count * (count - 1) / 2 * agreeing.prod(), by_misses.max()))


def _repeats_and_pairs(hashes: IntArray) -> tuple[int, int]:
    sizes = np.unique(hashes, return_counts=True)[1]
    return len(hashes) - len(sizes), int((sizes * (sizes - 1)).sum()) // 2


def _agreement(distinct: FloatArray, sizes: IntArray) -> float:
    """How likely two independent rows are to have the same value."""
    seen, steps = (sizes * (sizes - 1.0)).sum() / (sizes.sum() * (sizes.sum() - 1.0)), np.diff(distinct)
    if (
        len(distinct) < 30
        or sizes.max() > _MOST_COPIES
        or not (fineness := np.nanmin(steps) / np.nanmedian(steps)) < 0.1
    ):
        return float(seen)
    # Values far finer than their spacing seldom meet, however often they are seen to.
    return float(min(seen, 3 * fineness / len(distinct)))


def _resolution(values: FloatArray) -> float:
    """Rounding makes rows equal that are not, so no distance below this step means anything."""
    steps = np.diff(np.unique(values))
    return float(np.quantile(steps, 0.25)) if len(steps) else 0.0


def _squared_distances(x: FloatArray, rows: IntArray, start: int, stop: int) -> FloatArray:
    """From these rows to those from `start` to `stop`. A row is infinitely far from itself."""
    own, others = x[rows], x[start:stop].T
    lengths = [np.einsum("ij,ij->i", own, own), np.einsum("ij,ij->j", others, others)]
    # The product adds the lengths too, which saves two passes over its result.
    left = np.column_stack([-2 * own, lengths[0], np.ones(len(own))])
    squares = left @ np.vstack([others, np.ones(others.shape[1]), lengths[1]])
    among = np.flatnonzero((rows >= start) & (rows < stop))
    squares[among, rows[among] - start] = np.inf
    return squares


def _nearest(x: FloatArray, probes: IntArray) -> FloatArray:
    """For each of these rows, the distances to its nearest rows, ascending."""
    most, step = min(_MOST_COPIES, len(x) // 3), _CACHED_CELLS // len(probes)

    def among(starts: IntArray) -> FloatArray:
        least = np.full((len(probes), most), np.inf)
        for start in starts.tolist():
            squares = _squared_distances(x, probes, start, start + step)
            if len(nearer := np.flatnonzero(squares.min(axis=1) < least[:, -1])):
                least[nearer] = np.sort(np.partition(np.hstack([least[nearer], squares[nearer]]), most)[:, :most])
        return least

    found = np.hstack([*in_threads(among, shared_out(np.arange(0, len(x), step), 4))])
    return np.sqrt(np.sort(found)[:, :most].clip(0))


def _radius(distances: FloatArray, floor: float, limit: float, gap: float, fewest: float) -> float:
    """The middle of the emptiest gap, of this ratio and below the limit, that enough distances lie beneath; or 0."""
    if limit <= gap * floor or not floor:
        return 0.0
    ordered, edges = np.sort(distances), np.geomspace(floor, limit / gap, 60)
    below, through = np.searchsorted(ordered, edges), np.searchsorted(ordered, gap * edges)
    clear = (below >= max(fewest, _FEWEST_LINKS)) & (through <= 1.1 * below)
    if not clear.any():
        return 0.0
    clear &= below >= 0.9 * below[clear].max()
    return float(edges[np.where(clear, through - below, np.inf).argmin()] * gap**0.5)


def _pairs_within(x: FloatArray, radius: float, random: np.random.Generator) -> tuple[IntArray, IntArray]:
    if len(x) <= _COMPARED_IN_FULL:
        first, second = np.nonzero(_squared_distances(x, np.arange(len(x)), 0, len(x)) <= radius**2)
        return first, second
    # Near rows mostly share a cell of a coarse grid, which is laid at random several times.
    x, pairs, axes = np.ascontiguousarray(x), [], min(_GRID_AXES, x.shape[1])
    for _round in range(_GRID_ROUNDS):
        turned = x @ (np.linalg.qr(random.normal(size=(x.shape[1], axes)))[0] * x.shape[1] ** 0.5 / (axes * radius))
        cells = np.floor(turned + random.random(axes)).astype(np.int64) @ random.integers(2**62, size=axes)
        order = np.argsort(cells)
        shared: BoolArray = np.diff(cells[order]) == 0
        first, second = order[:-1][shared], order[1:][shared]
        apart = x[first] - x[second]
        near = np.einsum("ij,ij->i", apart, apart) <= radius**2
        pairs.append((first[near], second[near]))
    return np.concatenate([pair[0] for pair in pairs]), np.concatenate([pair[1] for pair in pairs])
