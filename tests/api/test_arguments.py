"""What programs pass to the API, right and wrong."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import learnerapp
from learnerapp.data.samples import SAMPLES
from learnerapp.session import cards
from learnerapp.study.study import Status

IRIS_FILE = next(sample.path for sample in SAMPLES if sample.id == "iris")
IRIS = load_iris(as_frame=True).frame
SECOND = pd.Series(np.arange(20) >= 10)


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        (SECOND, "b"),
        (SECOND * 8 + 2, "i"),
        ((SECOND * 1).astype("category"), "i"),
        (SECOND + 0.5, "f"),
        (SECOND.map({False: "007", True: "8"}), "O"),
        (SECOND.map({False: "b", True: "a"}).astype(pd.CategoricalDtype(["c", "b", "a"])), "O"),
    ],
)
def test_predicted_classes_equal_the_callers_own_labels(labels, kind):
    frame = pd.DataFrame({0: np.arange(20) / 100 + SECOND, 1: labels}).set_axis(np.arange(20) // 2)
    with learnerapp.Session(frame, 1, task="classification", predictors=0, validation="none", jobs=1) as session:
        model = session.retrain(session.train("fine-knn").index[0])
    assert (model.predict(frame)["predicted_1"] == frame[1]).all()
    renamed = model.predict(frame[[0]].rename(columns={0: 5}), {0: 5})["predicted_1"]
    assert (renamed.dtype.kind, renamed.tolist()) == (kind, labels.tolist())
    as_text = frame.astype({1: str})
    assert (model.predict(as_text)["predicted_1"] == as_text[1]).all()


@pytest.mark.parametrize(
    ("data", "arguments", "cause"),
    [
        (IRIS, {"validaton": "loo"}, "validaton"),
        (IRIS, {"validation": 10}, "kfold:5"),
        (IRIS, {"folds": 2.5}, "folds"),
        (IRIS, {"seed": None}, "seed"),
        (IRIS, {"seed": 2**40}, "seed"),
        (IRIS, {"jobs": -2}, "jobs"),
        (IRIS_FILE, {"validaton": "loo"}, "validaton"),
        (IRIS_FILE, {"date_order": "backwards"}, "backwards"),
        (IRIS_FILE, {"kinds": {"Speceis": "category"}}, "Speceis"),
    ],
)
def test_a_bad_argument_of_a_session_is_named(data, arguments, cause):
    with pytest.raises(learnerapp.LearnerError, match=cause):
        learnerapp.Session(data, **arguments)


def test_the_habits_of_scikit_learn_work_and_bad_settings_are_named():
    with learnerapp.Session(IRIS[50:], jobs=-1, test=None, seed=np.int64(1)) as session:
        number = session.tune("fine-tree", {"max_splits": 1}, time_limit=1e12)
        assert session.settings(int(number))["max_splits"] == 1
        for cause, call in {
            "threshold": lambda: session.set_threshold(number, np.nan),
            "costs": lambda: session.set_options(costs=[[0, 1], [1]]),
            "iterations": lambda: session.tune("fine-tree", search="random", iterations=2.5),
        }.items():
            with pytest.raises(learnerapp.LearnerError, match=cause):
                call()


def test_an_interrupted_model_is_not_trained_again_unasked():
    with learnerapp.Session(IRIS, jobs=1) as session:
        [card] = cards.add_presets(session.live, ["wide-neural-network"])
        session.live.update_card(card.number, status=Status.STOPPED)
        session.train("fine-knn")
        assert session.results()["status"].tolist() == ["trained", "stopped", "trained"]
