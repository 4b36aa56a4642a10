"""Steps as JSON values, which users write by hand and the window saves."""

import json
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from learnerapp.common.errors import FileError, InputError
from learnerapp.common.files import replacing
from learnerapp.common.i18n import N_
from learnerapp.common.messages import listing, message
from learnerapp.common.parameters import Settings
from learnerapp.common.system_errors import cannot_open
from learnerapp.data.steps.base import Argument, Entry, Step, step_error
from learnerapp.data.steps.catalogue import STEPS
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.table import Kind, Table
from learnerapp.data.types.numerals import NumberForm, number_text, read_number

Opener = Callable[[Any, Settings], Table]
"""The table that a step names: from its file (None for the first table's) and the options for reading."""

_DEEPEST = 5


def parse_steps(entries: object, open_table: Opener, depth: int = 0) -> tuple[Step, ...]:
    """Raises InputError, naming the step and the field."""
    if not isinstance(entries, list | tuple) or depth > _DEEPEST:
        raise InputError("steps-not-list", "The steps must be a list, with an object for each step.")
    steps = []
    for number, entry in enumerate(entries, 1):
        kind = STEPS.get(str(entry.get("step"))) if isinstance(entry, Mapping) else None
        if kind is None:
            raise InputError(
                "unknown-step",
                "Step {number} must say which step it is, as in “step”: “formula”. Choose from: {choices}.",
                number=number,
                choices=listing(STEPS, 20),
            )
        try:
            steps.append(_parse_step(kind, entry, open_table, depth))
        except (InputError, FileError) as error:
            raise step_error(number, kind.title, InputError.of(error.message)) from error
    return tuple(steps)


def steps_as_json(steps: Iterable[Step]) -> list[dict[str, Any]]:
    return [
        {"step": step.id}
        | {a.name: value for a in step.arguments() if (value := _plain(a, getattr(step, a.name))) or a.required}
        for step in steps
    ]


def read_steps_file(path: Path) -> object:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise cannot_open(path, error) from error
    except json.JSONDecodeError as error:
        raise InputError(
            "bad-json",
            "{path} is not valid JSON. Look at line {line}, column {column}.",
            path=str(path),
            line=error.lineno,
            column=error.colno,
        ) from error
    except (ValueError, RecursionError) as error:
        raise InputError("not-json", "{path} must be JSON, saved as UTF-8.", path=str(path)) from error


def write_steps_file(steps: Iterable[Step], path: Path) -> None:
    lines = ",\n".join("  " + json.dumps(entry, ensure_ascii=False) for entry in steps_as_json(steps))
    with replacing(path) as stream:
        stream.write(f"[\n{lines}\n]\n".encode())


def _parse_step(kind: type[Step], entry: Mapping[str, Any], open_table: Opener, depth: int) -> Step:
    arguments = {argument.name: argument for argument in kind.arguments()}
    if unknown := [name for name in entry if name != "step" and name not in arguments]:
        raise InputError(
            "unknown-field",
            "It has no field “{name}”. Its fields are: {choices}.",
            name=str(unknown[0]),
            choices=listing(arguments, 10) or "–",
        )
    values: dict[str, Any] = {}
    for name, argument in arguments.items():
        if entry.get(name) is None:
            if argument.required:
                raise InputError("missing-field", "It needs the field “{name}”.", name=name)
        elif argument.entry is Entry.STEPS:
            values[name] = parse_steps(entry[name], open_table, depth + 1)
        elif argument.entry is not Entry.FILE:
            values[name] = _parse_value(argument, entry[name])
    if issubclass(kind, TwoTableStep):
        file = entry.get("file")
        if file is None and "sheet" not in values:
            raise InputError("no-other-table", "It needs the field “file”, “sheet” or both.")
        chosen = {"sheet": values.get("sheet"), "kinds": values.get("types")}
        values["other"] = open_table(
            file, {**values.get("reading", {}), **{key: value for key, value in chosen.items() if value}}
        )
        values["file"] = str(file) if isinstance(file, str | Path) else values["other"].name * (file is not None)
    return kind(**values)


def _parse_value(argument: Argument, value: object) -> object:
    parse, wanted = _PARSERS.get(argument.entry, (_text, N_("a text or a number")))
    try:
        return parse(value)
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(
            "bad-field", "“{name}” must be {wanted}.", name=argument.name, wanted=message("label", wanted)
        ) from error


def _text(value: Any) -> str:
    if isinstance(value, str | Integral):
        return str(value).encode().decode()
    if isinstance(value, Real):
        return number_text(float(value))
    raise TypeError(value)


def _texts(value: Any) -> tuple[str, ...]:
    return (_text(value),) if isinstance(value, str | Real) else tuple(map(_text, value))


def _rows(value: Any) -> object:
    return np.unique(np.array([int(text) for text in _texts(value)], np.int64))


def _by_text(parse: Callable[[Any], object]) -> Callable[[Any], object]:
    return lambda pairs: {_text(key).strip(): parse(value) for key, value in pairs.items()}


_PARSERS: dict[Entry, tuple[Callable[[Any], object], str]] = {
    Entry.KIND: (Kind, N_("“number”, “category” or “date”")),
    Entry.KINDS: (_by_text(Kind), N_("an object from columns to types")),
    Entry.COLUMNS: (_texts, N_("a list of columns")),
    Entry.KEYS: (_texts, N_("a list of columns")),
    Entry.OTHER_KEYS: (_texts, N_("a list of columns")),
    Entry.ROWS: (_rows, N_("a list of row numbers")),
    **dict.fromkeys(
        (Entry.NEW_VALUES, Entry.FACTORS),
        (
            _by_text(lambda new: None if new is None else _text(new).strip() or None),
            N_("an object from old values to new ones"),
        ),
    ),
    Entry.NEW_NAMES: (_by_text(_text), N_("an object from columns to texts")),
    Entry.UNITS: (_by_text(_text), N_("an object from columns to texts")),
    Entry.STATISTICS: (_by_text(_texts), N_("an object from columns to lists of statistics")),
    Entry.READING: (
        _by_text(lambda value: value if isinstance(value, int) else _text(value)),
        N_("an object of options"),
    ),
}


def _plain(argument: Argument, value: Any) -> Any:
    if argument.entry is Entry.STEPS:
        return steps_as_json(value)
    if argument.entry is Entry.VALUE:
        number, form = read_number(value)
        if form is NumberForm.PLAIN and number_text(number) == value:
            return json.loads(value)
    return json.loads(json.dumps(value.tolist() if isinstance(value, np.ndarray) else value))
