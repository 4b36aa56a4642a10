"""The contract of every preset: it trains, saves, reloads and predicts, on real tables and on awkward ones."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from learnerapp.api.inputs import as_table
from learnerapp.common.tasks import BOTH_TASKS, Task
from learnerapp.data.steps.replay import NewRows
from learnerapp.learn.fitting import fit_pipeline
from learnerapp.learn.models.catalogue import presets
from learnerapp.learn.prediction import predict
from learnerapp.learn.results import result_of
from learnerapp.learn.uncertainty.novelty import fit_novelty
from learnerapp.learn.validation import validate_folds
from learnerapp.storage.files import load_model, save_model
from learnerapp.study.final import finished_models
from learnerapp.study.study import Card
from tests.data.tables import study_of

PUBLIC = (
    *("fisheriris", "ionosphere", "sonar", "abalone", "winequality_white", "census1994_train", "carbig"),
    *("watermelon3", "nca_toy_classification", "nca_toy_regression"),
)
MOST_ROWS = 200


def check_every_preset(table, task, folder):
    study = study_of(table, None, task)
    problem = study.problem
    training, held = problem.split.fold(0)
    new_rows = table.take(problem.dataset.table_rows[held])
    [scored] = validate_folds(problem, [study.defaults], range(problem.split.folds))
    found = {}

    def once(call):
        """What the rows are like is the same for every preset."""
        if call.function is not fit_novelty:
            return call()
        key = call.arguments[0].shape
        return found.get(key) or found.setdefault(key, call())

    for preset in presets(study.task):
        recipe = study.defaults.for_preset(preset.id)
        card = Card("2", recipe, final=fit_pipeline(problem, recipe, training))
        # The one fit stands in for those of validation, from whose scores the intervals are made.
        own = replace(scored, held=card.final.score(problem.dataset.x[problem.split.held[0]]), even=None)
        card = replace(card, result=result_of(problem, own, study.decision(card)))
        save_model(finished_models([(study, card)], once), folder / "model.lmodel")
        predictions = (
            predict(load_model(folder / "model.lmodel"), NewRows(new_rows)).tests[study.setup.response].predictions
        )
        np.testing.assert_allclose(predictions.scores, card.final.score(problem.dataset.x[held]), err_msg=preset.id)
        if recipe.probabilities:
            np.testing.assert_allclose(predictions.scores.sum(axis=1), 1, rtol=1e-5, err_msg=preset.id)


def test_the_catalogue_has_all_of_matlabs_presets():
    assert [sum(preset.in_matlab for preset in presets(task)) for task in BOTH_TASKS] == [34, 28]


@pytest.mark.parametrize("name", PUBLIC)
def test_public_tables(name, public_table, tmp_path):
    table = as_table(public_table(f"{name}.csv"))
    rows = np.sort(np.random.default_rng(0).permutation(len(table))[:MOST_ROWS])
    check_every_preset(table.take(rows), None, tmp_path)


@pytest.mark.parametrize("task", BOTH_TASKS)
@pytest.mark.parametrize("columns", [3, 90])
def test_gaps_categories_collinear_columns_a_tiny_class_and_more_columns_than_rows(task, columns, tmp_path):
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(40, columns))).add_prefix("x")
    y = frame["x0"] + 0.3 * random.normal(size=40)
    frame = frame.assign(twin=frame["x0"], total=frame["x1"] + frame["x2"], constant=1.5)
    frame["color"] = random.choice(["red", "green", "blue"], 40)
    frame = frame.mask(random.random(frame.shape) < 0.1)
    frame["y"] = y if task is Task.REGRESSION else ["lone", *np.where(y[1:] > 0, "high", "low")]
    check_every_preset(as_table(frame), task, tmp_path)
