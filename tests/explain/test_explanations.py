"""Explanations of models whose answers are known."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

from learnerapp.common.errors import InputError
from learnerapp.data.dataset import UNSEEN
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.explain.dependence import partial_dependence
from learnerapp.explain.perturbation import encoded_model
from learnerapp.explain.shapley import MOST_PLAYERS, explain_row, explain_rows
from learnerapp.learn.blending.calibration import Calibration
from learnerapp.learn.blending.mixing import Mixing
from learnerapp.learn.blending.model import blend_of
from learnerapp.learn.models.neighbors.model import Distance, Neighbors
from learnerapp.learn.recipe import Mixture
from learnerapp.plots.specs.waterfall import row_chart
from learnerapp.study.sets import ExternalTable
from tests.explain.explained import SITE_EFFECTS, analyzed, blobs, chart_of, linear_table, table_of, trained


@pytest.fixture(scope="module")
def linear():
    return trained(linear_table(), "linear")


def true_terms(x):
    """Of the last three predictors of linear_table()."""
    return np.column_stack([3 * x[:, -3], -2 * x[:, -2], SITE_EFFECTS[x[:, -1].astype(int)]])


def explained(study, row):
    card = study.cards[0]
    return explain_row(study.problem, card.fitted, study.decision(card), np.array(row, dtype=float))


@pytest.mark.parametrize("method", [Method.KFOLD, Method.LEAVE_ONE_OUT, Method.REPEATED, Method.RESUBSTITUTION])
def test_shuffling_a_term_of_an_exact_model_adds_twice_its_variance_to_the_squared_error(method):
    study, shares = trained(linear_table(), "linear", scheme=Scheme(method)), []
    found = analyzed("importance", study, shares.append, metric="mse").analysis
    assert found.unshuffled == pytest.approx(0, abs=1e-9)
    assert found.losses.mean(axis=1) == pytest.approx([0, *2 * true_terms(study.dataset.x).var(axis=0)], 0.1, 1e-6)
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)


def test_noise_that_a_model_memorizes_has_no_importance_on_held_out_rows():
    random = np.random.default_rng(0)
    study = trained(table_of(x=random.normal(size=400), y=(random.integers(2, size=400), "ab")), "fine-knn")
    found = analyzed("importance", study).analysis
    assert found.unshuffled == study.cards[0].score("accuracy")
    assert abs(found.losses.mean()) < 0.08


def test_importance_on_test_rows_follows_the_test_file():
    study = trained(linear_table(), "linear", test_share=0.25)
    assert analyzed("importance", study, rows="test").analysis.rows == len(study.problem.split.test_rows)
    one_site = study.dataset.take(np.flatnonzero(study.dataset.x[:, -1] == 1))
    losses = analyzed(
        "importance", replace(study, test_files=(ExternalTable("site", None, one_site),)), rows="site"
    ).analysis.losses
    assert losses[1].min() > 1
    assert losses[-1] == pytest.approx(0, abs=1e-9)


def test_a_metric_that_is_undefined_is_refused_with_the_reason():
    study = trained(table_of(x=np.arange(30), y=np.arange(30) / 2), "linear")
    with pytest.raises(InputError, match="response is 0"):
        analyzed("importance", study, metric="mape")


def test_partial_dependence_has_the_slope_and_the_category_effects_of_the_model(linear):
    pipeline = linear.cards[0].fitted
    slope, sites = (partial_dependence(linear.problem, pipeline, index) for index in (2, 3))
    assert np.diff(slope.curves[:, :, 0]) / np.diff(slope.values) == pytest.approx(-2, abs=1e-5)
    assert slope.values[[0, -1]] == pytest.approx([linear.dataset.x[:, 2].min(), linear.dataset.x[:, 2].max()])
    average = sites.curves.mean(axis=0)[:, 0]
    assert average - average[0] == pytest.approx(SITE_EFFECTS, abs=1e-6)
    assert partial_dependence(linear.problem, pipeline, None).predictor == 1


@pytest.mark.parametrize("unit", [1, 1e-12])
def test_shapley_values_of_an_additive_model_are_its_centered_terms_in_any_unit(unit):
    study = trained(linear_table(30, unit=unit), "linear")
    rows, shapley = explain_rows(study.problem, study.cards[0].fitted)
    terms = true_terms(study.dataset.x[rows] / [1, unit, 1, 1])
    assert shapley.exact
    assert shapley.values[:, :, 0] / unit == pytest.approx(np.c_[0 * rows, terms - terms.mean(axis=0)], abs=1e-6)


def test_shapley_values_of_a_classifier_match_the_definition_with_a_gap_in_the_row():
    study = trained(blobs((15, 15, 15)), "medium-gaussian-svm")
    row, x, score = np.array([62, np.nan, 50, 55]), study.dataset.x, study.cards[0].fitted.score
    expected = np.zeros((4, 3))
    for order in itertools.permutations(range(4)):
        worth = [score(np.where(np.isin(range(4), order[:size]), row, x)).mean(axis=0) for size in range(5)]
        expected[list(order)] += np.diff(worth, axis=0) / math.factorial(4)
    explanation = explained(study, row)
    assert explanation.shapley.values[0] == pytest.approx(expected, abs=1e-6)
    assert explanation.prediction == 0


def test_among_many_predictors_the_telling_ones_get_their_own_values_and_all_adds_up(monkeypatch):
    monkeypatch.setattr("learnerapp.explain.shapley.sum_model", lambda *model: None)
    study = trained(linear_table(300, noise_columns=100), "linear")
    state, row = np.random.get_state()[1].copy(), np.r_[np.ones(100), 2, 3, 1]
    first, again = explained(study, row), explained(study, row)
    shapley, terms = first.shapley, true_terms(row[None]) - true_terms(study.dataset.x).mean(axis=0)
    assert len(shapley.predictors) <= MOST_PLAYERS
    assert len(shapley.predictors) + shapley.others == 103
    assert shapley.predictors[-3:].tolist() == [100, 101, 102]
    assert shapley.values[:, -3:, 0] == pytest.approx(terms, abs=0.6)
    assert shapley.base + shapley.values[0].sum(axis=0) + shapley.rest[0] == pytest.approx(first.scores)
    assert np.array_equal(shapley.values, again.shapley.values)
    assert np.array_equal(state, np.random.get_state()[1])


def test_predictors_are_found_even_where_a_sure_model_needs_no_single_one_of_them():
    random, y = np.random.default_rng(0), np.arange(600) % 2
    x = random.normal(size=(600, 80)) + 4 * np.outer(y, np.arange(80) >= 65)
    study = trained(table_of(**{f"x{i}": own for i, own in enumerate(x.T)}, y=(y, "ab")), "linear-discriminant")
    assert abs(explained(study, x[1]).shapley.rest[0, 1]) < 0.05


def test_editing_a_row_changes_the_prediction_and_keeps_the_base(linear):
    before, after = explained(linear, [0, 1, 5, 0]), explained(linear, [0, 2, 5, 1])
    assert (before.prediction, after.prediction) == pytest.approx((-7, 0), abs=1e-6)
    assert before.shapley.base == after.shapley.base == explained(linear, [0, np.nan, 5, UNSEEN]).shapley.base


def test_selection_and_components_are_explained_by_the_original_columns():
    study = trained(linear_table(), "linear", {"select": "ftest", "top": 2, "pca": "count"})
    assert explained(study, [0, 1, 5, 0]).shapley.predictors.tolist() == [1, 3]
    assert not analyzed("importance", study).analysis.losses[0].any()


_PROBED = (
    ("medium-gaussian-svm", {}),
    ("medium-gaussian-svm", {"pca": "count", "pca_components": 2}),
    ("kernel-ridge", {"transform": "quantile"}),
    ("boosted-trees", {"max_splits": 1, "select": "ftest", "top": 2}),
)


@pytest.mark.parametrize("members", [*((each,) for each in _PROBED), _PROBED], ids=str)
def test_a_probe_scores_an_altered_predictor_as_the_whole_pipeline_does(members):
    studies = [trained(linear_table(), *member) for member in members]
    pipeline, *more = (study.cards[0].fitted for study in studies)
    pipeline = blend_of([pipeline, *more], Mixing(np.array([0.1, 0.2, 0.3, 0.4])), {}) if more else pipeline
    x, others = studies[0].dataset.x[:20, pipeline.preparation.used].reshape(2, 10, -1)
    pipeline = replace(pipeline, preparation=pipeline.preparation.narrowed())
    model = encoded_model(pipeline)
    varied = model.varied(model.encode(x))
    np.testing.assert_allclose(model.score(model.encode(x)), pipeline.score(x))
    for predictor, columns in enumerate(model.columns):
        altered = np.where(np.arange(x.shape[1]) == predictor, others, x)
        np.testing.assert_allclose(varied(columns, model.encode(others)[:, columns]), pipeline.score(altered))


@pytest.mark.parametrize("distance", ["euclidean", "city-block", "cubic", "cosine"])
@pytest.mark.parametrize("power", [0, 2])
def test_neighbors_in_a_wide_table_are_those_of_a_new_search_with_ties_and_exact_matches(distance, power):
    random = np.random.default_rng(0)
    training = random.integers(2, size=(40, 250)) * 1.0 if distance != "cosine" else random.normal(size=(40, 250))
    model = Neighbors(training, random.normal(size=40), np.ones(40), 1, 5, power, Distance(distance))
    x, others = np.vstack([training[:5], random.permuted(training[:15], axis=0)]), training[:20]
    varied = model.varied(x)
    for columns in (np.array([3]), np.array([0, 100, 249])):
        altered = np.where(np.isin(range(250), columns), others, x)
        np.testing.assert_allclose(varied(columns, others[:, columns]), model.score(altered), atol=1e-6)


def test_held_out_rows_have_no_say_in_the_weights_of_the_blend_that_scores_them():
    """Here the final calibration has memorized them: it shifts every row to the commoner class."""
    study = trained(blobs((30, 20)), "linear-discriminant", {"calibrate": True})
    card = study.cards[0]
    member = card.recipe.with_settings({"calibrate": False})
    tainted = Mixture((member,), Mixing(np.ones(1), (Calibration(True, 0.02, np.array([50.0, 0])),)))
    study = replace(study, cards=(replace(card, recipe=replace(card.recipe, mixture=tainted)),))
    assert analyzed("importance", study).analysis.unshuffled == card.score("accuracy") == 1
    assert analyzed("learning-curve", study).analysis.steps[-1].validation.values["accuracy"] == 1


def test_rounding_errors_and_long_responses_are_not_written_into_plots():
    x = np.random.default_rng(0).normal(size=(2, 30))
    study = trained(table_of(a=x[0], b=x[1], y=x.sum(axis=0) - x.sum(axis=0).mean()), "linear")
    assert row_chart(study, study.cards[0], explained(study, [1, 1])).marks[0].name == "Average: 0"
    assert set(chart_of("dendrogram", study).x.categories) == {f"Row {number}" for number in range(1, 31)}
