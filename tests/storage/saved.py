"""The committed files of each format, and ways to look inside saved records."""

import zipfile
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np

from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.prediction import predict
from learnerapp.storage.archive import read_document, read_header, write_archive
from learnerapp.storage.files import SavedSession
from learnerapp.storage.schema import fields_of, name_in_files, name_of, records_under
from learnerapp.storage.versions import FORMAT

FIXTURES = Path(__file__).with_name("fixtures")
CURRENT = FIXTURES / f"format-{FORMAT}"
LAYOUT = '{"tabs": ["混淆矩阵"]}'


def observations(model, table):
    """A model's main scores, and the prediction and class scores of the table's first rows."""
    prediction = predict(model, table)
    return {
        "validation": model.validation.get("accuracy", model.validation.get("rmse")),
        "predictions": [column.values[:8].tolist() for column in prediction.table.columns[-prediction.added : -1]],
    }


def saved_records():
    return records_under(SavedSession) | records_under(FinalModel)


def schema():
    """Every saved record's fields and their types, as text."""

    def spelled(field):
        parts = [*map(spelled, field.parts), *["..."] * field.any_length]
        if issubclass(field.form, StrEnum):
            parts = [member.value for member in field.form]
        name = name_of(field.form) if is_dataclass(field.form) else field.form.__name__
        return name + (f"[{', '.join(parts)}]" if parts else "")

    records = sorted(saved_records().items())
    return {
        name: {name_in_files(record, key): spelled(field) for key, field in fields_of(record).items()}
        for name, record in records
    }


def records_in(value):
    if is_dataclass(value):
        yield value
        value = tuple(getattr(value, field.name) for field in fields(value))
    for item in value.values() if isinstance(value, Mapping) else value if isinstance(value, tuple) else ():
        yield from records_in(item)


def assert_same(first, second):
    assert type(first) is type(second)
    if is_dataclass(first):
        for field in fields(first):
            assert_same(getattr(first, field.name), getattr(second, field.name))
    elif isinstance(first, np.ndarray):
        np.testing.assert_array_equal(first, second, strict=True)
    elif isinstance(first, Mapping):
        assert_same(tuple(first.items()), tuple(second.items()))
    elif isinstance(first, tuple):
        for pair in zip(first, second, strict=True):
            assert_same(*pair)
    else:
        assert repr(first) == repr(second)


def opened(path):
    with zipfile.ZipFile(path) as archive:
        return read_header(archive), read_document(archive)


def written(path, header, document):
    with path.open("wb") as stream:
        write_archive(stream, header, document)
    return path
