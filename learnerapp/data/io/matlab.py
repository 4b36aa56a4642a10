"""MATLAB files: tables, matrices, cell arrays and loose vectors."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from learnerapp.common.errors import InputError
from learnerapp.common.messages import listing, message
from learnerapp.common.progress import Progress
from learnerapp.data.io.frames import cell_text, from_frame
from learnerapp.data.io.grids import read_grid
from learnerapp.data.io.limits import check_cells
from learnerapp.data.io.matfiles import load_variables
from learnerapp.data.io.options import Reading, ReadOptions
from learnerapp.data.names import unique_names
from learnerapp.data.table import Table
from learnerapp.data.types.retyping import retype

_RESPONSE_NAME = re.compile(r"(?:^|[._])(?:y|t|gnd)(?:$|_|train)|label|class|target|response|species|group|out", re.I)


def read_matlab(path: Path, options: ReadOptions, progress: Progress) -> Reading:
    frames = _load(path)
    progress(0.6)
    if not frames:
        raise InputError("no-variables", "{name} holds no table, matrix or cell array.", name=path.name)
    for wanted in filter(None, (options.variable or options.sheet, options.response_variable)):
        if wanted not in frames:
            raise InputError(
                "unknown-variable",
                "There is no variable named “{variable}”. Choose from: {variables}.",
                variable=wanted,
                variables=listing(frames, 20),
            )
    variable = options.variable or options.sheet or _main_variable(frames)
    frame = frames[variable]
    vectors = {name: other for name, other in frames.items() if other.shape[1] == 1 and name != variable}
    response = options.response_variable
    notices = []
    is_matrix = isinstance(frame.columns, pd.RangeIndex)
    lengths = {len(frames[response])} if response else {len(vector) for vector in vectors.values()}
    if is_matrix and len(frame) not in lengths and frame.shape[1] in lengths and frame.shape[1] > len(frame):
        frame = frame.T
        notices.append(
            message(
                "transposed",
                "“{variable}” has one observation in each column, so it was transposed.",
                variable=variable,
            )
        )
    partners = [name for name, vector in vectors.items() if len(vector) == len(frame)]
    if response is None:
        response = (
            max(reversed(partners), key=lambda name: bool(_RESPONSE_NAME.search(name)))
            if partners and is_matrix
            else ""
        )
    options = replace(options, sheet=None, variable=variable, response_variable=response)

    if is_matrix and frame.shape[1] > 1 and (frame.dtypes == np.dtype(object)).all():
        reading = read_grid(path.name, frame.to_numpy().tolist(), replace(options, drop_footer=False), progress)
    else:
        reading = Reading(from_frame(_named(variable, frame), path.name, options), options)
    # Vectors of one length, with no matrix beside them, are the columns of one table.
    joined = [name for name in partners if name != response and frame.shape[1] == 1] + [response] * bool(response)
    table = _join(reading.table, {name: frames[name] for name in joined})
    if len(frames) > 1:
        notice = message(
            "variables-chosen",
            "The table was made from these variables: {used}. The file holds: {variables}.",
            used=listing([variable, *joined], 10),
            variables=listing(frames, 10),
        )
        notices.insert(0, notice)
    kinds = {name: kind for name, kind in options.kinds.items() if name in table.names}
    table = retype(replace(table, notices=(*notices, *table.notices)), kinds)
    preview = reading.preview or (
        table.names,
        *(tuple(c.typed(row) for c in table.columns) for row in range(min(len(table), 20))),
    )
    return Reading(table, reading.options, preview=preview, variables=tuple(frames))


def _load(path: Path) -> dict[str, pd.DataFrame]:
    variables = load_variables(path).items()
    frames = {title: frame for name, value in variables for title, frame in _frames(name, value) if frame.size > 1}
    classes = {name: found for name, frame in frames.items() if (found := _one_hot_classes(frame)) is not None}
    # With no other matrix beside it, it is the table itself.
    return (
        frames | classes if any(frame.shape[1] > 1 for name, frame in frames.items() if name not in classes) else frames
    )


def _one_hot_classes(frame: pd.DataFrame) -> pd.DataFrame | None:
    """For a matrix that marks each observation's class with a 1, the classes' numbers."""
    if not isinstance(frame.columns, pd.RangeIndex) or min(frame.shape) < 2 or frame.dtypes.iloc[0].kind not in "biuf":
        return None
    marks = (frame if len(frame) > frame.shape[1] else frame.T).to_numpy()
    if not (((marks == 1).sum(axis=1) == 1).all() and np.isin(marks, (-1, 0, 1)).all()):
        return None
    return pd.DataFrame(pd.Series(marks.argmax(axis=1) + 1, dtype="category"))


def _frames(name: str, value: Any) -> Iterator[tuple[str, pd.DataFrame]]:
    """A variable as a data frame; a structure gives one for each field."""
    if sparse.issparse(value):
        check_cells(*value.shape)
        value = value.toarray()
    if isinstance(value, pd.DataFrame):
        has_row_names = not isinstance(value.index, pd.RangeIndex)
        frame = value.reset_index(names=value.index.name or "Row", allow_duplicates=True) if has_row_names else value
        yield name, _unwrapped(frame)
    elif isinstance(value, pd.Categorical) and min(value.shape) == 1:
        yield name, pd.DataFrame(pd.Series(value.ravel()))
    elif not isinstance(value, np.ndarray) or value.ndim > 2 or not value.size:
        return
    elif value.dtype.names and value.size == 1:
        for field in value.dtype.names:
            yield from _frames(f"{name}.{field}", value[field].item())
    elif value.dtype.names:
        yield name, _unwrapped(pd.DataFrame({field: value[field].ravel() for field in value.dtype.names}))
    elif value.dtype.kind in "biufMmOUT":
        value = value.astype(object) if value.dtype.kind in "UT" else value
        value = value.reshape(-1, 1) if value.ndim < 2 or len(value) == 1 else value
        yield name, _unwrapped(pd.DataFrame(value, dtype=object if value.dtype == object else None))


def _unwrapped(frame: pd.DataFrame) -> pd.DataFrame:
    """With each cell of a cell array as the number or text that it holds."""
    for index in np.flatnonzero(frame.dtypes == np.dtype(object)):
        frame.isetitem(index, pd.Series([_scalar(cell) for cell in frame.iloc[:, index]], dtype=object))
    return frame


def _scalar(cell: Any) -> Any:
    if not isinstance(cell, np.ndarray):
        return cell
    return _scalar(cell.item()) if cell.size == 1 else " ".join(map(cell_text, cell.ravel()[:5].tolist()))


def _main_variable(frames: dict[str, pd.DataFrame]) -> str:
    """The largest table, or else the largest matrix, or else the first vector of the commonest length."""
    lengths = Counter(len(frame) for frame in frames.values())

    def merit(name: str) -> tuple[bool, int, int, bool]:
        frame = frames[name]
        is_table = not isinstance(frame.columns, pd.RangeIndex)
        size = frame.size if frame.shape[1] > 1 else 0
        return is_table, size, lengths[len(frame)], not _RESPONSE_NAME.search(name)

    return max(frames, key=merit)


def _named(name: str, frame: pd.DataFrame) -> pd.DataFrame:
    """A matrix's columns are named alike in every file, so that a model trained on X can predict from Xnew."""
    if not isinstance(frame.columns, pd.RangeIndex):
        return frame
    return frame.set_axis([name] if frame.shape[1] == 1 else [""] * frame.shape[1], axis="columns")


def _join(table: Table, others: dict[str, pd.DataFrame]) -> Table:
    columns, notices = list(table.columns), list(table.notices)
    for name, frame in others.items():
        if frame.shape != (len(table), 1):
            raise InputError(
                "response-shape",
                "“{variable}” cannot be the response: it must have one value for each of the {rows} rows.",
                variable=name,
                rows=len(table),
            )
        other = from_frame(_named(name, frame))
        columns += other.columns
        notices += other.notices
    names = unique_names([column.name for column in columns])[0]
    renamed = (replace(column, name=name) for column, name in zip(columns, names, strict=True))
    return replace(table, columns=tuple(renamed), notices=tuple(notices))
