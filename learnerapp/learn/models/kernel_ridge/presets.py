"""Kernel Ridge."""

from collections.abc import Sequence

from learnerapp.common.i18n import N_
from learnerapp.common.messages import message
from learnerapp.common.parameters import Choice, Parameter, Settings, Shape
from learnerapp.common.tasks import BOTH_TASKS
from learnerapp.learn.kernels.rates import CALL, NUMBER, PASS, PRODUCT
from learnerapp.learn.models.base import Algorithm, Cost, Fitted, Preset, TrainingSet
from learnerapp.learn.models.gaussian_process.presets import EXACT_ROWS, LANDMARKS
from learnerapp.learn.models.kernel_approximation.presets import FAMILY

STEPS, SAMPLED_ROWS = 20, 128

_PARAMETERS = (
    Parameter(
        "kernel",
        N_("Kernel function"),
        N_("Matern 5/2 gives the smoothest model, and exponential the roughest."),
        "choice",
        "matern-52",
        choices=(
            Choice("matern-52", N_("Matern 5/2")),
            Choice("matern-32", N_("Matern 3/2")),
            Choice("exponential", N_("Exponential")),
        ),
        grid=3,
    ),
    Parameter(
        "evenness",
        N_("Evenness of the predictors"),
        N_("The model learns how much each predictor counts. Larger values keep them closer to counting alike."),
        "number",
        2.0,
        low=0.01,
        high=1e4,
        log=True,
        search=lambda shape: (0.1, 100),
        grid=lambda shape: (0.3, 2.0, 10.0),
    ),
    Parameter(
        "noise_ratio",
        N_("Noise over signal"),
        N_("The ridge penalty: larger values give a smoother model. Auto chooses by maximum likelihood."),
        "number",
        None,
        low=1e-9,
        high=1e6,
        log=True,
        automatic=lambda shape: None,
        search=lambda shape: (1e-4, 10),
    ),
)


def _cost(shape: Shape, settings: Settings) -> Cost:
    rows, sampled, width = shape.rows, min(shape.rows, SAMPLED_ROWS), shape.features + shape.classes
    kept = rows if rows <= EXACT_ROWS else LANDMARKS
    step = 20 * CALL + sampled * (10 * width + 30 * sampled) * PASS + 3 * sampled**2 * width * PRODUCT
    solving = rows**3 / 6 if kept == rows else rows * kept**2
    note = message(
        "kernel-ridge-landmarks", "The kernel is approximated from {count} of the training rows.", count=LANDMARKS
    )
    return Cost(
        STEPS * step + rows * kept * (3 * PASS + width * PRODUCT) + solving * PRODUCT,
        NUMBER * (3 * kept**2 + 4 * rows * width),
        note if kept < rows else None,
    )


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.kernel_ridge.fit import fit

    return [fit(data, settings) for settings in batch]


_ALGORITHM = Algorithm(_PARAMETERS, _fit, _cost, probabilities=lambda settings: False)

PRESETS = tuple(
    Preset(
        "kernel-ridge",
        N_("Kernel Ridge"),
        N_("A smooth model that learns how much each predictor counts. Strong on measured and simulated data."),
        task,
        FAMILY,
        _ALGORITHM,
        in_matlab=False,
    )
    for task in BOTH_TASKS
)
