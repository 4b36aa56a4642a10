"""A column before it has a type: each cell is a number, a text, or empty."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.table import Column, Kind, compact
from learnerapp.data.types.dates import moments_of
from learnerapp.data.types.labels import trim_all
from learnerapp.data.types.numerals import number_text


@dataclass(frozen=True, eq=False)
class Cells:
    numbers: FloatArray
    """NaN where the cell is a text or empty."""
    codes: IntArray
    """Indices into `texts`; -1 where the cell is a number or empty."""
    texts: Sequence[str]
    """Distinct, trimmed, and not empty."""

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def filled(self) -> BoolArray:
        return (self.codes >= 0) | ~np.isnan(self.numbers)

    def text(self, row: int) -> str:
        return self.texts[self.codes[row]] if self.codes[row] >= 0 else number_text(float(self.numbers[row]))

    def rows_with(self, text: str) -> BoolArray:
        return self.codes == (self.texts.index(text) if text in self.texts else -2)

    def take(self, rows: IntArray) -> "Cells":
        if not self.texts:
            return number_cells(self.numbers[rows])
        return Cells(self.numbers[rows], *compact(self.codes[rows], self.texts))

    def as_texts(self) -> "Cells":
        """With the numbers written out."""
        rows = np.flatnonzero(~np.isnan(self.numbers))
        if not len(rows):
            return self
        distinct, inverse = np.unique(self.numbers[rows], return_inverse=True)
        codes = self.codes.copy()
        codes[rows] = len(self.texts) + inverse
        return text_cells(codes, [*self.texts, *map(number_text, distinct.tolist())])


def number_cells(numbers: FloatArray) -> Cells:
    codes = np.broadcast_to(np.int64(-1), len(numbers))
    return _without_infinities(numbers, codes, []) if np.isinf(numbers).any() else Cells(numbers, codes, [])


def text_cells(codes: IntArray, texts: Sequence[str], numbers: FloatArray | None = None) -> Cells:
    """From texts as they were found, which may be padded, empty or repeated."""
    if numbers is None:
        numbers = np.full(len(codes), np.nan)
    elif np.isinf(numbers).any():
        return _without_infinities(numbers, codes, texts)
    texts = trim_all(texts)
    if len(distinct := set(texts)) < len(texts) or "" in distinct:
        index = {"": -1}
        renumbered = [index.setdefault(text, len(index) - 1) for text in texts]
        codes, texts = np.array([*renumbered, -1])[codes], list(index)[1:]
    return Cells(numbers, *compact(codes, texts))


def cells_of(column: Column) -> Cells:
    """A typed column as it was typed."""
    gaps = np.isnan(column.values)
    codes, texts = column.spelled()
    if column.kind is Kind.NUMBER:
        return Cells(np.where(codes < 0, column.values, np.nan), codes, texts)
    rows = np.flatnonzero(~gaps & (codes < 0))
    if column.kind is Kind.CATEGORY:
        inverse, shown = column.codes[rows], list(column.levels)
    else:
        distinct, inverse = np.unique(column.values[rows], return_inverse=True)
        shown = date_texts(distinct)
    codes = codes.copy()
    codes[rows] = len(texts) + inverse
    return text_cells(codes, texts + shown)


def stacked_cells(columns: Sequence[Column]) -> Cells:
    """The columns, one below another, as they were typed."""
    parts = [cells_of(column) for column in columns]
    starts = np.cumsum([0, *(len(part.texts) for part in parts)])
    codes = [np.where(part.codes < 0, -1, part.codes + start) for part, start in zip(parts, starts, strict=False)]
    texts = [text for part in parts for text in part.texts]
    return text_cells(np.concatenate(codes), texts, np.concatenate([part.numbers for part in parts]))


def date_texts(days: FloatArray) -> list[str]:
    """Dates in standard form, with no more of the time than each one has."""
    texts = np.datetime_as_string(moments_of(days)).tolist()
    return [text.removesuffix(".000").removesuffix("T00:00:00").replace("NaT", "").replace("T", " ") for text in texts]


def _without_infinities(numbers: FloatArray, codes: IntArray, texts: Sequence[str]) -> Cells:
    infinite = np.isinf(numbers)
    codes = np.where(infinite, len(texts) + (numbers < 0), codes)
    return text_cells(codes, [*texts, "Inf", "-Inf"], np.where(infinite, np.nan, numbers))
