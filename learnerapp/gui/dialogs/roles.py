"""Changing a session's responses and predictors in place."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.common.tasks import Task
from learnerapp.data.overview import overview, role_labels
from learnerapp.data.problem import Setup
from learnerapp.data.summary import ColumnSummary
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.steps.hosts import Request
from learnerapp.gui.steps.session_steps import session_steps
from learnerapp.gui.widgets.parts import STRETCH, column, holder, label, row, scrolling
from learnerapp.gui.widgets.remark import Remarks
from learnerapp.gui.widgets.responses import ResponsesForm
from learnerapp.gui.widgets.ticks import TickList
from learnerapp.jobs.activity import Activity
from learnerapp.session.summaries import summaries
from learnerapp.study.revision import Change, reexamined

_Found = tuple[Setup, Sequence[object], Sequence[ColumnSummary]]


def edit_roles(context: Context) -> None:
    session_steps(context).when_idle(lambda: context.show(RolesDialog(context)))


class RolesDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, _("Response and Predictors"), _("Apply"))
        self._host, self._study = session_steps(context), context.project.studies[0]
        self._change = Change(responses=self._study.setup.targets)
        self._figures: Sequence[ColumnSummary] = ()
        self._request: Request | None = None
        self._finding = self.background(self._show, self.show_error)
        self.target, self.columns, self.notices = ResponsesForm(), TickList(_("Columns")), Remarks()
        self.target.chosen.connect(self._choose)
        self.columns.model.ticks_changed.connect(self._tick)
        side = scrolling(holder(column(label(_("What to predict"), "section"), self.target, self.notices, STRETCH)))
        side.setFixedWidth(330)
        predictors = column(label(_("Predictors"), "section"), self.columns)
        body = row(side, predictors, gap=12, grow=predictors)
        self.lay_out(body, width=1000, height=520, grow=body)
        self._find()

    def apply(self) -> bool:
        change = self._change
        if change == Change(responses=self._study.setup.targets):
            return True
        if self._request is None:
            self._request = self._host.change_roles(lambda now: change)
            self._request.on_done, self._request.on_error = self.accept, self._refused
        return False

    def done(self, result: int) -> None:
        self._withdraw()
        super().done(result)

    def _withdraw(self) -> None:
        if self._request:
            self._host.withdraw(self._request)
        self._request = None

    def _refused(self, error: LearnerError) -> None:
        self._request = None
        self.show_error(error)

    def _choose(self, responses: Mapping[str, Task | None]) -> None:
        self._change = replace(self._change, responses=responses)
        self._find()

    def _tick(self, names: list[str], on: bool) -> None:
        self._change = replace(self._change, predictors={**self._change.predictors, **dict.fromkeys(names, on)})
        self._find()

    def _find(self) -> None:
        study, change, figures = self._study, self._change, self._figures

        def work(activity: Activity) -> _Found:
            found = reexamined(study, change)
            assert found.setup is not None
            used = {*found.setup.predictors, *found.setup.targets}
            reasons = [doubt.text for doubt in found.doubts if doubt.is_repaired and not used.issuperset(doubt.columns)]
            return found.setup, [*found.left_out, *reasons], figures or summaries(activity, study.table)

        self._withdraw()
        self.show_error(None)
        self._finding.request(work, work)

    def _show(self, found: _Found) -> None:
        setup, left_out, self._figures = found
        self.target.offer(self._study.table.names, setup)
        self.notices.set(left_out)
        # With thousands of columns, both in one turn would stall the window.
        QTimer.singleShot(1, self, partial(self._show_columns, setup))

    def _show_columns(self, setup: Setup) -> None:
        if self._finding.answered:
            self.columns.model.locked, self.columns.model.ticked = set(setup.targets), set(setup.predictors)
            self.columns.set_table(overview(self._figures, role_labels(self._study.table, setup)))
