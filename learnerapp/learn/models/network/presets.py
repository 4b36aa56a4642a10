"""Fully connected neural networks."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Settings, Shape
from learnerapp.common.tasks import BOTH_TASKS
from learnerapp.learn.kernels.rates import CALL, NUMBER, PASS, PRODUCT, VECTOR
from learnerapp.learn.models.base import Algorithm, Cost, Family, Fitted, Preset, TrainingSet
from learnerapp.learn.models.parameters import LAMBDA

FAMILY = Family("neural-network", N_("Neural Networks"), "mdi6.graph-outline")

UNITS = Parameter(
    "units",
    N_("First layer size"),
    N_("More units can follow more detail, and overfit more easily."),
    "integer",
    10,
    low=1,
    high=2000,
    log=True,
    search=lambda shape: (1, 300),
)
_PARAMETERS = (
    Parameter(
        "layers",
        N_("Number of layers"),
        N_("The hidden layers between the predictors and the response."),
        "integer",
        1,
        low=1,
        high=3,
        search=lambda shape: (1, 3),
    ),
    replace(UNITS, grid=lambda shape: (3, 10, 25, 100)),
    replace(UNITS, id="units_2", label=N_("Second layer size"), only_when=("layers", (2, 3))),
    replace(UNITS, id="units_3", label=N_("Third layer size"), only_when=("layers", (3,))),
    Parameter(
        "activation",
        N_("Activation"),
        N_("The bend in each unit. ReLU gives straight pieces; tanh and sigmoid give smooth curves."),
        "choice",
        "relu",
        choices=(Choice("relu", N_("ReLU")), Choice("tanh", N_("Tanh")), Choice("sigmoid", N_("Sigmoid"))),
        grid=lambda shape: ("relu", "tanh"),
    ),
    replace(
        LAMBDA,
        default=0.0,
        low=0,
        automatic=None,
        grid=lambda shape: [10.0**power / shape.rows for power in range(-2, 2)],
    ),
    Parameter(
        "iterations",
        N_("Iteration limit"),
        N_("Training stops after this many steps, or sooner if the fit no longer improves."),
        "integer",
        1000,
        low=1,
        high=100_000,
        log=True,
    ),
)


def hidden_sizes(settings: Settings) -> list[int]:
    return [settings[id] for id in ("units", "units_2", "units_3")[: settings["layers"]]]


def finds_axes(rows: int, columns: int) -> bool:
    """Whether it pays to look for the fewest axes that span the rows, and to train on those."""
    return min(rows, columns) <= 500 or columns >= 2 * rows


def _cost(shape: Shape, settings: Settings) -> Cost:
    rank = min(shape.rows, shape.features)
    turned = finds_axes(shape.rows, shape.features)
    sizes = [rank if turned else shape.features, *hidden_sizes(settings), max(shape.classes, 1)]
    turning = turned * shape.rows * shape.features * (10 * PASS + 3 * rank * PRODUCT)
    weights = sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))
    row = (weights + 7 * sum(sizes[1:])) * VECTOR + sizes[-1] * PASS
    step = 1.2 * CALL + 15 * weights * PASS + shape.rows * row
    # A network with weights to spare fits every row and stops: after 100 steps, or 1,000 on collinear columns.
    ample = weights > shape.rows * (0.6 if shape.classes else 5)
    steps = min(settings["iterations"], 300) if ample and not settings["lambda"] else settings["iterations"]
    return Cost(turning + steps * step, NUMBER * (32 * weights + shape.rows * (4 * shape.features + 2 * sizes[-1])))


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.network.fit import fit

    return fit(data, batch)


_ALGORITHM = Algorithm(_PARAMETERS, _fit, _cost)
_KINDS = (
    ("narrow", N_("Narrow Neural Network"), N_("One layer of 10 units, for simple curves."), 1, 10),
    ("medium", N_("Medium Neural Network"), N_("One layer of 25 units, for moderate detail."), 1, 25),
    ("wide", N_("Wide Neural Network"), N_("One layer of 100 units, for fine detail and many rows."), 1, 100),
    ("bilayered", N_("Bilayered Neural Network"), N_("Two layers of 10 units, for patterns built on patterns."), 2, 10),
    ("trilayered", N_("Trilayered Neural Network"), N_("Three layers of 10 units, the deepest on offer."), 3, 10),
)

PRESETS = tuple(
    Preset(f"{id}-neural-network", name, guidance, task, FAMILY, _ALGORITHM, {"layers": layers, "units": units})
    for task in BOTH_TASKS
    for id, name, guidance, layers, units in _KINDS
)
