"""Numbering the groups of rows that agree in some columns."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.types import IntArray
from learnerapp.data.table import Column, Kind


def distinct_codes(column: Column) -> tuple[IntArray, int]:
    """For each row, the rank of its value, with gaps last; and a bound on the ranks."""
    if column.kind is Kind.CATEGORY:
        return np.where(np.isnan(column.values), len(column.levels), column.codes), len(column.levels) + 1
    distinct, codes = np.unique(column.values, return_inverse=True)
    return codes, len(distinct)


def groups_of(columns: Sequence[Column]) -> tuple[IntArray, IntArray]:
    """Each row's group, numbered in the order of the values; and each group's first row."""
    return combined([distinct_codes(column) for column in columns])


def combined(coded: Sequence[tuple[IntArray, int]]) -> tuple[IntArray, IntArray]:
    """The same for codes, each with its bound."""
    groups, count = np.zeros(len(coded[0][0]), np.int64), 1
    for codes, bound in coded:
        groups = groups * bound + codes
        if count * bound <= 4 * len(groups):
            # Counting is several times as quick as sorting.
            groups = (np.cumsum(np.bincount(groups) > 0) - 1)[groups]
        else:
            groups = np.unique(groups, return_inverse=True)[1]
        count = int(groups.max()) + 1
    first = np.full(count, len(groups))
    np.minimum.at(first, groups, np.arange(len(groups)))
    return groups, first


def repeated_key(columns: Sequence[Column], groups: IntArray, rows: IntArray) -> tuple[str, IntArray] | None:
    """A key that stands in several of these rows, and its rows."""
    counts = np.bincount(groups[rows], minlength=1)
    if counts.max() < 2:
        return None
    sharing = rows[groups[rows] == groups[rows][(counts[groups[rows]] > 1).argmax()]]
    return ", ".join(column.typed(int(sharing[0])) for column in columns), sharing
