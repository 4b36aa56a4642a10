"""Parsing the rows of a text with pandas, a block at a time, without losing what was typed."""

import io
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from learnerapp.common.progress import Progress
from learnerapp.data.cells import Cells, number_cells, text_cells
from learnerapp.data.names import unique_names
from learnerapp.data.numerals import MOST_EXACT_DIGITS
from learnerapp.data.reading.layout import Layout
from learnerapp.data.reading.options import SPACES, ReadOptions
from learnerapp.data.reading.records import Records
from learnerapp.data.table import Kind

_BLOCK_CELLS = 500_000
_FEWEST_BLOCK_ROWS = 2_000


class _Part(NamedTuple):
    """One block of one column."""

    values: np.ndarray
    blank: str
    """The text that NaN stands for."""


def parse_columns(records: Records, layout: Layout, options: ReadOptions, progress: Progress) -> list[Cells]:
    width = len(layout.headings)
    names = unique_names(layout.headings)[0]
    numeric = {index for index in layout.valued if options.kinds.get(names[index]) != Kind.CATEGORY}
    as_text = [index for index in range(width) if index not in numeric]
    step = max(_FEWEST_BLOCK_ROWS, _BLOCK_CELLS // width)
    blocks = []
    marks = dict.fromkeys(as_text, "")
    # The first block is short, since it is parsed twice if it shows marks.
    cuts = [layout.start, *range(layout.start + _FEWEST_BLOCK_ROWS, len(records), step), len(records)]
    for start, stop in pairwise(cuts):
        block = records.block(start, stop)
        blocks.append(_parse_block(block, records.separator, options.decimal or ".", width, as_text, marks))
        progress(0.1 + 0.7 * stop / len(records))
    return [_join(parts) for parts in zip(*blocks, strict=True)]


def _parse_block(
    block: bytes, separator: str, decimal: str, width: int, as_text: list[int], marks: dict[int, str]
) -> list[_Part]:
    """Each column as floats where pandas loses nothing by that, and otherwise as text.

    `marks` gathers, by column, a text such as "--" that stands among numbers. Told of it, pandas still gives floats.
    """

    def parse(**choices: object) -> dict[int, np.ndarray]:
        frame = pd.read_csv(
            io.BytesIO(block),
            sep=r"\s+" if separator == SPACES else separator,
            decimal=decimal if decimal != separator else "\x1e",
            names=range(width),
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values={index: [marks.get(index, "")] for index in range(width)} if any(marks.values()) else [""],
            low_memory=False,
            **choices,
        )
        return {index: series.to_numpy() for index, series in frame.items()}

    columns = parse(dtype=dict.fromkeys(as_text, object) or None)
    found = {index: _only_mark(v) for index, v in columns.items() if v.dtype == object and index not in marks}
    marks |= found
    if any(found.values()):
        columns = parse(dtype=dict.fromkeys(as_text, object) or None)
    whole: list[int] = []
    again: list[int] = []
    for index, values in columns.items():
        if values.dtype.kind not in "fi":
            if pd.api.types.infer_dtype(values, skipna=True) not in ("string", "empty"):
                again.append(index)
        elif values.dtype.kind == "i" or not (values[0] > np.floor(values[0]) or (values > np.floor(values)).any()):
            (again if (np.abs(values) >= 10**MOST_EXACT_DIGITS).any() else whole).append(index)
    if whole and _has_padded_digits(block, separator):
        again += whole
    if again:
        columns |= parse(usecols=again, dtype=object)
    return [_Part(values, marks.get(index, "")) for index, values in columns.items()]


def _only_mark(values: np.ndarray) -> str:
    """The one text that is plainly no number, if there is just one and no cell is empty."""
    odd = {cell for cell in values if not (isinstance(cell, str) and cell[-1].isdigit() and cell[0] not in "<>")}
    if len(odd) != 1 or not isinstance(mark := odd.pop(), str):
        return ""
    try:
        # pandas would take every other spelling of the same number for the mark too.
        return mark if math.isnan(float(mark)) else ""
    except ValueError:
        return mark


def _has_padded_digits(block: bytes, separator: str) -> bool:
    """Whether any cell might start like 007."""
    data = np.frombuffer(b"\n" + block + b"\n", dtype=np.uint8)
    zeros = np.flatnonzero((data[1:-1] == ord("0")) & (data[2:] - ord("0") < 10))
    return bool(np.isin(data[zeros], list(f'\n" {separator}'.encode())).any())


def _join(parts: Sequence[_Part]) -> Cells:
    if not any(values.dtype == object or blank for values, blank in parts):
        return number_cells(np.concatenate([part.values for part in parts], dtype=np.float64))
    numbers, texts = [], []
    for values, blank in parts:
        if values.dtype == object:
            numbers.append(np.full(len(values), np.nan))
            texts.append(np.where(pd.isna(values), blank, values) if blank else values)
        else:
            numbers.append(values)
            texts.append(np.full(np.count_nonzero(np.isnan(values)), blank, dtype=object))
    joined = np.concatenate(numbers, dtype=np.float64)
    codes = np.full(len(joined), -1)
    codes[np.isnan(joined)], distinct = pd.factorize(np.concatenate(texts))
    return text_cells(codes, distinct.tolist(), joined)
