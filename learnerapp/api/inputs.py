"""The API's arguments as the core's records."""

import logging
import os
from collections.abc import Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing
from learnerapp.common.parameters import Parameter, literal_choices
from learnerapp.common.tasks import Task
from learnerapp.data.checks.roles import suggest
from learnerapp.data.dataset import Variable
from learnerapp.data.io.frames import from_frame
from learnerapp.data.io.options import DateOrder, Reading, ReadOptions
from learnerapp.data.io.read import read_table
from learnerapp.data.matching import label_columns, match_columns
from learnerapp.data.problem import Setup
from learnerapp.data.table import Kind, Table

Data = Any
"""A pandas DataFrame, the path of a table file, or a Table."""

_log = logging.getLogger("learnerapp")


def announce(notices: Iterable[Message | str]) -> None:
    """Unless logging is set up otherwise, these appear on standard error."""
    for notice in notices:
        _log.warning("%s", notice)


def as_table(data: Data, known: Iterable[Variable] = (), /, **reading: Any) -> Table:
    """`reading` holds fields of ReadOptions, for a file. `known` are the variables of the training table."""
    if isinstance(data, str | os.PathLike):
        return read_file(Path(data), known, **reading).table
    if reading:
        raise InputError(
            "file-options",
            "These options are unknown, or apply to files only: {names}.",
            names=listing(reading),
        )
    return data if isinstance(data, Table) else from_frame(data)


def read_file(path: Path, known: Iterable[Variable] = (), /, **reading: Any) -> Reading:
    options = _reading_options(**reading)
    found = read_table(path, replace(options, kinds=label_columns(known) | dict(options.kinds)))
    # The reader passes over types for absent columns, which would hide a typing error.
    for name in options.kinds:
        found.table.column(name)
    return found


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
    table: Table, response: object, task: str | None, predictors: Iterable[object] | None, exclude: Iterable[object]
) -> tuple[Setup, tuple[Message, ...]]:
    """The setup, and why any columns are left out of it unasked."""
    if task is not None and task not in list(Task):
        raise InputError("bad-task", "The task must be “classification” or “regression”, not “{task}”.", task=task)
    name = None if response is None else _column_name(table, str(response))
    suggestion = suggest(table, name, Task(task) if task else None)
    setup = suggestion.setup
    excluded = {_column_name(table, name) for name in as_names(exclude)}
    wanted = set(
        setup.predictors if predictors is None else (_column_name(table, name) for name in as_names(predictors))
    )
    left_out = [why for name, why in suggestion.left_out.items() if predictors is None and name not in excluded]
    return replace(setup, predictors=tuple(name for name in table.names if name in wanted - excluded)), tuple(left_out)


def _column_name(table: Table, name: str) -> str:
    """As the table spells it: the exact name, or else the only one that differs in letter case."""
    return table.column(name if name in table.names else match_columns([name], table)[name] or name).name
