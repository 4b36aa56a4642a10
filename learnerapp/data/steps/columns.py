"""Naming, retyping and deleting columns."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Self

from learnerapp.common.display_names import displayed_names
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import Message, listing
from learnerapp.common.records import saved_as
from learnerapp.data.steps.base import ColumnStep, Effect, Entry, Step, argument, exact_names, name_taken, new_name
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.data.table import Column, Kind, Table, with_unit
from learnerapp.data.types.keys import find_column
from learnerapp.data.types.kinds import KIND_LABELS
from learnerapp.data.types.retyping import convert


@saved_as("rename-step")
@dataclass(frozen=True, eq=False)
class Rename(Step):
    id, title, icon, help = HEADINGS["rename"]

    map: Mapping[str, str] = argument(Entry.NEW_NAMES, N_("New names"), {})
    units: Mapping[str, str] = argument(Entry.UNITS, N_("Units"), {})
    """By new name."""

    def bound(self, table: Table) -> Self:
        names = {find_column(table, old).name: new_name(new) for old, new in self.map.items()}
        units, given = {}, set(names.values())
        for name, unit in self.units.items():
            old = None if name in given else find_column(table, name).name
            units[name if old is None else names.get(old, old)] = " ".join(unit.split())
        if not (names or units):
            raise InputError("nothing-to-rename", "Give at least one new name or unit.")
        return replace(self, map=names, units=units)

    def apply(self, table: Table) -> Table:
        names = [self.map.get(name, name) for name in table.names]
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise name_taken(twice[0])
        columns = (
            replace(column, name=name, unit=self.units.get(name, column.unit), lineage=column.ancestry)
            if name != column.name or name in self.units
            else column
            for column, name in zip(table.columns, names, strict=True)
        )
        return replace(table, columns=tuple(columns))

    def describe(self) -> str:
        changes = [f"{old} → {with_unit(new, self.units.get(new, ''))}" for old, new in self.map.items()]
        changes += [with_unit(name, unit) for name, unit in self.units.items() if name not in self.map.values()]
        return _("Rename: {changes}").format(changes=listing(changes))

    def sources(self) -> dict[str, tuple[str, ...]]:
        return {new: (old,) for old, new in self.map.items()}

    def narrowed(self, columns: Collection[str]) -> Self:
        return replace(self, map={old: new for old, new in self.map.items() if new in columns}, units={})


@saved_as("retype-step")
@dataclass(frozen=True, eq=False)
class Retype(ColumnStep):
    id, title, icon, help = HEADINGS["retype"]

    type: Kind = argument(Entry.KIND, N_("Type"))

    def change(self, column: Column, notices: list[Message]) -> Column:
        converted, remarks = convert(column, self.type)
        notices += remarks
        return converted

    def describe(self) -> str:
        return _("Type of {columns}: {type}").format(columns=self.listed, type=_(KIND_LABELS[self.type]))


@saved_as("drop-step")
@dataclass(frozen=True, eq=False)
class Drop(Step):
    id, title, icon, help = HEADINGS["drop"]

    columns: tuple[str, ...] = argument(Entry.COLUMNS, N_("Columns"))

    @property
    def effect(self) -> Effect:
        return Effect.ONCE

    def bound(self, table: Table) -> Self:
        return replace(self, columns=exact_names(table, self.columns))

    def apply(self, table: Table) -> Table:
        dropped = set(self.columns)
        if dropped.issuperset(table.names):
            raise InputError("no-columns-left", "No column would be left.")
        return replace(table, columns=tuple(column for column in table.columns if column.name not in dropped))

    def describe(self) -> str:
        return _("Delete {columns}").format(columns=listing(displayed_names(self.columns)))
