"""The API's arguments as the core's records."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.parameters import Parameter, Settings, literal_choices
from learnerapp.common.tasks import Task
from learnerapp.data.assembly import response_as_predictor
from learnerapp.data.checks.examination import Choose, Examination, examine
from learnerapp.data.checks.related_rows import RELATED_ROWS
from learnerapp.data.checks.roles import Roles, suggest_response
from learnerapp.data.doubts import OFF, Answers, Doubt, require_answers
from learnerapp.data.io.frames import from_frame
from learnerapp.data.io.new_rows import as_for_training, lookup_needs, read_lookup, read_new_rows, with_needed_doubts
from learnerapp.data.io.options import DateOrder, Reading, ReadOptions
from learnerapp.data.io.read import read_table
from learnerapp.data.problem import Setup
from learnerapp.data.splits.split import Method, RowGroups
from learnerapp.data.steps.as_json import parse_steps, read_steps_file
from learnerapp.data.steps.base import Step
from learnerapp.data.steps.replay import Needs, NewRows
from learnerapp.data.table import Kind, Table
from learnerapp.data.types.keys import find_column

Data = Any
"""A pandas DataFrame, the path of a table file, or a Table."""

Steps = Sequence[Mapping[str, Any]] | str | os.PathLike[str] | None
"""A list of steps, or the path of a JSON file that holds one."""

_log = logging.getLogger("learnerapp")


def announce(notices: Iterable[Message | str]) -> None:
    """Unless logging is set up otherwise, these appear on standard error."""
    for notice in notices:
        _log.warning("%s", notice)


def undoing(doubts: Iterable[Doubt]) -> list[Message]:
    """How to turn off the repairs that were made, if any were."""
    ids = dict.fromkeys(doubt.id for doubt in doubts if doubt.is_repaired and OFF in doubt.options)
    text = message("undoing", "To undo a repair, answer its id with “off”: {ids}.", ids=listing(ids, 10))
    return [text] if ids else []


def as_table(data: Data, /, **reading: Any) -> Table:
    """`reading` holds fields of ReadOptions, for a file."""
    if isinstance(data, str | os.PathLike):
        return read_file(Path(data), **reading).table
    return _given_table(data, reading, ReadOptions())


def _given_table(data: Data, reading: Mapping[str, Any], options: ReadOptions) -> Table:
    if reading:
        raise InputError(
            "file-options",
            "These options are unknown, or apply to files only: {names}.",
            names=listing(reading),
        )
    return data if isinstance(data, Table) else from_frame(data, options=options)


def read_file(path: Path, needs: Needs | None = None, /, **reading: Any) -> Reading:
    """With `needs`, as a model wants it."""
    options = _reading_options(**reading)
    found = read_new_rows(path, options, needs) if needs else read_table(path, options)
    # The reader passes over types for absent columns, which would hide a typing error.
    for name in options.kinds:
        found.table.column(name)
    return found


@dataclass(frozen=True, eq=False)
class Source:
    """A table as it was read, with the user's steps and answers."""

    reading: Reading
    steps: tuple[Step, ...]
    answers: Answers

    @property
    def names(self) -> set[str]:
        """Of the table's columns, and of those that its steps are to make."""
        return {*self.reading.table.names, *(name for step in self.steps for name in step.sources())}

    def examine(self, choose: Choose | None = None, checked: bool = True) -> Examination:
        found = examine(self.reading.table, self.steps, self.answers, choose, checked)
        if not (checked and found.unmatched):
            return found
        unused = message(
            "unused-answer",
            "These answers changed nothing, because no question or repair here has their id: {ids}.",
            ids=listing(found.unmatched, 10),
        )
        return replace(found, left_out=(*found.left_out, unused))

    def tidied(self, choose: Choose | None = None) -> Examination:
        """With no question open."""
        found = self.examine(choose)
        require_answers(found.questions)
        return found


def as_source(data: Data, steps: Steps = None, answers: Answers | None = None, /, **reading: Any) -> Source:
    if isinstance(data, Source):
        return data
    answers = {str(id).strip(): str(answer).strip() for id, answer in (answers or {}).items()}
    is_file = isinstance(data, str | os.PathLike)
    found = (
        read_file(Path(data), **reading, answers=answers)
        if is_file
        else Reading(_given_table(data, reading, ReadOptions(answers=answers)), ReadOptions())
    )
    return Source(found, as_steps(steps, data, answers), answers)


def as_steps(steps: Steps, origin: Data = None, answers: Answers | None = None) -> tuple[Step, ...]:
    """The files that they name are looked for beside their own file, then beside the table, then here."""
    paths = [Path(each) for each in (steps, origin) if isinstance(each, str | os.PathLike)]

    def open_table(file: Data, reading: Settings) -> Table:
        if file is None and not isinstance(origin, str | os.PathLike):
            raise InputError("sheet-without-file", "The first table is not from a workbook, so “file” is needed too.")
        if file is None or isinstance(file, str | os.PathLike):
            reading = {**reading, "answers": answers or {}}
        if isinstance(file, str | os.PathLike):
            file = next((place for path in paths if (place := path.parent / file).exists()), file)
        table = as_table(origin if file is None else file, **reading)
        if reading.get("sheet") and not table.sheet:
            raise InputError("no-sheets", "{name} is not a workbook, so it has no sheets.", name=table.name)
        return table

    entries = read_steps_file(Path(steps)) if isinstance(steps, str | os.PathLike) else steps
    return parse_steps([] if entries is None else entries, open_table)


def new_rows(
    data: Data,
    needs: Needs,
    mapping: Mapping[str, object] | None = None,
    lookups: Mapping[str, Data] | None = None,
    /,
    **reading: Any,
) -> NewRows:
    answers = reading.pop("answers", None) or {}

    def given(data: Data, needs: Needs, reading: Mapping[str, Any]) -> Table:
        options = as_for_training(ReadOptions(answers=answers), needs)
        return with_needed_doubts(_given_table(data, reading, options), needs)

    if isinstance(data, str | os.PathLike):
        found = read_file(Path(data), needs, **reading, answers=answers)
        table, tables = found.table, dict(found.lookups)
    else:
        table, tables = given(data, needs, reading), {}
    joins = {join.other_name: (join, inner) for join, inner in needs.replay.every_join}
    for name, other in (lookups or {}).items():
        if name not in joins:
            raise InputError(
                "unknown-lookup",
                "Nothing is looked up in a table named “{name}”. Choose from: {choices}.",
                name=name,
                choices=listing(joins) or "–",
            )
        tables[name] = (
            read_lookup(Path(other), *joins[name], answers)
            if isinstance(other, str | os.PathLike)
            else given(other, lookup_needs(*joins[name]), {})
        )
    require_answers(tuple(doubt for each in (table, *tables.values()) for doubt in each.doubts if not doubt.chosen))
    return NewRows(table, {str(name): str(source) for name, source in (mapping or {}).items()}, tables)


def _reading_options(**given: Any) -> ReadOptions:
    """From plain values: text for the date order and the column types, and "tab" for a tab."""
    names = [field.name for field in fields(ReadOptions)]
    options = ReadOptions(**{one_of("option", name, names): value for name, value in given.items()})
    return replace(
        options,
        separator="\t" if options.separator in ("tab", "\\t") else options.separator,
        date_order=options.date_order and DateOrder(one_of("date_order", options.date_order, DateOrder)),
        kinds={name: Kind(one_of("kinds", kind, Kind)) for name, kind in options.kinds.items()},
    )


def one_of(argument: str, value: object, allowed: Iterable[str]) -> str:
    return str(Parameter(argument, argument, "", "choice", None, choices=literal_choices(allowed)).parse(value))


def whole_number(argument: str, value: object, low: int, high: int = 2**31 - 1) -> int:
    return int(str(Parameter(argument, argument, "", "integer", None, low, high).parse(value)))


def as_names(names: object) -> list[str]:
    """One name or several. A frame's column can be named by a number."""
    return [str(names)] if isinstance(names, str) or not isinstance(names, Iterable) else list(map(str, names))


def choose_columns(
    table: Table,
    response: object = None,
    task: str | Mapping[str, str] | None = None,
    predictors: Iterable[object] | None = None,
    exclude: Iterable[object] = (),
) -> Roles:
    """`response` is one name or several."""

    names = [find_column(table, name).name for name in as_names(() if response is None else response)]
    names = names or [suggest_response(table)]
    tasks = {find_column(table, name).name: own for name, own in task.items()} if isinstance(task, Mapping) else {}
    usual = None if isinstance(task, Mapping) else _task(task)
    ticks = column_ticks(table, predictors, exclude)
    if both := [name for name in names if ticks.get(name)]:
        raise response_as_predictor(both[0])
    ticks = {name: is_ticked for name, is_ticked in ticks.items() if name not in names}
    return Roles({name: _task(tasks.get(name)) or usual for name in names}, ticks)


def column_ticks(table: Table, predictors: Iterable[object] | None, exclude: Iterable[object]) -> dict[str, bool]:
    named = {find_column(table, name).name for name in as_names(() if predictors is None else predictors)}
    ticks = {} if predictors is None else {name: name in named for name in table.names}
    return ticks | {find_column(table, name).name: False for name in as_names(exclude)}


def with_groups(found: Examination, labels: Iterable[object]) -> Examination:
    """In the place of any that a check found."""
    assert found.setup is not None
    codes = pd.factorize(pd.Series(labels), sort=True)[0].astype(np.int64)
    if len(codes) != len(found.table) or codes.min() < 0 or found.setup.scheme.method in (Method.GROUPED, Method.TIME):
        raise InputError(
            "bad-groups",
            "“groups” needs a label for each of the {count} rows, and cannot go with grouped or time-ordered "
            "validation.",
            count=len(found.table),
        )
    doubts = tuple(doubt for doubt in found.doubts if doubt.id != RELATED_ROWS)
    return replace(found, setup=replace(found.setup, groups=RowGroups("", codes)), doubts=doubts)


def _task(task: str | None) -> Task | None:
    if task is not None and task not in list(Task):
        raise InputError("bad-task", "The task must be “classification” or “regression”, not “{task}”.", task=task)
    return Task(task) if task else None


def require_one_response(setup: Setup) -> None:
    if setup.responses:
        raise InputError(
            "one-response-only",
            "This works on one response at a time. Choose one of: {names}.",
            names=listing(setup.targets),
        )
