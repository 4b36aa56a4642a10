"""Choosing must not flatter: on pure noise, every way of choosing reports about chance."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_circles, make_classification

import learnerapp
from learnerapp.common.parameters import resolve
from learnerapp.common.tasks import BOTH_TASKS, Task
from learnerapp.learn.forecasts import fold_shape
from learnerapp.learn.grids import grid_points
from learnerapp.learn.models.catalogue import BASELINE, presets
from learnerapp.learn.search import Strategy
from learnerapp.session.tuning import default_plan
from learnerapp.study.verdicts import best_of_all


def noise(rows, columns, seed):
    frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, columns))).add_prefix("x")
    return frame.assign(y=np.where(np.arange(rows) % 2, "a", "b"))


def framed(x, y):
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def test_selection_inside_the_folds_finds_nothing_in_noise():
    honest, frozen = [], []
    for seed in range(4):
        with learnerapp.Session(noise(60, 2000, seed), jobs=1) as session:
            honest += [session.train("gaussian-naive-bayes", select="anova", top=20)["accuracy"].item()]
            session.set_options(predictors=session.rank("anova").index[:20])
            frozen += [session.train("gaussian-naive-bayes")["accuracy"].item()]
    assert np.mean(honest) == pytest.approx(0.5, abs=0.08)
    assert np.mean(frozen) > 0.85


def test_the_best_setting_and_the_best_model_on_noise_are_corrected_to_chance():
    scores = []
    for seed in range(8):
        with learnerapp.Session(noise(80, 10, seed), jobs=1) as session:
            grid = {"neighbors": range(1, 40, 4), "distance": "euclidean,cosine,chebyshev,correlation"}
            tuned, nested = session.tune("medium-knn", grid), session.tune("medium-knn", grid, nested=True)
            session.train("all-tree,all-discriminant,all-knn")
            results = session.results()
            best = best_of_all(session.study).values["accuracy"]
            scores.append([results.loc[tuned, "accuracy_raw"], *results.loc[[tuned, nested], "accuracy"], best])
    raw, *corrected = np.mean(scores, axis=0)
    assert raw > 0.57
    assert corrected == pytest.approx([0.5] * 3, abs=0.05)


@pytest.mark.parametrize("search", ["grid", "random", "bayes"])
def test_the_svm_search_finds_the_good_region_on_concentric_rings(search):
    with learnerapp.Session(framed(*make_circles(200, noise=0.08, factor=0.5, random_state=0))) as session:
        grid = {"box": "0.001:100:6:log", "kernel_scale": "0.01:1000:6:log"}
        number = session.tune("coarse-gaussian-svm", grid, search=search)
        assert session.results().loc[number, "accuracy"] > 0.97
        assert 0.05 < session.settings(number)["kernel_scale"] < 15
        assert session.trials(number)["accuracy"].min() < 0.8


@pytest.fixture(scope="module")
def session():
    with learnerapp.Session(
        framed(*make_classification(150, 6, n_informative=4, n_classes=3, random_state=1))
    ) as open_:
        yield open_


@pytest.mark.parametrize(
    ("preset", "grid"),
    [
        ("medium-knn", {"neighbors": [1, 4, 30], "weight": ["equal", "inverse"]}),
        ("fine-tree", {"max_splits": [1, 5, 40], "min_leaf": [1, 8]}),
        ("medium-gaussian-svm", {"box": [0.1, 1, 30], "kernel_scale": [1, 4]}),
        ("boosted-trees", {"learners": [2, 9], "learning_rate": [0.1, 1]}),
    ],
)
def test_a_grids_scores_equal_those_of_the_same_models_trained_one_by_one(session, preset, grid):
    trials = session.trials(session.tune(preset, grid, metric="auc"))
    alone = [session.train(preset, **point)["auc"].item() for point in trials[list(grid)].to_dict("records")]
    assert trials["auc"].tolist() == pytest.approx(alone, abs=1e-12)


def test_a_bayesian_search_does_not_depend_on_the_workers_or_on_the_test_rows():
    frame = framed(*make_classification(120, 8, random_state=2))
    found = []
    for jobs in (1, 2):
        with learnerapp.Session(frame, test=0.25, jobs=jobs) as session:
            session.set_options(select="anova")
            number = session.tune(
                "medium-knn", {"neighbors": "1:40:5:log", "top": "1:8:4"}, search="bayes", iterations=16
            )
            found.append(
                (
                    session.trials(number).to_dict(),
                    session.rank("anova").to_dict(),
                    session.study.card(number).score("accuracy"),
                )
            )
            frame.iloc[session.study.problem.split.test_rows, :-1] *= -3
    assert found[0] == found[1]


@pytest.mark.parametrize("task", BOTH_TASKS)
def test_every_preset_has_a_default_search_that_runs(task):
    frame = noise(30, 3, 0)
    with learnerapp.Session(
        frame if task is Task.CLASSIFICATION else frame.iloc[:, :3], validation="holdout:0.3"
    ) as session:
        study = session.study
        for preset in (preset for preset in presets(task) if preset.id != BASELINE):
            recipe = study.defaults.for_preset(preset.id)
            points = grid_points(recipe, default_plan(study, recipe).axes)
            own = resolve(recipe.parameters, recipe.settings, fold_shape(study.problem))
            assert 2 <= len(points) <= 125, preset.id
            assert any(all(own[id] in (value, None) for id, value in point.items()) for point in points), preset.id
            assert default_plan(study, recipe, Strategy.BAYES).axes, preset.id
            assert set(session.trials(session.tune(preset.id, search="random", iterations=2))["failure"]) == {""}
