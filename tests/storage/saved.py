"""The committed files of each release, and ways to look inside saved records."""

import json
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
RELEASES = sorted(FIXTURES.iterdir())
CURRENT = RELEASES[-1]
LAYOUT = '{"tabs": ["混淆矩阵"]}'


def observations(model, table):
    """A model's main scores, and the prediction and class scores of the table's first rows."""
    prediction = predict(model, NewRows(table))
    added = [c for c in prediction.table.columns[-prediction.added :] if c.name.startswith(("predicted_", "score_"))]
    return {
        "validation": model.validation.get("accuracy", model.validation.get("rmse")),
        "predictions": [column.values[:8].tolist() for column in added],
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
        for card in saved.study.trained:
            for model in (finished_models([(saved.study, card)]), load_model(folder / f"{name}-{card.number}.lmodel")):
                for key, value in observations(model, saved.study.source).items():
                    np.testing.assert_allclose(value, cards[card.number][key], rtol=1e-5, atol=1e-7)
