"""From a file to a session: every guess is on show and can be changed, and Start is one click."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QSplitter, QTabWidget

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Value, literal_choices
from learnerapp.common.tasks import Task
from learnerapp.data.building import text_column
from learnerapp.data.io.options import Reading
from learnerapp.data.overview import overview, role_labels
from learnerapp.data.planning import EXPLORE, Survey, survey
from learnerapp.data.problem import Setup
from learnerapp.data.summary import ColumnSummary
from learnerapp.data.table import Table
from learnerapp.data.types.kinds import KIND_LABELS
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.widgets.form import ComboBox, ParameterForm
from learnerapp.gui.widgets.parts import STRETCH, column, holder, label, row, scrolling, tip
from learnerapp.gui.widgets.reader import Reader
from learnerapp.gui.widgets.remark import Remarks
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableModel, TableView
from learnerapp.gui.widgets.ticks import TickList
from learnerapp.gui.widgets.validation import ValidationForm
from learnerapp.jobs.activity import Activity
from learnerapp.session.summaries import summaries
from learnerapp.study.new import new_study
from learnerapp.study.study import Study

_TASK = Parameter(
    "task",
    N_("Task"),
    N_("Classification predicts a label. Regression predicts a quantity."),
    "choice",
    "classification",
    choices=(Choice("classification", N_("Classification")), Choice("regression", N_("Regression"))),
)
_RAW_COLUMNS = 200


def import_table(context: Context, source: Path | str, on_study: Callable[[Sequence[Study]], object]) -> None:
    context.show(NewSessionDialog(context, source, on_study))


class NewSessionDialog(Dialog):
    """Each stage feeds the next off the window's thread: the reading, a survey of it, and the study."""

    def __init__(self, context: Context, source: Path | str, on_study: Callable[[Sequence[Study]], object]) -> None:
        name = source.name if isinstance(source, Path) else _("Clipboard")
        super().__init__(context, f"{_('New Session')} – {name}", _("Start Session"))
        self._on_study = on_study
        self._survey: Survey | None = None
        self._summaries: Sequence[ColumnSummary] = ()
        self._study: Study | None = None
        self._starting = False
        self._response: str | None = None
        self._task: Task | None = None
        self._ticks: dict[str, bool] = {}
        """The user's own ticks, which outlast new suggestions."""
        self._surveying = self.background(self._surveyed, self._refused)
        self._splitting = self.background(self._show_split, self._refused)
        self.reader = Reader(self.background)
        self.reader.changed.connect(self._resurvey)
        self.target = ParameterForm()
        self.target.edited.connect(self._choose_target)
        self.validation = ValidationForm()
        self.validation.edited.connect(self._repose)
        self.merge = QCheckBox(_("Merge labels that are nearly the same"))
        self.merge.clicked.connect(self._resurvey)
        self.notices = Remarks()
        self._size = label(role="muted")
        self._validating = holder(column(label(_("Validation"), "section"), self.validation, self.validation.about))
        sections = (
            label(_("What to predict"), "section"),
            self.target,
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
            scrolling(holder(column(heading, self.merge, self.notices, STRETCH, gap=4))),
        ):
            splitter.addWidget(part)
        splitter.setSizes([270, 220, 130])
        return splitter

    def _show_progress(self) -> None:
        self.retype.setEnabled(self.columns.view.selectionModel().hasSelection())
        self.stage.show_background(self.reader.work, self.reader.read)

    def _resurvey(self) -> None:
        self._survey = self._study = None
        self._splitting.forget()
        self._surveying.forget()
        self.show_error(None)
        self.ok.setEnabled(self.reader.error is None)
        if self.reader.error:
            self._starting = False
            self.stage.show_message(str(self.reader.error))
        elif reading := self.reader.reading:
            work = partial(_survey, reading.table, self.merge.isChecked(), self._response, self._task)
            # First, as Qt is slower beside a busy thread.
            self._raw.set_table(_as_in_file(reading))
            self._surveying.request(work, work)

    def _surveyed(self, answer: tuple[Survey, Sequence[ColumnSummary]]) -> None:
        found, self._summaries = answer
        self._survey, table, setup = found, found.table, found.suggestion.setup
        choices = (*literal_choices(table.names), Choice(EXPLORE, N_("None: explore only")))
        response = Parameter(
            "response", N_("Response"), N_("The column to predict."), "choice", EXPLORE, choices=choices
        )
        self.target.set(
            (response, _TASK) if setup.response else (response,),
            {"response": setup.response or EXPLORE, "task": setup.task.value},
        )
        self._validating.setVisible(setup.response is not None)
        self.validation.offer([name for name in table.names if name != setup.response])
        self.merge.setVisible(found.has_twins)
        self.preview.set_table(table)
        self._size.setText(
            _("Rows: {rows}; columns: {columns}").format(rows=f"{len(table):,}", columns=len(table.columns))
        )
        self.columns.model.locked = {setup.response or ""}
        self.stage.show_content()
        # With thousands of columns, both in one turn would stall the window.
        QTimer.singleShot(1, self, self._repose)

    def _repose(self) -> None:
        if self._survey is None:
            return
        table, suggestion = self._survey.table, self._survey.suggestion
        setup = self._setup(table, suggestion.setup)
        left_out = tuple(why for name, why in suggestion.left_out.items() if not self._ticks.get(name))
        self._study = None
        self.ok.setEnabled(True)
        self.columns.model.ticked = set(setup.predictors)
        self.columns.set_table(overview(self._summaries, role_labels(table, setup)))
        self.notices.set((*table.notices, *left_out))
        self._splitting.request(object(), lambda activity: new_study(table, setup, left_out))

    def _setup(self, table: Table, suggested: Setup) -> Setup:
        usual = set(suggested.predictors)
        ticked = (name for name in table.names if self._ticks.get(name, name in usual) and name != suggested.response)
        setup = replace(suggested, predictors=tuple(ticked))
        return self.validation.applied_to(setup) if setup.response else setup

    def _show_split(self, study: Study) -> None:
        self._study = study
        self.show_error(None)
        self.notices.set(study.notices or [_("Nothing had to be changed.")])
        self._start_if_ready()

    def _refused(self, error: LearnerError) -> None:
        self._starting = False
        self.ok.setEnabled(False)
        self.show_error(error)
        if self._survey is None:
            self.stage.show_message(str(error))

    def _start_if_ready(self) -> None:
        if self._starting and self._study:
            self.accept()
            self._on_study([self._study])

    def _choose_target(self, id: str, value: Value) -> None:
        self._response, self._task = (str(value), None) if id == "response" else (self._response, Task(str(value)))
        self._resurvey()

    def _tick(self, names: list[str], on: bool) -> None:
        self._ticks |= dict.fromkeys(names, on)
        # Later, since the list is rebuilt and is in the middle of handling the click.
        self._study = None
        self._splitting.forget()
        QTimer.singleShot(0, self, self._repose)

    def _retype(self, index: int) -> None:
        self.retype.setCurrentIndex(-1)
        self.reader.retype(dict.fromkeys(self.columns.chosen(), list(KIND_LABELS)[index]))


def _survey(
    table: Table, merge: bool, response: str | None, task: Task | None, activity: Activity
) -> tuple[Survey, Sequence[ColumnSummary]]:
    found = survey(table, merge, response, task)
    return found, summaries(activity, found.table)


def _as_in_file(reading: Reading) -> Table | None:
    shown = zip(*(row[:_RAW_COLUMNS] for row in reading.preview), strict=True)
    columns = tuple(text_column(str(place), cells) for place, cells in enumerate(shown, 1))
    return Table("", columns) if columns else None
