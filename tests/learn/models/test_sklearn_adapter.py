"""The adapter to scikit-learn, and the models that are added through it."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.linear_model import ElasticNet, LogisticRegression

from learnerapp import Session
from learnerapp.common.tasks import BOTH_TASKS
from learnerapp.export.equations import describe_model
from learnerapp.learn.fitting import fit_pipeline
from learnerapp.learn.models.catalogue import find_group
from learnerapp.learn.models.inner_folds import inner_folds
from learnerapp.learn.models.sklearn_adapter import fit_forest, fit_linear
from tests.learn.models.presets import blobs, fit, training_set


def sparse(rows, columns, classes, signal=1.5):
    """Only the first three columns matter."""
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, columns))
    y = signal * x[:, :3].sum(axis=1) + random.normal(size=rows)
    return training_set(x, np.digitize(y, np.quantile(y, np.arange(1, classes) / classes)) if classes else y)


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_a_copied_forest_predicts_as_the_estimator_does(classes):
    x, y = blobs(300, 4, classes)
    data = training_set(x[:200], y[:200])
    kind = ExtraTreesClassifier if classes else ExtraTreesRegressor
    forest = fit_forest(kind(10, min_samples_leaf=5, max_features=2, random_state=1), data)
    forest.check(4, max(classes, 1))
    # Random cuts fall at the same shares of a column's range, whatever its units.
    peer = kind(10, min_samples_leaf=5, max_features=2, random_state=1).fit(data.x, data.y)
    expected = peer.predict_proba(x[200:]) if classes else peer.predict(x[200:])[:, None]
    assert forest.score(x[200:]) == pytest.approx(expected)


def test_extra_trees_see_columns_and_responses_in_any_units():
    x, y = blobs(300, 3, 0)
    raw = x * [1e-12, 1e45, 1] + [0, 0, 1e9]
    usual, odd = (fit("extra-trees", training_set(*table), min_leaf=5) for table in [(x, y), (raw, 1e-12 * y)])
    assert 1e12 * odd.score(raw) == pytest.approx(usual.score(x), abs=0.05)


def test_a_fit_that_does_not_converge_gives_a_notice_and_no_warning():
    data = sparse(100, 5, 3)
    assert [notice.id for notice in fit_linear(LogisticRegression(max_iter=1), data).notices] == ["linear-unsettled"]
    assert not fit_linear(LogisticRegression(), data).notices


def test_ridge_logistic_regression_settles_on_columns_of_mixed_units():
    data = sparse(300, 6, 3)
    units = np.array([1e9, 1e5, 1e7, 1e6, 1e12, 1e5])
    model = fit("efficient-logistic-regression", replace(data, x=data.x * units))
    # Beside such columns the penalty is nothing.
    assert model.score(data.x * units) == pytest.approx(fit("logistic-regression", data).score(data.x), abs=1e-4)


def test_a_typed_elastic_net_penalty_is_used_as_given():
    data = sparse(80, 20, 0)
    deviation = data.y.std(ddof=1)
    peer = ElasticNet(0.1, l1_ratio=0.3, tol=1e-12).fit(data.x, data.y / deviation)
    model = fit("elastic-net", data, l1_ratio=0.3, **{"lambda": 0.1})
    assert model.coefficients[:, 0] == pytest.approx(deviation * peer.coef_, abs=1e-5)
    assert model.chosen_lambda is None


def test_a_weak_elastic_net_is_optimal_on_spectra():
    random = np.random.default_rng(0)
    bands = np.exp(-((np.linspace(0, 1, 100) - random.uniform(size=(8, 1))) ** 2) / 0.5)
    amounts = random.uniform(size=(120, 8))
    y = amounts[:, 0] / amounts[:, 0].std(ddof=1)
    data = training_set(amounts @ bands + 1e-3 * random.normal(size=(120, 100)), y)
    model = fit("elastic-net", data, **{"lambda": 2e-5})
    b = model.coefficients[:, 0]
    pulls = (y - model.score(data.x)[:, 0]) @ data.x / 120 - 1e-5 * b
    assert pulls[b != 0] == pytest.approx(1e-5 * np.sign(b[b != 0]), rel=1e-3)
    assert np.abs(pulls).max() < 1.001e-5


@pytest.mark.parametrize(
    ("id", "classes"), [("elastic-net", 0), ("lasso-logistic-regression", 2), ("lasso-logistic-regression", 3)]
)
def test_the_chosen_penalty_keeps_the_signal_drops_noise_and_can_be_typed(id, classes):
    data = sparse(150, 200, classes)
    model = fit(id, data)
    used = model.coefficients.any(axis=1)
    assert used[:3].all()
    assert used.sum() < 70
    np.testing.assert_array_equal(fit(id, data, **{"lambda": model.chosen_lambda}).coefficients, model.coefficients)
    assert fit(id, sparse(150, 200, classes, signal=0)).coefficients.any(axis=1).sum() < 40


@pytest.mark.parametrize("sizes", [(1, 1), (1, 2), (2, 2), (1, 2, 30), (3, 3, 3, 3)])
def test_inner_folds_keep_every_class_in_training(sizes):
    y = np.repeat(np.arange(len(sizes)), sizes)
    folds = inner_folds(training_set(np.zeros((len(y), 1)), y))
    for rows, held in folds:
        assert set(y[rows]) == set(y)
        assert sorted([*rows, *held]) == list(range(len(y)))
    assert sorted(row for _, held in folds for row in held) == np.flatnonzero(np.array(sizes)[y] > 1).tolist()


@pytest.mark.parametrize(("id", "classes"), [("elastic-net", 0), ("lasso-logistic-regression", 2)])
def test_the_equation_names_the_chosen_penalty(id, classes):
    data = sparse(60, 5, classes)
    frame = pd.DataFrame(data.x).add_prefix("x").assign(y=np.where(data.y, "b", "a") if classes else data.y)
    with Session(frame) as session:
        problem, recipe = session.study.problem, session.study.defaults.for_preset(id)
    pipeline = fit_pipeline(problem, recipe, problem.split.rows)
    description = describe_model(problem, recipe, pipeline)
    assert "x0" in description.text
    assert f"Cross-validation chose lambda = {pipeline.fitted.chosen_lambda:g}." in map(str, description.notices)


@pytest.mark.parametrize("task", BOTH_TASKS)
def test_they_come_after_every_other_model_and_are_not_quick(task):
    ids = [preset.id for preset in find_group(task, "all")]
    last = find_group(task, "all")[1 + ids.index("trilayered-neural-network") :][:2]
    assert {preset.id for preset in last} < {"extra-trees", "elastic-net", "lasso-logistic-regression"}
    assert not set(last) & set(find_group(task, "quick"))


def test_scikit_learn_is_not_imported_by_models_that_do_not_use_it():
    code = (
        "import sys\nfrom tests.learn.models.presets import blobs, fit, training_set\n"
        "for id in 'ridge', 'least-squares-kernel', 'efficient-linear-svm':\n"
        "    fit(id, training_set(*blobs(30, 2, 0)))\n"
        "print('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "False\n"


def test_inner_folds_keep_groups_whole():
    groups = np.random.default_rng(0).integers(12, size=90)
    folds = inner_folds(replace(training_set(np.zeros((90, 1)), groups % 2), groups=groups))
    assert len(folds) == 5
    assert all(set(groups[rows]).isdisjoint(groups[held]) for rows, held in folds)
