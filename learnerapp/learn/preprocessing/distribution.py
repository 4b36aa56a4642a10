"""The option that makes skewed predictors more nearly normal."""

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Settings
from learnerapp.common.types import FloatArray
from learnerapp.learn.preprocessing.base import OFF, OFF_CHOICE, Curve
from learnerapp.learn.preprocessing.clipping import CLIP, LOG, Clipping
from learnerapp.learn.preprocessing.power import Power
from learnerapp.learn.preprocessing.quantiles import Quantiles

TRANSFORM = Parameter(
    "transform",
    N_("Reduce skew"),
    N_(
        "Makes each numeric predictor more nearly normal, so that a long tail does not dominate. A power keeps its "
        "shape smooth; quantiles keep only its order, and tame outliers too. Clipping only holds outliers back."
    ),
    "choice",
    OFF,
    choices=(
        OFF_CHOICE,
        Choice("power", Power.name),
        Choice("quantile", Quantiles.name),
        Choice(CLIP, Clipping.name),
        Choice(LOG, N_("Clip outliers, and take logs of skewed predictors")),
    ),
)


def learn_curve(numbers: FloatArray, settings: Settings) -> Curve | None:
    return Power.learn(numbers, settings) or Quantiles.learn(numbers, settings) or Clipping.learn(numbers, settings)
