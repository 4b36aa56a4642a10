"""A table in standard form: named, typed columns of equal length. NumPy only, so the window needs no pandas."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing
from learnerapp.common.types import FloatArray

SECONDS_A_DAY = 86_400


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"


def show_value(value: float, kind: Kind, levels: tuple[str, ...]) -> str:
    """A stored value as text; a gap is empty."""
    if np.isnan(value):
        return ""
    if kind is Kind.CATEGORY:
        return levels[int(value)]
    if kind is Kind.DATE:
        moment = np.datetime64(round(value * SECONDS_A_DAY), "s")
        return str(moment).removesuffix("T00:00:00").replace("T", " ")
    return f"{value:.15g}"


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: FloatArray
    """Numbers, indices into `levels`, or days since 1970. NaN is a gap."""
    levels: tuple[str, ...] = ()
    spellings: Mapping[int, str] = field(default_factory=dict)
    """By row, the cells whose value does not give back what was typed, such as "--" or "<0.01"."""

    def text(self, row: int) -> str:
        return show_value(self.values[row], self.kind, self.levels)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    notices: tuple[Message, ...] = ()
    """What was done to the file, and why."""

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        raise InputError(
            "unknown-column",
            "The table has no column named “{name}”. Its columns are: {columns}.",
            name=name,
            columns=listing(self.names, 20),
        )
