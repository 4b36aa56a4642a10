"""Adding a test file, and the list of a session's test sets."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QLineEdit, QWidget

from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import listing
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.prompts import ask_to_open, table_formats
from learnerapp.gui.widgets.new_rows import NewRowsForm
from learnerapp.gui.widgets.parts import STRETCH, column, holder, label, row, scrolling, tip, tool_button
from learnerapp.gui.widgets.remark import Remarks
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableModel, TableView
from learnerapp.study.external_rows import edited_test_files, needs_for_testing, with_test_file
from learnerapp.study.final import describe_final_rows
from learnerapp.study.sets import ExternalTable
from learnerapp.study.study import Study


def choose_test_file(context: Context) -> None:
    ask_to_open(context, _("Test File"), table_formats(), lambda path: context.show(TestFileDialog(context, path)))


def _retraining_box(ticked: bool) -> QCheckBox:
    box = QCheckBox(_("Include in Retrain on All"))
    box.setChecked(ticked)
    box.setToolTip(
        tip(
            _(
                "Test scores never come from a model that has seen these rows. Untick this to keep them out of the "
                "final model too, as a paper's external validation usually does."
            )
        )
    )
    return box


def _name_field(name: str) -> QLineEdit:
    field = QLineEdit(name)
    field.setAccessibleName(_("Name of the set"))
    return field


class TestFileDialog(Dialog):
    def __init__(self, context: Context, path: Path) -> None:
        super().__init__(context, f"{_('Test File')} – {path.name}", _("Use for Testing"))
        self._studies = context.project.studies
        self._read: tuple[Study, ...] | None = None
        self._aligning = self.background(self._aligned, self.show_error)
        self.name, self.in_final = _name_field(""), _retraining_box(True)
        self.file, self.notices = NewRowsForm(context, self.background), Remarks()
        self.file.changed.connect(self._align)
        self._preview = TableModel()
        self.stage = Stage(TableView(_("Preview"), self._preview))
        naming = row(label(_("Name of the set")), self.name)
        side = scrolling(holder(column(naming, self.in_final, self.file, self.notices, STRETCH)))
        side.setFixedWidth(330)
        body = row(side, self.stage, grow=self.stage)
        self.lay_out(body, width=1000, height=520, grow=body)
        context.changed.connect(self._align)
        self.file.open(path)
        planning = self.background(self.file.set_needs, self.show_error)
        planning.request(object(), lambda activity: needs_for_testing(self._studies))

    def apply(self) -> bool:
        if self._read is None:
            return False
        *earlier, new = self._read[0].test_files
        named = replace(new, name=self.name.text().strip() or new.name, in_final=self.in_final.isChecked())
        files = {file.name: file for file in earlier} | {new.name: named}
        self.context.project.adopt(N_("Test File"), edited_test_files(self._read, files))
        for session in self.context.project.sessions:
            session.show_test_set(named.name)
        if self.context.study.trained:
            self.context.notify(
                _("Added the test set “{name}”. Test All scores the models on it.").format(name=named.name)
            )
        return True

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
        files = {study.dataset.response.name: study.test_files[-1] for study in read}
        untested = listing(response for response, file in files.items() if file.dataset is None)
        notices = [
            _("The file has no values of these responses, so they cannot be tested: {names}.").format(names=untested)
        ]
        self.notices.set(
            [*notices * bool(untested), *dict.fromkeys(str(n) for file in files.values() for n in file.notices)]
        )
        self.name.setPlaceholderText(read[0].test_files[-1].name)
        self.show_error(None)
        self.ok.setEnabled(True)


def _size(rows: int) -> QLabel:
    return label(_("{count} rows").format(count=f"{rows:,}") if rows else _("Cannot be used"), "muted")


class _FileLine:
    def __init__(self, file: ExternalTable, remove: Callable[[], None]) -> None:
        self._file, self.name, self.in_final = file, _name_field(file.name), _retraining_box(file.in_final)
        self.remove = tool_button(_("Remove"), "mdi6.delete-outline", remove)
        self.parts: Sequence[QWidget] = self.name, _size(len(file.dataset or ())), self.in_final, self.remove

    @property
    def edited(self) -> ExternalTable:
        return replace(self._file, name=self.name.text().strip() or self._file.name, in_final=self.in_final.isChecked())


class TestSetsDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, _("Test Sets"), _("Apply"))
        study = context.study
        self.lines = {file.name: _FileLine(file, partial(self._remove, file.name)) for file in study.test_files}
        grid = QGridLayout()
        grid.setColumnStretch(0, 1)
        grid.setHorizontalSpacing(14)
        shares: list[Sequence[QWidget]] = [
            (label(each.name), _size(len(each.rows)), label(_("Always included in Retrain on All"), "muted"))
            for each in study.test_sets
            if not each.file
        ]
        for line, parts in enumerate([*shares, *(each.parts for each in self.lines.values())]):
            for place, part in enumerate(parts):
                grid.addWidget(part, line, place)
        for each in self.lines.values():
            each.in_final.toggled.connect(self._describe)
        self.about = label(wrap=True)
        keeps = _(
            "Models are tested after fitting on the training rows only. Adding or removing a file keeps them trained; "
            "changing the test share does not."
        )
        listed = scrolling(holder(column(grid, STRETCH)))
        self.lay_out(listed, self.about, label(keeps, "muted", wrap=True), width=620, height=320, grow=listed)
        self._describe()

    def apply(self) -> bool:
        project, files = self.context.project, self._edited()
        if [(f.name, f.in_final) for f in files.values()] != [
            (f.name, f.in_final) for f in self.context.study.test_files
        ]:
            edited = edited_test_files(project.studies, files)
            with project.undoable(N_("Test Sets")):
                for session, study in zip(project.sessions, edited, strict=True):
                    shown = files.get(session.test_set)
                    session.update(study)
                    session.show_test_set(shown.name if shown else session.test_set)
        return True

    def _edited(self) -> dict[str, ExternalTable]:
        return {name: line.edited for name, line in self.lines.items()}

    def _remove(self, name: str) -> None:
        for part in self.lines.pop(name).parts:
            part.hide()
        self._describe()

    def _describe(self) -> None:
        self.about.setText(describe_final_rows(replace(self.context.study, test_files=tuple(self._edited().values()))))
