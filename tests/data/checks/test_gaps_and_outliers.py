"""Blanks that say something, and wild values, in models, equations and rankings."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from learnerapp import Session, load_model
from learnerapp.common.tasks import Task
from learnerapp.learn.ranking.catalogue import rankers


def patients(rows=90):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(1, 9, (rows, 3)).round(2), columns=["noise", "dose", "assay"])
    treated, untested = random.random((2, rows)) < [[0.4], [0.25]]
    frame = frame.assign(assay=frame.assay.mask(untested), treated=np.where(treated, "是", None))
    return frame.assign(y=frame.dose + 30 * treated + 8 * untested)


def test_blanks_and_missing_numbers_are_learned_from(tmp_path):
    frame = patients()
    with Session(frame, "y", jobs=1) as session:
        session.train("linear")
        session.retrain().save(tmp_path / "a.lmodel")
        assert not any("never vary" in notice for notice in session.notices)
    predicted = load_model(tmp_path / "a.lmodel").predict(frame.drop(columns="y"))
    assert_allclose(predicted.predicted_y, frame.y)
    assert not predicted.notes.astype(str).str.contains("treated").any()


def test_they_can_be_ignored_as_in_older_files():
    with Session(patients(), "y", jobs=1) as session:
        session.set_options(mark_gaps=False)
        session.train("linear")
        assert session.predict(patients()).predicted_y.std() < 8


@pytest.mark.parametrize("method", [ranker.id for ranker in rankers(Task.REGRESSION)])
def test_rankers_see_a_column_of_yes_and_blanks(method):
    with (
        Session(patients(), "y", jobs=1) as blank,
        Session(patients().fillna({"treated": "否"}), "y", jobs=1) as filled,
    ):
        pd.testing.assert_series_equal(blank.rank(method), filled.rank(method))


def with_a_wild_value(value):
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(80, 3)), columns=["a", "true", "b"])
    frame["class"] = np.where(frame["true"] > 0, "up", "down")
    frame.loc[5, "true"] = value
    return frame


@pytest.mark.parametrize("method", [ranker.id for ranker in rankers(Task.CLASSIFICATION)])
def test_rankers_find_the_predictor_despite_a_wild_value(method):
    with Session(with_a_wild_value(-3e7), jobs=1) as session:
        scores = session.rank(method)
    assert scores.index[0] == "true"
    assert scores.iloc[0] > 0


def test_trees_do_not_depend_on_scaling():
    predictions = []
    for scaling in ("none", "zscore", "range"):
        with Session(with_a_wild_value(-4e22), jobs=1) as session:
            session.set_options(scaling=scaling)
            session.train("fine-tree")
            predictions.append(session.predict(with_a_wild_value(1)).predicted_class.tolist())
    assert predictions[0] == predictions[1] == predictions[2]
    assert np.mean(predictions[0] == with_a_wild_value(1)["class"]) > 0.95
