"""A file for a model to predict or to be tested on, with all that the user can say of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from learnerapp.common.files import note_input
from learnerapp.common.i18n import N_, _
from learnerapp.common.lazy import Lazy
from learnerapp.common.parameters import Choice, Parameter, Settings
from learnerapp.data.doubts import Answers
from learnerapp.data.io.options import Reading
from learnerapp.data.steps.replay import Needs, NewRows
from learnerapp.data.table import Table
from learnerapp.gui.context import Context
from learnerapp.gui.prompts import ask, ask_to_open, table_formats
from learnerapp.gui.widgets.background import Background, Backgrounds
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.mapping import MappingForm
from learnerapp.gui.widgets.parts import button, clear, column, holder, label
from learnerapp.gui.widgets.reader import Reader
from learnerapp.jobs.job import Call, Job, Urgency

if TYPE_CHECKING:
    from learnerapp.data.io import new_rows
else:
    new_rows = Lazy("learnerapp.data.io.new_rows")

_STATE = Parameter(
    "state",
    N_("The columns are"),
    N_("A step changed a column without renaming it. Say whether this table has had that step."),
    "choice",
    "auto",
    choices=(
        Choice("auto", N_("Auto")),
        Choice("raw", N_("As before the steps")),
        Choice("done", N_("As after the steps")),
    ),
)


@dataclass(frozen=True, eq=False)
class OpenedFile:
    """What lets another form go on where this one was."""

    source: Path | str
    options: dict[str, Any]
    reading: Reading | None
    mapping: Settings
    lookups: Mapping[str, Table]
    state: Settings


class _SheetReader(Reader):
    """Its choice of sheet is a form of its own, so that it can stand first."""

    def __init__(self, background: Backgrounds, stacked: bool) -> None:
        super().__init__(background, stacked)
        self.sheet = ParameterForm(stacked)
        self.sheet.edited.connect(self._choose)

    @property
    def options(self) -> dict[str, Any]:
        return dict(self._chosen)

    def resume(self, source: Path | str, needs: Needs, options: dict[str, Any], reading: Reading | None) -> None:
        self.close_source()
        self.source, self._needs, self._chosen = source, needs, options
        if reading:
            self._done(reading)
        else:
            self.read()

    def close_source(self) -> None:
        super().close_source()
        self.sheet.set((), {})

    def _parameters_for(self, values: dict[str, Any]) -> Iterator[Parameter]:
        parameters = list(super()._parameters_for(values))
        self.sheet.set([parameter for parameter in parameters if parameter.id == "sheet"], values)
        return (parameter for parameter in parameters if parameter.id != "sheet")


class NewRowsForm(QWidget):
    changed = Signal()

    def __init__(self, context: Context, background: Backgrounds, stacked: bool = False) -> None:
        super().__init__()
        self._context, self._background = context, background
        self.needs: Needs | None = None
        """Of all the models that may be used. A file waits for it."""
        self._opened: OpenedFile | None = None
        self._lookups: dict[str, Table] = {}
        self._lookup_files: dict[str, tuple[Path, Answers]] = {}
        self._readings: dict[str, Background] = {}
        self._offered_for: object = None
        self.reader, self.mapping = _SheetReader(background, stacked), MappingForm(stacked)
        self.sheet, self.state = self.reader.sheet, ParameterForm(stacked)
        for signal in (self.reader.changed, self.mapping.edited, self.state.edited):
            signal.connect(self.changed)
        self.lookup_buttons: dict[str, QPushButton] = {}
        self._lookup_list = column(gap=2)
        self._matching = holder(column(label(_("Which column is which"), "section"), self.mapping))
        self._looking_up = holder(column(label(_("Tables to look rows up in"), "section"), self._lookup_list))
        self._reading = holder(column(label(_("Reading the file"), "section"), self.reader))
        self.setLayout(column(self.sheet, self._looking_up, self._matching, self.state, self._reading))

    @property
    def source(self) -> Path | str | None:
        return self._opened.source if self._opened else None

    @property
    def work(self) -> Background:
        """The reading that is under way, or else the latest of the file."""
        return next((each for each in self._readings.values() if each.activity and not each.answered), self.reader.work)

    @property
    def said(self) -> object:
        """Equal as long as `rows` would be the same."""
        return self.reader.reading, self.mapping.mapping, dict(self._lookups), self.state.values

    @property
    def rows(self) -> NewRows | None:
        reading = self.reader.reading
        if reading is None or self.work is not self.reader.work:
            return None
        finished = {"raw": False, "done": True}.get(str(self.state.values.get(_STATE.id)))
        return NewRows(reading.table, self.mapping.mapping, {**reading.lookups, **self._lookups}, finished)

    @property
    def opened(self) -> OpenedFile | None:
        reader = self.reader
        if reader.source is None or self._offered_for is None:
            return self._opened
        return OpenedFile(
            reader.source, reader.options, reader.reading, self.mapping.values, self._lookups, self.state.values
        )

    def set_needs(self, needs: Needs) -> None:
        self.needs = needs
        self.resume(self._opened)

    def open(self, source: Path | str) -> None:
        self.resume(OpenedFile(source, {}, None, {}, {}, {}))

    def resume(self, opened: OpenedFile | None) -> None:
        """With None, there is no file."""
        self._opened, self._lookups, self._offered_for = opened, dict(opened.lookups) if opened else {}, None
        for reading in self._readings.values():
            reading.forget()
        self.mapping.set((), {})
        self.state.set((), {})
        if opened and self.needs:
            self.reader.resume(opened.source, self.needs, opened.options, opened.reading)
        else:
            self.reader.close_source()
            self.changed.emit()

    def offer(self, needs: Needs | None) -> None:
        """Show the fields that a model with these needs leaves open."""
        reading, opened = self.reader.reading, self._opened
        if needs and reading and opened and (needs, reading, self._lookups) != self._offered_for:
            first, self._offered_for = self._offered_for is None, (needs, reading, dict(self._lookups))
            self.mapping.offer(needs, reading.table, opened.mapping if first else self.mapping.values)
            self.state.set([_STATE] * needs.in_doubt(reading.table), opened.state if first else self.state.values)
            self._list_lookups(needs, reading)
        self.sheet.setVisible(bool(self.sheet.fields))
        self.state.setVisible(bool(reading and self.state.fields))
        self._matching.setVisible(bool(reading and self.mapping.fields))
        self._looking_up.setVisible(bool(reading and self.lookup_buttons))
        self._reading.setVisible(bool(self.reader.fields))

    def choose_lookup(self, name: str) -> None:
        ask_to_open(self._context, name, table_formats(), partial(self._read_lookup, name))

    def _list_lookups(self, needs: Needs, reading: Reading) -> None:
        clear(self._lookup_list)
        self.lookup_buttons = {}
        for name in dict.fromkeys(join.other_name for join, _inner in needs.replay.every_join):
            own = (
                _("{table}: the sheet in this workbook") if name in reading.lookups else _("{table}: the training copy")
            )
            text = _("{table}: {file}") if name in self._lookups else own
            file = self._lookups[name].name if name in self._lookups else ""
            self.lookup_buttons[name] = button(
                _("Choose a File…"), partial(self.choose_lookup, name), "mdi6.table-search", "flat"
            )
            self._lookup_list.addWidget(label(text.format(table=name, file=file), wrap=True))
            self._lookup_list.addWidget(self.lookup_buttons[name])

    def _read_lookup(self, name: str, path: Path, answers: Answers | None = None) -> None:
        self._lookup_files[name] = path, answers or {}

        def done(table: Table) -> None:
            path, given = self._lookup_files[name]
            if doubt := next((doubt for doubt in table.doubts if not doubt.chosen), None):
                again = partial(self._read_lookup, name, path)
                choices = {str(text): partial(again, {**given, doubt.id: id}) for id, text in doubt.options.items()}
                ask(self._context, str(doubt.text), choices)
            else:
                self._lookups = self._lookups | {name: table}
            self.changed.emit()

        assert self.needs is not None
        note_input(path)
        join, inner = next(pair for pair in self.needs.replay.every_join if pair[0].other_name == name)
        if name not in self._readings:
            self._readings[name] = self._background(done, self._context.report)
        job = Job(Call(new_rows.read_lookup, path, join, inner, answers), Urgency.NOW)
        self._readings[name].request(
            job, lambda activity: activity.call(job), _("Reading {name}").format(name=path.name)
        )
        self.changed.emit()
