"""Predicting with the selected model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.types import IntArray
from learnerapp.data.assembly import blank_response_rows
from learnerapp.data.steps.replay import NewRows
from learnerapp.gui.context import Context
from learnerapp.gui.panels.final import FinalModelPanel
from learnerapp.gui.widgets.new_rows import OpenedFile
from learnerapp.gui.widgets.parts import button
from learnerapp.gui.widgets.predictor import Predictor
from learnerapp.learn.final_model import FinalModel
from learnerapp.session.finishing import untrained_responses
from learnerapp.session.project import Project
from learnerapp.session.training import train_without
from learnerapp.study.external_rows import needs_for_predicting
from learnerapp.study.study import Study

_last_rows: WeakKeyDictionary[Project, tuple[object, OpenedFile | None, bool]] = WeakKeyDictionary()
"""Panels are made anew for other data or another response, and go on with the same rows. No file keeps them."""


class PredictPanel(FinalModelPanel):
    def __init__(self, context: Context) -> None:
        super().__init__(context, _("Select a trained model to predict with it."))
        self._project, studies = context.project, context.project.studies
        self._blank = _blank_rows(studies)
        self._basis = studies[0].steps, studies[0].setup.predictors
        self.predictor = Predictor(context, self.background)
        text = _("Rows Without a Response ({count})").format(count=len(self._blank))
        self.blank_button = button(text, self._use_blank_rows, "mdi6.help-box-outline", "flat")
        self.predictor.sources.insertWidget(0, self.blank_button)
        self.blank_button.setVisible(len(self._blank) > 0)
        self.predictor.retrain_without = self._retrain_without
        self._planning = self.background(self.predictor.file.set_needs, context.report)
        self.lay_out(self.predictor)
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

    def set_model(self, model: FinalModel | None, title: str = "", about: str = "") -> None:
        self.predictor.set_model(model, title, about)

    def refresh(self) -> None:
        studies, missing = [session.study for session in self._sessions], untrained_responses(self._sessions)
        self._planning.request(self._basis, lambda activity: needs_for_predicting(studies))
        super().refresh()
        text = _("These responses have no trained model, and are not predicted: {names}.")
        self.predictor.warning.set([text.format(names=listing(missing, 20))] if missing else [], "warning")
        self.predictor.refresh()

    def state(self) -> dict[str, Any]:
        return {"level": self.predictor.level.value}

    def restore(self, state: dict[str, Any]) -> None:
        self.predictor.level.value = state.get("level")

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
