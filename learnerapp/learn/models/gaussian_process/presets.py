"""Gaussian process regression."""

from collections.abc import Sequence
from dataclasses import replace

from learnerapp.common.i18n import N_
from learnerapp.common.messages import message
from learnerapp.common.parameters import Choice, Parameter, Settings, Shape
from learnerapp.common.tasks import Task
from learnerapp.learn.kernels.rates import CALL, NUMBER, PASS, PRODUCT
from learnerapp.learn.models.base import Algorithm, Cost, Family, Fitted, Preset, TrainingSet
from learnerapp.learn.models.parameters import KERNEL_SCALE

FAMILY = Family("gpr", N_("Gaussian Process Regression"), "mdi6.chart-bell-curve")

LIKELIHOOD_ROWS = 2000
"""The hyperparameters come from at most this many rows."""
EXACT_ROWS = 8000
"""Above this many rows, the kernel is approximated through landmark rows."""
LANDMARKS = 1500


def is_rough(rows: int, settings: Settings) -> bool:
    """Whether even the last steps of the search for the hyperparameters would be too slow if they were exact."""
    return rows > (1200 if settings["isotropic"] else 500)


def _by_likelihood(shape: Shape) -> None:
    """Left unset, so that the fit estimates it."""


_PARAMETERS = (
    Parameter(
        "kernel",
        N_("Kernel function"),
        N_("How smooth the fit is, from squared exponential (smoothest) to exponential (roughest)."),
        "choice",
        "squared-exponential",
        choices=(
            Choice("squared-exponential", N_("Squared exponential")),
            Choice("rational-quadratic", N_("Rational quadratic")),
            Choice("matern-52", N_("Matern 5/2")),
            Choice("matern-32", N_("Matern 3/2")),
            Choice("exponential", N_("Exponential")),
        ),
        grid=5,
    ),
    Parameter(
        "basis",
        N_("Basis function"),
        N_("The trend that predictions return to, far from the training rows."),
        "choice",
        "constant",
        choices=(Choice("zero", N_("Zero")), Choice("constant", N_("Constant")), Choice("linear", N_("Linear"))),
        grid=lambda shape: ("constant", "linear"),
    ),
    Parameter(
        "isotropic",
        N_("One length scale for all predictors"),
        N_("Turn this off to estimate a scale for each predictor, which is slower and can ignore useless ones."),
        "switch",
        True,
        grid=lambda shape: (True, False) if 1 < shape.features <= 50 else (True,),
    ),
    replace(
        KERNEL_SCALE,
        help=N_("The distance over which rows count as alike. Auto finds the most likely value."),
        automatic=_by_likelihood,
        only_when=("isotropic", (True,)),
        search=lambda shape: (0.03 * shape.features**0.5, 30 * shape.features**0.5),
        grid=0,
    ),
    Parameter(
        "noise",
        N_("Noise standard deviation"),
        N_("The scatter of the response around the fit, in its own units. Auto finds the most likely value."),
        "number",
        None,
        low=1e-30,
        high=1e30,
        log=True,
        automatic=_by_likelihood,
        search=lambda shape: (0.01 * shape.spread, 2 * shape.spread),
    ),
)


def _cost(shape: Shape, settings: Settings) -> Cost:
    rows = min(shape.rows, LIKELIHOOD_ROWS)
    exact = rows**3 * PRODUCT * (0.3 if is_rough(rows, settings) else 1)
    step = 30 * CALL + 3 * rows**2 * PASS + rows**3 * PRODUCT / 6
    scouting = 4000 * CALL + 2 * exact
    if settings["isotropic"]:
        seconds = scouting + 4 * step + 5 * rows**2 * shape.features * PRODUCT
    else:
        by_column = 4 * rows * shape.features * (rows + min(rows, shape.features)) * PRODUCT
        seconds = 3 * scouting + 15 * (step + exact / 2 + by_column)
    size, note = 5 * rows**2, None
    if shape.rows > EXACT_ROWS:
        seconds += shape.rows * LANDMARKS * (10 * PASS + 2.5 * (LANDMARKS + shape.features) * PRODUCT)
        note = message(
            "gpr-landmarks",
            "The kernel's settings come from {subset} rows chosen at random, and the kernel is approximated through "
            "{count} of them. Every row still takes part in the fit.",
            subset=LIKELIHOOD_ROWS,
            count=LANDMARKS,
        )
    elif shape.rows > LIKELIHOOD_ROWS:
        seconds += shape.rows**2 * (10 * PASS + (shape.rows / 3 + 2 * shape.features) * PRODUCT)
        size = max(size, shape.rows**2)
        note = message(
            "gpr-subset",
            "The kernel's settings come from {subset} rows chosen at random. The fit itself uses every row.",
            subset=LIKELIHOOD_ROWS,
        )
    return Cost(seconds, NUMBER * (size + 8 * shape.rows * shape.features), note)


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.gaussian_process.fit import fit

    return fit(data, batch)


_ALGORITHM = Algorithm(_PARAMETERS, _fit, _cost)

_ISOTROPIC = tuple(
    Preset(f"{kernel}-gpr", name, guidance, Task.REGRESSION, FAMILY, _ALGORITHM, {"kernel": kernel})
    for kernel, name, guidance in (
        (
            "squared-exponential",
            N_("Squared Exponential GPR"),
            N_("A very smooth fit. Often the most accurate on small tables."),
        ),
        ("matern-52", N_("Matern 5/2 GPR"), N_("A smooth fit that allows sharper turns.")),
        ("exponential", N_("Exponential GPR"), N_("A rough fit that can follow sudden changes.")),
        ("rational-quadratic", N_("Rational Quadratic GPR"), N_("A smooth fit with both broad and fine detail.")),
    )
)
PRESETS = (
    *_ISOTROPIC,
    Preset(
        "ard-gpr",
        N_("ARD GPR"),
        N_("Learns a length scale for each predictor, and so ignores useless ones. Slower, and often more accurate."),
        Task.REGRESSION,
        FAMILY,
        _ALGORITHM,
        {"kernel": "matern-52", "isotropic": False},
        in_matlab=False,
    ),
)
