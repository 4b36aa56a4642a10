"""Dropout Neural Network."""

from collections.abc import Sequence
from dataclasses import replace

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Parameter, Settings, Shape
from learnerapp.common.tasks import BOTH_TASKS
from learnerapp.learn.kernels.rates import CALL, NUMBER, PASS, PRODUCT
from learnerapp.learn.models.base import Algorithm, Cost, Fitted, Preset, TrainingSet
from learnerapp.learn.models.network.presets import FAMILY, UNITS

NETWORKS, BATCH_ROWS = 4, 128
CODED_COLUMNS = 300
"""A table with more columns is taken as it is."""


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.network.dropout import fit

    return [fit(data, settings) for settings in batch]


def _cost(shape: Shape, settings: Settings) -> Cost:
    coded = shape.features <= CODED_COLUMNS
    width = shape.features * (1 + coded * settings["ranges"] * (1 - shape.dummy_share))
    units = NETWORKS * settings["units"]
    step = 10 * CALL + units * (
        width * (2 * BATCH_ROWS * PRODUCT + 3 * PASS) + BATCH_ROWS * (4 + shape.classes / 4) * PASS
    )
    coding = coded * shape.rows * width * (10 * PASS + 2 * width * PRODUCT)
    return Cost(settings["steps"] * step + coding, NUMBER * width * (shape.rows + 8 * units))


_ALGORITHM = Algorithm(
    (
        replace(UNITS, default=32, search=lambda shape: (8, 128)),
        Parameter(
            "steps",
            N_("Training steps"),
            N_("Each step learns from a few rows, drawn at random."),
            "integer",
            None,
            low=1,
            high=1_000_000,
            log=True,
            automatic=lambda shape: min(max(shape.rows // 3, 200), 5000),
            search=lambda shape: (50, 3000),
            grid=lambda shape: (100, 300, 1000),
        ),
        Parameter(
            "decay",
            N_("Weight decay"),
            N_("Larger values shrink the weights more, which gives a smoother model."),
            "number",
            None,
            low=1e-6,
            high=100,
            log=True,
            automatic=lambda shape: min(150 / shape.rows, 1),
            search=lambda shape: (0.01, 3),
            grid=lambda shape: (0.03, 0.1, 0.3, 1.0),
        ),
        Parameter(
            "dropout",
            N_("Dropout"),
            N_("The share of the units that each training row does without."),
            "number",
            0.1,
            low=0,
            high=0.9,
            search=lambda shape: (0, 0.5),
        ),
        Parameter(
            "ranges",
            N_("Ranges of each predictor"),
            N_(
                "The network is told how far a value has come through each of so many ranges. More follow finer detail."
            ),
            "integer",
            8,
            low=1,
            high=32,
            search=lambda shape: (1, 16),
        ),
    ),
    _fit,
    _cost,
)
PRESETS = tuple(
    Preset(
        "dropout-neural-network",
        N_("Dropout Neural Network"),
        N_("Averages four regularized networks that can bend sharply along each predictor. For many rows."),
        task,
        FAMILY,
        _ALGORITHM,
        in_matlab=False,
    )
    for task in BOTH_TASKS
)
