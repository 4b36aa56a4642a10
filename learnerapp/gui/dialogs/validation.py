"""Changing a session's validation, and giving it a test file."""

from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from learnerapp.common.i18n import N_, _
from learnerapp.data.steps.replay import NewRows
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.prompts import ask_to_open, table_formats
from learnerapp.gui.widgets.mapping import MappingForm
from learnerapp.gui.widgets.parts import STRETCH, column, holder, label, row, scrolling
from learnerapp.gui.widgets.reader import Reader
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
        self._splitting = self.background(self._show_split, self.show_error)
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
        self._needs = needs_for_testing(self._studies)
        self._read: tuple[Study, ...] | None = None
        self._aligning = self.background(self._aligned, self.show_error)
        self.reader, self.mapping, self.notices = Reader(self.background), MappingForm(), Remarks()
        self.reader.changed.connect(self._align)
        self.mapping.edited.connect(self._align)
        self._preview = TableModel()
        self.stage = Stage(TableView(_("Preview"), self._preview))
        side = scrolling(
            holder(column(self.mapping, self.notices, label(_("Reading the file"), "section"), self.reader, STRETCH))
        )
        side.setFixedWidth(330)
        body = row(side, self.stage, grow=self.stage)
        self.lay_out(body, width=1000, height=520, grow=body)
        context.changed.connect(self._show_progress)
        self.reader.open(path, self._needs)

    def apply(self) -> bool:
        if self._read:
            self.context.project.adopt(N_("Test File"), self._read)
        return self._read is not None

    def _show_progress(self) -> None:
        self.stage.show_background(self.reader.work, self.reader.read)

    def _align(self) -> None:
        self._read = None
        self.ok.setEnabled(False)
        self._aligning.forget()
        if self.reader.error:
            self.stage.show_message(str(self.reader.error))
        elif self.reader.reading:
            table, lookups = self.reader.reading.table, self.reader.reading.lookups
            self._preview.set_table(table)
            self.stage.show_content()
            self.mapping.offer(self._needs, table)
            rows = NewRows(table, self.mapping.mapping, lookups)
            self._aligning.request(object(), lambda activity: with_test_file(self._studies, rows))

    def _aligned(self, read: tuple[Study, ...]) -> None:
        self._read = read
        self.notices.set([*dict.fromkeys(str(notice) for study in read for notice in study.test_notices)])
        self.show_error(None)
        self.ok.setEnabled(True)
