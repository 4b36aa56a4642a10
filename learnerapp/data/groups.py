"""Numbering the groups of rows that agree in some columns."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.types import IntArray
from learnerapp.data.arrays import ranked
from learnerapp.data.table import Column


def groups_of(columns: Sequence[Column]) -> tuple[IntArray, IntArray]:
    """Each row's group, numbered in the order of the values and with gaps last; and each group's first row."""
    groups = combined([ranked(column.values)[1] for column in columns])
    return groups, first_rows(groups)


def combined(coded: Sequence[IntArray]) -> IntArray:
    """For codes from 0 up: one that rows share if they agree in all. Several are numbered anew, in their order."""
    groups = coded[0]
    for codes in coded[1:]:
        groups = ranked(groups * (int(codes.max()) + 1) + codes)[1]
    return groups


def first_rows(groups: IntArray) -> IntArray:
    first = np.full(int(groups.max()) + 1, len(groups))
    np.minimum.at(first, groups, np.arange(len(groups)))
    return first


def repeated_key(columns: Sequence[Column], groups: IntArray, rows: IntArray) -> tuple[str, IntArray] | None:
    """A key that stands in several of these rows, and its rows."""
    counts = np.bincount(groups[rows], minlength=1)
    if counts.max() < 2:
        return None
    sharing = rows[groups[rows] == groups[rows][(counts[groups[rows]] > 1).argmax()]]
    return ", ".join(column.typed(int(sharing[0])) for column in columns), sharing
