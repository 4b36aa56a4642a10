"""A step as the fields of a dialog hold it, and what the user can be spared typing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.types import IntArray
from learnerapp.data.formulas.syntax import quoted
from learnerapp.data.steps.base import Entry, Step
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.cells import cells_of, date_texts
from learnerapp.data.types.numerals import number_text
from learnerapp.data.types.units import read_quantity

Fields = dict[str, Any]
"""By argument, with row numbers as they are typed. A second table is "other", and after its steps "prepared"."""

_MOST_RUNS = 2000
_MOST_VALUES = 500


def fields_of(step: Step) -> Fields:
    fields = {argument.name: getattr(step, argument.name) for argument in step.arguments()}
    fields |= {a.name: _rows_text(fields[a.name]) for a in step.arguments() if a.entry is Entry.ROWS}
    return fields | ({"other": step.other} if isinstance(step, TwoTableStep) else {})


def make_step(kind: type[Step], fields: Fields, table: Table) -> Step:
    values = {argument.name: fields[argument.name] for argument in kind.arguments() if argument.name in fields}
    values |= {a.name: _rows(values[a.name], table) for a in kind.arguments() if a.entry is Entry.ROWS}
    if not issubclass(kind, TwoTableStep):
        return kind(**values)
    if fields.get("prepared") is None:
        raise InputError("no-table-chosen", "Choose the other table.")
    return kind(**values, other=fields["other"]).with_prepared(fields["prepared"], fields["steps"])


def value_counts(columns: Sequence[Column]) -> list[tuple[str, int]]:
    """The commonest values as they were typed, and the extremes, which is where codes such as -999 are."""
    counts, numbers = Counter[str](), [np.zeros(0)]
    for cells in map(cells_of, columns):
        own = cells.counts
        counts.update({cells.texts[code]: int(own[code]) for code in _commonest(own)})
        numbers.append(cells.numbers[~np.isnan(cells.numbers)])
    distinct, own = np.unique(np.concatenate(numbers), return_counts=True)
    places = sorted({*_commonest(own), 0, len(own) - 1}) if len(own) else []
    counts.update({number_text(float(distinct[place])): int(own[place]) for place in places})
    return list(counts.items())


def unit_counts(columns: Sequence[Column]) -> list[tuple[str, int]]:
    """The units that those values are written with."""
    counts = Counter[str]()
    for text, count in value_counts(columns):
        counts.update({unit: count for _value, unit in read_quantity(text, ".") or () if unit})
    return counts.most_common()


def condition_like(column: Column, row: int, equal: bool) -> str | None:
    """A formula that is true where a cell is, or is not, like this one. None where no formula can spell it."""
    name, value, text = quoted(column.name), float(column.values[row]), column.typed(row)
    if np.isnan(value):
        return f"ISBLANK({name})" if equal else f"NOT(ISBLANK({name}))"
    if column.kind is Kind.NUMBER:
        text = repr(value).removesuffix(".0")
    elif column.kind is Kind.DATE:
        text = f'"{date_texts(np.array([value]))[0]}"'
    elif not re.search("[“”＂]", text):
        text = '"' + text.replace('"', '""') + '"'
    elif not re.search("""['‘’]|\"\"""", text):
        text = f"'{text}'"
    else:
        return None
    return f"{name} {'=' if equal else '<>'} {text}"


def _commonest(counts: IntArray) -> list[int]:
    return sorted(np.argsort(-counts, kind="stable")[:_MOST_VALUES].tolist())


def _rows_text(rows: IntArray) -> str:
    breaks = np.flatnonzero(np.diff(rows) != 1)
    if len(breaks) > _MOST_RUNS:
        raise InputError("too-many-to-edit", "This step names too many rows to be edited. It can be removed.")
    runs = (run for run in np.split(rows, breaks + 1) if len(run))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _rows(text: str, table: Table) -> IntArray:
    text = re.sub(r"\s*[-–~:]\s*", "-", unicodedata.normalize("NFKC", text))
    runs = [re.fullmatch(r"(\d{1,15})(?:-(\d{1,15}))?", part) for part in re.findall(r"[^\s,;、]+", text)]
    if not runs or not all(runs):
        raise InputError("bad-rows", "Type row numbers, such as 3, 7, 10-20.")
    ends = [sorted((int(run[1]), int(run[2] or run[1]))) for run in runs if run]
    # Of a run that goes beyond the table, one row is enough to have it refused.
    beyond = table.last_number + 1
    return np.unique(np.concatenate([np.arange(low, min(high, max(low, beyond)) + 1) for low, high in ends]))
