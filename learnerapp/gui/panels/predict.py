"""Predicting with the selected model, or with one from a file."""

from dataclasses import replace

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.data.assembly import blank_response_rows
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.widgets.parts import ElidedLabel, button, column, holder, set_role
from learnerapp.gui.widgets.predictor import Predictor
from learnerapp.gui.widgets.stage import Stage
from learnerapp.learn.final_model import FinalModel
from learnerapp.session.finishing import chosen_cards, retraining
from learnerapp.study.external_rows import needs_for_testing


def predict_new_data(context: Context) -> None:
    context.open_panel("predict", "ask")


def predict_with_model(context: Context, model: FinalModel, name: str) -> None:
    context.show(ModelDialog(context, model, name))


class PredictPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        study = context.study
        self.predictor = Predictor(
            context, self.background, replace(needs_for_testing(context.project.studies), for_testing=False)
        )
        blank = blank_response_rows(study.table, study.setup)
        text = _("Rows Without a Response ({count})").format(count=len(blank))
        self.blank_button = button(
            text, lambda: self.predictor.use_table(study.table.take(blank)), "mdi6.help-box-outline", "flat"
        )
        self.predictor.sources.addWidget(self.blank_button)
        self.blank_button.setVisible(len(blank) > 0)
        self.stage = Stage(self.predictor)
        self._finishing = self.background(self._use, lambda error: self.stage.show_message(str(error)))
        self.setLayout(column(self.stage))

    def receive(self, argument: object) -> None:
        self.predictor.choose_file()

    def refresh(self) -> None:
        study, card = self.session.study, self.card
        if card is None or card.result is None:
            self._finishing.forget()
            self.predictor.set_model(None)
            self.stage.show_message(_("Select a trained model to predict with it."))
            return
        chosen = [(s, card if s is self.session else own) for s, own in chosen_cards(self.context.project.sessions)]
        retrain = retraining(chosen)
        if self._finishing.request(
            ([(card.number, card.result) for _session, card in chosen], study.test_file),
            lambda activity: (listing(card.title for _session, card in chosen), retrain(activity)),
            _("Retraining on all data"),
        ):
            self.predictor.set_model(None)
        self.stage.show_background(self._finishing, self.refresh)
        self.predictor.refresh()

    def _use(self, finished: tuple[str, FinalModel]) -> None:
        title, model = finished
        self.predictor.set_model(model, _("{model}, trained on all {rows} rows").format(model=title, rows=model.rows))
        self.stage.show_content()


class ModelDialog(Dialog):
    """It needs no session."""

    def __init__(self, context: Context, model: FinalModel, name: str) -> None:
        super().__init__(context, f"{_('Predict')} – {name}", _("Close"))
        self.cancel.hide()
        self.ok.setAutoDefault(False)
        set_role(self.ok, "")
        metric, needs = model.metric, ElidedLabel("muted")
        needs.setText(
            _("It predicts {response} from: {columns}").format(
                response=model.response.name, columns=listing((variable.name for variable in model.predictors), 40)
            )
        )
        title = _("{model}, trained on all {rows} rows").format(model=_(model.recipe.preset.name), rows=model.rows)
        score = _("validation {metric} {score}").format(
            metric=_(metric.name), score=metric.show(model.validation[metric.id])
        )
        self.predictor = Predictor(context, self.background, model.needs)
        self.predictor.set_model(model, f"{title} · {score}")
        context.changed.connect(self.predictor.refresh)
        body = holder(column(self.predictor), "surface")
        self.lay_out(needs, body, width=1100, height=640, grow=body)
