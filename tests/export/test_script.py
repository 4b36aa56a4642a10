"""Generated scripts are run, and give the scores and predictions of the session that wrote them."""

import ast
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from learnerapp.api.session import Session
from learnerapp.common.errors import InputError
from learnerapp.export.script import script, write_script
from tests.explain.explained import linear_table, trained
from tests.export.fitted import trial_plots

NAMES = {"Mass": "it's \"mass\"\n''' \\", "Sown": "=播种 date", "Sick": "+病 {x}", "Grade": "NA"}
FRAME = trial_plots(60).rename(columns=NAMES)
FRAME["=播种 date"] = FRAME["=播种 date"].ffill() + pd.Timedelta("3h 5s")
FRAME.loc[9, ["Yield", "+病 {x}", "NA"]] = None
PREDICTORS = [" ".join(name.split()) for name in FRAME.columns[:6]]


def assert_script_repeats(session, number, folder):
    card = session.study.card(number)
    paths = write_script(session.study, card, folder / "我的 model.py")
    assert sorted(paths) == sorted(folder.iterdir())
    run = runpy.run_path(str(paths[0]))
    with run["session"] as again:
        repeated = again.study.card(run["model"])
    assert repeated.recipe.settings == card.recipe.settings
    np.testing.assert_allclose(repeated.result.validation.predictions.scores, card.result.validation.predictions.scores)
    for id, test in card.tests.items():
        assert repeated.tests[id].values == pytest.approx(test.values, nan_ok=True)
    expected = session.predict(FRAME, number).drop(index=9).filter(regex="^(predicted|score)_")
    pd.testing.assert_frame_equal(run["predictions"][expected.columns], expected.reset_index(drop=True))
    return repeated, paths[0].read_text(encoding="utf-8")


def test_options_a_threshold_and_a_test_file_are_repeated(tmp_path):
    other = trial_plots(20, seed=1).rename(columns=NAMES).replace({"Site": {"North": "East"}, "+病 {x}": {"no": "?!"}})
    options = {"validation": "repeated:3x2", "test": [0.2, other], "positive": "no", "seed": 7, "jobs": 1}
    with Session(FRAME, "+病 {x}", predictors=PREDICTORS, **options) as session:
        session.add_test_set(other[:9], "it's {2}", retrain=False)
        session.set_options(costs=[[0, 2], [1, 0]], select="chi2", top=4, predictors=PREDICTORS[:5])
        number = session.train("efficient-logistic-regression", **{"lambda": 0.03}).index[0]
        session.set_threshold(number, 0.3)
        session.test(number)
        repeated, text = assert_script_repeats(session, number, tmp_path)
        assert repeated.scores == pytest.approx(session.study.card(number).scores, nan_ok=True)
        assert len(text.splitlines()) < 60


@pytest.mark.parametrize(
    ("response", "options", "preset", "search"),
    [
        ("NA", {"validation": "group:Plot", "test": 0.2}, "pls", {"grid": {"components": [1, 3]}, "nested": True}),
        ("Yield", {"validation": "time:=播种 date"}, "ridge", {"search": "random", "iterations": 4, "metric": "mae"}),
    ],
)
def test_a_tuned_model_runs_its_search_again(tmp_path, response, options, preset, search):
    with Session(FRAME, response, predictors=PREDICTORS, jobs=1, **options) as session:
        number = session.tune(preset, **search)
        card = session.study.card(number)
        repeated, _text = assert_script_repeats(session, card.number, tmp_path)
    assert [trial.point for trial in repeated.search.trials] == [trial.point for trial in card.search.trials]
    assert repeated.scores == pytest.approx(card.scores, nan_ok=True)

    cut_short = script(session.study, replace(card, search=replace(card.search, complete=False)), "a")[0]
    assert "session.tune" not in cut_short and "optimistic" in cut_short
    with pytest.raises(InputError, match="not been trained"):
        script(session.study, replace(card, result=None), "a")


@pytest.mark.parametrize("name", ["one-hot coding: effects", "a\nraise SystemExit", "''' \\"])
def test_a_models_name_stays_text(name):
    study = trained(linear_table(20), "linear")
    text, _tables = script(study, replace(study.cards[0], own_name=name), "model")
    assert name in ast.get_docstring(ast.parse(text.encode()), clean=False)
