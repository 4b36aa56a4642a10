"""A column before it has a type: each cell is a number, a text, or empty."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.arrays import code_counts, ranked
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

    @property
    def counts(self) -> IntArray:
        """How many cells have each text."""
        return code_counts(self.codes, len(self.texts))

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
        if np.isnan(self.numbers).all():
            return self
        distinct, places = ranked(self.numbers)
        return _overlaid(self.codes, self.texts, places, [*map(number_text, distinct.tolist())])


def number_cells(numbers: FloatArray) -> Cells:
    codes = _no_codes(len(numbers))
    return _without_infinities(numbers, codes, []) if np.isinf(numbers).any() else Cells(numbers, codes, [])


@lru_cache(maxsize=4)
def _no_codes(length: int) -> IntArray:
    return np.broadcast_to(np.int64(-1), length)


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
    if column.kind is Kind.NUMBER and not column.has_spellings:
        return number_cells(column.values)
    codes, texts = column.spelled()
    if column.kind is Kind.NUMBER:
        return Cells(np.where(codes < 0, column.values, np.nan), codes, texts)
    if column.kind is Kind.CATEGORY:
        return _overlaid(codes, texts, column.codes, column.levels)
    distinct, places = ranked(np.where(codes < 0, column.values, np.nan))
    return _overlaid(codes, texts, places, date_texts(distinct))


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


def _overlaid(codes: IntArray, texts: Sequence[str], places: IntArray, shown: Sequence[str]) -> Cells:
    """Each cell has its own text, or else the one that is shown for its value."""
    if not texts:
        return text_cells(places, shown)
    return text_cells(np.where((codes < 0) & (places >= 0), len(texts) + places, codes), [*texts, *shown])


def _without_infinities(numbers: FloatArray, codes: IntArray, texts: Sequence[str]) -> Cells:
    infinite = np.isinf(numbers)
    codes = np.where(infinite, len(texts) + (numbers < 0), codes)
    return text_cells(codes, [*texts, "Inf", "-Inf"], np.where(infinite, np.nan, numbers))
