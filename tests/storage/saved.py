"""The committed files of each release, and ways to look inside saved records."""

import hashlib
import json
import re
import zipfile
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path

import numpy as np

from learnerapp.data.steps.replay import NewRows
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.prediction import predict
from learnerapp.storage.archive import read_document, read_header, write_archive
from learnerapp.storage.files import SavedSession, load_model, load_session
from learnerapp.storage.schema import records_under
from learnerapp.study.final import finished_models

FIXTURES = Path(__file__).with_name("fixtures")
FROZEN = {
    "format-1": "07fde7302bd154e0",
    "refits-0.1.0": "b98928c6d87e072f",
    "format-2-1.0.0": "d5c880e60a6395fb",
}
"""The digest of each folder that a release has saved. No line here ever changes or goes."""
RELEASES = sorted(FIXTURES.glob("format-*"), key=lambda folder: [int(n) for n in re.findall(r"\d+", folder.name)])
CURRENT = RELEASES[-1]
LAYOUT = '{"tabs": ["混淆矩阵"]}'


def digest(folder):
    """Of its files' names and contents. Git may change the line breaks of JSON on Windows."""
    whole = hashlib.sha256()
    for name in sorted(path.name for path in folder.iterdir()):
        data = (folder / name).read_bytes()
        whole.update(name.encode() + (data.replace(b"\r\n", b"\n") if name.endswith(".json") else data))
    return whole.hexdigest()[:16]


def model_of(studies, number):
    """Of the first response's card of this number, and the last card of any other."""
    first, *others = studies
    return finished_models([(first, first.card(number)), *((other, other.trained[-1]) for other in others)])


def observations(model, table):
    """A model's main score; and for the table's first rows, the predictions, class scores and intervals."""
    prediction = predict(model, NewRows(table))

    def added(*starts):
        columns = prediction.table.columns[-prediction.added :]
        return [column.values[:8].tolist() for column in columns if column.name.startswith(starts)]

    return {
        "validation": model.validation.get("accuracy", model.validation.get("rmse")),
        "predictions": added("predicted_", "score_"),
        "intervals": added("lower_", "upper_"),
    }


def saved_records():
    return records_under(SavedSession) | records_under(FinalModel)


def records_in(value):
    if is_dataclass(value):
        yield value
        value = tuple(getattr(value, field.name) for field in fields(value))
    for item in value.values() if isinstance(value, Mapping) else value if isinstance(value, tuple) else ():
        yield from records_in(item)


def assert_same(first, second):
    assert type(first) is type(second) or (isinstance(first, dict) and isinstance(second, dict))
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


def assert_predicts_as_when_saved(folder):
    for name, cards in json.loads((folder / "expected.json").read_bytes()).items():
        saved = load_session(folder / f"{name}.lsession")
        assert saved.layout == LAYOUT
        assert [card.number for card in saved.study.trained] == list(cards)
        for number, expected in cards.items():
            finished = model_of(saved.studies, number)
            for model in (finished, load_model(folder / f"{name}-{number}.lmodel")):
                found = observations(model, saved.study.source)
                for key, value in expected.items():
                    np.testing.assert_allclose(found[key], value, rtol=1e-5, atol=1e-7)
