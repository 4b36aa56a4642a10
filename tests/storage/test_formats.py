"""Files of every format ever released open whole."""

import json
import re
from dataclasses import fields

import numpy as np
import pytest

from learnerapp.common.records import SAVED_FORMS
from learnerapp.data.steps.base import Step
from learnerapp.learn.fitting import fit_dataset
from learnerapp.learn.models.base import Fitted
from learnerapp.learn.preprocessing.base import Transform
from learnerapp.storage.files import load_model, load_session, save_session
from learnerapp.storage.schema import fields_of, kinds_of, name_in_files, records_under, tag_of
from learnerapp.storage.upgrades import RETIRED
from tests.storage import make_fixtures
from tests.storage.saved import (
    CURRENT,
    FIXTURES,
    FROZEN,
    RELEASES,
    assert_predicts_as_when_saved,
    assert_same,
    digest,
    opened,
    records_in,
    saved_records,
)


@pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)
def test_sessions_and_models_predict_what_they_did_when_saved(folder):
    assert_predicts_as_when_saved(folder)


@pytest.mark.parametrize("name", FROZEN)
def test_the_files_of_a_release_are_as_it_saved_them(name):
    assert digest(FIXTURES / name) == FROZEN[name]


@pytest.mark.parametrize(("frozen", "present"), [({CURRENT.name: ""}, False), ({}, True)])
def test_the_script_writes_no_folder_again(tmp_path, monkeypatch, frozen, present):
    monkeypatch.setattr(make_fixtures, "FIXTURES", tmp_path)
    monkeypatch.setattr(make_fixtures, "FROZEN", frozen)
    monkeypatch.setattr(make_fixtures, "VERSION", CURRENT.name.split("-")[2])
    if present:
        (tmp_path / CURRENT.name).mkdir()
    with pytest.raises(SystemExit, match="stays as it is"):
        make_fixtures.main()
    assert len(list(tmp_path.rglob("*"))) == present


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_every_preset_of_the_first_release_is_refitted_as_that_release_did(task):
    study = load_session(FIXTURES / "refits-0.1.0" / f"{task}.lsession").study
    expected = json.loads((FIXTURES / "refits-0.1.0" / "expected.json").read_bytes())[task]
    for recipe in (card.recipe for card in study.cards):
        # A network's fit magnifies the rounding of the processor at hand.
        if not recipe.preset_id.endswith("neural-network"):
            scores = fit_dataset(study.dataset, recipe, study.problem.seed).score(study.dataset.x[:6])
            # Linear machines stop at a tolerance, which another solver reaches elsewhere.
            slack = 2e-3 if recipe.preset_id.endswith("linear-svm") else 1e-4
            np.testing.assert_allclose(scores, expected[recipe.preset_id], 1e-4, slack, err_msg=recipe.preset_id)


@pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)
def test_every_field_and_choice_that_a_release_could_save_is_still_known(folder):
    known = saved_records() | records_under(*RETIRED)
    schema = json.loads((folder / "schema.json").read_bytes())
    # Corrected metrics are worked out again on opening, so their record is passed over.
    for tag in schema.keys() - {"Corrected"}:
        for name, spelled in schema[tag].items():
            if name not in SAVED_FORMS[known[tag]].derived:
                own = {name_in_files(known[tag], each): field for each, field in fields_of(known[tag]).items()}[name]
                if choices := re.fullmatch(r"(?!UnionType)[A-Z]\w+\[(.*)]", spelled):
                    assert set(choices[1].split(", ")) <= {member.value for member in own.form}


def test_the_fixtures_hold_every_tag():
    paths = (path for folder in RELEASES for path in folder.glob("*.l*"))
    held = {record["type"] for path in paths for record in opened(path)[1].records}
    assert held >= {*saved_records(), *map(tag_of, RETIRED)}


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
