import numpy as np
import pytest
from sklearn import ensemble
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier

from tests.learn.models.presets import blobs, errors, fit, iris, training_set


def test_m1_has_matlabs_learner_weights():
    flowers = iris()
    data = training_set(flowers.x[50:], flowers.y[50:] == 2)
    model = fit("boosted-trees", data, learners=5, max_splits=1, learning_rate=1)
    assert model.weights == pytest.approx([1.375768, 0.993534, 0.883434, 0.554364, 0.268194], abs=1e-6)


def test_m2_has_matlabs_learner_weights_and_errors():
    model = fit("boosted-trees", iris(), learners=100, max_splits=1, learning_rate=1)
    assert model.weights[:4] == pytest.approx([0.549306, 0.496959, 0.495871, 0.456825], abs=1e-6)
    assert errors(model, iris()) == 5


@pytest.mark.parametrize("learners, mse", [(1, 0.079108234913), (2, 0.058774516562), (3, 0.050203817681)])
def test_least_squares_boosting_has_matlabs_errors(learners, mse):
    data = training_set(iris().x[:, 1:], iris().x[:, 0])
    model = fit("boosted-trees", data, learners=learners, max_splits=10, min_leaf=5, learning_rate=1)
    assert np.mean((model.score(data.x)[:, 0] - data.y) ** 2) == pytest.approx(mse, abs=1e-11)


def test_slow_least_squares_boosting_starts_from_the_mean_like_scikit_learns():
    x, y = blobs(200, 3, 0)
    peer = ensemble.GradientBoostingRegressor(n_estimators=30, max_depth=2, min_samples_leaf=8).fit(x, y)
    np.testing.assert_allclose(fit("boosted-trees", training_set(x, y), max_splits=3).score(x)[:, 0], peer.predict(x))


@pytest.mark.parametrize("classes", [2, 3])
def test_a_perfect_first_tree_is_kept(classes):
    y = np.arange(30) % classes
    data = training_set(y[:, None], y)
    model = fit("boosted-trees", data)
    assert (len(model.roots), errors(model, data)) == (1, 0)


def test_rusboost_finds_the_rare_class_that_adaboost_misses():
    random = np.random.default_rng(0)
    y = random.random(4000) < 0.03
    x = random.normal(size=(4000, 3)) + y[:, None]
    data, rare = training_set(x[:2000], y[:2000]), x[2000:][y[2000:]]
    assert fit("rusboosted-trees", data).score(rare).argmax(axis=1).mean() > 0.65
    assert fit("boosted-trees", data).score(rare).argmax(axis=1).mean() < 0.5


@pytest.mark.parametrize("classes", [0, 2, 4])
def test_gradient_boosting_equals_scikit_learns_where_each_value_has_a_bin(classes):
    x, y = blobs(600, 4, classes)
    data = training_set((x * 8).round(), y, np.random.default_rng(0).uniform(0.5, 2, 600))
    scores = fit(
        "gradient-boosting", data, learners=8, max_splits=6, growth="leaf-wise", learning_rate=0.1, min_leaf=20
    ).score(data.x)
    kind = ensemble.HistGradientBoostingClassifier if classes else ensemble.HistGradientBoostingRegressor
    peer = kind(max_iter=8, max_leaf_nodes=7).fit(data.x, y, data.weights)
    np.testing.assert_allclose(
        scores, peer.predict_proba(data.x) if classes else peer.predict(data.x)[:, None], atol=1e-5
    )


@pytest.mark.parametrize(
    "id, peer",
    [
        ("random-forest", ensemble.RandomForestRegressor(50, max_features=2, random_state=0)),
        ("gradient-boosting", ensemble.HistGradientBoostingRegressor(max_iter=50)),
    ],
)
def test_new_rows_are_predicted_as_well_as_by_scikit_learn(id, peer):
    x, y = blobs(2000, 6, 0)
    ours = fit(id, training_set(x[:600], y[:600]), learners=50 if id == "random-forest" else None).score(x[600:])[:, 0]
    theirs = peer.fit(x[:600], y[:600]).predict(x[600:])
    assert np.std(ours - y[600:]) < 1.08 * np.std(theirs - y[600:])


def test_bagged_probabilities_are_as_close_to_scikit_learns_as_those_of_another_seed():
    x, y = blobs(600, 4, 3)
    ours = fit("bagged-trees", training_set(x[:300], y[:300]), learners=150).score(x[300:])
    first, second = (
        ensemble.RandomForestClassifier(150, random_state=seed).fit(x[:300], y[:300]).predict_proba(x[300:])
        for seed in (0, 1)
    )
    assert np.abs(ours - first).mean() < 1.15 * np.abs(second - first).mean()


def test_a_forest_draws_its_columns_evenly():
    x, y = blobs(40, 5, 2)
    model = fit("random-forest", training_set(x, y), learners=500, predictors=1, max_splits=1)
    assert np.bincount(model.columns[model.roots]) == pytest.approx([100] * 5, abs=30)


@pytest.mark.parametrize(
    "id, peer", [("subspace-discriminant", LinearDiscriminantAnalysis()), ("subspace-knn", KNeighborsClassifier(1))]
)
def test_a_subspace_ensemble_averages_learners_on_half_the_columns(id, peer):
    x, y = blobs(700, 7, 3)
    model = fit(id, training_set(x[:600], y[:600]), learners=5)
    assert [len(set(columns)) for columns in model.columns] == [4] * 5
    each = [peer.fit(x[:600, columns], y[:600]).predict_proba(x[600:, columns]) for columns in model.columns]
    np.testing.assert_allclose(model.score(x[600:]), np.mean(each, axis=0), atol=3e-3)
