"""A corrected score describes the model on the card, whatever has changed since its search."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import f1_score

import learnerapp
from learnerapp.learn.grids import refined
from learnerapp.session import cards, tuning
from learnerapp.session.finishing import retrain
from learnerapp.session.training import train
from learnerapp.study.search_summary import cut_short_note, headline
from learnerapp.study.verdicts import best_of_all, score_warnings

CANCER = load_breast_cancer(as_frame=True).frame[["mean texture", "mean radius", "mean symmetry", "target"]]


@pytest.fixture(scope="module")
def shared():
    with learnerapp.Session(CANCER, jobs=1) as session:
        yield session, session.study


@pytest.fixture
def session(shared):
    session, fresh = shared
    session.live.update(fresh)
    return session


def test_a_threshold_does_not_earn_a_tuned_model_the_score_of_another_point(session, tmp_path):
    number = session.tune("medium-knn", {"neighbors": [1, 25]})
    assert session.settings(number)["neighbors"] == 25
    session.set_threshold(number, 0.01)
    session.save(tmp_path / "a.lsession")
    with learnerapp.Session.open(tmp_path / "a.lsession", jobs=1) as reopened:
        card = reopened.study.card(number)
        held = card.result.validation.predictions
        accuracy = np.mean((held.scores[:, 0] >= 0.01) == (held.truth == 0))
        assert accuracy < 0.7
        assert card.score("accuracy") == pytest.approx(accuracy)
        assert best_of_all(reopened.study) is None
        assert len(headline(card.search)) == 1
        assert "threshold" in cut_short_note(card.search)
    session.set_threshold(number, None)
    assert len(headline(session.study.card(number).search)) == 3


def test_the_best_of_all_is_not_a_point_that_lost_a_search_for_another_metric(session):
    session.train("baseline")
    number = session.tune("medium-knn", {"neighbors": [15, 330]}, metric="specificity")
    raw = session.results().loc[number, "accuracy_raw"]
    assert raw < 0.8
    assert best_of_all(session.study).values["accuracy"] == pytest.approx(raw, abs=0.02)


def test_a_refined_search_scores_its_earlier_points_for_the_new_positive_class(session):
    number = session.tune("medium-knn", {"neighbors": [1, 20, 300]}, metric="f1")
    search = session.study.card(number).search
    cards.set_positive_class(session.live, "1")
    train(session.live, [tuning.add_search(session.live, search.base, refined(search), search)])
    session.live.wait()
    study, card = session.study, session.study.cards[-1]
    assert len(card.search.trials) > 3
    for trial in (*card.search.trials, card.search.untuned):
        held = card.search.predictions(study.problem, trial, study.decision(card))
        assert trial.score == pytest.approx(f1_score(held.truth, held.predicted, pos_label=1))


def test_training_scores_are_not_corrected_into_a_promise():
    with learnerapp.Session(CANCER, validation="none", jobs=1) as session:
        assert session.train("fine-knn")["accuracy"].item() == 1
        assert best_of_all(session.study) is None


def test_the_interval_of_another_metric_is_not_compared_with_the_baseline(session):
    number = session.tune("medium-knn", {"neighbors": [200, 210]}, metric="recall")
    card = session.study.card(number)
    assert card.search.corrected.low < 357 / 569 < card.search.corrected.high
    assert score_warnings(session.study, card) == []


def test_tuning_a_tuned_model_is_marked_as_optimistic(session):
    first = session.tune("medium-knn", {"neighbors": [5, 9]})
    second = session.tune(first, {"weight": ["equal"]})
    found = {n: [c.message.id for c in score_warnings(session.study, session.study.card(n))] for n in (first, second)}
    assert found == {first: [], second: ["optimistic-point"]}


def test_a_model_exported_right_after_a_new_threshold_carries_that_thresholds_scores(session):
    number, models = session.train("linear-discriminant").index[0], []
    cards.set_threshold(session.live, session.study.card(number), 0.0)
    retrain([(session.live, session.study.card(number))], models.append)
    session.live.wait()
    assert models[0].validation["accuracy"] == pytest.approx(212 / 569)


def test_the_test_rows_do_not_move_the_default_grid():
    frame, plans = CANCER[:60].assign(site=["u", "v", "w"] * 20), []
    for _spoiled in (False, True):
        with learnerapp.Session(frame, "mean radius", test=0.2) as session:
            study = session.study
        plans.append(tuning.default_plan(study, study.defaults.for_preset("medium-gaussian-svm")))
        rows = study.problem.split.test_rows
        frame.loc[rows, "site"] = [f"new {row}" for row in rows]
        frame.loc[rows, "mean radius"] *= 1000
    assert plans[0] == plans[1]
