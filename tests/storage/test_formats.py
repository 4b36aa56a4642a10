"""Files of every format ever released open whole."""

import json
import re
from dataclasses import fields

import pytest

from learnerapp.data.steps.base import Step
from learnerapp.learn.models.base import Fitted
from learnerapp.learn.preprocessing.base import Transform
from learnerapp.storage.files import load_model, load_session, save_session
from learnerapp.storage.schema import fields_of, kinds_of, records_under
from learnerapp.storage.upgrades import RETIRED
from tests.storage.saved import (
    CURRENT,
    RELEASES,
    assert_predicts_as_when_saved,
    assert_same,
    records_in,
    saved_records,
)


@pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)
def test_sessions_and_models_predict_what_they_did_when_saved(folder):
    assert_predicts_as_when_saved(folder)


def test_every_choice_that_format_1_could_save_is_still_known():
    for tag, saved in json.loads((RELEASES[0] / "schema.json").read_bytes()).items():
        for name, spelled in saved.items():
            if choices := re.fullmatch(r"(?!UnionType)[A-Z]\w+\[(.*)]", spelled):
                enumeration = fields_of((saved_records() | records_under(*RETIRED))[tag])[name].form
                assert set(choices[1].split(", ")) <= {member.value for member in enumeration}


def test_the_fixtures_hold_every_kind_of_model_and_every_optional_part():
    models = tuple(map(load_model, CURRENT.glob("*.lmodel")))
    assert {type(model.pipeline.fitted) for model in models} == set(kinds_of(Fitted))
    records = list(records_in((*models, *map(load_session, CURRENT.glob("*.lsession")))))
    assert {*kinds_of(Transform), *kinds_of(Step)} <= set(map(type, records))
    filled = {(type(each), f.name) for each in records for f in fields(each) if getattr(each, f.name) is not None}
    wanted = {(record, name) for record in saved_records().values() for name in fields_of(record)}
    assert wanted - filled == set()


@pytest.mark.parametrize("name", ["regression", "two-classes", "three-classes", "spectra", "steps"])
def test_saving_again_loses_nothing(tmp_path, name):
    saved = load_session(CURRENT / f"{name}.lsession")
    save_session(saved.study, tmp_path / "再次 saved.lsession", saved.layout, saved.others)
    assert_same(load_session(tmp_path / "再次 saved.lsession"), saved)


def test_the_recipes_of_format_1_keep_the_algorithms_that_they_were_saved_with():
    recipes = {
        card.recipe.preset_id: card.recipe for card in load_session(RELEASES[0] / "regression.lsession").study.cards
    }
    assert recipes["stepwise-linear"].settings["check_products"] is False
    assert recipes["gradient-boosting"].settings["growth"] == "leaf-wise"
