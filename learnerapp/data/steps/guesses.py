"""The fields of a step that the user has not filled in."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.data.arrays import has_fractions
from learnerapp.data.checks.naming import COUNTER, KEY, says
from learnerapp.data.formulas.syntax import quoted
from learnerapp.data.groups import groups_of
from learnerapp.data.names import unique_names
from learnerapp.data.steps.base import Entry, Step
from learnerapp.data.steps.fields import Fields, unit_counts
from learnerapp.data.steps.formula import Formula
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.keys import meaning
from learnerapp.data.types.labels import fold
from learnerapp.data.types.retyping import convert

_MOST_CANDIDATES, _MOST_KEYS_COMPARED, _MOST_KEYS = 12, 5000, 3
_FEW_COLUMNS = 20
_NUMBER_AND_WORDS = re.compile(r"(\d{1,15})[ _#(-]*[^\W\d_e].*")


@dataclass(frozen=True)
class Hints:
    chosen: tuple[str, ...] = ()
    """The columns that were selected."""
    responses: tuple[str, ...] = ()


def completed(kind: type[Step], table: Table, given: Fields, hints: Hints) -> Fields:
    """With a value for every field. It can be slow."""
    hints = Hints(tuple(name for name in hints.chosen if name in table), hints.responses)
    empty: dict[Entry, Any] = dict.fromkeys((Entry.TEXT, Entry.FORMULA, Entry.VALUE, Entry.ROWS), "")
    empty |= {Entry.NEW_VALUES: {}, Entry.FACTORS: {}, Entry.NEW_NAMES: {}, Entry.UNITS: {}}
    empty |= {Entry.COLUMNS: hints.chosen, Entry.KEYS: hints.chosen[:_MOST_KEYS], Entry.OTHER_KEYS: ()}
    fields = {argument.name: empty[argument.entry] for argument in kind.arguments() if argument.entry in empty}
    other: Table | None = given.get("prepared")
    if other is not None and not all(name in other for name in given.get("other_on", ())):
        given = {name: value for name, value in given.items() if name != "other_on"}
    return fields | (_GUESSES[kind.id](table, fields | given, hints) if kind.id in _GUESSES else {}) | given


def key_formula(table: Table, on: Sequence[str], other: Table, other_on: Sequence[str]) -> Formula | None:
    """Where keys such as "03 site 1" would find their match, 3, by the number that they start with."""
    if len(on) != 1 or len(other_on) != 1 or on[0] not in table or other_on[0] not in other:
        return None
    theirs = _keys(other.column(other_on[0]))
    if theirs.isdisjoint(_first_numbers(_keys(table.column(on[0])) - theirs)):
        return None
    return Formula(unique_names([*table.names, other_on[0]])[0][-1], f"NUMBER({quoted(on[0])}, 1)")


def _formula(table: Table, fields: Fields, hints: Hints) -> Fields:
    names, name = [quoted(name) for name in hints.chosen], unique_names([*table.names, _("new column")])[0][-1]
    first = table.names.index(hints.chosen[0]) if names else 0
    if len(names) > 2 and table.names[first : first + len(names)] == hints.chosen:
        return {"name": name, "formula": f"SUM({names[0]}:{names[-1]})"}
    return {"name": name, "formula": " + ".join(names[:_FEW_COLUMNS])}


def _filter(table: Table, fields: Fields, hints: Hints) -> Fields:
    return {"keep": f"NOT(ISBLANK({quoted(hints.chosen[0])}))"} if hints.chosen else {}


def _blanks(table: Table, fields: Fields, hints: Hints) -> Fields:
    # A blank response is a row to predict.
    numbers = (c for c in table.columns if c.kind is Kind.NUMBER and c.name not in hints.responses)
    return {"columns": hints.chosen or tuple(c.name for c in numbers if np.isnan(c.values).any()), "means": "0"}


def _numbers(table: Table, fields: Fields, hints: Hints) -> Fields:
    units = unit_counts([table.column(name) for name in fields["columns"][:_FEW_COLUMNS] if name in table])
    return {"unit": units[0][0]} if units else {}


def _retype(table: Table, fields: Fields, hints: Hints) -> Fields:
    labels = any(table.column(name).kind is Kind.CATEGORY for name in fields["columns"] if name in table)
    return {"type": Kind.NUMBER if labels else Kind.CATEGORY}


def _aggregate(table: Table, fields: Fields, hints: Hints) -> Fields:
    by = fields["by"] or _grouping(table)
    numbers = [column.name for column in table.columns if column.kind is Kind.NUMBER and column.name not in by]
    # The sum of the invoices' numbers means nothing.
    numbers = [name for name in numbers if not says(name, KEY, COUNTER)]
    usual = ("sum", "mean") if len(numbers) <= _FEW_COLUMNS else ("mean",)
    return {"by": by, "columns": {by[0]: ("count",)} | dict.fromkeys(numbers, usual)}


def _pivot(table: Table, fields: Fields, hints: Hints) -> Fields:
    index = fields["index"] or table.names[:1]
    rest = [column for column in table.columns if column.name not in index] or list(table.columns)
    names = next((column for column in rest if column.kind is Kind.CATEGORY), rest[0])
    values = next((column for column in reversed(rest) if column.kind is Kind.NUMBER), rest[-1])
    return {"index": index, "names": names.name, "values": values.name}


def _join(table: Table, fields: Fields, hints: Hints) -> Fields:
    """The columns that have the most values in common, as users mean them."""
    other, on = fields.get("prepared"), tuple(name for name in fields["on"] if name in table)
    if other is None or (on and fields["other_on"]):
        return {"on": on or table.names[:1]}
    ours = {column.name: _keys(column) for column in ([*map(table.column, on)] or _candidates(table, other))}
    theirs = {column.name: _keys(column) for column in _candidates(other, table)}
    ours = {name: keys | _first_numbers(keys) for name, keys in ours.items()}

    def merit(pair: tuple[str, str]) -> tuple[float, bool]:
        own, their, alike = ours[pair[0]], theirs[pair[1]], fold(pair[0]) == fold(pair[1])
        return len(own & their) ** 2 / max(len(own | their), 1) * (1 + alike), alike

    if on:
        return {"other_on": tuple(max(((name, their) for their in theirs), key=merit)[1] for name in on)}
    best, *rest = sorted(((own, their) for own in ours for their in theirs), key=merit, reverse=True)
    # A key of several columns, such as a firm and a year, shows in their names.
    pairs = [best, *(pair for pair in rest if all(merit(pair)) and not set(pair) & set(best))]
    tries = (pairs[:count] for count in range(1, _MOST_KEYS + 1))
    pairs = next((own for own in tries if _groups([other.column(name) for _own, name in own]) == len(other)), [best])
    return dict(zip(("on", "other_on"), zip(*pairs, strict=True), strict=True))


def _candidates(table: Table, other: Table) -> list[Column]:
    """Those that could be keys, and first those whose names the other table has too."""
    names = set(map(fold, other.names))
    columns = (c for c in table.columns if c.kind is not Kind.NUMBER or not has_fractions(c.values[:1000]))
    return sorted(columns, key=lambda c: fold(c.name) not in names)[:_MOST_CANDIDATES] or [table.columns[0]]


def _keys(column: Column) -> set[Hashable]:
    # As the join reads them, so that 12A among numbers is a key too.
    column = convert(column, Kind.CATEGORY)[0] if column.has_spellings else column
    distinct, first = np.unique(column.values, return_index=True)
    return {meaning(fold(column.typed(row))) for row in first[~np.isnan(distinct)][:_MOST_KEYS_COMPARED].tolist()}


def _first_numbers(keys: set[Hashable]) -> set[Hashable]:
    return {float(found[1]) for key in keys if isinstance(key, str) and (found := _NUMBER_AND_WORDS.fullmatch(key))}


def _grouping(table: Table) -> tuple[str, ...]:
    repeating = (column for column in _candidates(table, table) if 1 < _groups([column]) <= len(table) / 2)
    return (next(repeating, table.columns[0]).name,)


def _groups(columns: Sequence[Column]) -> int:
    return len(groups_of(columns)[1])


_GUESSES: dict[str, Callable[[Table, Fields, Hints], Fields]] = {
    "formula": _formula,
    "filter": _filter,
    "blanks": _blanks,
    "numbers": _numbers,
    "retype": _retype,
    "aggregate": _aggregate,
    "pivot": _pivot,
    "join": _join,
}
