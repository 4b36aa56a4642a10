"""The settings of a clustering, which the window's form and the command line share."""

from dataclasses import dataclass

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Settings, complete

KMEANS, HIERARCHICAL, DBSCAN = "kmeans", "hierarchical", "dbscan"
MOST_CLUSTERS = 100

METHOD = Parameter(
    "method",
    N_("Method"),
    N_("K-means finds round groups, hierarchical clustering nested ones, and DBSCAN dense ones of any shape."),
    "choice",
    KMEANS,
    choices=(Choice(KMEANS, N_("K-means")), Choice(HIERARCHICAL, N_("Hierarchical")), Choice(DBSCAN, N_("DBSCAN"))),
)
CLUSTERS = Parameter(
    "clusters",
    N_("Number of clusters"),
    N_("Auto takes the number with the best silhouette."),
    "integer",
    None,
    low=2,
    high=MOST_CLUSTERS,
    automatic=lambda shape: None,
    only_when=("method", (KMEANS, HIERARCHICAL)),
)
DISTANCE = Parameter(
    "distance",
    N_("Distance"),
    N_("Euclidean compares values. Cosine and Pearson compare the pattern across the columns, whatever its size."),
    "choice",
    "euclidean",
    choices=(Choice("euclidean", N_("Euclidean")), Choice("cosine", N_("Cosine")), Choice("pearson", N_("Pearson"))),
)
LINKAGE = Parameter(
    "linkage",
    N_("Linkage"),
    N_("How far apart two clusters are: by the spread that joining adds, or their mean, farthest or nearest rows."),
    "choice",
    "ward",
    choices=(
        Choice("ward", N_("Ward linkage")),
        Choice("average", N_("Average linkage")),
        Choice("complete", N_("Complete linkage")),
        Choice("single", N_("Single linkage")),
    ),
    only_when=("method", (HIERARCHICAL,)),
)
RADIUS = Parameter(
    "radius",
    N_("Radius"),
    N_("Rows this near are neighbors, in scaled units. Auto takes the bend in the sorted distances to neighbors."),
    "number",
    None,
    low=1e-30,
    high=1e30,
    log=True,
    automatic=lambda shape: None,
    only_when=("method", (DBSCAN,)),
)
NEIGHBORS = Parameter(
    "neighbors",
    N_("Minimum neighbors"),
    N_("A row with this many rows within the radius, itself included, is in the core of a cluster."),
    "integer",
    5,
    low=2,
    high=1000,
    only_when=("method", (DBSCAN,)),
)
LEAVES = Parameter(
    "leaves",
    N_("Most leaves"),
    N_("With more rows than this, close rows share a leaf. Zoom in where not all labels fit."),
    "integer",
    None,
    low=2,
    high=500,
    automatic=lambda shape: None,
)
CLUSTER_PARAMETERS = (METHOD, CLUSTERS, DISTANCE, LINKAGE, RADIUS, NEIGHBORS)


@dataclass(frozen=True)
class Grouping:
    """A value for each of CLUSTER_PARAMETERS."""

    method: str
    clusters: int | None
    distance: str
    linkage: str
    radius: float | None
    neighbors: int
    leaves: int | None = None
    """Of the dendrogram."""


def values_of(parameters: tuple[Parameter, ...], given: Settings) -> Settings:
    """A checked value for each of these parameters, from settings that may hold others too."""
    return complete(parameters, {p.id: given[p.id] for p in parameters if p.id in given})


def grouping_of(given: Settings) -> Grouping:
    """Checked, and equal for settings that differ only where the method does not look."""
    settings = values_of(CLUSTER_PARAMETERS, given)
    values: Settings = {p.id: settings[p.id] if p.applies(settings) else p.default for p in CLUSTER_PARAMETERS}
    return Grouping(**values, **values_of((LEAVES,), given))
