"""Reading a new table the way the training table was read."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.interpreter import in_turns
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import UNSEEN, Variable
from learnerapp.data.gap_codes import NO_CLASS, unmeasured
from learnerapp.data.mending import mend
from learnerapp.data.table import Column, Kind, Table, show_value
from learnerapp.data.types.cells import cells_of, text_cells
from learnerapp.data.types.columns import Notation, condense, make_column
from learnerapp.data.types.keys import match_labels, meaning, unique_by
from learnerapp.data.types.labels import fold
from learnerapp.data.types.numerals import NumberForm, read_number
from learnerapp.data.types.retyping import convert

# How far beyond the training range, in widths of that range, a value is worth a note.
_FAR = 0.5


@dataclass(frozen=True, eq=False)
class Finding:
    note: Message
    """Its {value} is filled with the cell as typed."""
    column: Column
    where: BoolArray

    def at(self, row: int) -> Message:
        return Message(self.note.id, self.note.template, {**self.note.arguments, "value": self.column.typed(row)})


class RowNotes(Mapping[int, tuple[Message, ...]]):
    """Notes by row, made when asked for, since a million rows can each have several."""

    def __init__(self, findings: Sequence[Finding], rows: int) -> None:
        self.findings = findings
        self._noted = np.zeros(rows, dtype=bool)
        for finding in findings:
            self._noted |= finding.where

    @cached_property
    def rows(self) -> IntArray:
        return np.flatnonzero(self._noted)

    def __getitem__(self, row: int) -> tuple[Message, ...]:
        if not (0 <= row < len(self._noted) and self._noted[row]):
            raise KeyError(row)
        return tuple(finding.at(row) for finding in self.findings if finding.where[row])

    def __iter__(self) -> Iterator[int]:
        return iter(self.rows.tolist())

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False)
class Aligned:
    x: FloatArray
    y: FloatArray | None
    """NaN where blank, UNSEEN for an unknown class; None where the column is absent or all blank."""
    notes: RowNotes
    notices: tuple[Message, ...]


def label_columns(variables: Iterable[Variable]) -> dict[str, Kind]:
    """The types to read a new file with, so that the label 1.10 is not taken for the number 1.1."""
    return {variable.name: variable.kind for variable in variables if variable.kind is Kind.CATEGORY}


def match_columns(
    names_needed: Iterable[str], table: Table, mapping: Mapping[str, str] | None = None
) -> dict[str, str | None]:
    """The table's column for each name: as mapped, by exact name, or else ignoring case where that is unique."""
    names = set(table.names)
    found = {name: name if name in names else None for name in names_needed}
    found |= {name: table.column(source).name for name, source in (mapping or {}).items() if source and name in found}
    taken = set(found.values())
    free = unique_by(fold, (name for name in table.names if name not in taken))
    for key, name in unique_by(fold, (name for name, source in found.items() if source is None)).items():
        found[name] = free.get(key)
    return found


def align(
    table: Table,
    predictors: Sequence[Variable],
    response: Variable,
    mapping: Mapping[str, str] | None = None,
    condensed: bool = True,
    blank_levels: Collection[int] = (),
) -> Aligned:
    """`blank_levels` are the places of the predictors in which a blank is a level like any other."""
    sources = match_columns([variable.name for variable in (*predictors, response)], table, mapping)
    if missing := [variable.name for variable in predictors if sources[variable.name] is None]:
        raise missing_columns(missing, table)
    by_column = np.empty((len(predictors), len(table)))
    findings: list[Finding] = []
    notices: list[Message] = []
    for index, variable in enumerate(in_turns(predictors)):
        column = table.column(sources[variable.name] or "")
        by_column[index], respelled = read_as(column, variable)
        by_column[index], mended = mend(column, by_column[index], variable)
        by_column[index, unmeasured(by_column[index], variable)] = np.nan
        checks = chain(mended, _checks(column, variable, by_column[index], respelled))
        noted = ((note, where) for note, where in checks if note.id != "gap" or index not in blank_levels)
        findings += (Finding(note, column, where) for note, where in noted if where.any())
    notices += (overview_of(finding, table) for finding in findings)
    source = sources[response.name]
    y = None if source is None else _truth(table.column(source), response, notices)
    return Aligned(
        np.ascontiguousarray(by_column.T),
        y,
        RowNotes(findings, len(table)),
        tuple(condense(notices) if condensed else notices),
    )


def missing_columns(names: Iterable[str], table: Table) -> InputError:
    return InputError(
        "missing-columns",
        "The model needs columns that this table does not have: {missing}. The table has: {columns}.",
        missing=listing(names, 20),
        columns=listing(table.names, 20),
    )


def typed_row(predictors: Sequence[Variable], texts: Mapping[str, str]) -> Table:
    """One row typed by hand, ready for align(). A predictor without a text is a gap."""
    columns = []
    for variable in in_turns(predictors):
        cells = text_cells(np.zeros(1, dtype=np.int64), [texts.get(variable.name, "")])
        columns.append(make_column(variable.name, cells, variable.kind, Notation(month_first=variable.month_first)))
    return Table("", tuple(column for column, _notices in columns))


def read_as(column: Column, variable: Variable) -> tuple[FloatArray, BoolArray]:
    """The values in the training table's coding, and the rows whose label matched only as a near twin."""
    if variable.kind is Kind.CATEGORY:
        return _read_labels(column, variable.levels)
    values = convert(column, variable.kind, variable.month_first)[0].values
    return values, np.zeros(len(values), dtype=bool)


def _read_labels(column: Column, levels: tuple[str, ...]) -> tuple[FloatArray, BoolArray]:
    cells = cells_of(column).as_texts()
    found = match_labels(cells.texts, levels)
    codes = np.append(np.where(found < 0, UNSEEN, found), np.nan)
    respelled, is_mark = np.zeros((2, len(codes)), dtype=bool)
    for index, (text, place) in enumerate(zip(cells.texts, found.tolist(), strict=True)):
        if place < 0:
            is_mark[index] = read_number(text)[1] is NumberForm.GAP
        elif text != levels[place]:
            respelled[index] = meaning(text) != meaning(levels[place])
    values = codes[cells.codes]
    values[np.isnan(column.values) & is_mark[cells.codes] & (values == UNSEEN)] = np.nan
    return values, respelled[cells.codes]


def _checks(
    column: Column, variable: Variable, values: FloatArray, respelled: BoolArray
) -> Iterator[tuple[Message, BoolArray]]:
    name = column.name
    gaps = np.isnan(values)
    blank = gaps & column.blank
    yield message("gap", "“{column}” is empty, and was filled in.", column=name), blank
    yield unusable_note(name), gaps & ~blank
    if variable.kind is Kind.CATEGORY:
        yield unseen_note(name), values == UNSEEN
        twin = message(
            "respelled-category",
            "“{column}” is “{value}”, which was taken for the training label that is spelled nearly the same.",
            column=name,
        )
        yield twin, respelled
        return
    low, high = (
        show_value(v, Kind.DATE, ()) if variable.kind is Kind.DATE else v for v in (variable.low, variable.high)
    )
    far = message(
        "out-of-range",
        "“{column}” is {value}, far outside the training range of {low} to {high}.",
        column=name,
        low=low,
        high=high,
    )
    margin = _FAR * (variable.high - variable.low) or 1e-9 * abs(variable.high)
    yield far, (values < variable.low - margin) | (values > variable.high + margin)


def unusable_note(column: str) -> Message:
    return message(
        "unreadable-cell", "“{column}” is “{value}”, which cannot be used, and was filled in.", column=column
    )


def unseen_note(column: str) -> Message:
    return message("unseen-category", "“{column}” is “{value}”, which no training row has.", column=column)


def overview_of(finding: Finding, table: Table) -> Message:
    first = int(finding.where.argmax())
    return message(
        "noted-rows",
        "Row {row}: {note} Rows with such a note: {count} of {total}.",
        column=finding.column.name,
        row=table.row_number(first),
        note=finding.at(first),
        count=int(finding.where.sum()),
        total=len(finding.where),
    )


def _truth(column: Column, response: Variable, notices: list[Message]) -> FloatArray | None:
    y = mend(column, read_as(column, response)[0], response)[0]
    y = np.where(unmeasured(y, response), np.nan, y)
    if response.kind is Kind.CATEGORY:
        marks = [code for code, label in enumerate(column.levels) if fold(label) in NO_CLASS and label != "Na"]
        y[(y == UNSEEN) & np.isin(column.values, marks)] = np.nan
    blank = np.isnan(y)
    if blank.all():
        return None
    if blank.any():
        notices.append(
            message(
                "unscored-rows",
                "Rows with no value for “{column}” are predicted but not scored ({count} of {total}).",
                column=column.name,
                count=int(blank.sum()),
                total=len(y),
            )
        )
    if response.kind is Kind.CATEGORY and len(unseen := np.flatnonzero(y == UNSEEN)):
        notices.append(
            message(
                "unseen-classes",
                "The model was not trained on these classes, so their rows count as errors: {classes} ({count} of "
                "{total} rows).",
                classes=listing(dict.fromkeys(column.typed(row) for row in unseen[:1000].tolist())),
                count=len(unseen),
                total=len(y),
            )
        )
    return y
