"""The size of a support vector model's machines, and the time of a linear one."""

from learnerapp.common.parameters import Shape
from learnerapp.learn.kernels.rates import CALL, PASS, PRODUCT

NEWTON_RANK = 200
"""Up to this rank the linear solver takes Newton steps, or few rows in pairs; beyond it, passes over the rows."""
_NEWTON_STEPS = 20


def pair_count(shape: Shape) -> int:
    """The machines of a one-against-one model; regression has one."""
    return max(shape.classes * (shape.classes - 1) // 2, 1)


def pair_rows(shape: Shape) -> float:
    """The rows that each of those machines learns from, if the classes are of one size."""
    return 2 * shape.rows / max(shape.classes, 2)


def margin_seconds(shape: Shape, stalls: bool = False) -> float:
    """The time of a linear support vector machine. Where passes over the rows stall, Newton steps take over."""
    rows = pair_rows(shape)
    cells, rank = rows * shape.features, min(rows, shape.features)
    newton = _NEWTON_STEPS * (5 * CALL + (75 * rows + 3 * cells) * PASS + 2 * cells * rank * PRODUCT)
    if rank > NEWTON_RANK:
        each = 100 * CALL + 25 * cells * PASS + newton * stalls
    else:
        each = 30 * CALL + 5 * cells * PASS if rows < shape.features else newton
    return pair_count(shape) * each
