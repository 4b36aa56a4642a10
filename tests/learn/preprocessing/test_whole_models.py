"""Models with spectra, curves, neighbors and a logged response: from fitting to explanations, equations and files."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import iqr
from sklearn.linear_model import LinearRegression

from learnerapp.api.session import Session
from learnerapp.common.errors import InputError
from learnerapp.data.steps.replay import NewRows
from learnerapp.explain.corrected import after_correction, corrected_rows
from learnerapp.explain.dependence import partial_dependence
from learnerapp.explain.importance import Shuffling, validation_importance
from learnerapp.explain.shapley import explain_row
from learnerapp.learn.final_model import privacy_notices
from learnerapp.learn.fitting import fit_pipeline
from learnerapp.learn.forecasts import fold_shape, reduced_shape
from learnerapp.learn.prediction import predict
from learnerapp.storage.files import load_model, save_model
from learnerapp.study.final import finished_models
from tests.explain.explained import chart_of, trained
from tests.export.fitted import described, fitted_card, study_of, trial_plots
from tests.export.reports.reading import methods_text
from tests.export.spreadsheet import calculated
from tests.learn.preprocessing.tables import absorbances
from tests.storage.saved import assert_same

FRAME = absorbances(channels=20)
FRAME.loc[::9, "Heat"] = FRAME.loc[3, "860 nm"] = np.nan
STUDY = study_of(FRAME, "Fat", FRAME.columns[:-1])
PLOTS = trial_plots(gaps=False)
GROWTH = study_of(PLOTS.assign(Yield=np.exp(PLOTS["Yield"] / 8)), "Yield", ["Mass", "温度 (°C)"])
EVERYTHING = {"spectra": "msc", "fill": "knn", "transform": "power", "log_response": True, "drop_redundant": True}
MIXTURES = [
    EVERYTHING,
    {"spectra": "snv-derivative1", "transform": "quantile", "select": "ftest", "top": 4, "log_response": True},
    {"spectra": "snv", "pca": "count", "binning": "count"},
    {"fill": "knn", "transform": "quantile", "pca": "variance"},
]


@pytest.mark.parametrize("settings", MIXTURES, ids=str)
def test_nothing_is_learned_from_held_out_rows(settings):
    problem, recipe = STUDY.problem, STUDY.defaults.for_preset("pls").with_settings(settings)
    training, held = problem.split.fold(0)
    x, y = problem.dataset.x.copy(), problem.dataset.y.copy()
    x[held], y[held] = np.random.default_rng(0).normal(0, 1e3, x[held].shape), 1e6
    spoiled = replace(problem, dataset=replace(problem.dataset, x=x, y=y))
    assert_same(fit_pipeline(problem, recipe, training), fit_pipeline(spoiled, recipe, training))


@pytest.mark.parametrize("settings", MIXTURES, ids=str)
def test_explanations_are_of_the_predictions_in_their_own_units(settings):
    card, problem, x = fitted_card(STUDY, "ridge", **settings), STUDY.problem, STUDY.dataset.x
    for row in x[[0, 3]]:
        found = explain_row(problem, card.fitted, STUDY.decision(card), row).shapley
        np.testing.assert_allclose(found.base + found.values.sum(axis=1) + found.rest, card.fitted.score(row[None]))
    dependence = partial_dependence(problem, card.fitted, None)
    altered, rest = corrected_rows(x[dependence.rows], card.fitted), after_correction(card.fitted)
    np.testing.assert_allclose(rest.score(altered), card.fitted.score(x[dependence.rows]))
    altered[:, dependence.predictor] = dependence.values[0]
    np.testing.assert_allclose(dependence.curves[:, 0], rest.score(altered))
    importance = validation_importance(problem, card.recipe, STUDY.decision(card), Shuffling("rmse"))
    folds = map(problem.split.fold, range(problem.split.folds))
    errors = [fit_pipeline(problem, card.recipe, a).score(x[b])[:, 0] - STUDY.dataset.y[b] for a, b in folds]
    assert importance.unshuffled == pytest.approx(np.sqrt(np.mean(np.concatenate(errors) ** 2)))


@pytest.mark.parametrize("preset", ["pls", "fine-tree"])
@pytest.mark.parametrize("settings", MIXTURES, ids=str)
def test_what_excel_cannot_repeat_is_said_and_the_rest_is_written(settings, preset):
    description = described(STUDY, fitted_card(STUDY, preset, **settings))
    words = description.text or description.rules
    assert "nan" not in " ".join([words, *map(str, description.notices)])
    assert ("(x) " in words) and not description.excel
    assert preset == "fine-tree" or "step-without-formula" in [notice.id for notice in description.notices]


def test_plots_explain_the_corrected_channels_that_were_kept():
    study = trained(STUDY.table, "linear", {"spectra": "snv", "select": "ftest", "top": 1})
    kept = STUDY.dataset.names[study.cards[0].fitted.preparation.chosen[0]]
    for id in ("dependence", "shapley-dependence"):
        assert chart_of(id, study).x.label == f"SNV({kept})"
    assert chart_of("shapley-summary", study).y.categories == (kept,)


def test_rules_on_a_spectrum_cut_the_corrected_channels():
    card = fitted_card(STUDY, "fine-tree", spectra="snv", transform="power", select="ftest", top=3)
    spectra = FRAME.iloc[:, 1:-2].interpolate(axis=1)
    corrected = spectra.sub(spectra.mean(axis=1), axis=0).div(spectra.std(axis=1), axis=0)
    first = described(STUDY, card).rules.splitlines()[0]
    cuts = re.findall(r"SNV\((.*?)\) < ([-\d.]+)", first)
    assert first.endswith(f"n = {np.all([corrected[name] < float(cut) for name, cut in cuts], axis=0).sum()}")


def test_a_logged_response_is_least_squares_on_logs_with_duans_factor():
    x, y = GROWTH.dataset.x, GROWTH.dataset.y
    theirs = LinearRegression().fit(x, np.log(y))
    medians = np.exp(theirs.predict(x))
    card = fitted_card(GROWTH, "linear", log_response=True)
    np.testing.assert_allclose(card.fitted.score(x)[:, 0], medians * np.mean(y / medians))
    table = described(GROWTH, card).coefficients
    np.testing.assert_allclose(table.column("Multiplier").values[1:], np.exp(theirs.coef_))
    design = np.column_stack([np.ones(len(x)), x])
    variances = np.sum(np.log(y / medians) ** 2) / (len(x) - 3) * np.diag(np.linalg.inv(design.T @ design))
    np.testing.assert_allclose(table.column("Standard error").values, np.sqrt(variances))
    np.testing.assert_allclose(fitted_card(GROWTH, "baseline", log_response=True).fitted.score(x), y.mean())
    assert np.isfinite(card.fitted.score(np.array([[1e9, 0]]))).all()
    spread = reduced_shape(fold_shape(GROWTH.problem), card.recipe).spread
    assert spread == pytest.approx(iqr(np.log(y[GROWTH.problem.split.fold(4)[0]]), interpolation="hazen") / 1.349)


def test_the_written_equation_with_its_definitions_gives_the_predictions():
    study = study_of(FRAME.dropna(), "Fat", ["Heat", "Mass"])
    card = fitted_card(study, "linear", transform="power", log_response=True)
    description = described(study, card)
    equation, powers, _formula = re.sub(r"power\((\w+)\)", r"power_\1", description.text).split("\n\n")

    def yeo_johnson(z, power):
        return np.where(z >= 0, ((1 + abs(z)) ** power - 1) / power, -((1 + abs(z)) ** (2 - power) - 1) / (2 - power))

    names = dict(zip(study.dataset.names, study.dataset.x.T, strict=True), YJ=yeo_johnson, exp=np.exp)
    exec(f"{powers}\n{equation.replace('×', '*')}", names)
    np.testing.assert_allclose(names["Fat"], card.fitted.score(study.dataset.x)[:, 0], atol=1e-4 * 35)
    assert r"\cdot \exp\bigl(" in description.latex and description.latex.count(r"\bigr)") == 1


def test_excel_refuses_a_gap_that_neighbors_would_fill():
    card = fitted_card(GROWTH, "linear", fill="knn")
    description = described(GROWTH, card)
    formula = description.excel.formulas[-1][1]
    assert calculated([500.0, 20.0], [formula])[-1] == pytest.approx(card.fitted.score(np.array([[500.0, 20]]))[0, 0])
    assert np.isnan(calculated([None, 20.0], [formula])[-1])
    assert "gaps-from-neighbors" in [notice.id for notice in description.notices]


def test_from_a_session_to_a_model_file(tmp_path):
    frame = FRAME.assign(Grams=1000 * FRAME["Mass"])
    with Session(frame, "Fat", jobs=1) as session:
        assert any("“850 nm” to “888 nm” look like a spectrum" in notice for notice in session.notices)
        tuned = session.tune("medium-gaussian-svm", {"spectra": ["none", "snv"]})
        assert session.study.card(tuned).recipe.settings["spectra"] == "snv"
        number = session.train("pls", **EVERYTHING).index[0]
        session.retrain(number)
        study, card = session.study, session.study.card(number)
    save_model(finished_models([(study, card)]), tmp_path / "fat.lmodel")
    model = load_model(tmp_path / "fat.lmodel")
    assert [variable.name for variable in model.predictors] == list(FRAME.columns[:-1])
    predicted = predict(model, NewRows(STUDY.table)).table.column("predicted_Fat").values
    np.testing.assert_allclose(predicted, card.final.score(study.dataset.x)[:, 0])
    assert "training rows" in str(privacy_notices(model)[0])
    methods = methods_text(study, card)
    assert all(words in methods for words in ("850 nm to 888 nm", "MSC", "5 nearest", "0.99", "Yeo-Johnson", "Duan"))


def test_options_that_cannot_work_are_refused_at_once():
    with Session(pd.DataFrame({"x": np.sin(np.arange(30)), "y": np.arange(30) / 7}), "y", jobs=1) as session:
        with pytest.raises(InputError, match=r"goes down to 0 .* add a constant"):
            session.set_options(log_response=True)
        with pytest.raises(InputError, match="no spectrum"):
            session.set_options(spectra="snv")
        assert not session.study.defaults.log_response
