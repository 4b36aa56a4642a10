"""The time and memory of linear fits."""

from learnerapp.common.parameters import Settings, Shape
from learnerapp.learn.kernels.rates import CALL, NUMBER, PASS, PRODUCT
from learnerapp.learn.models.svm.costs import margin_seconds, pair_count


def table_bytes(shape: Shape) -> float:
    rank = min(shape.rows, shape.features)
    return NUMBER * (shape.rows * (2 * shape.features + 5 * shape.classes + 30) + 4 * rank**2)


def sgd_passes(rows: int, columns: int) -> int:
    """Ten, or as many as give a short table 100,000 steps; fewer of those where it is so wide that steps are slow."""
    return max(10, min(100_000, 100_000_000 // max(columns, 1)) // rows)


def penalized_seconds(loss: str, shape: Shape, settings: Settings) -> float:
    cells, rank = shape.rows * shape.features, min(shape.rows, shape.features)
    lasso = settings.get("penalty") == "lasso"
    if settings.get("solver") == "sgd":
        steps = shape.rows * sgd_passes(shape.rows, shape.features)
        machines = pair_count(shape) if loss == "svm" else max(shape.classes - 1, 1)
        return machines * steps * (50 + 2 * shape.features) * PASS
    if loss == "svm":
        # The usual penalty is too weak for columns that depend on each other.
        return margin_seconds(shape, stalls=shape.spectral or shape.dummy_share > 0.5) * (5 if lasso else 1)
    if loss == "least-squares":
        passes = (500 if shape.spectral else 100 if rank < shape.features else 15) if lasso else 5
        return 100 * CALL + cells * (passes * PASS + rank * PRODUCT)
    passes = 40 * cells + shape.classes * (150 * shape.rows + 3 * cells)
    return (150 * CALL + passes * PASS) * (3 if lasso else 1)
