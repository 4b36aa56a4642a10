"""One metric says what "best" means, everywhere."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score

import learnerapp
from learnerapp.study.revision import Change, carried, revised
from learnerapp.study.verdicts import best_of_all, describe_best_of_all, judge
from tests.export.reports.reading import methods_text


def lopsided(rows=300):
    random = np.random.default_rng(0)
    sick = np.arange(rows) % 10 == 0
    frame = pd.DataFrame(random.normal(size=(rows, 2)) + 0.7 * sick[:, None], columns=["a", "b"])
    return frame.assign(y=np.where(sick, "sick", "well"))


def test_the_metric_picks_the_model_that_is_searched_reported_saved_and_exported(tmp_path):
    with learnerapp.Session(lopsided(), jobs=1) as session:
        plain, balanced = (session.train("logistic-regression", balance=on).index[0] for on in (False, True))
        assert session.study.best().number != balanced
        session.set_metric("balanced-accuracy")
        study, best = session.study, session.study.best()
        held = best.result.validation.predictions
        score = balanced_accuracy_score(held.truth, held.predicted)
        assert best.number == balanced
        assert best_of_all(study).values["balanced_accuracy"] == pytest.approx(score, abs=0.02)
        assert "Balanced accuracy" in describe_best_of_all(study, best_of_all(study))
        assert "The best validation balanced accuracy" in methods_text(study, best)
        for number in (plain, balanced):
            assert all("Balanced accuracy" in str(verdict.message) for verdict in judge(study, study.card(number)))
        model = session.retrain().record
        assert (model.recipe.settings["balance"], model.metric.id) == (True, "balanced_accuracy")
        assert "balanced_accuracy" in session.trials(session.tune("medium-knn", {"neighbors": [1, 3]}))
        session.save(tmp_path / "a.lsession")
    with learnerapp.Session.open(tmp_path / "a.lsession") as reopened:
        assert reopened.study.best().number == balanced
        [changed] = carried(revised([reopened.study], Change(predictors={"a": False})), [reopened.study])
        assert changed.metric.id == "balanced_accuracy"


def test_each_response_takes_the_metric_of_its_task():
    with learnerapp.Session(lopsided(), ["y", "a"], metric=["mae", "auc"]) as session:
        assert [live.study.metric.id for live in session.lives] == ["auc", "mae"]
        session["a"].set_metric("r2")
        assert [live.study.metric.id for live in session.lives] == ["auc", "r2"]


@pytest.mark.parametrize(("metric", "cause"), [("mape", "percentage of 0"), ("auc", "no metric named")])
def test_a_metric_that_cannot_judge_the_response_is_refused(metric, cause):
    with pytest.raises(learnerapp.LearnerError, match=cause):
        learnerapp.Session(lopsided().round(1), "a", metric=metric)
