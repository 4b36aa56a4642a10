"""Reads a file or pasted text in a worker, and shows each guess as a field that can be changed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import Signal

from learnerapp.common.errors import InputError, LearnerError
from learnerapp.common.files import note_input
from learnerapp.common.i18n import N_, _
from learnerapp.common.lazy import Lazy
from learnerapp.common.parameters import Choice, Parameter, Value, literal_choices
from learnerapp.common.suffixes import WORKBOOK_SUFFIXES
from learnerapp.data.doubts import Doubt
from learnerapp.data.io import options as known
from learnerapp.data.io.options import DateOrder, Reading, ReadOptions
from learnerapp.data.steps.replay import Needs
from learnerapp.data.table import Kind, Table
from learnerapp.gui.widgets.background import Backgrounds
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.jobs.job import Call, Job, Urgency, job_progress

_GUESS, _ANSWER = "\0", "answer:"
_QUESTION_LABELS = {"decimal": N_("Decimal mark"), "date-order": N_("Dates"), "hidden-rows": N_("Hidden rows")}
if TYPE_CHECKING:
    from learnerapp.data.io import new_rows, read
else:
    new_rows = Lazy("learnerapp.data.io.new_rows")
    read = Lazy("learnerapp.data.io.read")


def _row(id: str, label: str, help: str, low: int) -> Parameter:
    return Parameter(id, label, help, "integer", None, low=low, high=1e6, automatic=lambda shape: None)


_HEADER = _row("header_row", N_("Header row"), N_("The row with the column names; 0 if there is none."), 0)
_FIRST = _row("data_row", N_("First data row"), N_("Rows above it are left out."), 1)
_FOOTER = Parameter("drop_footer", N_("Leave out footnotes"), N_("Notes below the table."), "switch", True)


def _question(doubt: Doubt) -> Parameter:
    choices = [Choice(id, str(text), literal=True) for id, text in doubt.options.items()]
    choices[:0] = [] if doubt.chosen else [Choice(_GUESS, N_("Choose…"))]
    label = _QUESTION_LABELS.get(doubt.id, doubt.id)
    return Parameter(_ANSWER + doubt.id, label, str(doubt.text), "choice", _GUESS, choices=tuple(choices))


def reading_job(source: Path | str, options: ReadOptions) -> Job:
    return Job(Call(read.read_source, source, options, job_progress), Urgency.NOW)


def time_changed(source: Path | str) -> int | None:
    try:
        return source.stat().st_mtime_ns if isinstance(source, Path) else None
    except OSError:
        return None


READ_WITH: WeakKeyDictionary[Table, tuple[Path | str, ReadOptions, int | None]] = WeakKeyDictionary()
"""Of the tables with doubts that this window has read: the source, the options, and when the file was last changed."""


class Reader(ParameterForm):
    changed = Signal()
    """A reading has begun, or ended with `reading` or `error`."""

    def __init__(self, background: Backgrounds, stacked: bool = False) -> None:
        super().__init__(stacked)
        self.source: Path | str | None = None
        self.reading: Reading | None = None
        """None unless it is the result of the options on show."""
        self.error: LearnerError | None = None
        self.work = background(self._done, self._failed)
        self._chosen: dict[str, Any] = {}
        self._kinds: Mapping[str, Kind] = {}
        self._needs: Needs | None = None
        self._last: Reading | None = None
        self.edited.connect(self._choose)

    @property
    def chosen(self) -> dict[str, Any]:
        """The options that were not left to a guess."""
        return {name: value for name, value in self._chosen.items() if value is not None}

    def open(self, source: Path | str, needs: Needs | None = None, sheet: str = "") -> None:
        """With `needs`, as a model wants it."""
        self.close_source()
        self._chosen = {"sheet": sheet} if sheet else {}
        self.source, self._kinds, self._needs = source, {}, needs
        self.read()

    def close_source(self) -> None:
        self.source = self.reading = self.error = self._last = None
        self._chosen = {}
        self.work.forget()
        self.set((), {})

    def retype(self, kinds: Mapping[str, Kind]) -> None:
        self._kinds = {**self._kinds, **kinds}
        self.read()

    def answer(self, id: str, choice: str) -> None:
        options = ReadOptions(**self._chosen).answered({id: choice})
        self._chosen |= {name: getattr(options, name) for name in ("answers", "decimal", "date_order")}
        self.read()

    def read(self) -> None:
        assert self.source is not None
        if isinstance(self.source, Path):
            note_input(self.source)
        options = ReadOptions(**self._chosen, kinds=self._kinds)
        job = reading_job(self.source, options)
        if self._needs:
            earlier = self._last.lookups if self._last else {}
            lookups = {name: table for name, table in earlier.items() if not table.doubts}
            job = replace(
                job, call=Call(new_rows.read_new_rows, self.source, options, self._needs, job_progress, lookups)
            )
        name = self.source.name if isinstance(self.source, Path) else _("Clipboard")
        self.reading = self.error = None
        self.work.request(job, lambda activity: activity.call(job), _("Reading {name}").format(name=name))
        self.changed.emit()

    @property
    def _doubts(self) -> list[Doubt]:
        """Those of a file for a model, which has no other place to ask them. One for each id."""
        tables = (self._last.table, *self._last.lookups.values()) if self._last and self._needs else ()
        doubts = sorted((doubt for table in tables for doubt in table.doubts), key=lambda doubt: not doubt.chosen)
        return list({doubt.id: doubt for doubt in doubts}.values())

    def _choose(self, id: str, value: Value) -> None:
        if id.startswith(_ANSWER):
            answers = {**self._chosen.get("answers", {}), id.removeprefix(_ANSWER): value}
            self._chosen["answers"] = {doubt: answer for doubt, answer in answers.items() if answer != _GUESS}
            self.read()
            return
        if id in ("sheet", "variable"):
            # What was chosen for one sheet says nothing of another.
            self._chosen = {}
        self._chosen[id] = None if value == _GUESS else DateOrder(str(value)) if id == "date_order" else value
        self.read()

    def _done(self, reading: Reading) -> None:
        self.reading = self._last = reading
        if self.source is not None and reading.table.doubts:
            options = ReadOptions(**self._chosen, kinds=self._kinds)
            READ_WITH[reading.table] = self.source, options, time_changed(self.source)
        if question := next((doubt for doubt in self._doubts if not doubt.chosen), None):
            self.reading = None
            self.error = InputError(
                "reading-question", "{question} Answer under “Reading the file”.", question=question.text
            )
        self._show_options(reading.options)

    def _failed(self, error: LearnerError) -> None:
        self.error = error
        self._show_options(ReadOptions(**self._chosen))

    def _show_options(self, options: ReadOptions) -> None:
        values = {name: value for name, value in vars(options).items() if value is not None}
        doubts = self._doubts
        values |= {_ANSWER + doubt.id: doubt.chosen or _GUESS for doubt in doubts}
        asked = {doubt.id.replace("-", "_") for doubt in doubts}
        self.set((*map(_question, doubts), *(p for p in self._parameters_for(values) if p.id not in asked)), values)
        self.changed.emit()

    def _parameters_for(self, values: dict[str, Any]) -> Iterator[Parameter]:
        """After a failure nothing has been guessed, so all that might apply is offered."""
        failed = self.error is not None and self.error.message.id != "reading-question"

        def choice(id: str, label: str, help: str, choices: Sequence[Choice], might_apply: bool) -> Iterator[Parameter]:
            if id in values and values[id] not in [each.id for each in choices]:
                choices = (*choices, *literal_choices([values[id]]))
            if id in values or (failed and might_apply and choices):
                guess = () if id in values else (Choice(_GUESS, N_("Auto")),)
                yield Parameter(id, label, help, "choice", _GUESS, choices=(*guess, *choices))

        suffix = self.source.suffix.lower() if isinstance(self.source, Path) else ""
        text = suffix not in (*WORKBOOK_SUFFIXES, ".mat", ".sav", ".zsav")
        sheets, variables = (literal_choices(getattr(self._last, name, ())) for name in ("sheets", "variables"))
        yield from choice("sheet", N_("Sheet"), N_("The sheet of a workbook."), sheets, True)
        yield from choice(
            "variable", N_("Variable"), N_("The variable of a MAT file that holds the table."), variables, True
        )
        responses = (Choice("", N_("None")), *variables) if variables else ()
        about = N_("The variable of a MAT file that holds the response.")
        yield from choice("response_variable", N_("Response variable"), about, responses, True)
        about = N_("Choose another if the text looks garbled.")
        yield from choice("encoding", N_("Encoding"), about, known.ENCODINGS, text and bool(suffix))
        about = N_("The character between the cells of a text file.")
        yield from choice("separator", N_("Separator"), about, known.SEPARATORS, text)
        yield from choice("decimal", N_("Decimal mark"), N_("The decimal mark."), known.DECIMALS, text)
        yield from choice("date_order", N_("Dates"), N_("For dates like 03/04/2024."), known.DATE_ORDERS, False)
        if "header_row" in values or (failed and suffix != ".mat"):
            yield from (_HEADER, _FIRST, _FOOTER)
