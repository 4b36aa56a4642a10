"""A table's columns while a graph is being made of its steps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.data.formulas.values import Values
from learnerapp.data.table import Column, Kind
from learnerapp.data.types.cells import cells_of, text_cells
from learnerapp.data.types.columns import Notation, make_column
from learnerapp.data.types.editing import value_as
from learnerapp.export.portable import graph as g
from learnerapp.export.portable.graph import Value

OTHER = "\ue000"
"""Stands for every label that neither training nor a step knows."""
FIRST_TEXTS = ("", OTHER)
_TRUTHS = {"true": 1.0, "false": 0.0}


class NeedsQuantities(Exception):
    """An input of labels is read as numbers or dates, of which no list could hold all. It must be given as those."""

    def __init__(self, name: str, kind: Kind) -> None:
        self.name, self.kind = name, kind


@dataclass(frozen=True, eq=False)
class Quantities:
    """Numbers, or dates as days. NaN is a gap."""

    values: Value
    kind: Kind = Kind.NUMBER

    @property
    def blank(self) -> Value:
        return g.is_nan(self.values)

    def read_as(self, kind: Kind = Kind.NUMBER) -> Value:
        return self.values

    def as_labels(self, known: Iterable[str]) -> "Labels":
        """Those that one of the `known` texts can mean are told apart."""
        values = np.unique([reading(self.kind, text) for text in known])
        values = values[~np.isnan(values)]
        cells = cells_of(Column("", self.kind, values))
        column = column_of([*FIRST_TEXTS, *map(cells.text, range(len(values)))])
        found = g.equal(self.values, values) @ np.arange(1, len(values) + 1) if len(values) else 0
        return Labels(g.where(self.blank, 0, found + 1), column, True, self.values)


@dataclass(frozen=True, eq=False)
class Labels:
    """Each row holds one of a few cells, so that the app's own code can work out what becomes of them all."""

    index: Value
    column: Column
    """The cells that `index` chooses from."""
    is_open: bool = False
    """Whether a row can hold OTHER."""
    others: Value | None = None
    """The number that OTHER stands for, where the labels were numbers."""
    numeric_input: str = ""
    """The input that they come from, if its unknown labels may well be numbers or dates."""
    kind = Kind.CATEGORY

    @property
    def texts(self) -> list[str]:
        codes, texts = Values(self.column).as_texts()
        return [texts[code] for code in codes]

    @property
    def blank(self) -> Value:
        return g.is_nan(g.look_up(self.column.values, self.index))

    def readings(self, kind: Kind) -> np.ndarray:
        return np.array([*(reading(kind, level) for level in self.column.levels), np.nan])[self.column.codes]

    def read_as(self, kind: Kind = Kind.NUMBER) -> Value:
        if self.numeric_input:
            raise NeedsQuantities(self.numeric_input, kind)
        known = g.look_up(self.readings(kind), self.index)
        if self.others is None:
            return known
        return g.where(g.look_up(np.array(self.texts) == OTHER, self.index), self.others, known)

    def as_labels(self, known: Iterable[str]) -> "Labels":
        return self


Cells = Quantities | Labels


def reading(kind: Kind, text: str) -> float:
    return _TRUTHS.get(text.lower(), value_as(kind, text))


def column_of(texts: Sequence[str], name: str = "") -> Column:
    """As a file's cells would be read."""
    return make_column(name, text_cells(np.arange(len(texts)), texts), Kind.CATEGORY, Notation())[0]


def finite(values: Value) -> Value:
    return g.where(abs(values) < np.inf, values, np.nan)
