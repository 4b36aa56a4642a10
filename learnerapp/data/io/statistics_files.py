"""The files of Weka, Stata and SPSS, which declare their columns' types, labels and missing values."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from learnerapp.common.errors import FileError
from learnerapp.data.io.body import no_rows
from learnerapp.data.io.frames import from_frame
from learnerapp.data.io.limits import check_cells
from learnerapp.data.io.options import Reading, ReadOptions

_ARFF_NAME = r"""(?im)^([ \t]*@attribute\s+(?:'[^'\n]*'|"[^"\n]*"|\S+)\s+)"""


def read_stata_or_spss(path: Path, is_spss: bool, options: ReadOptions) -> Reading:
    """Values that the file declares as missing are gaps."""
    import pyreadstat

    def read(**choices: Any) -> Any:
        with path.open("rb") as stream:
            reader = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
            return reader(stream, encoding=options.encoding, **choices)

    try:
        about = read(metadataonly=True)[1]
        check_cells(about.number_rows or 0, about.number_columns)
        frame, about = read()
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise _unreadable(path.name) from error
    for name, labels in about.variable_value_labels.items():
        frame[name] = _labelled(frame[name], labels)
    return _reading(path.name, frame, options)


def read_arff(name: str, text: str, options: ReadOptions) -> Reading:
    # SciPy's reader takes neither text columns, sparse rows nor labels beyond ASCII.
    from sklearn.externals import _arff

    # This one knows no dates, and would cut the fractions off a column that is declared as integer.
    text = re.sub(_ARFF_NAME + r"date\b.*", r"\1string", text.removeprefix("\ufeff"))
    text = re.sub(_ARFF_NAME + r"integer\b.*", r"\1numeric", text)
    try:
        content = _arff.load(text, return_type=_arff.DENSE_GEN)
        rows: list[list[Any]] = []
        for row in content["data"]:
            rows.append(row)
            check_cells(len(rows), len(row))
    except (_arff.ArffException, ValueError) as error:
        raise _unreadable(name) from error
    frame = pd.DataFrame(rows, columns=[title for title, _kind in content["attributes"]])
    nominal = {title: "category" for title, kind in content["attributes"] if isinstance(kind, list)}
    return _reading(name, frame.astype(nominal), options)


def _labelled(values: pd.Series, labels: Mapping[Any, str]) -> pd.Series:
    """A scale with words for its ends only stays a scale."""
    return values.map(labels).astype("category") if values.dropna().isin(list(labels)).all() else values


def _reading(name: str, frame: pd.DataFrame, options: ReadOptions) -> Reading:
    if frame.empty:
        raise no_rows(name)
    return Reading(from_frame(frame, name, options), replace(options, sheet=None))


def _unreadable(name: str) -> FileError:
    return FileError("bad-data-file", "{name} is damaged or was cut short. Try another copy of the file.", name=name)
