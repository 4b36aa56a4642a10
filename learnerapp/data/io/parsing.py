"""Parsing the rows of a text with pandas, a block at a time, without losing what was typed."""

import io
import math
from collections.abc import Sequence
from copy import deepcopy
from functools import reduce
from itertools import pairwise
from operator import ior
from typing import NamedTuple

import numpy as np
import pandas as pd

from learnerapp.common.progress import Progress
from learnerapp.common.threads import in_threads
from learnerapp.common.types import IntArray
from learnerapp.data.arrays import has_fractions
from learnerapp.data.io.layout import TableLayout
from learnerapp.data.io.options import SPACES, ReadOptions
from learnerapp.data.io.records import Records
from learnerapp.data.names import unique_names
from learnerapp.data.table import Kind
from learnerapp.data.types.cells import Cells, number_cells, text_cells
from learnerapp.data.types.columns import holds_labels
from learnerapp.data.types.numerals import MOST_EXACT_DIGITS

_BLOCK_CELLS = 300_000
_FEWEST_BLOCK_ROWS = 2_000
_MANY_COLUMNS = 500
_MOST_MARKS = 16
_NO_MARK = "\x1e"


class _Part(NamedTuple):
    """One block of one column."""

    numbers: np.ndarray
    """NaN where a cell is a text or empty."""
    codes: IntArray | None = None
    """For each of those cells, its index in `texts` or -1. None where all are empty."""
    texts: Sequence[str] | np.ndarray = ()


class _Marks:
    """Texts such as "--", or none at all, that stand among numbers. Told of them, pandas still gives floats."""

    def __init__(self, as_text: list[int]) -> None:
        self.texts: set[str] = set()
        self._wordy = set(as_text)

    def learn(self, columns: dict[int, _Part]) -> bool:
        """From the columns that came out as text. Says whether they showed any new mark."""
        known = len(self.texts)
        for index, part in columns.items():
            if len(part.texts) and index not in self._wordy:
                odd = {c for c in part.texts if isinstance(c, str) and not (c[-1:].isdigit() and c[0] not in "<>")}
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
    cuts = [layout.start, *range(layout.start + _FEWEST_BLOCK_ROWS, len(records), step), len(records)]
    first, *others = pairwise(cuts)

    def parse(cut: tuple[int, int], marks: _Marks) -> list[_Part]:
        block = records.block(*cut)
        parsed = _parse_block(records, block, options.decimal or _NO_MARK, width, as_text, marks)
        return _with_marks(block, records.separator, parsed, marks)

    # A block is parsed twice if it shows new marks, so a short one goes first and tells the others of its own.
    blocks = [parse(first, known := _Marks(as_text))]
    for parts in in_threads(lambda cut: parse(cut, deepcopy(known)), others):
        blocks.append(parts)
        progress(0.1 + 0.7 * len(blocks) / len(cuts))
    columns = list((in_threads if others else map)(_join, list(zip(*blocks, strict=True))))
    # As labels, 3.1 and 3.10 differ, so what was taken for numbers among them is read again as it was typed.
    mixed = [index for index, cells in enumerate(columns) if cells.texts and not np.isnan(cells.numbers).all()]
    mixed = [index for index in mixed if holds_labels(columns[index])]
    if mixed:
        texts = [
            _read(records, records.block(*cut), ".", width, [""], usecols=mixed, dtype=object) for cut in pairwise(cuts)
        ]
        for index in mixed:
            columns[index] = _join([block[index] for block in texts])
    return columns


def _read(
    records: Records, block: bytes, decimal: str, width: int, gaps: list[str], **choices: object
) -> dict[int, _Part]:
    frame = pd.read_csv(
        io.BytesIO(block),
        sep=r"\s+" if records.separator == SPACES else records.separator,
        decimal=decimal if decimal != records.separator else _NO_MARK,
        names=range(width),
        # It slows pandas, and cells are trimmed later in any case.
        skipinitialspace=records.is_padded,
        skip_blank_lines=False,
        keep_default_na=False,
        na_values=gaps,
        low_memory=False,
        **choices,
    )
    return {index: _part(series.to_numpy()) for index, series in frame.items()}


def _part(values: np.ndarray) -> _Part:
    if values.dtype.kind in "fi":
        return _Part(values)
    return _Part(np.broadcast_to(np.nan, len(values)), *pd.factorize(values))


def _parse_block(
    records: Records, block: bytes, decimal: str, width: int, as_text: list[int], marks: _Marks
) -> list[_Part]:
    """Each column as floats where pandas loses nothing by that, and otherwise as text."""

    def parse(**choices: object) -> dict[int, _Part]:
        return _read(records, block, decimal, width, list(marks.texts or [""]), **choices)

    # Given any types, pandas takes longer over each of thousands of columns than it does to read a few again.
    types = dict.fromkeys(as_text, object) if as_text and width < _MANY_COLUMNS else None
    columns = parse(dtype=types)
    while marks.learn(columns):
        columns = parse(dtype=types)
    whole: list[int] = []
    again = [index for index in as_text if columns[index].codes is None]
    for index, (numbers, codes, texts) in columns.items():
        if codes is not None:
            if pd.api.types.infer_dtype(texts) not in ("string", "empty"):
                again.append(index)
        elif not has_fractions(numbers):
            (again if (np.abs(numbers) >= 10**MOST_EXACT_DIGITS).any() else whole).append(index)
    if whole and _may_have_codes(block, records.separator):
        again += whole
    if again:
        columns |= parse(usecols=sorted(set(again)), dtype=object)
    return list(columns.values())


def _may_be_mark(text: str) -> bool:
    try:
        # pandas would take every other spelling of the same number for the mark too.
        return math.isnan(float(text))
    except ValueError:
        return '"' not in text


def _with_marks(block: bytes, separator: str, columns: list[_Part], marks: _Marks) -> list[_Part]:
    """With what was typed in the cells that pandas took for gaps."""
    if not any(marks.texts):
        return columns
    rows = [np.flatnonzero(np.isnan(part.numbers) if part.codes is None else part.codes < 0) for part in columns]
    codes, texts = np.zeros(sum(map(len, rows)), np.int64), [min(marks.texts)]
    if len(marks.texts) > 1:
        places = np.concatenate([own * len(columns) + index for index, own in enumerate(rows)])
        codes, cells = Records(block, separator).distinct_cells(places)
        texts = [cell.strip().strip(b'"').decode() for cell in cells]

    def marked(part: _Part, gaps: IntArray, found: IntArray) -> _Part:
        if part.codes is None:
            return _Part(part.numbers, found, texts)
        part.codes[gaps] = len(part.texts) + found
        return part._replace(texts=np.append(np.asarray(part.texts, object), np.array(texts, object)))

    by_column = zip(columns, rows, np.split(codes, np.cumsum(list(map(len, rows)))[:-1]), strict=True)
    return [marked(part, gaps, found) if len(gaps) else part for part, gaps, found in by_column]


def _may_have_codes(block: bytes, separator: str) -> bool:
    """Whether any cell might start like 007, or be like 1E1."""
    data = np.frombuffer(b"\n" + block + b"\n", dtype=np.uint8)
    before, own, is_before_digit = data[:-2], data[1:-1], data[2:] - ord("0") < 10
    is_first = reduce(ior, (before == mark for mark in f'\n" {separator}'.encode()))
    if (is_first & (own == ord("0")) & is_before_digit).any():
        return True
    return b"E" in block and bool(((before - ord("0") < 10) & (own == ord("E")) & is_before_digit).any())


def _join(parts: Sequence[_Part]) -> Cells:
    numbers = np.concatenate([part.numbers for part in parts], dtype=np.float64)
    if not any(len(part.texts) for part in parts):
        return number_cells(numbers)
    places, distinct = pd.factorize(np.concatenate([np.asarray(part.texts, object) for part in parts]))
    found = [
        np.full(np.count_nonzero(np.isnan(part.numbers)), -1) if part.codes is None else np.append(own, -1)[part.codes]
        for part, own in zip(parts, np.split(places, np.cumsum([len(part.texts) for part in parts])[:-1]), strict=True)
    ]
    # Tidied before they are spread over all rows, since marks are few.
    cells = text_cells(np.concatenate(found), distinct.tolist())
    if len(cells) == len(numbers):
        return cells
    codes = np.full(len(numbers), -1)
    codes[np.flatnonzero(np.isnan(numbers))] = cells.codes
    return text_cells(codes, cells.texts, numbers) if np.isinf(numbers).any() else Cells(numbers, codes, cells.texts)
