"""Files of every format ever released open whole."""

import json
from dataclasses import fields

import numpy as np
import pytest

from learnerapp.storage.files import load_model, load_session, save_session
from learnerapp.storage.schema import fields_of, fitted_kinds
from learnerapp.storage.versions import FORMAT
from learnerapp.study.final import finished_model
from tests.storage.saved import CURRENT, FIXTURES, LAYOUT, assert_same, observations, records_in, saved_records, schema


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_sessions_and_models_predict_what_they_did_when_saved(version):
    folder = FIXTURES / f"format-{version}"
    for name, cards in read_json(folder / "expected.json").items():
        saved = load_session(folder / f"{name}.lsession")
        assert saved.layout == LAYOUT
        assert [card.number for card in saved.study.trained] == list(cards)
        for card in saved.study.trained:
            for model in (finished_model(saved.study, card), load_model(folder / f"{name}-{card.number}.lmodel")):
                for key, value in observations(model, saved.study.table).items():
                    np.testing.assert_allclose(value, cards[card.number][key], rtol=1e-5, atol=1e-7)


def test_saved_records_change_only_with_the_format():
    """If this fails, add a migration to storage/versions.py and run make_fixtures for the new format."""
    saved = read_json(CURRENT / "schema.json")
    assert {tag: list(fields) for tag, fields in schema().items()} == {
        tag: list(fields) for tag, fields in saved.items()
    }


def test_the_fixtures_hold_every_kind_of_model_and_every_optional_part():
    models = tuple(map(load_model, CURRENT.glob("*.lmodel")))
    assert {type(model.pipeline.fitted) for model in models} == set(fitted_kinds())
    records = list(records_in((*models, *map(load_session, CURRENT.glob("*.lsession")))))
    filled = {(type(each), f.name) for each in records for f in fields(each) if getattr(each, f.name) is not None}
    wanted = {(record, name) for record in saved_records().values() for name in fields_of(record)}
    assert wanted - filled == set()


@pytest.mark.parametrize("name", ["regression", "two-classes", "three-classes"])
def test_saving_again_loses_nothing(tmp_path, name):
    saved = load_session(CURRENT / f"{name}.lsession")
    save_session(saved.study, tmp_path / "再次 saved.lsession", saved.layout)
    assert_same(load_session(tmp_path / "再次 saved.lsession"), saved)
