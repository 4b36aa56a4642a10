"""Between pandas data frames and tables."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from learnerapp.common.errors import InputError
from learnerapp.data.io.limits import check_cells
from learnerapp.data.io.notation import typed_table
from learnerapp.data.io.options import ReadOptions
from learnerapp.data.names import unique_names
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.cells import Cells, number_cells, text_cells
from learnerapp.data.types.columns import Notation, Typed, make_column
from learnerapp.data.types.dates import days_of, moments_of
from learnerapp.data.types.numerals import MOST_EXACT_DIGITS, NumberForm, number_text, read_numbers

_LARGEST_EXACT = 10**MOST_EXACT_DIGITS


def from_frame(frame: pd.DataFrame, name: str = "", options: ReadOptions | None = None) -> Table:
    """Cleaned as a file's cells are. Every row and column is kept, in order; the index is ignored."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError("not-a-frame", "A pandas DataFrame is needed, not {type}.", type=type(frame).__name__)
    if frame.empty:
        raise InputError("empty-frame", "The table has no rows or no columns.")
    check_cells(*frame.shape)
    labels = (" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame.columns)
    names, notices = unique_names(list(labels))
    columns = {title: _column(title, series) for title, (_label, series) in zip(names, frame.items(), strict=True)}
    table = typed_table(name, columns, options or ReadOptions())
    return replace(table, notices=(*notices, *table.notices))


def to_frame(table: Table) -> pd.DataFrame:
    """With float, categorical and datetime columns."""
    return pd.DataFrame({column.name: _array(column) for column in table.columns})


def to_frame_as_typed(table: Table) -> pd.DataFrame:
    """As to_frame(), but a cell such as <0.01 or 12% stays the text that it was."""
    frame = to_frame(table)
    for index, column in enumerate(table.columns):
        codes, texts = column.spelled()
        forms = np.append(read_numbers(texts, ".")[1], NumberForm.PLAIN)[codes]
        is_text = (forms != NumberForm.PLAIN) if column.kind is Kind.NUMBER else codes >= 0
        if (is_text & (forms != NumberForm.GAP)).any():
            cells = frame.iloc[:, index].to_numpy(object, copy=True)
            cells[is_text] = np.array(texts, dtype=object)[codes[is_text]]
            frame.isetitem(index, cells)
    return frame


def object_cells(objects: Sequence[Any] | np.ndarray) -> Cells:
    """From Python objects of any mixture of types, as spreadsheets and object columns hold them."""
    if set(map(type, objects)) == {float}:
        return number_cells(np.array(objects, dtype=np.float64))
    if pd.api.types.infer_dtype(objects, skipna=True) == "string":
        codes, texts = pd.factorize(np.asarray(objects, dtype=object))
        return text_cells(codes.astype(np.int64), texts.tolist())
    numbers, codes = np.full(len(objects), np.nan), np.full(len(objects), -1)
    index: dict[str, int] = {}
    for row, value in enumerate(objects):
        if isinstance(value, float):
            numbers[row] = value
        else:
            codes[row] = index.setdefault(cell_text(value), len(index))
    return text_cells(codes, list(index), numbers)


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float):
        return number_text(float(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, datetime.timedelta):
        minutes, thousandths = divmod(round(value.total_seconds() * 1000), 60_000)
        return f"{minutes // 60}:{minutes % 60:02}:{thousandths / 1000:06.3f}".rstrip("0").removesuffix(".")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    # Known by its name, so that a text file does not load the reader of workbooks.
    return str(value.value if type(value).__name__ == "CellError" else value)


def _column(name: str, series: pd.Series) -> Cells | Typed:
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        cells = text_cells(series.cat.codes.to_numpy(np.int64), [cell_text(level) for level in dtype.categories])
        return make_column(name, cells, Kind.CATEGORY, Notation())
    if isinstance(dtype, pd.PeriodDtype):
        return _column(name, series.dt.to_timestamp())
    if dtype.kind == "M":
        return Column(name, Kind.DATE, days_of(pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy())), []
    if dtype.kind == "m":
        series = series.dt.total_seconds()
    if series.dtype.kind in "fiu":
        numbers = series.to_numpy(np.float64, na_value=np.nan, copy=True)
        if series.dtype.kind == "f" or not (np.abs(numbers) >= _LARGEST_EXACT).any():
            return number_cells(numbers)
    return object_cells(series.to_numpy(object))


def _array(column: Column) -> Any:
    if column.kind is Kind.CATEGORY:
        return pd.Categorical.from_codes(column.codes, list(column.levels))
    return moments_of(column.values) if column.kind is Kind.DATE else column.values
