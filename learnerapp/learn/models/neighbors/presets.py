"""Nearest neighbors: a row is predicted from the training rows most like it."""

from collections.abc import Sequence

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Settings, Shape
from learnerapp.common.tasks import Task
from learnerapp.learn.kernels.rates import CALL, NUMBER, PASS, SORT, VECTOR
from learnerapp.learn.models.base import Algorithm, Cost, Family, Fitted, Preset, TrainingSet

FAMILY = Family("knn", N_("Nearest Neighbors"), "mdi6.scatter-plot")

_BLOCK_BYTES = 30_000_000
"""What one block of queries takes, whatever the table."""

NEIGHBORS = Parameter(
    "neighbors",
    N_("Number of neighbors"),
    N_("How many of the nearest training rows vote. More give smoother predictions."),
    "integer",
    10,
    low=1,
    high=10_000_000,
    log=True,
    search=lambda shape: (1, max(2, shape.rows // 2)),
    grid=lambda shape: [count for count in (1, 2, 3, 5, 7, 10, 15, 25, 50, 100, 200) if count <= shape.rows / 2],
)
_DISTANCE = Parameter(
    "distance",
    N_("Distance metric"),
    N_("How the difference between two rows is measured."),
    "choice",
    "euclidean",
    choices=(
        Choice("euclidean", N_("Euclidean")),
        Choice("city-block", N_("City block")),
        Choice("chebyshev", N_("Chebyshev")),
        Choice("cubic", N_("Minkowski (cubic)")),
        Choice("cosine", N_("Cosine")),
        Choice("correlation", N_("Pearson correlation")),
        Choice("spearman", N_("Spearman correlation")),
        Choice("mahalanobis", N_("Mahalanobis")),
        Choice("hamming", N_("Hamming")),
    ),
    grid=lambda shape: ("euclidean", "city-block", "cosine"),
)
_WEIGHT = Parameter(
    "weight",
    N_("Distance weight"),
    N_("Whether nearer neighbors count for more."),
    "choice",
    "equal",
    choices=(
        Choice("equal", N_("Equal")),
        Choice("inverse", N_("Inverse")),
        Choice("squared-inverse", N_("Squared inverse")),
    ),
    grid=3,
)


def search_cost(shape: Shape, neighbors: int, distance: str = "euclidean") -> Cost:
    """The cost of finding the neighbors of a fold, which has about a quarter as many rows."""
    queries, cells = shape.rows / 4, shape.rows * shape.features
    per_pair = 0.4 * PASS + shape.features / 2 * VECTOR
    if distance in ("city-block", "chebyshev", "hamming"):
        per_pair = 0.6 * PASS + shape.features * VECTOR
    elif distance == "cubic":
        per_pair *= 3
    ranking = 20 * min(neighbors, shape.rows) * SORT
    seconds = 20 * CALL + 6 * cells * PASS + queries * (shape.rows * per_pair + ranking)
    return Cost(seconds, 5 * NUMBER * cells + _BLOCK_BYTES)


def _cost(shape: Shape, settings: Settings) -> Cost:
    return search_cost(shape, settings["neighbors"], settings["distance"])


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.neighbors.fit import fit

    return fit(data, batch)


_ALGORITHM = Algorithm(
    (NEIGHBORS, _DISTANCE, _WEIGHT),
    _fit,
    _cost,
    frozenset({"neighbors", "weight"}),
)


def _classifier(id: str, name: str, guidance: str, **values: int | str) -> Preset:
    return Preset(id, name, guidance, Task.CLASSIFICATION, FAMILY, _ALGORITHM, values, quick=True)


PRESETS = (
    _classifier("fine-knn", N_("Fine KNN"), N_("Copies the nearest row. Detailed, but upset by noise."), neighbors=1),
    _classifier("medium-knn", N_("Medium KNN"), N_("The 10 nearest rows vote.")),
    _classifier("coarse-knn", N_("Coarse KNN"), N_("The 100 nearest rows vote. It needs many rows."), neighbors=100),
    _classifier(
        "cosine-knn", N_("Cosine KNN"), N_("Compares the pattern of a row rather than its size."), distance="cosine"
    ),
    _classifier(
        "cubic-knn", N_("Cubic KNN"), N_("A large difference in one predictor counts for more."), distance="cubic"
    ),
    _classifier(
        "weighted-knn", N_("Weighted KNN"), N_("10 rows vote, and the nearer count for more."), weight="squared-inverse"
    ),
    Preset(
        "knn",
        N_("KNN"),
        N_("Averages the responses of the 10 nearest rows."),
        Task.REGRESSION,
        FAMILY,
        _ALGORITHM,
        quick=True,
        in_matlab=False,
    ),
)
