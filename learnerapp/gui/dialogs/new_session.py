"""From a file to a session: every guess is on show and can be changed, and Start is one click."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QTabWidget

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.common.tasks import Task
from learnerapp.data.building import text_column
from learnerapp.data.checks.examination import own_steps
from learnerapp.data.doubts import Unanswered
from learnerapp.data.io.options import Reading
from learnerapp.data.overview import overview, role_labels
from learnerapp.data.problem import Setup
from learnerapp.data.steps.base import Step
from learnerapp.data.steps.columns import Retype
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.rows import Exclude
from learnerapp.data.summary import ColumnSummary
from learnerapp.data.table import Table
from learnerapp.data.types.kinds import KIND_LABELS
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.steps.files import ORIGINS, Origin, other_sheets
from learnerapp.gui.steps.hosts import DraftSteps, RoleEdit, Stepped
from learnerapp.gui.steps.menus import offer_for_columns, take_step
from learnerapp.gui.steps.rereading import joined_as_answered
from learnerapp.gui.steps.sheet import Sheet
from learnerapp.gui.steps.step_list import StepPanel, add_step
from learnerapp.gui.widgets.findings import Findings
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.metric_chooser import MetricForm
from learnerapp.gui.widgets.parts import (
    STRETCH,
    button,
    column,
    holder,
    label,
    new_menu,
    row,
    scrolling,
    set_role,
    splitter,
    tip,
)
from learnerapp.gui.widgets.reader import Reader
from learnerapp.gui.widgets.responses import ResponsesForm
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableModel, TableView
from learnerapp.gui.widgets.ticks import TickList
from learnerapp.gui.widgets.validation import ValidationForm
from learnerapp.jobs.activity import Activity
from learnerapp.session.summaries import summaries
from learnerapp.study.planning import Choices, Prospect, plan_session
from learnerapp.study.revision import Change, new_names
from learnerapp.study.study import Study

_RAW_COLUMNS, _FINDINGS_SHARE = 200, 0.42
_NARROW, _NARROW_FINDINGS_SHARE = 1100, 0.27
_Planned = tuple[Prospect, Sequence[ColumnSummary]]


class NewSessionDialog(Dialog):
    """Any change to the reading, the steps or the choices has plan_session() run again, off the window's thread."""

    def __init__(self, context: Context, source: Path | str, on_study: Callable[[Sequence[Study]], object]) -> None:
        name = source.name if isinstance(source, Path) else _("Clipboard")
        super().__init__(context, f"{_('New Session')} – {name}", _("Start Session"))
        self._on_study = on_study
        self._choices = Choices()
        self.host = DraftSteps(context, self, self._take_steps, self._change_roles)
        self.finished.connect(self.host.close)
        self._shown: _Planned | None = None
        self._studies: Sequence[Study] = ()
        """Empty unless they are the result of all that is on show."""
        self._starting = self._columns_added = False
        self._findings_height = 0
        self._planning = self.background(self._show_roles, self._refused)
        self.reader = Reader(self.background)
        self.reader.changed.connect(self._take_reading)
        self.target = ResponsesForm()
        self.target.chosen.connect(lambda responses: self._choose(Change(responses=responses)))
        self.best_by = MetricForm()
        self.validation = ValidationForm()
        self.validation.edited.connect(self._plan)
        self.notices = Findings()
        self.notices.answered.connect(self._answer)
        self._size = label(role="muted")
        self._validating = holder(column(label(_("Validation"), "section"), self.validation, self.validation.about))
        sections = (
            label(_("What to predict"), "section"),
            self.target,
            self.best_by,
            self._validating,
            label(_("Reading the file"), "section"),
        )
        side = scrolling(holder(column(*sections, self.reader, STRETCH, margin=4)))
        side.setFixedWidth(330)
        self.stage = Stage(self._tables())
        self.steps = StepPanel(self.host, _("Steps"))
        self.steps.setFixedWidth(230)
        self.join_button = button(_("Join Another Sheet…"), partial(add_step, self.host, "join"), Join.icon)
        # Most tables need no step, so the list takes no room until it has one.
        set_role(self.steps.add_button, "")
        self._adding = holder(row(self.steps.add_button, self.join_button))
        for part in (self.steps, self.join_button):
            part.hide()
        body = row(side, self.stage, self.steps, gap=12, grow=self.stage)
        self.lay_out(body, width=1300, height=700, grow=body, tools=[self._adding])
        context.changed.connect(self._show_progress)
        self.reader.open(source)

    def apply(self) -> bool:
        self._starting = all(form.commit() for form in (self.reader, self.validation))
        self.host.when_idle(self._start_if_ready)
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_steps()

    def _show_steps(self) -> None:
        """The findings list the repairs too, so a narrow dialog has room only for the user's own steps."""
        steps = self.host.state.steps
        self.steps.setVisible(bool(own_steps(steps) if self.width() < _NARROW else steps))

    def _tables(self) -> QSplitter:
        self.retype = ComboBox(_("Change the type"))
        self.retype.setPlaceholderText(_("Change type"))
        self.retype.setToolTip(tip(_("Select some columns in the list, then choose their type.")))
        self.retype.addItems([_(name) for name in KIND_LABELS.values()])
        self.retype.activated.connect(self._retype)
        self.columns = TickList(_("Columns"), self.retype)
        self.columns.model.ticks_changed.connect(self._tick)
        self.columns.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.columns.view.customContextMenuRequested.connect(self._show_menu)
        self.columns.view.selectionModel().selectionChanged.connect(self._show_progress)
        self.sheet = Sheet(_("Preview"), self.host)
        self.preview, self._raw = self.sheet.cells, TableModel()
        previews = QTabWidget()
        previews.setAccessibleName(_("Preview"))
        for view in (self.sheet, TableView(_("As in the file"), self._raw)):
            previews.addTab(view, view.accessibleName())
        previews.setCornerWidget(self._size)
        findings = scrolling(holder(column(self.notices, STRETCH, margin=4)))
        self._splitter = splitter(Qt.Orientation.Vertical, findings, self.columns, previews)
        return self._splitter

    def _show_progress(self) -> None:
        self.retype.setEnabled(self.columns.view.selectionModel().hasSelection())
        self.stage.show_background(self.reader.work, self.reader.read)

    def _take_reading(self) -> None:
        self._shown = None
        for part in (self.steps, self._adding):
            part.setEnabled(self.reader.reading is not None)
        if reading := self.reader.reading:
            # First, as Qt is slower beside a busy thread.
            self._raw.set_table(_as_in_file(reading))
            table, before = reading.table, self.host.state
            if isinstance(self.reader.source, Path):
                ORIGINS[table] = Origin(self.reader.source, reading.sheets)
            steps = own_steps(before.steps)
            if steps and (len(table), table.sheet) != (len(before.source), before.source.sheet):
                # Their numbers now stand for other rows.
                steps = tuple(step for step in steps if not isinstance(step, Exclude))
            self._hold(Stepped(table, steps, None, (), self._choices.answers))
        self._plan()
        if self.reader.error:
            self._starting = False
            self.stage.show_message(str(self.reader.error))

    def _hold(self, state: Stepped, setup: Setup | None = None) -> None:
        self.host.hold(state, setup)
        self.steps.refresh()
        self.join_button.setVisible(bool(other_sheets(self.host)))
        self._show_steps()

    def _take_steps(self, before: Stepped) -> None:
        now, choices = self.host.state, self._choices
        choices = choices.renamed(new_names(before.table, now.table)) if before.table and now.table else choices
        self._columns_added = bool(before.table and now.table and len(now.table.names) > len(before.table.names))
        self._choices = replace(choices, answers={**choices.answers, **now.answers})
        self._hold(now, self.host.setup)
        # At once, since rows that are picked there are taken to be those after these steps.
        self.preview.set_table(now.table)
        self._plan()

    def _plan(self) -> None:
        self._studies = ()
        self._planning.forget()
        self.show_error(None)
        self.ok.setEnabled(self.reader.error is None)
        if reading := self.reader.reading:
            self._choices = replace(self._choices, validation=self._validation())
            work = partial(_plan, reading.table, self.host.state.steps, self._choices, self._shown)
            self._planning.request(work, work)

    def _validation(self) -> Setup:
        return self.validation.applied_to(Setup(None, Task.REGRESSION, ()))

    def _show_roles(self, planned: _Planned) -> None:
        self._shown, prospect = planned, planned[0]
        table, setup = prospect.found.table, prospect.setup
        self.target.offer(table.names, setup)
        self._validating.setVisible(setup.response is not None)
        self.validation.offer([name for name in table.names if name not in setup.targets])
        self._hold(Stepped.of(prospect.found), setup)
        self.preview.set_roles(table, setup)
        if self.preview.table is not table:
            self.preview.set_table(table)
        self._size.setText(
            _("Rows: {rows}; columns: {columns}").format(rows=f"{len(table):,}", columns=len(table.columns))
        )
        self.stage.show_content()
        # With thousands of columns, both in one turn would stall the window.
        QTimer.singleShot(1, self, partial(self._show_columns, planned))

    def _show_columns(self, planned: _Planned) -> None:
        if planned is not self._shown or not self._planning.answered:
            return
        (prospect, figures), ticks = planned, self.columns.model
        ticks.locked, ticks.ticked = set(prospect.setup.targets), set(prospect.setup.predictors)
        self.columns.set_table(overview(figures, role_labels(prospect.found.table, prospect.setup)))
        self._show_findings(prospect)
        if self._columns_added:
            # They may stand below hundreds of others.
            self._columns_added = False
            QTimer.singleShot(1, self, self.columns.view.scrollToBottom)
        if self._choices.validation != self._validation():
            # The column that gave the groups or the order is no longer on offer.
            self._plan()
        elif prospect.obstacle:
            self.best_by.offer(())
            self._refused(prospect.obstacle)
        else:
            self._studies = prospect.studies
            self.best_by.offer(self._studies)
            self._start_if_ready()

    def _show_findings(self, prospect: Prospect) -> None:
        """They get the room that they need, up to a share. It never shrinks, so nothing moves under the pointer."""
        found, panes = prospect.found, self._splitter
        self.notices.set(
            found.doubts, prospect.remarks or [_("Nothing had to be changed.")] * (not found.doubts), found.table
        )
        room, needed = sum(panes.sizes()), self.notices.heightForWidth(panes.width() - 30) + 12
        share = _NARROW_FINDINGS_SHARE if self.width() < _NARROW and not found.questions else _FINDINGS_SHARE
        if (height := min(needed, round(share * room))) > self._findings_height:
            self._findings_height = height
            panes.setSizes([height, (room - height) * 11 // 20, (room - height) * 9 // 20])

    def _answer(self, id: str, choice: str) -> None:
        self._choices = replace(self._choices, answers={**self._choices.answers, id: choice})
        if any(doubt.id == id for doubt in self.host.state.source.doubts):
            self.reader.answer(id, choice)
        else:
            self._plan()

    def _refused(self, error: LearnerError) -> None:
        self._starting = False
        self.ok.setEnabled(False)
        self.show_error(error)
        if isinstance(error, Unanswered):
            self.error.setText(_("Answer the questions above to start."))
        if self._shown is None:
            self.stage.show_message(str(error))

    def _start_if_ready(self) -> None:
        if self._starting and self._studies and not self.host.busy:
            self._starting = False
            self.accept()
            # Closing this and building the session's page would together stall the window.
            QTimer.singleShot(1, self.context, partial(self._on_study, self.best_by.applied_to(self._studies)))

    def _choose(self, change: Change) -> None:
        choices = self._choices
        responses = choices.responses if change.responses is None else change.responses
        self._choices = replace(choices, responses=responses, predictors={**choices.predictors, **change.predictors})
        self._plan()

    def _tick(self, names: list[str], on: bool) -> None:
        self._choose(Change(predictors=dict.fromkeys(names, on)))

    def _change_roles(self, edit: RoleEdit) -> None:
        self._choose(edit(self.host.setup.targets if self.host.setup else {}))

    def _show_menu(self, point: QPoint) -> None:
        view, table = self.columns.view, self.preview.table
        if table and view.selectionModel().hasSelection():
            menu = new_menu(view)
            offer_for_columns(menu, self.host, table, [name for name in self.columns.chosen() if name in table])
            menu.popup(view.viewport().mapToGlobal(point))

    def _retype(self, index: int) -> None:
        """The file is read again, unless a step has made or renamed a column."""
        self.retype.setCurrentIndex(-1)
        names, kind, state = self.columns.chosen(), list(KIND_LABELS)[index], self.host.state
        made = {name for step in own_steps(state.steps) for name in step.sources()}
        if made.isdisjoint(names):
            self.reader.retype(dict.fromkeys(names, kind))
        else:
            take_step(self.host, Retype(tuple(names), kind), state.steps)


def _plan(
    source: Table, steps: Sequence[Step], choices: Choices, last: _Planned | None, activity: Activity
) -> _Planned:
    prospect = plan_session(source, joined_as_answered(activity, tuple(steps), choices.answers), choices)
    table = prospect.found.table
    return prospect, last[1] if last and last[0].found.table is table else summaries(activity, table)


def _as_in_file(reading: Reading) -> Table | None:
    shown = zip(*(row[:_RAW_COLUMNS] for row in reading.preview), strict=True)
    columns = tuple(text_column(str(place), cells) for place, cells in enumerate(shown, 1))
    return Table("", columns) if columns else None
