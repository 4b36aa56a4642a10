"""The positive class and a model's decision threshold."""

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Value, literal_choices
from learnerapp.gui.context import Context
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import button, tip
from learnerapp.learn.metrics.predictions import ThresholdRule
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.session import cards
from learnerapp.study.study import Card
from learnerapp.study.thresholds import THRESHOLD, WANTED

_BY_HAND = "hand"
_GOAL = Parameter(
    "goal",
    N_("Choose it by"),
    N_(
        "Youden's index is sensitivity plus specificity minus 1. No validation row is classified by a threshold that "
        "it helped to choose."
    ),
    "choice",
    _BY_HAND,
    choices=(
        Choice(_BY_HAND, N_("Typing or dragging")),
        Choice("youden", N_("Youden's index")),
        Choice("sensitivity", N_("Wanted sensitivity")),
        Choice("specificity", N_("Wanted specificity")),
    ),
)


class DecisionForm(ParameterForm):
    """It is hidden unless there are two classes."""

    def __init__(self, context: Context, stacked: bool = False, with_threshold: bool = True) -> None:
        super().__init__(stacked)
        self._session, self._with_threshold = context.session, with_threshold
        self._card: Card | None = None
        self.edited.connect(self._apply)
        self.for_all = button(_("Use for All Models"), self._use_for_all)
        self.for_all.setToolTip(tip(_("Choose every model's threshold in this way, so that they compare fairly.")))
        self._column.addWidget(self.for_all)

    def show_card(self, card: Card | None) -> None:
        study, self._card = self._session.study, card
        self.setVisible(card is not None and len(study.dataset.classes) == 2)
        if card is None or len(study.dataset.classes) != 2:
            return
        positive = Parameter(
            "positive",
            N_("Positive class"),
            N_("The class to detect. Precision, recall, F1 and the ROC curve are about it, for every model."),
            "choice",
            study.dataset.classes[study.positive],
            choices=literal_choices(study.dataset.classes),
        )
        offered = card.result is not None and self._with_threshold
        rule = card.threshold if isinstance(card.threshold, ThresholdRule) else None
        self.set(
            (positive, THRESHOLD, _GOAL, WANTED) if offered else (positive,),
            {"goal": rule.goal, "wanted": rule.wanted} if rule else {"threshold": card.threshold},
        )
        used = card.result.validation.predictions.decision if card.result else None
        chosen = used.threshold if used and rule and used.rule == rule else None
        self.show_automatic({} if chosen is None else {"threshold": _("{value} (auto)").format(value=f"{chosen:.4g}")})
        others = (other for other in study.cards if other.recipe.preset_id != BASELINE)
        self.for_all.setVisible(offered and rule is not None and any(other.threshold != rule for other in others))

    def _apply(self, id: str, value: Value) -> None:
        if id == "positive":
            cards.set_positive_class(self._session, str(value))
        elif self._card and id == "threshold":
            cards.set_threshold(self._session, self._card, None if value is None else float(value))
        elif self._card:
            goal, wanted = str(self.values["goal"]), float(str(self.values["wanted"]))
            rule = ThresholdRule(goal) if goal == "youden" else ThresholdRule(goal, wanted)
            cards.set_threshold(self._session, self._card, None if goal == _BY_HAND else rule)

    def _use_for_all(self) -> None:
        if self._card:
            cards.set_thresholds(self._session, self._card.threshold)
