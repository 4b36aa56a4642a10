"""Parsing the rows of a text with pandas, a block at a time, without losing what was typed."""

import io
from collections.abc import Sequence

import numpy as np
import pandas as pd

from learnerapp.common.types import Progress
from learnerapp.data.cells import Cells, number_cells, text_cells
from learnerapp.data.names import unique_names
from learnerapp.data.numerals import MOST_EXACT_DIGITS
from learnerapp.data.reading.layout import Layout
from learnerapp.data.reading.options import SPACES, ReadOptions
from learnerapp.data.reading.records import Records
from learnerapp.data.table import Kind

_BLOCK_CELLS = 500_000
_FEWEST_BLOCK_ROWS = 2_000


def parse_columns(records: Records, layout: Layout, options: ReadOptions, progress: Progress) -> list[Cells]:
    width = len(layout.headings)
    names = unique_names(layout.headings)[0]
    numeric = {index for index in layout.valued if options.kinds.get(names[index]) != Kind.CATEGORY}
    as_text = [index for index in range(width) if index not in numeric]
    step = max(_FEWEST_BLOCK_ROWS, _BLOCK_CELLS // width)
    blocks = []
    for start in range(layout.start, len(records), step):
        block = records.block(start, start + step)
        blocks.append(_parse_block(block, records.separator, options.decimal or ".", width, as_text))
        progress(0.1 + 0.7 * min(1, (start + step) / len(records)))
    return [_join(parts) for parts in zip(*blocks, strict=True)]


def _parse_block(block: bytes, separator: str, decimal: str, width: int, as_text: list[int]) -> list[np.ndarray]:
    """Each column as floats where pandas loses nothing by that, and otherwise as text."""

    def parse(**choices: object) -> dict[int, np.ndarray]:
        frame = pd.read_csv(
            io.BytesIO(block),
            sep=r"\s+" if separator == SPACES else separator,
            decimal=decimal if decimal != separator else "\x1e",
            names=range(width),
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
            **choices,
        )
        return {index: series.to_numpy() for index, series in frame.items()}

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
    return list((columns | parse(usecols=again, dtype=object) if again else columns).values())


def _has_padded_digits(block: bytes, separator: str) -> bool:
    """Whether any cell might start like 007."""
    data = np.frombuffer(b"\n" + block + b"\n", dtype=np.uint8)
    zeros = np.flatnonzero((data[1:-1] == ord("0")) & (data[2:] - ord("0") < 10))
    return bool(np.isin(data[zeros], list(f'\n" {separator}'.encode())).any())


def _join(parts: Sequence[np.ndarray]) -> Cells:
    if all(part.dtype != object for part in parts):
        return number_cells(np.concatenate(parts, dtype=np.float64))
    is_text = np.concatenate([np.full(len(part), part.dtype == object) for part in parts])
    codes, numbers = np.full(len(is_text), -1), np.full(len(is_text), np.nan)
    codes[is_text], texts = pd.factorize(np.concatenate([part for part in parts if part.dtype == object]))
    numbers[~is_text] = np.concatenate([[], *(part for part in parts if part.dtype != object)])
    return text_cells(codes, texts.tolist(), numbers)
