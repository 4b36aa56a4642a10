"""The editor for the table that is joined or appended: its file or sheet, its reading, and its own steps."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer

from learnerapp.common.errors import InputError, LearnerError
from learnerapp.common.i18n import _
from learnerapp.data.checks.examination import Examination, examine
from learnerapp.data.steps.base import Argument
from learnerapp.data.steps.edits import StepList
from learnerapp.data.steps.fields import Fields
from learnerapp.data.steps.formula import Formula
from learnerapp.data.table import Table
from learnerapp.gui.prompts import ask_to_open, table_formats
from learnerapp.gui.steps.editors import Editor, Surroundings
from learnerapp.gui.steps.files import ORIGINS, Origin, first_path, other_sheets
from learnerapp.gui.steps.hosts import DraftSteps, Stepped
from learnerapp.gui.steps.sheet import Sheet
from learnerapp.gui.steps.step_list import StepPanel, add_step
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.parts import ElidedLabel, button, column, label, row
from learnerapp.gui.widgets.reader import Reader


class OtherTableEditor(Editor):
    def __init__(self, argument: Argument, around: Surroundings) -> None:
        super().__init__(argument, around)
        self.title, dialog = _("The other table"), around.dialog
        self._begun = False
        self._path: Path | None = None
        self._first = first_path(around.host.state.source)
        self._where: Fields = {}
        self._keys: tuple[str, ...] = ()
        self._key_formula: Formula | None = None
        self._name = ElidedLabel()
        self.file_button = button(_("Choose a File…"), self._choose_file, "mdi6.folder-open-outline")
        self.sheets = ComboBox(_("Sheet"))
        self.sheets.activated.connect(lambda: self._path and self._open(self._path, self.sheets.currentText()))
        self.reader = Reader(dialog.background)
        self.reader.changed.connect(self._take_reading)
        self.options_button = button(_("Reading the file"), self._fold, "mdi6.chevron-down", "flat")
        self.options_button.setCheckable(True)
        self.host = DraftSteps(dialog.context, dialog, lambda before: self._take_steps())
        dialog.finished.connect(self.host.close)
        self._running = dialog.background(self._hold, self._refuse)
        self.steps = StepPanel(self.host, _("Steps for that table"), brief=True)
        self.aggregate_button = button(_("Aggregate That Table…"), self._aggregate, "mdi6.sigma", "primary")
        self.number_button = button(_("Match by the Number in the Key"), self._match_numbers, "mdi6.numeric", "primary")
        self.advice = label(role="warning", wrap=True)
        self.sheet = Sheet(self.title, self.host)
        """For the dialog to show."""
        files = row(self._name, self.file_button, grow=self._name)
        parts = (
            self.sheets,
            self.options_button,
            self.reader,
            self.steps,
            self.advice,
            self.number_button,
            self.aggregate_button,
        )
        self.setLayout(column(files, *parts, gap=4))
        for part in parts:
            part.hide()

    def follow(self, fields: Fields, error: LearnerError | None) -> None:
        self._keys = fields.get("other_on", ())
        self.aggregate_button.setVisible(error is not None and error.message.id == "repeated-keys")
        self._key_formula = fields.get("key_formula")
        self.number_button.setVisible(self._key_formula is not None)
        advice = ""
        if self._key_formula:
            advice = _("Some keys have words after their number, and so find no match.")
        elif fields.get("wrong_way_round"):
            advice = _(
                "Some keys of the other table have words after their number, and those rows would be lost. "
                "To keep them, open that table first, and join this one to it."
            )
        self.advice.setText(advice)
        self.advice.setVisible(bool(advice))
        if not self._begun:
            self._begun = True
            QTimer.singleShot(0, self, partial(self._begin, fields))

    def _begin(self, fields: Fields) -> None:
        table = fields.get("other")
        origin = ORIGINS.get(self.around.host.state.source if table is None else table)
        self._path, spare = origin.path if origin else None, other_sheets(self.around.host)
        if table is not None:
            self._show_place(table.name, origin.sheets if origin else (), table.sheet)
            self._run(table, fields["steps"])
        elif origin and spare:
            self._show_place(origin.path.name, origin.sheets, spare[0])
            self._open(origin.path, spare[0])
        elif self.around.dialog.isVisible():  # The dialog may have been closed already.
            self._choose_file()

    def _choose_file(self) -> None:
        def chosen(path: Path) -> None:
            self._show_place(path.name, (), "")
            self._open(path, "")

        ask_to_open(self.host.context, self.title, table_formats(), chosen)

    def _open(self, path: Path, sheet: str) -> None:
        self._path = path
        self.host.hold(Stepped(self.host.state.source, (), None))
        self.sheet.cells.set_table(None)
        self.reader.open(path, sheet=sheet)
        self.options_button.show()

    def _show_place(self, name: str, sheets: tuple[str, ...], sheet: str) -> None:
        self._name.setText(f"{name} – {sheet}" if sheet and not sheets else name)
        self.sheets.clear()
        self.sheets.addItems(sheets)
        self.sheets.setCurrentText(sheet)
        self.sheets.setVisible(len(sheets) > 1)

    def _fold(self) -> None:
        self.reader.setVisible(self.options_button.isChecked())

    def _take_reading(self) -> None:
        reading, path, first = self.reader.reading, self._path, self._first
        assert path is not None
        self._running.forget()
        self.steps.hide()
        if reading is None:
            self._refuse(self.reader.error or InputError("reading", "Reading {name}", name=path.name))
            return
        table = reading.table
        ORIGINS[table] = Origin(path, reading.sheets, first)
        self._show_place(path.name, reading.sheets, table.sheet)
        # As --steps will look for it. No more of the path is kept than that needs.
        file = path.relative_to(first.parent) if first and path.is_relative_to(first.parent) else path
        self._where = {
            "file": "" if path == first and table.sheet else file.as_posix(),
            "sheet": table.sheet,
            "reading": {name: value for name, value in self.reader.chosen.items() if name != "sheet"},
            "types": {},
        }
        self._run(table, self.host.state.steps)

    def _run(self, table: Table, steps: StepList) -> None:
        self.host.hold(Stepped(table, steps, None))
        self.steps.refresh()
        self.steps.show()
        answers = self.around.host.state.answers
        self._running.request(object(), lambda activity: examine(table, steps, answers))

    def _hold(self, found: Examination) -> None:
        self.host.hold(Stepped.of(found))
        self._take_steps()

    def _take_steps(self) -> None:
        state = self.host.state
        self.steps.refresh()
        # At once, since rows that are picked there are taken to be those after these steps.
        self.sheet.cells.set_table(state.table)
        if state.table is None:
            self._run(state.source, state.steps)
        else:
            tables = {"other": state.source, "steps": state.steps, "prepared": state.table}
            self.edited.emit(self._where | tables | {"obstacle": None})

    def _refuse(self, error: LearnerError) -> None:
        self.edited.emit({"prepared": None, "obstacle": error})

    def _match_numbers(self) -> None:
        if formula := self._key_formula:
            self.around.take_first(formula, {"on": (formula.name,), "other_on": self._keys})

    def _aggregate(self) -> None:
        add_step(self.host, "aggregate", self._keys)
