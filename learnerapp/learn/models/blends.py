"""The two presets that fit nothing themselves, but blend other models."""

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter
from learnerapp.common.tasks import BOTH_TASKS
from learnerapp.learn.models.base import Algorithm, Family, Preset

AUTO, BLEND = "auto", "blend"
FAMILY = Family("blend", N_("Blends"), "mdi6.creation")

EFFORT = Parameter(
    "effort",
    N_("Effort"),
    N_("How many models Auto tries. On a large table it leaves out those that would take too long."),
    "choice",
    "normal",
    choices=(Choice("quick", N_("Quick")), Choice("normal", N_("Normal")), Choice("thorough", N_("Thorough"))),
    grid=3,
)
_KINDS = (
    (
        AUTO,
        N_("Auto (Blend)"),
        N_("Trains several strong models that suit the table, and blends them. Usually the most accurate."),
        Algorithm((EFFORT,)),
    ),
    (BLEND, N_("Blend"), N_("A weighted average of the models that you picked."), Algorithm(())),
)
PRESETS = tuple(
    Preset(id, name, guidance, task, FAMILY, algorithm, in_matlab=False)
    for task in BOTH_TASKS
    for id, name, guidance, algorithm in _KINDS
)
