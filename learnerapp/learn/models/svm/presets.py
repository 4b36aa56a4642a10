"""Support vector machines."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from learnerapp.common.i18n import N_
from learnerapp.common.messages import message
from learnerapp.common.parameters import Choice, Parameter, Settings, Shape
from learnerapp.common.tasks import BOTH_TASKS, Task
from learnerapp.learn.kernels.rates import CALL, NUMBER, PASS, PRODUCT
from learnerapp.learn.models.base import Algorithm, Cost, Family, Fitted, Preset, TrainingSet
from learnerapp.learn.models.parameters import (
    EPSILON,
    KERNEL_SCALE,
    root_scale,
)
from learnerapp.learn.models.svm.costs import margin_seconds, pair_count, pair_rows

FAMILY = Family("svm", N_("Support Vector Machines"), "mdi6.vector-line")

CACHED_ROWS = 5000
"""Up to this many rows, a machine keeps its whole kernel matrix."""
EXACT_ROWS = 100_000
"""Above this many training rows, the kernel is approximated through landmark rows."""
_LANDMARK_CELLS = 100_000_000

_KERNEL = Parameter(
    "kernel",
    N_("Kernel function"),
    N_("The kind of curve that the model can follow."),
    "choice",
    "gaussian",
    choices=(
        Choice("linear", N_("Linear")),
        Choice("quadratic", N_("Quadratic")),
        Choice("cubic", N_("Cubic")),
        Choice("gaussian", N_("Gaussian")),
    ),
)


def landmark_count(rows: int) -> int:
    return max(min(2000, _LANDMARK_CELLS // rows), 100)


def _box_unit(shape: Shape) -> float:
    return 1.0 if shape.classes else shape.spread


def _box(task: Task, powers: range) -> Parameter:
    classifies = task is Task.CLASSIFICATION
    return Parameter(
        "box",
        N_("Box constraint"),
        N_("The price of an error on a training row. Larger values follow the training rows more closely."),
        "number",
        1.0 if classifies else None,
        low=1e-9 if classifies else 1e-30,
        high=1e9 if classifies else 1e30,
        log=True,
        automatic=None if classifies else _box_unit,
        search=lambda shape: (1e-3 * _box_unit(shape), 1e3 * _box_unit(shape)),
        grid=lambda shape: [10.0**power * _box_unit(shape) for power in powers],
    )


def _cost(shape: Shape, settings: Settings) -> Cost:
    table = NUMBER * shape.rows * (4 * shape.features + 2 * shape.classes + 30)
    if settings["kernel"] == "linear":
        return Cost(margin_seconds(shape), table, more_seconds=margin_seconds(shape))
    rows = pair_rows(shape)
    if shape.rows > EXACT_ROWS:
        count = landmark_count(shape.rows)
        note = message(
            "svm-landmarks",
            "Above {limit} rows, the kernel is approximated through {count} rows chosen at random. "
            "Every row still takes part in the fit.",
            limit=EXACT_ROWS,
            count=count,
        )
        seconds = pair_count(shape) * rows * count * (20 * PASS + 1.5 * count * PRODUCT)
        return Cost(seconds, table + 1.2 * NUMBER * shape.rows * count, note, more_seconds=seconds)
    hardness = min(max(settings["box"] / _box_unit(shape), 1), 1e4) ** 0.4
    visits = hardness * (0.7 if settings["kernel"] == "gaussian" else 3)
    per_pair = (2.5 + visits) * PASS + shape.features * PRODUCT
    each = 20 * CALL + 15 * rows * shape.features * PASS + rows**2 * per_pair
    seconds = pair_count(shape) * each
    return Cost(
        seconds,
        table + 1.25 * NUMBER * min(shape.rows, CACHED_ROWS) ** 2,
        more_seconds=seconds * (0.5 if rows <= CACHED_ROWS else 1),
        # Every row may be a support vector.
        more_bytes=NUMBER * shape.rows * (shape.features + 2 * shape.classes),
    )


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.svm.fit import fit

    return fit(data, batch)


def _algorithm(task: Task, kernel: str) -> Algorithm:
    """The kernels differ in their default grids: under a linear one, the scale only repeats the box."""
    powers, factors = range(-2, 3), [0.5, 1, 2, 4]
    scale = KERNEL_SCALE
    if kernel == "linear":
        powers, scale = range(-3, 4), replace(scale, grid=0)
    elif kernel == "gaussian":
        powers = range(-2, 4) if task is Task.CLASSIFICATION else range(-1, 3)
        scale = replace(scale, grid=lambda shape: [root_scale(shape, 2.0**power) for power in range(-3, 4)])
    else:
        scale = replace(scale, grid=lambda shape: [math.sqrt(shape.features) * factor for factor in factors])
    return Algorithm(
        (_KERNEL, _box(task, powers), scale, *([EPSILON] if task is Task.REGRESSION else [])),
        _fit,
        _cost,
        shares=frozenset({"box", "kernel_scale"} | ({"epsilon"} if task is Task.REGRESSION else set())),
        probabilities=lambda settings: False,
    )


_KINDS = (
    ("linear-svm", N_("Linear SVM"), N_("A straight fit with the widest margin."), "linear", None),
    ("quadratic-svm", N_("Quadratic SVM"), N_("Follows curves with a single bend."), "quadratic", None),
    ("cubic-svm", N_("Cubic SVM"), N_("Follows curves with more than one bend."), "cubic", None),
    (
        "fine-gaussian-svm",
        N_("Fine Gaussian SVM"),
        N_("Follows very fine detail, and needs many rows to do it well."),
        "gaussian",
        0.25,
    ),
    (
        "medium-gaussian-svm",
        N_("Medium Gaussian SVM"),
        N_("Follows smooth curves of any shape. Often among the most accurate."),
        "gaussian",
        1.0,
    ),
    ("coarse-gaussian-svm", N_("Coarse Gaussian SVM"), N_("Follows only broad, gentle curves."), "gaussian", 4.0),
)

PRESETS = tuple(
    Preset(
        id,
        name,
        guidance,
        task,
        FAMILY,
        _algorithm(task, kernel),
        {"kernel": kernel},
        {"kernel_scale": partial(root_scale, factor=factor)} if factor else {},
    )
    for task in BOTH_TASKS
    for id, name, guidance, kernel, factor in _KINDS
)
