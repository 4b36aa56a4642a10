"""One row for each group."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from learnerapp.common.display_names import displayed_names
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import listing
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.arrays import order_of
from learnerapp.data.groups import groups_of
from learnerapp.data.steps.base import Effect, Entry, Step, argument, exact_names, name_taken
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.keys import find_column


class _Grouping:
    def __init__(self, groups: IntArray) -> None:
        self.groups, self.sizes = groups, np.bincount(groups)

    @cached_property
    def blocks(self) -> list[tuple[IntArray, IntArray]]:
        """For each size of group: those groups, and a matrix of their rows, in which all can be sorted at once."""
        order, starts = order_of(self.groups), np.cumsum(self.sizes) - self.sizes
        by_size = order_of(self.sizes)
        alike = np.split(by_size, np.flatnonzero(np.diff(self.sizes[by_size])) + 1)
        return [(own, order[starts[own, np.newaxis] + np.arange(self.sizes[own[0]])]) for own in alike]


class _Groups:
    """A column's known values by group. Each statistic is NaN for a group that has too few."""

    def __init__(self, values: FloatArray, grouping: _Grouping) -> None:
        self._values, self._grouping, self._groups = values, grouping, grouping.groups
        self._gaps = np.flatnonzero(np.isnan(values))
        self._counts = grouping.sizes - np.bincount(self._groups[self._gaps], minlength=len(grouping.sizes))

    def count(self) -> FloatArray:
        return self._counts.astype(np.float64)

    def sum(self) -> FloatArray:
        return np.where(self._counts > 0, self._sums, np.nan)

    def mean(self) -> FloatArray:
        return self.sum() / np.maximum(self._counts, 1)

    def sd(self) -> FloatArray:
        squares = self._totals((self._values - self.mean()[self._groups]) ** 2)
        return np.sqrt(squares / np.where(self._counts > 1, self._counts - 1, np.nan))

    def min(self) -> FloatArray:
        return self._reduced(np.fmin)

    def max(self) -> FloatArray:
        return self._reduced(np.fmax)

    def median(self) -> FloatArray:
        found = np.empty(len(self._counts))
        for own, values in self._sorted:
            rows, counts = np.arange(len(own)), self._counts[own]
            found[own] = (values[rows, (counts - 1) // 2] + values[rows, counts // 2]) / 2
        return found

    def distinct(self) -> FloatArray:
        found = (self._counts > 0).astype(np.float64)
        for own, values in self._sorted:
            found[own] += (values[:, 1:] > values[:, :-1]).sum(axis=1)
        return found

    @cached_property
    def _sums(self) -> FloatArray:
        return self._totals(self._values.copy())

    def _totals(self, terms: FloatArray) -> FloatArray:
        terms[self._gaps] = 0
        return np.bincount(self._groups, terms).astype(np.float64)

    def _reduced(self, extreme: np.ufunc) -> FloatArray:
        found = np.full(len(self._counts), np.nan)
        extreme.at(found, self._groups, self._values)
        return found

    @cached_property
    def _sorted(self) -> list[tuple[IntArray, FloatArray]]:
        """With the gaps last."""
        return [(own, np.sort(self._values.take(rows))) for own, rows in self._grouping.blocks]


@dataclass(frozen=True)
class Statistic:
    label: str
    of: Callable[[_Groups], FloatArray]
    kinds: tuple[Kind, ...] = (Kind.NUMBER, Kind.DATE)
    """Of the columns that it applies to."""
    like_cells: bool = True
    """It has the type and the unit of its column."""


STATISTICS = {
    "count": Statistic(N_("Count"), _Groups.count, tuple(Kind), like_cells=False),
    "sum": Statistic(N_("Sum"), _Groups.sum, (Kind.NUMBER,)),
    "mean": Statistic(N_("Mean"), _Groups.mean),
    "median": Statistic(N_("Median"), _Groups.median),
    "sd": Statistic(N_("SD"), _Groups.sd, (Kind.NUMBER,)),
    "min": Statistic(N_("Minimum"), _Groups.min),
    "max": Statistic(N_("Maximum"), _Groups.max),
    "distinct": Statistic(N_("Distinct"), _Groups.distinct, tuple(Kind), like_cells=False),
}


@saved_as("aggregate-step")
@dataclass(frozen=True, eq=False)
class Aggregate(Step):
    id, title, icon, help = HEADINGS["aggregate"]

    by: tuple[str, ...] = argument(Entry.KEYS, N_("One row for each"))
    columns: Mapping[str, tuple[str, ...]] = argument(Entry.STATISTICS, N_("Work out"))

    @property
    def effect(self) -> Effect:
        return Effect.RESHAPE

    def bound(self, table: Table) -> Self:
        by, columns = exact_names(table, self.by), {}
        for name, ids in self.columns.items():
            column = find_column(table, name)
            columns[column.name] = tuple(dict.fromkeys(ids))
            for id in ids:
                _check(column, id, by)
        return replace(self, by=by, columns=columns)

    def apply(self, table: Table) -> Table:
        keys = [table.column(name) for name in self.by]
        groups, first = groups_of(keys)
        made, grouping = [key.take(first) for key in keys], _Grouping(groups)
        for name, ids in self.columns.items():
            column = table.column(name)
            values = _Groups(column.values, grouping)
            made += (_summary(column, id, values) for id in ids)
        return replace(table, columns=tuple(made), numbers=None)

    def describe(self) -> str:
        made = displayed_names(name for name in self.sources() if name not in self.by)
        return _("One row for each {groups}: {columns}").format(
            groups=listing(displayed_names(self.by)), columns=listing(made, 8)
        )

    def sources(self) -> dict[str, tuple[str, ...]]:
        made = {f"{name}_{id}": (*self.by, name) for name, ids in self.columns.items() for id in ids}
        return dict.fromkeys(self.by, self.by) | made

    def narrowed(self, columns: Collection[str]) -> Self:
        kept = {name: tuple(id for id in ids if f"{name}_{id}" in columns) for name, ids in self.columns.items()}
        return replace(self, columns={name: ids for name, ids in kept.items() if ids})


def _check(column: Column, id: str, by: tuple[str, ...]) -> None:
    usable = [known for known, statistic in STATISTICS.items() if column.kind in statistic.kinds]
    if id not in usable:
        raise InputError(
            "bad-statistic",
            "“{statistic}” cannot be worked out for “{column}”. Choose from: {choices}.",
            statistic=id,
            column=column.name,
            choices=listing(usable, 10),
        )
    if f"{column.name}_{id}" in by:
        raise name_taken(f"{column.name}_{id}")


def _summary(column: Column, id: str, groups: _Groups) -> Column:
    statistic, name = STATISTICS[id], f"{column.name}_{id}"
    with np.errstate(over="ignore", invalid="ignore"):
        values = statistic.of(groups)
    values[np.isinf(values)] = np.nan
    made = Column(name, Kind.NUMBER, values, lineage=(name, *column.ancestry * (id != "count")))
    return replace(made, kind=column.kind, unit=column.unit) if statistic.like_cells else made
