"""The dialog for any kind of step: an editor for each argument, and what the step would do."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QStackedWidget

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.data.steps.base import Entry, Step, run_steps
from learnerapp.data.steps.edits import adding, place_among, replacing
from learnerapp.data.steps.fields import Fields, fields_of, make_step
from learnerapp.data.steps.guesses import Hints, completed, key_formula
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.preview import Preview, preview
from learnerapp.data.table import Table
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.steps import editors, grids
from learnerapp.gui.steps.editors import Editor, Surroundings
from learnerapp.gui.steps.hosts import Request, StepHost
from learnerapp.gui.steps.other_table import OtherTableEditor
from learnerapp.gui.widgets.parts import column, holder, label, row, scrolling, set_role
from learnerapp.gui.widgets.remark import Remarks
from learnerapp.gui.widgets.tables import TableModel, TableView
from learnerapp.jobs.activity import Activity

EDITORS: dict[Entry, type[Editor] | None] = {
    **dict.fromkeys((Entry.TEXT, Entry.VALUE, Entry.ROWS), editors.TextEditor),
    **dict.fromkeys((Entry.KIND, Entry.COLUMN), editors.ChoiceEditor),
    **dict.fromkeys((Entry.KEYS, Entry.OTHER_KEYS), editors.KeysEditor),
    Entry.FORMULA: editors.FormulaEditor,
    Entry.COLUMNS: editors.ColumnsEditor,
    **dict.fromkeys((Entry.NEW_VALUES, Entry.FACTORS), grids.ValuesEditor),
    Entry.NEW_NAMES: grids.NamesEditor,
    Entry.STATISTICS: grids.StatisticsEditor,
    Entry.FILE: OtherTableEditor,
    # The editors of the names and of the file see to these.
    **dict.fromkeys((Entry.UNITS, Entry.SHEET, Entry.READING, Entry.KINDS, Entry.STEPS)),
}
_FORM_WIDTH, _PREVIEW_WIDTH = 370, 520
_MOST_NOTICES = 3
_WAITING = ("reading", "no-table-chosen")


@dataclass(frozen=True, eq=False)
class _Attempt:
    table: Table
    fields: Fields
    outcome: Preview | LearnerError


class StepDialog(Dialog):
    def __init__(
        self,
        host: StepHost,
        kind: type[Step],
        chosen: tuple[str, ...] = (),
        old: Step | None = None,
        given: Fields | None = None,
    ) -> None:
        """For a new step on the `chosen` columns, or in the place of an `old` one."""
        given = fields_of(old) if old else given or {}
        super().__init__(host.context, _(kind.title), _("Apply"), host.window)
        self._host, self._kind, self._old, self._given, self._seen = host, kind, old, given, host.state
        self._hints = Hints(chosen, tuple(host.setup.targets) if host.setup else ())
        self._table = None if old else self._seen.table
        self._step: Step | None = None
        """None unless it is the result of the fields on show."""
        self._request: Request | None = None
        self._built = self._touched = self._applying = False
        self._trying = self.background(self._show, self._refused)
        self.editors: dict[str, Editor] = {}
        self.summary, self.notices, self.preview = label(role="section", wrap=True), Remarks(), TableModel(digits=6)
        self._form = column(gap=3, margin=2)
        self._side = scrolling(holder(self._form))
        self._side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._side.setFixedWidth(_FORM_WIDTH)
        self._side.setVisible(bool(kind.arguments()))
        self._views = QStackedWidget()
        self._views.addWidget(TableView(_("Preview"), self.preview))
        result = column(self.summary, self._views, self.notices, gap=4, grow=self._views)
        body = row(self._side, result, gap=12, grow=result)
        about = label(_(kind.help), "muted", wrap=True)
        roomy = any(EDITORS[each.entry] in (OtherTableEditor, grids.ValuesEditor) for each in kind.arguments())
        self.lay_out(about, body, width=_FORM_WIDTH + _PREVIEW_WIDTH, height=540 if roomy else 440, grow=body)
        self._try()

    def apply(self) -> bool:
        self._applying = True
        if self._step and self._request is None:
            step, self._applying = self._step, False
            edit = replacing(self._old, step) if self._old else adding(step, self._seen.steps)
            self._host.marked, self._request = step, self._host.edit(step.title, edit)
            self._request.on_done, self._request.on_error = self.accept, self._refused
            self._side.setEnabled(False)
        return False

    def done(self, result: int) -> None:
        if self._request:
            self._host.withdraw(self._request)
        super().done(result)

    def _take_first(self, step: Step, fields: Fields) -> None:
        def reopen() -> None:
            self.accept()
            self.context.show(StepDialog(self._host, self._kind, given=self._given | fields))

        if self._request is None:
            self._request = self._host.edit(step.title, adding(step, self._seen.steps))
            self._request.on_done, self._request.on_error = reopen, self._refused
            self._side.setEnabled(False)

    def _edit(self, fields: Fields) -> None:
        self._given, self._touched = self._given | fields, True
        self._try()

    def _try(self) -> None:
        self._step = None
        self.ok.setEnabled(True)
        work = partial(self._attempt, self._table, self._given)
        self._trying.request(work, work)

    def _attempt(self, table: Table | None, given: Fields, activity: Activity) -> _Attempt:
        if table is None:
            steps = self._seen.steps
            table = run_steps(self._seen.source, steps[: place_among(steps, self._old) if self._old else None])[0]
        fields = completed(self._kind, table, given, self._hints)
        if self._kind is Join and (other := fields.get("prepared")) is not None:
            ours, theirs = (table, fields["on"]), (other, fields["other_on"])
            fields["key_formula"] = None if self._old else key_formula(*ours, *theirs)
            fields["wrong_way_round"] = key_formula(*theirs, *ours) is not None
        try:
            outcome = fields.get("obstacle") or preview(table, make_step(self._kind, fields, table))
        except LearnerError as error:
            outcome = error
        return _Attempt(table, fields, outcome)

    def _show(self, attempt: _Attempt) -> None:
        self._table, outcome, first = attempt.table, attempt.outcome, not self._built
        if first:
            self._build(attempt.table)
        for editor in self.editors.values():
            with QSignalBlocker(editor):
                editor.follow(attempt.fields, outcome if isinstance(outcome, LearnerError) else None)
        if first and self.editors:
            typed = [each for each in self.editors.values() if each.focusProxy()]
            (typed or list(self.editors.values()))[-1].setFocus()
        other = attempt.fields.get("prepared")
        self._views.setCurrentIndex(int(isinstance(outcome, LearnerError) and other is not None))
        if isinstance(outcome, LearnerError):
            self._refused(outcome, hint=not self._touched or outcome.message.id in _WAITING)
            self.ok.setEnabled(False)
            if other is None:
                self.summary.setText(_("The table before this step"))
                self._show_table(attempt.table)
            else:
                self.summary.setText(_("The other table. To leave out some rows first, right-click a cell."))
            self.notices.set(())
            return
        self._step = outcome.step
        self.show_error(None)
        self.summary.setText(outcome.summary)
        self.notices.set(outcome.notices[:_MOST_NOTICES], "warning")
        # With thousands of columns, the editors and the preview in one turn would stall the window.
        QTimer.singleShot(1, self, partial(self._show_preview, outcome))
        if self._applying:
            self.apply()

    def _show_table(self, table: Table) -> None:
        if self.preview.table is not table or self.preview.rows is not None:
            self.preview.set_table(table)

    def _show_preview(self, found: Preview) -> None:
        if found.step is self._step:
            self.preview.set_table(found.table, found.rows)

    def _refused(self, error: LearnerError, hint: bool = False) -> None:
        """A field that is still to be filled in is no mistake yet."""
        self._applying, self._request = False, None
        self._side.setEnabled(True)
        set_role(self.error, "muted" if hint else "error")
        self.show_error(error)

    def _build(self, table: Table) -> None:
        self._built = True
        around = Surroundings(self, self._host, table, self._hints.chosen, self._take_first)
        for argument in self._kind.arguments():
            if kind := EDITORS[argument.entry]:
                editor = self.editors[argument.name] = kind(argument, around)
                editor.edited.connect(self._edit)
                if isinstance(editor, OtherTableEditor):
                    self._views.addWidget(editor.sheet)
                self._form.addWidget(label(editor.title, "section"))
                self._form.addWidget(editor, int(editor.grows))
        if not any(editor.grows for editor in self.editors.values()):
            self._form.addStretch(1)
        widest = max((editor.minimumSizeHint().width() + 8 for editor in self.editors.values()), default=0)
        if (more := widest - _FORM_WIDTH) > 0:
            self._side.setFixedWidth(widest)
            wider = min(more // 2, self.largest.width() - self.width()) // 2
            self.setGeometry(self.geometry().adjusted(-wider, 0, wider, 0))
