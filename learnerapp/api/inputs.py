"""The API's arguments as the core's records."""

import logging
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message
from learnerapp.common.types import Task
from learnerapp.data.frames import from_frame
from learnerapp.data.matching import match_columns
from learnerapp.data.problem import Setup
from learnerapp.data.reading.options import DateOrder, ReadOptions
from learnerapp.data.reading.read import read_table
from learnerapp.data.roles import suggest
from learnerapp.data.table import Kind, Table

Data = Any
"""A pandas DataFrame, the path of a table file, or a Table."""

_log = logging.getLogger("learnerapp")


def announce(notices: Iterable[Message]) -> None:
    """Unless logging is set up otherwise, these appear on standard error."""
    for notice in notices:
        _log.warning("%s", notice)


def as_table(data: Data, **reading: Any) -> Table:
    """`reading` holds fields of ReadOptions, for a file."""
    if isinstance(data, Table):
        return data
    if isinstance(data, str | os.PathLike):
        return read_table(Path(data), reading_options(**reading)).table
    return from_frame(data)


def reading_options(**given: Any) -> ReadOptions:
    """From plain values: text for the date order and the column types, and "tab" for a tab."""
    options = ReadOptions(**given)
    return replace(
        options,
        separator="\t" if options.separator in ("tab", "\\t") else options.separator,
        date_order=options.date_order and DateOrder(options.date_order),
        kinds={name: Kind(kind) for name, kind in options.kinds.items()},
    )


def as_names(names: str | Iterable[object]) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]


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
