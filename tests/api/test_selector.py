import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    check_global_output_transform_pandas,
    check_set_output_transform_pandas,
    parametrize_with_checks,
)

from learnerapp.api.selector import FeatureRanker

X, Y = load_iris(return_X_y=True)


@parametrize_with_checks([FeatureRanker(method, 2) for method in ("mrmr", "relieff", "nca")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_column_names_are_checked():
    check_dataframe_column_names_consistency("FeatureRanker", FeatureRanker())


def test_iris_keeps_the_petals():
    ranker = FeatureRanker("relieff", 2).fit(X, Y)
    assert ranker.task_ == "classification"
    assert ranker.scores_ == pytest.approx([0.1399, 0.1226, 0.3590, 0.3754], abs=3e-4)
    assert ranker.ranking_.tolist() == [3, 4, 2, 1]
    np.testing.assert_array_equal(ranker.transform(X), X[:, 2:])


def test_the_task_and_options_can_be_given():
    assert FeatureRanker().fit(X[:, 1:], X[:, 0]).task_ == "regression"
    assert FeatureRanker("ftest", task="regression").fit(X, Y).task_ == "regression"
    assert not FeatureRanker("nca", options={"lambda": 100}).fit(X, Y).scores_.any()


def test_a_frame_with_text_dates_gaps_and_a_shuffled_index():
    random = np.random.default_rng(0)
    color, days = random.choice(["红", "green", "blue"], 200), random.integers(1000, size=200)
    frame = pd.DataFrame(
        {"y": random.normal(size=200), "color": color, "made": pd.to_datetime(days, unit="D")},
        index=random.permutation(200),
    )
    frame = frame.mask(random.random(frame.shape) < 0.05)
    y = pd.Series(np.where((color == "红") | (days > 700), "good", "bad"))
    y[3] = None
    ranker = FeatureRanker("relieff", 2).fit(frame, y)
    assert ranker.get_feature_names_out().tolist() == ["color", "made"]
    assert any("1 of 200" in notice for notice in ranker.notices_)
    pd.testing.assert_frame_equal(ranker.transform(frame), frame[["color", "made"]])
    assert FeatureRanker("relieff", 1).fit_transform(frame[["y", "made"]], y).columns.tolist() == ["made"]


def test_selecting_from_noise_inside_a_pipeline_scores_about_chance():
    noise, y = np.random.default_rng(0).normal(size=(60, 400)), np.arange(60) % 2
    assert cross_val_score(make_pipeline(FeatureRanker("anova", 20), LogisticRegression()), noise, y).mean() < 0.65


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"method": "ftest"}, "Choose from: mrmr"),
        ({"n_features_to_select": 0.5}, "whole number"),
        ({"task": "clustering"}, "classification, regression"),
        ({"options": {"depth": 1}}, "no setting named"),
    ],
)
def test_bad_parameters_are_named(parameters, cause):
    with pytest.raises(ValueError, match=cause):
        FeatureRanker(**parameters).fit(X, Y)


def test_the_output_can_be_set_and_the_seed_left_to_chance():
    ranker = FeatureRanker("relieff", 2, random_state=None).set_output(transform="pandas")
    assert ranker.fit_transform(X, Y).columns.tolist() == ["x2", "x3"]
    frame = pd.DataFrame({"noise": X[:, 1], "kind": np.array(["a", "b", "c"])[Y], "petal": X[:, 3]}, index=Y + 7)
    pd.testing.assert_frame_equal(ranker.fit_transform(frame, Y), frame[["kind", "petal"]])


@pytest.mark.filterwarnings("ignore:X (does not have valid|has) feature names")
@pytest.mark.parametrize("check", [check_set_output_transform_pandas, check_global_output_transform_pandas])
def test_scikit_learns_checks_of_the_output(check):
    check("FeatureRanker", FeatureRanker("mrmr", 2))
