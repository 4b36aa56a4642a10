"""A model's decision threshold as users type it, and as they read it."""

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Parameter
from learnerapp.learn.metrics.predictions import GOALS, ThresholdRule
from learnerapp.study.study import Card, Study

THRESHOLD = Parameter(
    "threshold",
    N_("Decision threshold"),
    N_("The positive class is predicted from this score upward. It is saved with the model. Clear it to reset."),
    "number",
    None,
    automatic=lambda shape: None,
)
WANTED = Parameter(
    "wanted",
    N_("At least"),
    N_("As a share, such as 0.9 for 90%."),
    "number",
    0.9,
    0.01,
    1,
    only_when=("goal", GOALS[1:]),
)


def parse_threshold(given: object) -> float | ThresholdRule | None:
    """A number, "youden", "sensitivity:0.9", "specificity:0.9" or None."""
    goal, colon, wanted = str(given).strip().lower().partition(":")
    try:
        if goal not in GOALS or bool(colon) == (goal == "youden"):
            value = THRESHOLD.parse(given)
            return None if value is None else float(value)
        return ThresholdRule(goal, float(str(WANTED.parse(wanted)))) if colon else ThresholdRule(goal)
    except InputError as error:
        raise InputError(
            "bad-threshold",
            "The threshold must be a number, youden, sensitivity:0.9 or specificity:0.9 (or another share), "
            "not “{text}”.",
            text=str(given),
        ) from error


def spell_threshold(threshold: float | ThresholdRule) -> float | str:
    """What parse_threshold() takes."""
    if not isinstance(threshold, ThresholdRule):
        return threshold
    return threshold.goal if threshold.goal == "youden" else f"{threshold.goal}:{threshold.wanted!r}"


def describe_threshold(study: Study, card: Card) -> str:
    """Sentences for a summary or the Methods; empty where the model predicts by its usual rule."""
    decision = study.decision(card)
    if decision.threshold is None:
        return ""
    said = {"name": study.dataset.classes[study.positive], "threshold": f"{decision.threshold:.4g}"}
    if decision.rule is None:
        return _("Its decision threshold for {name} was {threshold}.").format(**said)
    goal = {
        "youden": _("maximize Youden's index"),
        "sensitivity": _("reach a sensitivity of {share}"),
        "specificity": _("reach a specificity of {share}"),
    }[decision.rule.goal]
    return _(
        "The decision threshold for {name}, {threshold}, was chosen on the validation predictions to {goal}, and was "
        "then applied unchanged to new rows. For the validation scores, each part of the rows was classified by a "
        "threshold chosen on the other parts."
    ).format(goal=goal.format(share=f"{100 * decision.rule.wanted:.4g}%"), **said)
