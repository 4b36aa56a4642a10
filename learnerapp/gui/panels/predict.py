"""Predicting with the selected model, or with one from a file."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from weakref import WeakKeyDictionary

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.types import IntArray
from learnerapp.data.assembly import blank_response_rows
from learnerapp.data.steps.replay import NewRows
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.widgets.new_rows import OpenedFile
from learnerapp.gui.widgets.parts import ElidedLabel, button, column, holder, set_role
from learnerapp.gui.widgets.predictor import Predictor
from learnerapp.gui.widgets.stage import Stage
from learnerapp.learn.final_model import FinalModel
from learnerapp.session.finishing import chosen_cards, describe_chosen, retraining, untrained_responses
from learnerapp.session.project import Project
from learnerapp.session.session import LiveSession
from learnerapp.session.training import train_without
from learnerapp.study.external_rows import needs_for_predicting
from learnerapp.study.study import Card, Study

_last_rows: WeakKeyDictionary[Project, tuple[object, OpenedFile | None, bool]] = WeakKeyDictionary()
"""Panels are made anew for other data or another response, and go on with the same rows. No file keeps them."""


def predict_new_data(context: Context) -> None:
    context.open_panel("predict", "ask")


def predict_with_model(context: Context, model: FinalModel, name: str) -> None:
    context.show(ModelDialog(context, model, name))


class PredictPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._project, studies = context.project, context.project.studies
        self._sessions, self._blank = self._project.sessions, _blank_rows(studies)
        self._basis = studies[0].steps, studies[0].setup.predictors
        self.predictor = Predictor(context, self.background)
        text = _("Rows Without a Response ({count})").format(count=len(self._blank))
        self.blank_button = button(text, self._use_blank_rows, "mdi6.help-box-outline", "flat")
        self.predictor.sources.insertWidget(0, self.blank_button)
        self.blank_button.setVisible(len(self._blank) > 0)
        self.stage = Stage(self.predictor)
        self._finishing = self.background(self._use, lambda error: self.stage.show_message(str(error)))
        self._planning = self.background(self.predictor.file.set_needs, context.report)
        self.setLayout(column(self.stage))
        basis, opened, own = _last_rows.get(self._project, (None, None, False))
        if opened:
            self.predictor.file.resume(opened if basis == self._basis else replace(opened, reading=None))
        elif own and len(self._blank):
            self._use_blank_rows()

    def receive(self, argument: object) -> None:
        if len(self._blank) and not self.predictor.has_rows:
            self._use_blank_rows()
        else:
            self.predictor.choose_file()

    def dispose(self) -> None:
        _last_rows[self._project] = self._basis, self.predictor.file.opened, self.predictor.own_rows is not None
        super().dispose()

    def refresh(self) -> None:
        study, card, studies = self.session.study, self.card, [session.study for session in self._sessions]
        self._planning.request(self._basis, lambda activity: needs_for_predicting(studies))
        awaited = [card if session is self.session else session.card for session in self._sessions]
        if training := [each.title for each in awaited if each and each.running]:
            self._wait(_("Waiting for {models} to be trained.").format(models=listing(training)))
        elif card is None or card.result is None:
            self._wait(_("Select a trained model to predict with it."))
        else:
            chosen = self._chosen()
            retrain, about = retraining(chosen), describe_chosen(chosen) if len(studies) > 1 else ""
            if self._finishing.request(
                ([(own.number, own.result, own.threshold) for _session, own in chosen], study.test_files),
                lambda activity: (card.title, about, retrain(activity)),
                _("Retraining on all data"),
            ):
                self.predictor.set_model(None)
            missing = untrained_responses(self._sessions)
            text = _("These responses have no trained model, and are not predicted: {names}.")
            self.predictor.warning.set([text.format(names=listing(missing, 20))] if missing else [], "warning")
            self.predictor.retrain_without = self._retrain_without
            self.stage.show_background(self._finishing, self.refresh)
            self.predictor.refresh()

    def _chosen(self) -> list[tuple[LiveSession, Card]]:
        return [(s, (self.card or own) if s is self.session else own) for s, own in chosen_cards(self._sessions)]

    def _wait(self, text: str) -> None:
        self._finishing.forget()
        self.predictor.set_model(None)
        self.stage.show_message(text)

    def _use(self, finished: tuple[str, str, FinalModel]) -> None:
        title, about, model = finished
        self.predictor.set_model(
            model, _title(title, model) if not about else _("A model for each response, trained on all rows"), about
        )
        self.stage.show_content()

    def _use_blank_rows(self) -> None:
        table = self.session.study.table
        self.predictor.use_own_rows(lambda: NewRows(replace(table.take(self._blank), notices=()), finished=True))

    def _retrain_without(self, names: set[str]) -> None:
        train_without(self._chosen(), names)
        if self.pinned:
            self.context.notify(_("This tab stays on its model. Unpin it to predict with the new one."))
        self.context.refresh_now()


def _blank_rows(studies: Sequence[Study]) -> IntArray:
    lacking = (blank_response_rows(s.table, s.setup) for s in studies if len(s.dataset) < len(s.table))
    return reduce(np.union1d, lacking, np.zeros(0, np.int64))


def _title(name: str, model: FinalModel) -> str:
    return _("{model}, trained on all {rows} rows").format(model=name, rows=model.rows)


class ModelDialog(Dialog):
    """It needs no session."""

    def __init__(self, context: Context, model: FinalModel, name: str) -> None:
        super().__init__(context, f"{_('Predict')} – {name}", _("Close"))
        self.cancel.hide()
        self.ok.setAutoDefault(False)
        set_role(self.ok, "")
        needs = ElidedLabel("muted")
        needs.setText(
            _("It predicts {response} from: {columns}").format(
                response=listing((variable.name for variable in model.needs.responses), 10),
                columns=listing((variable.name for variable in model.needs.predictors), 40),
            )
        )
        self.predictor = Predictor(context, self.background)
        self.predictor.file.set_needs(model.needs)
        if model.others:
            each = (f"{own.response.name}: {_(own.recipe.preset.name)} · {_score(own)}" for own in model.each)
            self.predictor.set_model(model, _("A model for each response, trained on all rows"), "; ".join(each))
        else:
            self.predictor.set_model(model, f"{_title(_(model.recipe.preset.name), model)} · {_score(model)}")
        context.changed.connect(self.predictor.refresh)
        body = holder(column(self.predictor), "surface")
        self.lay_out(needs, body, width=1100, height=640, grow=body)


def _score(model: FinalModel) -> str:
    metric = model.metric
    return _("validation {metric} {score}").format(
        metric=_(metric.name), score=metric.show(model.validation[metric.id])
    )
