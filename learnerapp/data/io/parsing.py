"""Parsing the rows of a text with pandas, a block at a time, without losing what was typed."""

import io
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from learnerapp.common.progress import Progress
from learnerapp.common.types import IntArray
from learnerapp.data.io.layout import TableLayout
from learnerapp.data.io.options import SPACES, ReadOptions
from learnerapp.data.io.records import Records
from learnerapp.data.names import unique_names
from learnerapp.data.table import Kind
from learnerapp.data.types.cells import Cells, number_cells, text_cells
from learnerapp.data.types.columns import holds_labels
from learnerapp.data.types.numerals import MOST_EXACT_DIGITS

_BLOCK_CELLS = 800_000
_FEWEST_BLOCK_ROWS = 2_000
_MOST_MARKS = 16
_NO_MARK = "\x1e"


class _Gaps(NamedTuple):
    codes: IntArray
    texts: list[str]


class _Part(NamedTuple):
    """One block of one column."""

    values: np.ndarray
    gaps: _Gaps | None
    """The text of each cell that is NaN; None where all of those are empty."""


class _Marks:
    """Texts such as "--", or none at all, that stand among numbers. Told of them, pandas still gives floats."""

    def __init__(self, as_text: list[int]) -> None:
        self.texts: set[str] = set()
        self._wordy = set(as_text)

    def learn(self, columns: dict[int, np.ndarray]) -> bool:
        """From the columns that came out as text. Says whether they showed any new mark."""
        known = len(self.texts)
        for index, values in columns.items():
            if values.dtype == object and index not in self._wordy:
                odd = {c for c in values if isinstance(c, str) and not (c[-1:].isdigit() and c[0] not in "<>")}
                if 0 < len(odd) <= _MOST_MARKS - len(self.texts) and all(map(_may_be_mark, odd)):
                    self.texts |= odd
                else:
                    self._wordy.add(index)
        return len(self.texts) > known


def parse_columns(records: Records, layout: TableLayout, options: ReadOptions, progress: Progress) -> list[Cells]:
    """Without a decimal mark among the options, only whole numbers are parsed."""
    width = len(layout.headings)
    names = unique_names(layout.headings)[0]
    numeric = {index for index in layout.valued if options.kinds.get(names[index]) != Kind.CATEGORY}
    as_text = [index for index in range(width) if index not in numeric]
    step = max(_FEWEST_BLOCK_ROWS, _BLOCK_CELLS // width)
    blocks = []
    marks = _Marks(as_text)
    # The first block is short, since it is parsed twice if it shows marks.
    cuts = [layout.start, *range(layout.start + _FEWEST_BLOCK_ROWS, len(records), step), len(records)]
    for start, stop in pairwise(cuts):
        block = records.block(start, stop)
        parsed = _parse_block(block, records.separator, options.decimal or _NO_MARK, width, as_text, marks)
        blocks.append(list(map(_Part, parsed, _gap_codes(block, records.separator, parsed, marks))))
        progress(0.1 + 0.7 * stop / len(records))
    columns = [_join(parts) for parts in zip(*blocks, strict=True)]
    # As labels, 3.1 and 3.10 differ, so what was taken for numbers among them is read again as it was typed.
    mixed = [index for index, cells in enumerate(columns) if cells.texts and not np.isnan(cells.numbers).all()]
    mixed = [index for index in mixed if holds_labels(columns[index])]
    if mixed:
        texts = [
            _read(records.block(*cut), records.separator, ".", width, [""], usecols=mixed, dtype=object)
            for cut in pairwise(cuts)
        ]
        for index in mixed:
            columns[index] = _join([_Part(block[index], None) for block in texts])
    return columns


def _read(
    block: bytes, separator: str, decimal: str, width: int, gaps: list[str], **choices: object
) -> dict[int, np.ndarray]:
    frame = pd.read_csv(
        io.BytesIO(block),
        sep=r"\s+" if separator == SPACES else separator,
        decimal=decimal if decimal != separator else _NO_MARK,
        names=range(width),
        skipinitialspace=True,
        skip_blank_lines=False,
        keep_default_na=False,
        na_values=gaps,
        low_memory=False,
        **choices,
    )
    return {index: series.to_numpy() for index, series in frame.items()}


def _parse_block(
    block: bytes, separator: str, decimal: str, width: int, as_text: list[int], marks: _Marks
) -> list[np.ndarray]:
    """Each column as floats where pandas loses nothing by that, and otherwise as text."""

    def parse(**choices: object) -> dict[int, np.ndarray]:
        return _read(block, separator, decimal, width, list(marks.texts or [""]), **choices)

    columns = parse(dtype=dict.fromkeys(as_text, object) or None)
    while marks.learn(columns):
        columns = parse(dtype=dict.fromkeys(as_text, object) or None)
    whole: list[int] = []
    again: list[int] = []
    for index, values in columns.items():
        if values.dtype.kind not in "fi":
            if pd.api.types.infer_dtype(values, skipna=True) not in ("string", "empty"):
                again.append(index)
        elif values.dtype.kind == "i" or not (values[0] > np.floor(values[0]) or (values > np.floor(values)).any()):
            (again if (np.abs(values) >= 10**MOST_EXACT_DIGITS).any() else whole).append(index)
    if whole and (_has_padded_digits(block, separator) or _has_bare_powers(block)):
        again += whole
    if again:
        columns |= parse(usecols=again, dtype=object)
    return list(columns.values())


def _may_be_mark(text: str) -> bool:
    try:
        # pandas would take every other spelling of the same number for the mark too.
        return math.isnan(float(text))
    except ValueError:
        return '"' not in text


def _gap_codes(block: bytes, separator: str, columns: list[np.ndarray], marks: _Marks) -> list[_Gaps | None]:
    """What was typed in the cells that pandas made NaN."""
    if not any(marks.texts):
        return [None] * len(columns)
    rows = [np.flatnonzero(pd.isna(values)) for values in columns]
    if len(marks.texts) == 1:
        return [_Gaps(np.zeros_like(own), [min(marks.texts)]) if len(own) else None for own in rows]
    places = np.concatenate([own * len(columns) + index for index, own in enumerate(rows)])
    codes, cells = Records(block, separator).distinct_cells(places)
    texts = [cell.strip().strip(b'"').decode() for cell in cells]
    return [_Gaps(own, texts) if len(own) else None for own in np.split(codes, np.cumsum(list(map(len, rows)))[:-1])]


def _has_padded_digits(block: bytes, separator: str) -> bool:
    """Whether any cell might start like 007."""
    data = np.frombuffer(b"\n" + block + b"\n", dtype=np.uint8)
    zeros = np.flatnonzero((data[1:-1] == ord("0")) & (data[2:] - ord("0") < 10))
    before = data[zeros].tobytes()
    return any(mark in before for mark in f'\n" {separator}'.encode())


def _has_bare_powers(block: bytes) -> bool:
    """Whether any cell might be a code like 1E1."""
    data = np.frombuffer(b"\n" + block + b"\n", dtype=np.uint8)
    letters = np.flatnonzero(data == ord("E"))
    return bool(((data[letters - 1] - ord("0") < 10) & (data[letters + 1] - ord("0") < 10)).any())


def _join(parts: Sequence[_Part]) -> Cells:
    if all(values.dtype != object and gaps is None for values, gaps in parts):
        return number_cells(np.concatenate([part.values for part in parts], dtype=np.float64))
    if all(values.dtype != object for values, _gaps in parts):
        joined = np.concatenate([part.values for part in parts], dtype=np.float64)
        found, index = [], {"": -1}
        for values, gaps in parts:
            gaps = gaps or _Gaps(np.zeros(np.count_nonzero(np.isnan(values)), dtype=np.int64), [""])
            found.append(np.array([index.setdefault(text, len(index) - 1) for text in gaps.texts])[gaps.codes])
        # Tidied while they are few, before they are spread over all rows.
        marks, codes = text_cells(np.concatenate(found), list(index)[1:]), np.full(len(joined), -1)
        codes[np.flatnonzero(np.isnan(joined))] = marks.codes
        return text_cells(codes, marks.texts, joined) if np.isinf(joined).any() else Cells(joined, codes, marks.texts)
    numbers, cells = [], []
    for values, gaps in parts:
        is_text = values.dtype == object
        numbers.append(np.full(len(values), np.nan) if is_text else values)
        cells.append(values if is_text else np.full(np.count_nonzero(np.isnan(values)), "", dtype=object))
        if gaps is not None:
            cells[-1] = cells[-1].copy()
            cells[-1][pd.isna(values) if is_text else slice(None)] = np.array(gaps.texts, dtype=object)[gaps.codes]
    joined = np.concatenate(numbers, dtype=np.float64)
    codes = np.full(len(joined), -1)
    codes[np.isnan(joined)], distinct = pd.factorize(np.concatenate(cells))
    return text_cells(codes, distinct.tolist(), joined)
