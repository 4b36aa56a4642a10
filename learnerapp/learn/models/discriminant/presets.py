"""Discriminant analysis: each class is a Gaussian cloud."""

from collections.abc import Sequence

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Settings, Shape
from learnerapp.common.tasks import Task
from learnerapp.learn.kernels.rates import CALL, NUMBER, PASS, PRODUCT
from learnerapp.learn.models.base import Algorithm, Cost, Family, Fitted, Preset, TrainingSet

FAMILY = Family("discriminant", N_("Discriminant Analysis"), "mdi6.set-center")

SHRINKAGE = Parameter(
    "shrinkage",
    N_("Shrinkage"),
    N_("Pulls the correlations between predictors towards zero, which helps when rows are few."),
    "number",
    0.0,
    low=0,
    high=1,
    search=lambda shape: (0, 1),
    grid=lambda shape: (0.0, 0.01, 0.03, 0.1, 0.3, 0.6, 0.9),
)
_PARAMETERS = (
    Parameter(
        "boundary",
        N_("Boundary"),
        N_("Linear gives all classes one covariance. Quadratic gives each class its own."),
        "choice",
        "linear",
        choices=(Choice("linear", N_("Linear")), Choice("quadratic", N_("Quadratic"))),
        grid=2,
    ),
    Parameter(
        "covariance",
        N_("Covariance structure"),
        N_("Diagonal ignores the correlations between predictors."),
        "choice",
        "full",
        choices=(Choice("full", N_("Full")), Choice("diagonal", N_("Diagonal"))),
        grid=2,
    ),
    SHRINKAGE,
)


def covariance_cost(shape: Shape, matrices: int = 1) -> Cost:
    """The cost of estimating and factoring that many covariance matrices from the rows."""
    cells = shape.rows * shape.features
    rank = min(shape.features, shape.rows / matrices)
    seconds = 12 * matrices * CALL + 12 * cells * PASS + (3 * cells * rank + 15 * matrices * rank**3) * PRODUCT
    return Cost(seconds, 4 * NUMBER * (cells + matrices * rank * shape.features))


def _cost(shape: Shape, settings: Settings) -> Cost:
    return covariance_cost(shape, shape.classes if settings["boundary"] == "quadratic" else 1)


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.discriminant.fit import fit

    return fit(data, batch)


_ALGORITHM = Algorithm(_PARAMETERS, _fit, _cost, compiled=False)

PRESETS = tuple(
    Preset(id, name, guidance, Task.CLASSIFICATION, FAMILY, _ALGORITHM, {"boundary": boundary}, quick=True)
    for id, name, guidance, boundary in (
        (
            "linear-discriminant",
            N_("Linear Discriminant"),
            N_("Straight boundaries between classes. Fast, stable and easy to interpret."),
            "linear",
        ),
        (
            "quadratic-discriminant",
            N_("Quadratic Discriminant"),
            N_("Curved boundaries, for classes that differ in spread."),
            "quadratic",
        ),
    )
)
