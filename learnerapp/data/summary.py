"""What each column holds, in figures."""

import math
from dataclasses import dataclass

import numpy as np

from learnerapp.common.messages import listing
from learnerapp.data.table import Column, Kind, Table, show_rounded, show_value
from learnerapp.data.types.retyping import level_counts

_MOST_LEVELS_COUNTED = 500


@dataclass(frozen=True)
class ColumnSummary:
    """Figures that do not apply are NaN. Those of dates are in days."""

    name: str
    kind: Kind
    count: int
    """Cells that are not gaps."""
    gaps: int
    distinct: int
    low: float = math.nan
    high: float = math.nan
    mean: float = math.nan
    sd: float = math.nan
    median: float = math.nan
    level_counts: tuple[tuple[str, int], ...] = ()
    """The commonest levels first, 500 at most."""

    def show(self, value: float) -> str:
        """One of low, high, mean and median as text."""
        is_number = self.kind is Kind.NUMBER and value == value
        return show_rounded(value, 6) if is_number else show_value(value, self.kind, ())

    @property
    def range_text(self) -> str:
        """The range, or the commonest levels."""
        if self.kind is Kind.CATEGORY:
            return listing(level for level, _count in self.level_counts[:6])
        return f"{self.show(self.low)} … {self.show(self.high)}" if self.count else ""


def summarize_column(column: Column) -> ColumnSummary:
    values = column.values[~np.isnan(column.values)]
    count, gaps = len(values), len(column.values) - len(values)
    if column.kind is Kind.CATEGORY or not count:
        counts = level_counts(column)
        commonest = np.argsort(-counts, kind="stable")[:_MOST_LEVELS_COUNTED]
        levels = tuple((column.levels[index], int(counts[index])) for index in commonest if counts[index])
        return ColumnSummary(column.name, column.kind, count, gaps, int(np.count_nonzero(counts)), level_counts=levels)
    values.sort()
    # Scaled, so that the squares of huge values do not overflow.
    scale = 2.0 ** (math.frexp(max(-values[0], values[-1]))[1] - 1)
    scaled = values / scale
    return ColumnSummary(
        column.name,
        column.kind,
        count,
        gaps,
        distinct=1 + int(np.count_nonzero(values[1:] != values[:-1])),
        low=float(values[0]),
        high=float(values[-1]),
        mean=float(scaled.mean()) * scale,
        sd=float(scaled.std(ddof=1)) * scale if count > 1 else math.nan,
        median=float(values[(count - 1) // 2] / 2 + values[count // 2] / 2),
    )


def summarize(table: Table) -> tuple[ColumnSummary, ...]:
    return tuple(summarize_column(column) for column in table.columns)
