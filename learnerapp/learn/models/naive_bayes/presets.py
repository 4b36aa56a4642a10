"""Naive Bayes: predictors are taken as independent within each class."""

from collections.abc import Sequence

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Settings, Shape
from learnerapp.common.tasks import Task
from learnerapp.learn.kernels.rates import CALL, NUMBER, PASS, SORT
from learnerapp.learn.models.base import Algorithm, Cost, Family, Fitted, Preset, TrainingSet

FAMILY = Family("naive-bayes", N_("Naive Bayes"), "mdi6.chart-bell-curve")

_PARAMETERS = (
    Parameter(
        "distribution",
        N_("Distribution of numeric predictors"),
        N_("Gaussian fits one bell curve to each class. Kernel follows any shape."),
        "choice",
        "gaussian",
        choices=(Choice("gaussian", N_("Gaussian")), Choice("kernel", N_("Kernel"))),
        grid=2,
    ),
    Parameter(
        "width",
        N_("Relative kernel width"),
        N_("A multiple of the width that is worked out for each predictor and class. Wider is smoother."),
        "number",
        1.0,
        low=1e-3,
        high=1e3,
        log=True,
        only_when=("distribution", ("kernel",)),
        search=lambda shape: (0.1, 10),
        grid=9,
    ),
)


def _cost(shape: Shape, settings: Settings) -> Cost:
    cells = shape.rows * shape.features
    per_cell = (6 + 0.7 * shape.classes) * PASS
    if settings["distribution"] == "kernel":
        curves = min(shape.rows, 70 * shape.classes)
        per_cell += (1 - shape.dummy_share) * (3 * SORT + 1.2 * curves * PASS)
    return Cost(7 * shape.classes * CALL + cells * per_cell, 7 * NUMBER * cells)


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.naive_bayes.fit import fit

    return fit(data, batch)


_ALGORITHM = Algorithm(_PARAMETERS, _fit, _cost)

PRESETS = (
    Preset(
        "gaussian-naive-bayes",
        N_("Gaussian Naive Bayes"),
        N_("One bell curve for each predictor and class. Very fast, and needs few rows."),
        Task.CLASSIFICATION,
        FAMILY,
        _ALGORITHM,
        quick=True,
    ),
    Preset(
        "kernel-naive-bayes",
        N_("Kernel Naive Bayes"),
        N_("Follows predictors that are skewed or have several peaks."),
        Task.CLASSIFICATION,
        FAMILY,
        _ALGORITHM,
        {"distribution": "kernel"},
    ),
)
