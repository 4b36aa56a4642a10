"""Changing a session's validation, and giving it a test file."""

from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import listing
from learnerapp.data.doubts import Unanswered
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.prompts import ask_to_open, table_formats
from learnerapp.gui.steps.hosts import session_steps
from learnerapp.gui.widgets.new_rows import NewRowsForm
from learnerapp.gui.widgets.parts import STRETCH, column, holder, label, row, scrolling
from learnerapp.gui.widgets.remark import Remarks
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableModel, TableView
from learnerapp.gui.widgets.validation import ValidationForm
from learnerapp.study.external_rows import check_no_test_share, needs_for_testing, with_test_file
from learnerapp.study.revision import Change, revised
from learnerapp.study.study import Study


def edit_validation(context: Context) -> None:
    context.show(ValidationDialog(context))


def edit_test_share(context: Context) -> None:
    dialog = ValidationDialog(context)
    context.show(dialog)
    if isinstance(field := dialog.form.fields["test"], QLineEdit):
        field.setFocus()
        field.selectAll()


def choose_test_file(context: Context) -> None:
    check_no_test_share(context.study)
    ask_to_open(context, _("Test File"), table_formats(), lambda path: context.show(TestFileDialog(context, path)))


class ValidationDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, _("Validation"), _("Apply"))
        study = context.study
        self.form = ValidationForm()
        self.form.offer([name for name in study.table.names if name not in study.setup.targets], study.setup)
        self._splitting = self.background(self._show_split, self._refused)
        warning = _(
            "The rows are split anew, so every trained model becomes a draft again. Undo brings the results back."
        )
        self.lay_out(
            self.form,
            self.form.about,
            STRETCH,
            label(warning if study.trained else "", "warning", wrap=True),
            width=500,
            height=360,
        )

    def apply(self) -> bool:
        study = self.context.study
        if not self.form.commit():
            return False
        setup = self.form.applied_to(study.setup)
        if setup != study.setup:
            studies = self.context.project.studies
            self._splitting.request(object(), lambda activity: revised(studies, Change(validation=setup)))
        return setup == study.setup

    def _refused(self, error: LearnerError) -> None:
        if not isinstance(error, Unanswered):
            self.show_error(error)
            return
        change = Change(validation=self.form.applied_to(self.context.study.setup))
        self.accept()
        session_steps(self.context).ask(error.questions, N_("Validation"), change)

    def _show_split(self, fresh: tuple[Study, ...]) -> None:
        had_test_file = self.context.study.test_file is not None
        self.context.project.adopt(N_("Validation"), fresh)
        if had_test_file and self.context.study.test_file is None:
            self.context.notify(_("The test file is no longer used."))
        self.accept()


class TestFileDialog(Dialog):
    def __init__(self, context: Context, path: Path) -> None:
        super().__init__(context, f"{_('Test File')} – {path.name}", _("Use for Testing"))
        self._studies = context.project.studies
        self._read: tuple[Study, ...] | None = None
        self._aligning = self.background(self._aligned, self.show_error)
        self.file, self.notices = NewRowsForm(context, self.background), Remarks()
        self.file.changed.connect(self._align)
        self._preview = TableModel()
        self.stage = Stage(TableView(_("Preview"), self._preview))
        side = scrolling(holder(column(self.file, self.notices, STRETCH)))
        side.setFixedWidth(330)
        body = row(side, self.stage, grow=self.stage)
        self.lay_out(body, width=1000, height=520, grow=body)
        context.changed.connect(self._align)
        self.file.open(path)
        planning = self.background(self.file.set_needs, self.show_error)
        planning.request(object(), lambda activity: needs_for_testing(self._studies))

    def apply(self) -> bool:
        if self._read:
            self.context.project.adopt(N_("Test File"), self._read)
        return self._read is not None

    def _align(self) -> None:
        file = self.file
        file.offer(file.needs)
        if rows := file.rows:
            if self._aligning.request(file.said, lambda activity: with_test_file(self._studies, rows)):
                self._read = None
                self._preview.set_table(rows.table)
                self.notices.set([])
            self.stage.show_content()
        else:
            self._read = None
            self._aligning.forget()
            if file.reader.error:
                self.stage.show_message(str(file.reader.error))
            else:
                self.stage.show_background(file.work, file.reader.read)
        self.ok.setEnabled(self._read is not None)

    def _aligned(self, read: tuple[Study, ...]) -> None:
        self._read = read
        untested = listing(study.dataset.response.name for study in read if study.test_file is None)
        notices = [
            _("The file has no values of these responses, so they cannot be tested: {names}.").format(names=untested)
        ]
        self.notices.set(
            [*notices * bool(untested), *dict.fromkeys(str(n) for study in read for n in study.test_notices)]
        )
        self.show_error(None)
        self.ok.setEnabled(True)
