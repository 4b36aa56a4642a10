"""Groups of similar rows, how well they are separated, and the table with their labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.messages import Message, message
from learnerapp.common.progress import Progress, no_progress, part_of
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.names import unique_names
from learnerapp.data.splits.split import sample_rows
from learnerapp.data.table import Column, Kind, Table
from learnerapp.explore.cluster_options import DBSCAN, KMEANS, Grouping
from learnerapp.explore.dendrogram import Dendrogram
from learnerapp.explore.profiles import Profile, profile_of
from learnerapp.explore.space import Components, Space, cloud_of, components_of

NOISE = -1
MOST_ROWS = 5_000
"""Distances are held for all pairs of at most this many rows."""
_WEAK = 0.25


@dataclass(frozen=True, eq=False)
class Partition:
    labels: IntArray
    """For every table row, its cluster or NOISE. Cluster 0 is the largest."""
    sample: IntArray
    silhouettes: FloatArray
    """Of the sampled rows. NaN for noise, and for all where there are not two clusters."""
    tried: dict[int, float]
    """The mean silhouette by the number of clusters."""
    dendrogram: Dendrogram | None
    radius: float | None
    within: dict[int, float]
    """The sample's sum of squares within clusters, by their number, from 1."""

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def sizes(self) -> IntArray:
        return np.bincount(self.labels[self.labels != NOISE])

    @property
    def noise(self) -> int:
        return int(np.count_nonzero(self.labels == NOISE))

    @property
    def silhouette(self) -> float:
        known = self.silhouettes[~np.isnan(self.silhouettes)]
        return float(known.mean()) if len(known) else math.nan


@dataclass(frozen=True, eq=False)
class Clustering:
    partition: Partition
    plane: Components
    """The first two principal components."""
    profile: Profile
    notices: tuple[Message, ...]


def cluster(
    table: Table, space: Space, grouping: Grouping, described: Sequence[Column] = (), progress: Progress = no_progress
) -> Clustering:
    """The profile covers the space's columns and those in `described`, such as a response."""
    cloud = cloud_of(table, space)
    sample = sample_rows(np.arange(len(table)), MOST_ROWS, space.seed)
    from learnerapp.explore.partitions import partition

    found = partition(cloud.x, sample, grouping, space.seed, part_of(progress, 0.05, 0.95))
    named = set(space.columns)
    profile = profile_of([*(column for column in table.columns if column.name in named), *described], found.labels)
    notices = (*cloud.notices, *_sampling(found, grouping), *_doubts(found))
    return Clustering(found, components_of(cloud, space.seed, 2), profile, notices)


def with_clusters(table: Table, partition: Partition) -> Table:
    """Clusters are numbered from 1."""
    levels = (*map(str, range(1, partition.count + 1)), *([_("Noise")] if partition.noise else []))
    codes = np.where(partition.labels == NOISE, partition.count, partition.labels).astype(np.float64)
    return with_columns(table, [Column("cluster", Kind.CATEGORY, codes, levels)])


def with_columns(table: Table, added: list[Column]) -> Table:
    """A name that the table has already takes a suffix."""
    names = unique_names([*table.names, *(column.name for column in added)])[0][len(table.columns) :]
    return Table(table.name, (*table.columns, *(replace(c, name=n) for c, n in zip(added, names, strict=True))))


def _sampling(found: Partition, grouping: Grouping) -> list[Message]:
    count, rows = len(found.sample), len(found.labels)
    if count == rows:
        return []
    if grouping.method == KMEANS:
        return [
            message(
                "silhouette-sampled",
                "Silhouettes are those of a random sample of {count} of the {rows} rows.",
                count=count,
                rows=rows,
            )
        ]
    sampled = message(
        "clusters-sampled",
        "A random sample of {count} of the {rows} rows was clustered, and the others joined the nearest of those.",
        count=count,
        rows=rows,
    )
    thinned = message("density-sampled", "Neighbors are counted within the sample.")
    return [sampled, thinned] if grouping.method == DBSCAN else [sampled]


def _doubts(found: Partition) -> list[Message]:
    if found.count == 0:
        return [message("all-noise", "Every row is noise. Try a larger radius, or fewer neighbors.")]
    if found.count == 1:
        return [message("one-cluster", "Only one cluster was found. A smaller radius may split it.")]
    if found.silhouette < _WEAK:
        return [
            message(
                "weak-clusters",
                "The silhouette is below {limit}: the clusters overlap, and may not be real groups.",
                limit=_WEAK,
            )
        ]
    if found.sizes[1:].sum() < 0.02 * len(found.labels):
        return [message("outlier-clusters", "Nearly all rows are in one cluster, so the others may be mere outliers.")]
    return []
