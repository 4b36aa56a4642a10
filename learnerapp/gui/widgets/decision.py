"""The positive class and a model's decision threshold."""

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Parameter, Value, literal_choices
from learnerapp.gui.context import Context
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.session import cards
from learnerapp.study.study import Card

_THRESHOLD = Parameter(
    "threshold",
    N_("Decision threshold"),
    N_("The positive class is predicted from this score upward. It is saved with the model. Clear it to reset."),
    "number",
    None,
    automatic=lambda shape: None,
)


class DecisionForm(ParameterForm):
    """It is hidden unless there are two classes."""

    def __init__(self, context: Context, stacked: bool = False, with_threshold: bool = True) -> None:
        super().__init__(stacked)
        self._session, self._with_threshold = context.session, with_threshold
        self._card: Card | None = None
        self.edited.connect(self._apply)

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
        self.set(
            (positive, _THRESHOLD) if card.result and self._with_threshold else (positive,),
            {"threshold": card.threshold},
        )

    def _apply(self, id: str, value: Value) -> None:
        if id == "positive":
            cards.set_positive_class(self._session, str(value))
        elif self._card:
            cards.set_threshold(self._session, self._card, None if value is None else float(value))
