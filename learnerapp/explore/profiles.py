"""What each cluster is like, in the columns' own units."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.table import Column, Kind
from learnerapp.learn.metrics.tally import ratio

_MOST_LEVELS = 20
_DAYS_A_YEAR = 365.2425


@dataclass(frozen=True, slots=True)
class Trait:
    """A numeric column, a date as a year, or the percentage of rows at one level of a category."""

    column: str
    kind: Kind
    level: str = ""

    @property
    def name(self) -> str:
        if self.kind is Kind.CATEGORY:
            return f"{self.column} = {self.level} (%)"
        return _("{column} (year)").format(column=self.column) if self.kind is Kind.DATE else self.column


@dataclass(frozen=True, eq=False)
class Profile:
    traits: tuple[Trait, ...]
    """Those that differ most between the clusters come first."""
    means: FloatArray
    """Traits by clusters, over the values that are not gaps."""
    deviations: FloatArray
    """How far each mean is from that of all rows, in standard deviations of all rows."""


def profile_of(columns: Sequence[Column], labels: IntArray) -> Profile:
    """Rows with a negative label are in no cluster."""
    count = int(labels.max()) + 1
    traits, means, deviations, contrasts = [], [], [], []
    for column in columns:
        known = ~np.isnan(column.values)
        own = labels[known] + 1
        sizes = np.bincount(own, minlength=count + 1)[1:].astype(np.float64)
        for trait, values in _traits(column, column.values[known]):
            traits.append(trait)
            means.append(ratio(np.bincount(own, values, count + 1)[1:].astype(np.float64), sizes))
            deviations.append((means[-1] - values.mean()) / values.std() if np.ptp(values) else 0 * means[-1])
            contrasts.append(np.nansum(sizes * deviations[-1] ** 2))
    order = np.argsort(-np.array(contrasts), kind="stable")
    return Profile(tuple(traits[index] for index in order), np.array(means)[order], np.array(deviations)[order])


def _traits(column: Column, values: FloatArray) -> Iterator[tuple[Trait, FloatArray]]:
    if column.kind is Kind.CATEGORY:
        levels, counts = np.unique(values, return_counts=True)
        for level in levels[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]]:
            yield Trait(column.name, column.kind, column.levels[int(level)]), 100.0 * (values == level)
    elif len(values):
        yield Trait(column.name, column.kind), 1970 + values / _DAYS_A_YEAR if column.kind is Kind.DATE else values
