"""The guess that every other model has to beat."""

from collections.abc import Sequence

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Settings
from learnerapp.common.tasks import Task
from learnerapp.learn.kernels.rates import CALL, PASS
from learnerapp.learn.models.base import Algorithm, Cost, Family, Fitted, Preset, TrainingSet

FAMILY = Family("baseline", N_("Baseline"), "mdi6.minus")


def _fit(data: TrainingSet, batch: Sequence[Settings]) -> Sequence[Fitted]:
    from learnerapp.learn.models.baseline.fit import fit

    return fit(data, batch)


_ALGORITHM = Algorithm(
    (),
    _fit,
    lambda shape, settings: Cost(10 * CALL + 10 * shape.rows * PASS),
    compiled=False,
)
_GUIDANCE = {
    Task.CLASSIFICATION: N_("Always guesses the commonest class. A useful model must beat it."),
    Task.REGRESSION: N_("Always guesses the mean. A useful model must beat it."),
}

PRESETS = tuple(
    Preset("baseline", N_("Baseline"), guidance, task, FAMILY, _ALGORITHM, quick=True, in_matlab=False)
    for task, guidance in _GUIDANCE.items()
)
