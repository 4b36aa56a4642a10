import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

from learnerapp import Classifier, Regressor
from tests.export.fitted import PREDICTORS, fitted_card, study_of, trial_plots

X, Y = load_iris(return_X_y=True)


@parametrize_with_checks([Classifier("linear-discriminant"), Classifier("linear-svm"), Regressor("fine-tree")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_column_names_are_checked():
    check_dataframe_column_names_consistency("Regressor", Regressor("linear"))


def test_a_frame_with_text_dates_and_gaps_gives_the_apps_own_model():
    frame = trial_plots()
    study, rows = study_of(frame, "Yield"), frame[list(PREDICTORS)]
    wanted = fitted_card(study, "bagged-trees", learners=5, log_response=True).fitted.score(study.dataset.x)[:, 0]
    estimator = Regressor("bagged-trees", {"learners": 5, "log_response": True})
    restored = pickle.loads(pickle.dumps(clone(estimator).fit(rows, frame["Yield"])))
    np.testing.assert_array_equal(restored.predict(rows), wanted)
    np.testing.assert_array_equal([restored.predict(rows[row : row + 1])[0] for row in range(8)], wanted[:8])
    assert np.isfinite(restored.predict(rows.assign(Site="elsewhere"))).all()
    np.testing.assert_array_equal(estimator.fit(rows.to_numpy(), frame["Yield"]).predict(rows.to_numpy()), wanted)


def test_labels_come_back_as_they_were_given():
    labels = np.array(["10", " 9", "N/A"])[Y]
    model = Classifier("linear-discriminant").fit(X, labels)
    assert model.classes_.tolist() == [" 9", "10", "N/A"] and (model.predict(X) == labels).sum() == 147
    assert model.predict_proba(X[:1]).argmax() == 1


def test_lists_may_mix_labels_numbers_and_gaps():
    rows = [["a", 1.5], ["b", None], ["a", 2.5], [None, 4], ["b", np.nan], ["b", 7]]
    assert Classifier("fine-knn").fit(rows, [0, 1, 0, 0, 1, 1]).predict(rows).tolist() == [0, 1, 0, 0, 1, 1]


def test_the_default_is_auto():
    model = pickle.loads(pickle.dumps(Classifier(settings={"effort": "quick"}).fit(X[::2], Y[::2])))
    assert model.model == "auto" and model.score(X[1::2], Y[1::2]) > 0.9
    np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)


def test_only_probabilities_are_called_that():
    assert not hasattr(Classifier("linear-svm"), "predict_proba")
    assert not hasattr(Classifier("logistic-regression"), "decision_function")


def test_presets_and_settings_can_be_searched():
    grid = [{"model": ["baseline"]}, {"model": ["fine-tree"], "settings": [{"max_splits": 1}, {"max_splits": 4}]}]
    assert GridSearchCV(Classifier(), grid, cv=3).fit(X, Y).best_params_["settings"] == {"max_splits": 4}


def test_the_seed_can_be_left_to_chance():
    def scores(seed):
        return Classifier("bagged-trees", {"learners": 3}, random_state=seed).fit(X, Y).predict_proba(X + 0.3).tolist()

    assert scores(1) == scores(1) != scores(2) and scores(None) != scores(None)


@pytest.mark.parametrize(
    ("estimator", "y", "cause"),
    [
        (Classifier("ridge"), Y, "is a regression model"),
        (Classifier("blend"), Y, "made of trained models"),
        (Regressor("quick"), Y, "no model named"),
        (Regressor("forest"), Y, "no model named"),
        (Regressor("ridge", {"depth": 1}), Y, "no setting named"),
        (Classifier("fine-tree"), pd.Series(["a", "b", None] * 50), "NaN"),
    ],
)
def test_bad_input_is_named(estimator, y, cause):
    with pytest.raises(ValueError, match=cause):
        estimator.fit(X, y)


def test_importing_the_package_loads_no_library():
    code = "import sys, learnerapp; print({'numpy', 'pandas', 'sklearn', 'onnx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
