"""The three ways of dividing points into clusters. It imports scikit-learn, so only workers load it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn import config_context
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import pairwise_distances, silhouette_samples
from sklearn.preprocessing import normalize

from learnerapp.common.errors import InputError
from learnerapp.common.progress import Progress
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.explore import cluster_options as options
from learnerapp.explore.cluster_options import Grouping
from learnerapp.explore.clustering import NOISE, Partition
from learnerapp.explore.dendrogram import dendrogram_of
from learnerapp.learn.kernels import nearest
from learnerapp.learn.kernels.distance_bounds import SQUARES

_ALWAYS_TRIED = 10
_PATIENCE = 4
"""Larger numbers of clusters are tried until this many in a row are no better."""
_FEWEST_COLUMNS = {"euclidean": 1, "cosine": 2, "pearson": 3}
_WORKING_MEGABYTES = 64


@dataclass(frozen=True, eq=False)
class _Points:
    x: FloatArray
    metric: str
    sample: IntArray
    distances: FloatArray
    """Between the sampled rows."""
    seed: int

    def silhouettes(self, labels: IntArray) -> FloatArray:
        """Of the sampled rows, given their labels. Noise is no cluster, and has none."""
        kept, scores = labels != NOISE, np.full(len(labels), np.nan)
        if 1 < len(np.unique(labels[kept])) < kept.sum():
            distances = self.distances if kept.all() else self.distances[np.ix_(kept, kept)]
            scores[kept] = silhouette_samples(distances, labels[kept], metric="precomputed")
        return scores

    def extended(self, labels: IntArray, anchors: IntArray, radius: float = math.inf) -> IntArray:
        """Labels for all rows: one outside the sample joins the nearest of the sample's `anchors`."""
        every = np.full(len(self.x), NOISE)
        if len(self.sample) < len(every) and len(anchors):
            angular = self.metric == "cosine"
            # A row with no direction gets one at right angles to all the others.
            x = np.hstack([self.x, ~self.x.any(axis=1, keepdims=True)], dtype=np.float64) if angular else self.x
            for block, distances, found in nearest.search(x[self.sample[anchors]], x, 1, SQUARES):
                near = (distances**2 / 2 if angular else distances) <= radius
                every[block] = np.where(near, labels[anchors[found]], NOISE)[:, 0]
        every[self.sample] = labels
        return every


@dataclass(frozen=True, eq=False)
class _Tried:
    """By the number of clusters."""

    silhouettes: dict[int, float] = field(default_factory=dict)
    within: dict[int, float] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class _Found:
    labels: IntArray
    tried: _Tried = field(default_factory=_Tried)
    tree: FloatArray | None = None
    radius: float | None = None


def partition(x: FloatArray, sample: IntArray, grouping: Grouping, seed: int, progress: Progress) -> Partition:
    """Distances are taken between all pairs of the sample, and never of more."""
    if x.shape[1] < _FEWEST_COLUMNS[grouping.distance]:
        raise InputError(
            "distance-few-columns",
            "This distance needs at least {count} columns that vary. Choose the Euclidean distance.",
            count=_FEWEST_COLUMNS[grouping.distance],
        )
    if grouping.distance == "euclidean":
        x, metric = x - x.mean(axis=0), "euclidean"
    else:
        x, metric = _directions(x - x.mean(axis=1, keepdims=True) if grouping.distance == "pearson" else x), "cosine"
    methods = {options.KMEANS: _k_means, options.HIERARCHICAL: _hierarchical, options.DBSCAN: _by_density}
    with config_context(working_memory=_WORKING_MEGABYTES):
        points = _Points(x, metric, sample, pairwise_distances(x[sample], metric=metric), seed)
        found = methods[grouping.method](points, grouping, progress)
        labels = _largest_first(found.labels)
        silhouettes = points.silhouettes(labels[sample])
    dendrogram = None if found.tree is None else dendrogram_of(found.tree, labels[sample], sample, grouping.leaves)
    return Partition(labels, sample, silhouettes, found.tried.silhouettes, dendrogram, found.radius, found.tried.within)


def _directions(x: FloatArray) -> FloatArray:
    # normalize() takes a row shorter than the rounding error of 1 for zero, whatever the units.
    return normalize(x / (np.abs(x).max() or 1))


def _k_means(points: _Points, grouping: Grouping, progress: Progress) -> _Found:
    x, centers = points.x[points.sample], {}

    def divide(count: int) -> IntArray:
        fitted = KMeans(count, n_init=10 if x.size < 500_000 else 3, random_state=points.seed).fit(x)
        centers[count] = fitted.cluster_centers_
        return fitted.labels_

    count, labels, tried = _best_division(points, divide, grouping.clusters, progress)
    if len(x) < len(points.x):
        labels = KMeans(count, init=centers[count], n_init=1).fit(points.x).labels_
    return _Found(labels, tried)


def _hierarchical(points: _Points, grouping: Grouping, progress: Progress) -> _Found:
    pairs = squareform(points.distances, checks=False)
    if grouping.linkage == "ward" and points.metric == "cosine":
        # Ward's method holds for Euclidean distances only, which these are between rows of length 1.
        pairs = np.sqrt(2 * pairs)
    tree = hierarchy.linkage(pairs, grouping.linkage)
    # Cut by the order of the merges, since equal heights would give fewer clusters than were asked for.
    ordered = tree.copy()
    ordered[:, 2] = np.arange(len(tree))
    _count, labels, tried = _best_division(
        points, lambda count: hierarchy.fcluster(ordered, len(tree) - count, "distance"), grouping.clusters, progress
    )
    return _Found(points.extended(labels, np.arange(len(labels))), tried, tree)


def _best_division(
    points: _Points, divide: Callable[[int], IntArray], wanted: int | None, progress: Progress
) -> tuple[int, IntArray, _Tried]:
    """The number of clusters, the sample's labels, and how each number that was tried did."""
    x = points.x[points.sample]
    distinct = len(np.unique(np.round(x / (np.abs(x).max() or 1), 7), axis=0))
    most = min(distinct, len(x) - 1, options.MOST_CLUSTERS)
    if (wanted or 2) > most:
        raise InputError(
            "too-many-clusters",
            "There are too few different rows for {count} clusters. The most that they allow is {most}.",
            count=wanted or 2,
            most=most,
        )
    labels, scores = {}, {}

    def attempt(count: int) -> None:
        labels[count] = divide(count)
        scores[count] = float(points.silhouettes(labels[count]).mean())
        progress(len(scores) / (len(scores) + _PATIENCE))

    for count in range(2, most + 1):
        attempt(count)
        if count >= _ALWAYS_TRIED and (wanted or count >= max(scores, key=scores.__getitem__) + _PATIENCE):
            break
    if wanted and wanted not in scores:
        attempt(wanted)
    chosen = wanted or max(scores, key=scores.__getitem__)
    within = {count: _within(x, own) for count, own in {1: np.zeros(len(x), np.int64), **labels}.items()}
    return chosen, labels[chosen], _Tried(scores, within)


def _within(x: FloatArray, labels: IntArray) -> float:
    members = (x[labels == label] for label in np.unique(labels))
    return float(sum(((own - own.mean(axis=0)) ** 2).sum() for own in members))


def _by_density(points: _Points, grouping: Grouping, progress: Progress) -> _Found:
    if grouping.neighbors > len(points.sample):
        raise InputError(
            "too-many-neighbors", "The minimum of neighbors cannot exceed the {rows} rows.", rows=len(points.sample)
        )
    radius = grouping.radius or _suggested_radius(points.distances, grouping.neighbors)
    progress(0.4)
    fitted = DBSCAN(radius, min_samples=grouping.neighbors, metric="precomputed").fit(points.distances)
    progress(0.7)
    return _Found(points.extended(fitted.labels_, fitted.core_sample_indices_, radius), radius=radius)


def _suggested_radius(distances: FloatArray, neighbors: int) -> float:
    """Where the sorted distances to the last neighbor needed lie farthest below their chord."""
    reach = np.sort([np.partition(row, neighbors - 1)[neighbors - 1] for row in distances])
    bend = reach[(np.linspace(reach[0], reach[-1], len(reach)) - reach).argmax()]
    # Three digits, and a little more, so that typing the radius that is shown gives the same clusters.
    return float(f"{1.005 * max(bend, 1e-6 * distances.max(), options.RADIUS.low):.3g}")


def _largest_first(labels: IntArray) -> IntArray:
    kept, numbered = labels != NOISE, np.full(len(labels), NOISE)
    _names, first, which, sizes = np.unique(labels[kept], return_index=True, return_inverse=True, return_counts=True)
    numbered[kept] = np.argsort(np.lexsort((first, -sizes)))[which]
    return numbered
