"""The hyperparameters that several families share."""

import math
from dataclasses import replace

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Shape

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
VALIDATED_LAMBDA = replace(
    LAMBDA,
    help=N_("Larger values give a simpler model. Auto chooses by cross-validation within each fold’s training rows."),
    # Left unset, so that the fit chooses it.
    automatic=lambda shape: None,
    search=lambda shape: (1e-4, 1.0),
    grid=17,
)
PENALTY = Parameter(
    "penalty",
    N_("Regularization"),
    N_("Ridge shrinks every coefficient; lasso sets the least useful ones to zero."),
    "choice",
    "ridge",
    choices=(Choice("ridge", N_("Ridge (L2)")), Choice("lasso", N_("Lasso (L1)"))),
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
