"""From a file to a session: every guess is on show and can be changed, and Start is one click."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter, QTabWidget

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.common.tasks import Task
from learnerapp.data.building import text_column
from learnerapp.data.io.options import Reading
from learnerapp.data.overview import overview, role_labels
from learnerapp.data.problem import Setup
from learnerapp.data.steps.base import Step
from learnerapp.data.summary import ColumnSummary
from learnerapp.data.table import Table
from learnerapp.data.types.kinds import KIND_LABELS
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.metric_chooser import MetricForm
from learnerapp.gui.widgets.parts import STRETCH, column, holder, label, row, scrolling, tip
from learnerapp.gui.widgets.reader import Reader
from learnerapp.gui.widgets.remark import Remarks
from learnerapp.gui.widgets.responses import ResponsesForm
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableModel, TableView
from learnerapp.gui.widgets.ticks import TickList
from learnerapp.gui.widgets.validation import ValidationForm
from learnerapp.jobs.activity import Activity
from learnerapp.session.summaries import summaries
from learnerapp.study.planning import Choices, Prospect, plan_session
from learnerapp.study.study import Study

_RAW_COLUMNS = 200
_Planned = tuple[Prospect, Sequence[ColumnSummary]]


def import_table(context: Context, source: Path | str, on_study: Callable[[Sequence[Study]], object]) -> None:
    context.show(NewSessionDialog(context, source, on_study))


class NewSessionDialog(Dialog):
    """Any change to the reading, the steps or the choices has plan_session() run again, off the window's thread."""

    def __init__(self, context: Context, source: Path | str, on_study: Callable[[Sequence[Study]], object]) -> None:
        name = source.name if isinstance(source, Path) else _("Clipboard")
        super().__init__(context, f"{_('New Session')} – {name}", _("Start Session"))
        self._on_study = on_study
        self._choices = Choices()
        self._steps: tuple[Step, ...] = ()
        self._shown: _Planned | None = None
        self._studies: Sequence[Study] = ()
        """Empty unless they are the result of all that is on show."""
        self._starting = False
        self._planning = self.background(self._show_roles, self._refused)
        self.reader = Reader(self.background)
        self.reader.changed.connect(self._take_reading)
        self.target = ResponsesForm()
        self.target.chosen.connect(self._choose_roles)
        self.best_by = MetricForm()
        self.validation = ValidationForm()
        self.validation.edited.connect(self._plan)
        self.notices = Remarks()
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
        body = row(side, self.stage, gap=12, grow=self.stage)
        self.lay_out(body, width=1200, height=700, grow=body)
        context.changed.connect(self._show_progress)
        self.reader.open(source)

    def apply(self) -> bool:
        self._starting = all(form.commit() for form in (self.reader, self.validation))
        self._start_if_ready()
        return False

    def _tables(self) -> QSplitter:
        self.retype = ComboBox(_("Change the type"))
        self.retype.setPlaceholderText(_("Change type"))
        self.retype.setToolTip(tip(_("Select some columns in the list, then choose their type.")))
        self.retype.addItems([_(name) for name in KIND_LABELS.values()])
        self.retype.activated.connect(self._retype)
        self.columns = TickList(_("Columns"), self.retype)
        self.columns.model.ticks_changed.connect(self._tick)
        self.columns.view.selectionModel().selectionChanged.connect(self._show_progress)
        self.preview, self._raw = TableModel(), TableModel()
        previews = QTabWidget()
        previews.setAccessibleName(_("Preview"))
        for title, model in ((_("Preview"), self.preview), (_("As in the file"), self._raw)):
            previews.addTab(TableView(title, model), title)
        previews.setCornerWidget(self._size)
        heading = label(_("What was done to the file"), "section")
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        splitter.setProperty("role", "plain")
        for part in (
            self.columns,
            previews,
            scrolling(holder(column(heading, self.notices, STRETCH, gap=4))),
        ):
            splitter.addWidget(part)
        splitter.setSizes([270, 220, 130])
        return splitter

    def _show_progress(self) -> None:
        self.retype.setEnabled(self.columns.view.selectionModel().hasSelection())
        self.stage.show_background(self.reader.work, self.reader.read)

    def _take_reading(self) -> None:
        self._shown = None
        if self.reader.reading:
            # First, as Qt is slower beside a busy thread.
            self._raw.set_table(_as_in_file(self.reader.reading))
        self._plan()
        if self.reader.error:
            self._starting = False
            self.stage.show_message(str(self.reader.error))

    def _plan(self) -> None:
        self._studies = ()
        self._planning.forget()
        self.show_error(None)
        self.ok.setEnabled(self.reader.error is None)
        if reading := self.reader.reading:
            self._choices = replace(self._choices, validation=self._validation())
            work = partial(_plan, reading.table, self._steps, self._choices, self._shown)
            self._planning.request(work, work)

    def _validation(self) -> Setup:
        return self.validation.applied_to(Setup(None, Task.REGRESSION, ()))

    def _show_roles(self, planned: _Planned) -> None:
        self._shown, prospect = planned, planned[0]
        table, setup = prospect.found.table, prospect.setup
        self.target.offer(table.names, setup)
        self._validating.setVisible(setup.response is not None)
        self.validation.offer([name for name in table.names if name not in setup.targets])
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
        self.notices.set(prospect.notices or [_("Nothing had to be changed.")])
        if self._choices.validation != self._validation():
            # The column that gave the groups or the order is no longer on offer.
            self._plan()
        elif prospect.obstacle:
            self._refused(prospect.obstacle)
        else:
            self._studies = prospect.studies
            self.best_by.offer(self._studies)
            self._start_if_ready()

    def _refused(self, error: LearnerError) -> None:
        self._starting = False
        self.ok.setEnabled(False)
        self.show_error(error)
        if self._shown is None:
            self.stage.show_message(str(error))

    def _start_if_ready(self) -> None:
        if self._starting and self._studies:
            self.accept()
            self._on_study(self.best_by.applied_to(self._studies))

    def _choose_roles(self, responses: Mapping[str, Task | None]) -> None:
        self._choices = replace(self._choices, responses=responses)
        self._plan()

    def _tick(self, names: list[str], on: bool) -> None:
        self._choices = replace(self._choices, predictors={**self._choices.predictors, **dict.fromkeys(names, on)})
        self._plan()

    def _retype(self, index: int) -> None:
        self.retype.setCurrentIndex(-1)
        self.reader.retype(dict.fromkeys(self.columns.chosen(), list(KIND_LABELS)[index]))


def _plan(
    source: Table, steps: Sequence[Step], choices: Choices, last: _Planned | None, activity: Activity
) -> _Planned:
    prospect = plan_session(source, steps, choices)
    table = prospect.found.table
    return prospect, last[1] if last and last[0].found.table is table else summaries(activity, table)


def _as_in_file(reading: Reading) -> Table | None:
    shown = zip(*(row[:_RAW_COLUMNS] for row in reading.preview), strict=True)
    columns = tuple(text_column(str(place), cells) for place, cells in enumerate(shown, 1))
    return Table("", columns) if columns else None
