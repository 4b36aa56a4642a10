"""Linear models on random features that approximate a Gaussian kernel."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from learnerapp.common.i18n import N_
from learnerapp.common.messages import message
from learnerapp.common.parameters import Parameter, Settings, Shape
from learnerapp.common.tasks import Task
from learnerapp.learn.kernels.rates import NUMBER, PASS, PRODUCT
from learnerapp.learn.models.base import Algorithm, Cost, Family, Fitted, Preset, TrainingSet
from learnerapp.learn.models.linear.costs import penalized_seconds
from learnerapp.learn.models.parameters import EPSILON, KERNEL_SCALE, LAMBDA, PENALTY

FAMILY = Family("kernel", N_("Kernel Approximation"), "mdi6.sine-wave")

_EXPANDED_CELLS = 100_000_000
_FREQUENCY_CELLS = 10_000_000

_FEATURES = Parameter(
    "features",
    N_("Number of random features"),
    N_("More features come closer to a true Gaussian kernel, and take longer."),
    "integer",
    None,
    low=1,
    high=2**15,
    log=True,
    automatic=lambda shape: 2 ** math.ceil(min(math.log2(max(shape.features, 1)) + 5, 15)),
    search=lambda shape: (100, 10_000),
)
_PARAMETERS = (
    _FEATURES,
    replace(LAMBDA, grid=lambda shape: [10.0**power / shape.rows for power in range(-2, 3)]),
    KERNEL_SCALE,
    replace(PENALTY, grid=0),
)


def affordable_features(wanted: int, rows: int, columns: int) -> int:
    """No more random features than keep the expanded table and the saved model at a workable size."""
    return min(wanted, max(min(_EXPANDED_CELLS // rows, _FREQUENCY_CELLS // max(columns, 1)), 100))


def _cost(loss: str, shape: Shape, settings: Settings) -> Cost:
    count = affordable_features(settings["features"], shape.rows, shape.features)
    note = None
    if count < settings["features"]:
        note = message(
            "features-limited",
            "To fit in memory, {count} random features are used instead of {wanted}.",
            count=count,
            wanted=settings["features"],
        )
    expansion = count * ((5 * shape.rows + 10 * shape.features) * PASS + 2.5 * shape.rows * shape.features * PRODUCT)
    solving = penalized_seconds(loss, Shape(shape.rows, count, shape.classes), settings)
    return Cost(
        expansion + solving,
        NUMBER * (count * (2 * shape.rows + 2 * shape.features) + 3 * min(count, shape.rows) ** 2),
        note,
        more_seconds=expansion / 4 + solving / (4 if loss == "least-squares" else 1),
    )


def _fit(data: TrainingSet, batch: Sequence[Settings], loss: str) -> Sequence[Fitted]:
    from learnerapp.learn.models.kernel_approximation.fit import fit

    return fit(data, batch, loss)


def _algorithm(loss: str, *extra: Parameter) -> Algorithm:
    return Algorithm(
        _PARAMETERS + extra,
        partial(_fit, loss=loss),
        partial(_cost, loss),
        shares=frozenset({"lambda"}),
        probabilities=lambda settings: loss == "logistic",
    )


_SVM = ("svm-kernel", N_("SVM Kernel"), N_("Close to a Gaussian SVM, and faster when there are very many rows."))

PRESETS = (
    Preset(*_SVM, Task.CLASSIFICATION, FAMILY, _algorithm("svm")),
    Preset(
        "logistic-regression-kernel",
        N_("Logistic Regression Kernel"),
        N_("Curved boundaries with class probabilities, for very many rows."),
        Task.CLASSIFICATION,
        FAMILY,
        _algorithm("logistic"),
    ),
    Preset(*_SVM, Task.REGRESSION, FAMILY, _algorithm("svm", replace(EPSILON, grid=0))),
    Preset(
        "least-squares-kernel",
        N_("Least Squares Kernel"),
        N_("A smooth curved fit by least squares, for very many rows."),
        Task.REGRESSION,
        FAMILY,
        _algorithm("least-squares"),
    ),
)
