"""The hyperparameters and the cost of a penalized linear fit, which several families share."""

import math

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Settings, Shape

LAMBDA = Parameter(
    "lambda",
    N_("Regularization strength (lambda)"),
    N_("Larger values shrink the coefficients more, which gives a simpler model."),
    "number",
    None,
    low=1e-15,
    high=1e9,
    log=True,
    automatic=lambda shape: 1 / shape.rows,
    search=lambda shape: (1e-5 / shape.rows, 1e5 / shape.rows),
    grid=lambda shape: [10.0**power / shape.rows for power in range(-5, 6)],
)
PENALTY = Parameter(
    "penalty",
    N_("Regularization"),
    N_("Ridge shrinks every coefficient; lasso sets the least useful ones to zero."),
    "choice",
    "ridge",
    choices=(Choice("ridge", N_("Ridge")), Choice("lasso", N_("Lasso"))),
    grid=2,
)
EPSILON = Parameter(
    "epsilon",
    N_("Epsilon"),
    N_("Errors smaller than this, in the units of the response, are ignored while training."),
    "number",
    None,
    low=0,
    high=1e30,
    log=True,
    automatic=lambda shape: shape.spread / 10,
    search=lambda shape: (1e-3 * shape.spread, 1e2 * shape.spread),
    grid=lambda shape: [shape.spread / part for part in (100, 10, 2)],
)


def root_scale(shape: Shape, factor: float = 1.0) -> float:
    """A multiple of the root of the number of columns, to two significant digits."""
    return float(f"{factor * math.sqrt(shape.features):.2g}")


KERNEL_SCALE = Parameter(
    "kernel_scale",
    N_("Kernel scale"),
    N_("The distance over which rows count as alike. Smaller values follow finer detail."),
    "number",
    None,
    low=1e-9,
    high=1e12,
    log=True,
    automatic=lambda shape: math.sqrt(shape.features),
    search=lambda shape: (1e-3, 1e3),
    grid=lambda shape: [math.sqrt(shape.features) * factor for factor in (0.25, 0.5, 1, 2, 4)],
)


def pair_count(shape: Shape) -> int:
    """The machines of a one-against-one model; regression has one."""
    return max(shape.classes * (shape.classes - 1) // 2, 1)


def pair_rows(shape: Shape) -> float:
    """The rows that each of those machines learns from, if the classes are of one size."""
    return 2 * shape.rows / max(shape.classes, 2)


def margin_seconds(shape: Shape) -> float:
    """The time of a linear support vector machine."""
    rows = pair_rows(shape)
    rank = min(rows, shape.features)
    # Up to a rank of 200 the solver takes Newton steps, or few rows in pairs; beyond it, passes over the rows.
    if rows <= 200 and rows < shape.features:
        return pair_count(shape) * (3e-4 + 5e-9 * rows * shape.features)
    row = 1.5e-6 + 1e-8 * shape.features + 5e-8 * rank + 8e-10 * rank**2 if rank <= 200 else 2.5e-8 * shape.features
    return pair_count(shape) * (1e-3 + rows * row)


def penalized_seconds(loss: str, shape: Shape, settings: Settings) -> float:
    cells, rank = shape.rows * shape.features, min(shape.rows, shape.features)
    lasso = settings.get("penalty") == "lasso"
    if settings.get("solver") == "sgd":
        return (0.1 + 4e-8 * cells) * (pair_count(shape) if loss == "svm" else 1)
    if loss == "least-squares":
        return 1e-3 + cells * (2e-8 if lasso else 5e-9 + 2e-11 * rank)
    if loss == "svm":
        return margin_seconds(shape) * (5 if lasso else 1)
    return (1e-3 + 4e-8 * cells + shape.classes * (1.5e-7 * shape.rows + 3e-9 * cells)) * (3 if lasso else 1)
