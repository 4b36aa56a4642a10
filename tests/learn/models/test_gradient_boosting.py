from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import log_loss, roc_auc_score

from learnerapp.common.tasks import Task
from learnerapp.data.dataset import UNSEEN, Dataset, Variable
from learnerapp.data.table import Kind
from learnerapp.learn.fitting import fit_dataset
from learnerapp.learn.models.gradient_boosting import symmetric
from learnerapp.learn.recipe import default_recipe
from tests.learn.models.presets import blobs, fit, training_set


def test_a_symmetric_stump_takes_the_penalized_newton_step_at_the_best_cut():
    x = np.repeat([[0.0], [1], [2], [3]], 5, axis=0)
    y = np.repeat([0.0, 1, 7, 8], 5)
    settings = {"learners": 1, "max_splits": 1, "learning_rate": 1, "row_share": 1, "leaf_penalty": 10}
    model = fit("gradient-boosting", training_set(x, y), **settings)
    assert model.thresholds[0] == 1.5
    assert model.score(x)[[0, -1], 0] == pytest.approx([4 - 35 / 20, 4 + 35 / 20], abs=1e-5)


@pytest.mark.parametrize("classes", [0, 3])
def test_counting_only_the_unusual_rows_of_a_column_grows_the_same_trees(classes, monkeypatch):
    x, y = blobs(300, 6, classes)
    x[:, :4] *= np.random.default_rng(0).random((300, 4)) < 0.25
    quick, binned = fit("gradient-boosting", training_set(x, y), learners=20), symmetric._binned
    monkeypatch.setattr(symmetric, "_binned", lambda codes, bins, row_share: binned(codes, bins, 0))
    np.testing.assert_array_equal(fit("gradient-boosting", training_set(x, y), learners=20).score(x), quick.score(x))


def test_every_node_of_a_level_asks_the_same_question():
    model = fit("gradient-boosting", training_set(*blobs(300, 5, 3)), learners=1, max_splits=7)
    questions = list(zip(model.columns, model.thresholds, strict=True))
    assert len(questions) == 15
    assert len(set(questions[1:3])) == len(set(questions[3:7])) == 1


@pytest.mark.parametrize("classes", [2, 5])
def test_its_probabilities_beat_those_of_scikit_learns_boosting(classes):
    x, y = blobs(1500, 6, classes)
    ours = fit("gradient-boosting", training_set(x[:400], y[:400])).score(x[400:])
    theirs = HistGradientBoostingClassifier(max_iter=30).fit(x[:400], y[:400]).predict_proba(x[400:])
    assert log_loss(y[400:], ours) < log_loss(y[400:], theirs)


def test_it_chooses_few_rounds_on_noise_and_many_on_a_clean_signal():
    x, y = blobs(300, 3, 0)
    noise = np.random.default_rng(1).normal(size=300)
    few, many = (fit("gradient-boosting", training_set(x, own)).chosen["learners"] for own in (noise, y))
    assert few <= 40 < 130 <= many


def _dataset(values, y, levels=()):
    predictor = Variable("a", Kind.CATEGORY if levels else Kind.NUMBER, levels)
    return Dataset((predictor,), Variable("y", Kind.CATEGORY, ("0", "1")), values[:, None], y * 1.0, np.arange(len(y)))


def _scores(dataset, x):
    return fit_dataset(dataset, default_recipe(Task.CLASSIFICATION, "gradient-boosting"), 0).score(x[:, None])[:, 1]


def test_it_learns_from_every_one_of_many_levels():
    codes = np.random.default_rng(0).integers(300, size=3000)
    dataset = _dataset(codes * 1.0, codes % 2, tuple(map(str, range(300))))
    scores = _scores(dataset, np.array([*range(300), UNSEEN, np.nan]))
    assert roc_auc_score(np.arange(300) % 2, scores[:300]) > 0.99
    assert np.isfinite(scores).all()


def test_levels_that_only_name_groups_teach_it_nothing():
    random = np.random.default_rng(0)
    codes = np.repeat(np.arange(100), 6)
    dataset = replace(
        _dataset(codes * 1.0, random.integers(2, size=100)[codes], tuple(map(str, range(100)))), groups=codes
    )
    assert np.ptp(_scores(dataset, np.arange(100.0))) < 0.25


def test_it_learns_from_a_few_gaps():
    values = np.random.default_rng(0).integers(5, size=1000) * 1.0
    values[:40] = np.nan
    gap, median = _scores(_dataset(values, np.isnan(values)), np.array([np.nan, 2]))
    assert median < 0.05 < 0.8 < gap
