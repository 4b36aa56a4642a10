"""A table in standard form: named, typed columns of equal length. NumPy only, so the window needs no pandas."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import compress, pairwise
from typing import Any

import numpy as np

from learnerapp.common.display_names import displayed
from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing
from learnerapp.common.records import saved_as
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.conventions import Conventions
from learnerapp.data.doubts import Doubt

SECONDS_A_DAY = 86_400
FIRST_DAY, END_DAY = np.array(["0001-01-01", "10000-01-01"], "datetime64[D]").astype(float)
"""The dates that a column can hold lie between these."""
SOURCE_OF_ROWS = "\0source"
"""The lineage of the column that says which table each appended row came from."""
_MOST_LOOSE_SPELLINGS = 1_000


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


def show_rounded(value: float, digits: int) -> str:
    """To so many significant digits, though a sum of millions is written out."""
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e12 else f"{value:.{digits}g}"


def without_noise(values: FloatArray, scale: FloatArray | float) -> FloatArray:
    """With 0 for what is only the rounding error of sums of numbers of that size."""
    return np.where(np.abs(values) <= 1e-13 * scale, 0.0, values)


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def column_label(name: str, unit: str) -> str:
    """With the display name and unit that are in force."""
    shown = displayed(name, unit)
    return with_unit(shown.name, shown.unit)


def compact(codes: IntArray, texts: Sequence[str]) -> tuple[IntArray, list[str]]:
    """The same cells without the texts that no code points to. A code of -1 stays."""
    used = np.zeros(len(texts) + 1, bool)
    used[codes] = True
    if (used := used[:-1]).all():
        return codes, list(texts)
    return np.append(np.cumsum(used) - 1, -1)[codes], list(compress(texts, used.tolist()))


@saved_as("PackedSpellings")
@dataclass(frozen=True, eq=False)
class PackedSpellings(Sequence[str]):
    """Many spellings as one string, which is quick to send and to save."""

    joined: str
    bounds: IntArray
    """Where each distinct spelling starts, and where the last one ends."""
    codes: IntArray
    """By row, which spelling it has, or -1."""

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __iter__(self) -> Iterator[str]:
        return (self.joined[start:end] for start, end in pairwise(self.bounds.tolist()))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return self.joined[self.bounds[:-1][index] : self.bounds[1:][index]]


@saved_as("Column")
@dataclass(frozen=True, eq=False, slots=True)
class Column:
    name: str
    kind: Kind
    values: FloatArray
    """Numbers, indices into `levels`, or days since 1970. NaN is a gap."""
    levels: tuple[str, ...] = ()
    spellings: Mapping[int, str] = field(default_factory=dict)
    """By row, the cells whose value does not give back what was typed, such as "--" or "<0.01"."""
    packed: PackedSpellings | None = None
    """Takes the place of `spellings` where they are many. Read either through typed() or spelled()."""
    month_first: bool | None = None
    """How dates such as 03/04/2024 are written here, where that is known."""
    unit: str = ""
    lineage: tuple[str, ...] = ()
    """Set by steps: what the column is, whatever it is now called, and then all that it was made from."""

    @property
    def ancestry(self) -> tuple[str, ...]:
        return self.lineage or (self.name,)

    @property
    def label(self) -> str:
        return column_label(self.name, self.unit)

    @property
    def codes(self) -> IntArray:
        """A category's indices into `levels`, with -1 for a gap."""
        return np.fmax(self.values, -1).astype(np.int64)

    @property
    def blank(self) -> BoolArray:
        """The gaps in which nothing at all was typed."""
        gaps = np.isnan(self.values)
        return gaps & (self.spelled()[0] < 0) if self.has_spellings else gaps

    def gap_marks(self) -> list[str]:
        """What was typed in the gaps that are not blank, such as "--" and "<LOD"."""
        if not self.has_spellings:
            return []
        codes, texts = self.spelled()
        used = np.zeros(len(texts) + 1, bool)
        used[codes.take(np.flatnonzero(np.isnan(self.values)))] = True
        return [texts[code] for code in np.flatnonzero(used[:-1]).tolist()]

    def text(self, row: int) -> str:
        return show_value(self.values[row], self.kind, self.levels)

    def typed(self, row: int) -> str:
        """The cell as the user wrote it."""
        if self.packed is not None and (code := self.packed.codes[row]) >= 0:
            return str(self.packed[code])
        return self.spellings.get(row) or self.text(row)

    @property
    def has_spellings(self) -> bool:
        return bool(self.spellings) or self.packed is not None

    def spelled(self) -> tuple[IntArray, Sequence[str]]:
        """By row, an index into the distinct spellings or -1; and those spellings."""
        if self.packed is not None:
            return self.packed.codes, self.packed
        codes = np.full(len(self.values), -1)
        index: dict[str, int] = {}
        for row, text in self.spellings.items():
            codes[row] = index.setdefault(text, len(index))
        return codes, list(index)

    def with_spellings(self, codes: IntArray, texts: Sequence[str]) -> "Column":
        """The reverse of spelled()."""
        if np.count_nonzero(is_spelled := codes >= 0) <= _MOST_LOOSE_SPELLINGS:
            rows = np.flatnonzero(is_spelled).tolist()
            return replace(self, spellings={row: texts[codes[row]] for row in rows}, packed=None)
        codes, texts = compact(codes, texts)
        bounds = np.cumsum([0, *map(len, texts)])
        return replace(self, spellings={}, packed=PackedSpellings("".join(texts), bounds, codes))

    def take(self, rows: IntArray) -> "Column":
        """A row of -1 gives a gap."""
        absent = np.flatnonzero(rows < 0)
        taken = replace(self, values=self.values.take(rows))
        taken.values[absent] = np.nan
        if not self.has_spellings:
            return taken
        codes, texts = self.spelled()
        codes = codes.take(rows)
        codes[absent] = -1
        return taken.with_spellings(codes, texts)


@saved_as("Table", derived=("verbatim",))
@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    notices: tuple[Message, ...] = ()
    """What was done to the file, and why."""
    sheet: str = ""
    numbers: IntArray | None = None
    """What each row is called once steps have left some out, so that a row keeps its number."""
    numbered: int = 0
    """With `numbers`, how many have been given out."""
    doubts: tuple[Doubt, ...] = ()
    """Those of its reading, which another answer changes only by reading the file again."""
    conventions: Conventions = field(default_factory=Conventions)
    verbatim: Mapping[str, Column] = field(default_factory=dict)
    """Of a file to predict: its columns with every cell's spelling, to be written out again."""
    declared: tuple[str, ...] = ()
    """The columns that the user had read as categories."""

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def last_number(self) -> int:
        return len(self) if self.numbers is None else self.numbered

    def row_numbers(self) -> IntArray:
        return np.arange(1, len(self) + 1) if self.numbers is None else self.numbers

    def row_number(self, row: int) -> int:
        return int(row + 1 if self.numbers is None else self.numbers[row])

    def take(self, rows: IntArray) -> "Table":
        return replace(
            self,
            columns=tuple(c.take(rows) for c in self.columns),
            numbers=self.row_numbers()[rows],
            numbered=self.last_number,
        )

    def with_columns(self, columns: Iterable[Column]) -> "Table":
        """Each takes the place of the column of its name, or else comes last."""
        return replace(self, columns=tuple((self._by_name | {column.name: column for column in columns}).values()))

    def noting(self, *notices: Message) -> "Table":
        return replace(self, notices=(*self.notices, *notices))

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str) -> Column:
        if name in self._by_name:
            return self._by_name[name]
        raise InputError(
            "unknown-column",
            "The table has no column named “{name}”. Its columns are: {columns}.",
            name=name,
            columns=listing(self.names, 20),
        )
