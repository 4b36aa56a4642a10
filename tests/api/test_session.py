import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import learnerapp
from learnerapp.jobs import activity
from learnerapp.study.verdicts import judge


def named(bunch):
    return bunch.data.assign(label=bunch.target_names[bunch.target])


IRIS = named(load_iris(as_frame=True))
CANCER = named(load_breast_cancer(as_frame=True))
DIABETES = load_diabetes(as_frame=True, scaled=False).frame


@pytest.fixture(scope="module")
def cancer():
    with learnerapp.Session(CANCER, "label", test=0.2, seed=3) as session:
        yield session


def predictions(session, results):
    return session.study.card(results.index[-1]).result.validation.predictions


def verdicts(session, number):
    return {verdict.message.id for verdict in judge(session.study, session.study.card(number))}


def test_validation_test_and_retraining_match_scikit_learn(cancer):
    split = cancer.study.problem.split
    x, y = CANCER.drop(columns="label").to_numpy(), CANCER["label"].to_numpy(dtype=str)
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(7))
    results = cancer.train("medium-knn", neighbors=7)
    expected = cross_val_predict(peer, x[split.rows], y[split.rows], cv=PredefinedSplit(split.held_in[0]))
    assert results["accuracy"].item() == pytest.approx(np.mean(expected == y[split.rows]))
    tested = peer.fit(x[split.rows], y[split.rows]).score(x[split.test_rows], y[split.test_rows])
    assert cancer.test(results.index)["accuracy_test"].item() == pytest.approx(tested)
    predicted = cancer.predict(CANCER, results.index[0])
    np.testing.assert_allclose(predicted[["score_benign", "score_malignant"]], peer.fit(x, y).predict_proba(x))


def test_a_threshold_and_the_positive_class_change_the_metrics_and_the_saved_model(cancer, tmp_path):
    results = cancer.train("linear-discriminant")
    number, held = results.index[0], predictions(cancer, results)
    cancer.set_threshold(number, 0.01)
    assert cancer.results().loc[number, "recall"] == pytest.approx(np.mean(held.scores[held.truth == 1, 1] >= 0.01))
    assert cancer.results().loc[number, "recall"] > results["recall"].item()
    cancer.retrain(number).save(tmp_path / "model.lmodel")
    predicted = learnerapp.load_model(tmp_path / "model.lmodel").predict(CANCER)
    assert ((predicted["predicted_label"] == "malignant") == (predicted["score_malignant"] >= 0.01)).all()


def test_costs_and_balancing_move_predictions_towards_the_class_that_matters():
    with learnerapp.Session(CANCER[["mean texture", "mean symmetry", "label"]]) as session:
        models = ["logistic-regression", "linear-svm"]
        plain, balanced = session.train(models), session.train(models, balance=True)
        session.set_options(costs=[[0, 1], [10, 0]])
        costed = session.train(models)
        held = predictions(session, costed)
    assert (balanced["recall"].to_numpy() > plain["recall"].to_numpy() + 0.1).all()
    assert (costed["recall"].to_numpy() > balanced["recall"].to_numpy() + 0.1).all()
    assert costed["total_cost"].iloc[-1] == np.sum((held.predicted != held.truth) * np.where(held.truth, 10, 1))


@pytest.mark.parametrize("validation", ["kfold:4", "repeated:3x2", "holdout:0.3", "loo", "time", "group:site", "none"])
def test_every_scheme_scores_each_fold_with_a_model_of_its_training_rows(validation):
    frame = DIABETES[:60].assign(site=np.arange(60) % 7).rename(columns={"target": "y"})
    x, y = frame[["bmi", "bp"]].to_numpy(), frame["y"].to_numpy()
    with learnerapp.Session(frame, "y", predictors=["bmi", "bp"], validation=validation, jobs=1) as session:
        held, split = predictions(session, session.train("linear")), session.study.problem.split
    for fold in range(split.folds):
        training, rows = split.fold(fold)
        assert held.rows[held.folds == fold].tolist() == rows.tolist()
        expected = LinearRegression().fit(x[training], y[training]).predict(x[rows])
        np.testing.assert_allclose(held.predicted[held.folds == fold], expected)


def test_near_copies_of_one_subject_score_chance_under_grouped_validation():
    random = np.random.default_rng(0)
    subjects = np.repeat(np.arange(20), 10)
    frame = pd.DataFrame(random.normal(size=(20, 8))[subjects] + 0.01 * random.normal(size=(200, 8))).add_prefix("x")
    frame = frame.assign(subject=[f"S{subject}" for subject in subjects], y=np.where(subjects % 2, "a", "b"))
    with learnerapp.Session(frame, "y", validation="group:subject", jobs=1) as session:
        assert session.train("fine-knn")["accuracy"].item() < 0.7


def test_the_numbers_do_not_depend_on_the_number_of_workers():
    scores = []
    for jobs in (1, 3):
        with learnerapp.Session(IRIS, jobs=jobs) as session:
            assert set(session.train("all")["status"]) == {"trained"}
            scores.append([card.result.validation.predictions.scores for card in session.study.cards])
    np.testing.assert_array_equal(*scores)


def test_the_summary_names_overfitting_underfitting_and_a_model_no_better_than_guessing():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(200, 4))).add_prefix("x")
    with learnerapp.Session(frame.assign(y=["rare"] * 10 + ["usual"] * 190), jobs=1) as session:
        fine, coarse = session.train(["fine-knn", "coarse-knn"]).index
        assert session.results()["accuracy"].iloc[0] == 0.95
        assert {"overfits", "no-better-than-baseline"} <= verdicts(session, fine)
        # On noise no model is really ahead, so none is told to be more flexible.
        assert {"weak", "no-better-than-baseline"} <= verdicts(session, coarse)


def test_the_summary_tells_a_real_gap_from_noise():
    with learnerapp.Session(IRIS, jobs=1) as session:
        best, close, poor = session.train(["linear-discriminant", "gaussian-naive-bayes", "coarse-knn"]).index
        assert verdicts(session, best) == {"fits", "best"}
        assert "tied-with-best" in verdicts(session, close)
        assert {"underfits", "behind-best"} <= verdicts(session, poor)


def test_a_test_table_is_scored_and_joins_the_final_fit():
    test = IRIS[::3].copy()
    test.loc[0, "label"] = "new species"
    with learnerapp.Session(IRIS.drop(test.index), test=test, jobs=1) as session:
        number = session.train("fine-knn").index[0]
        held = session.test(number)
        assert session.study.card(number).tests["external"].predictions.truth[0] == -1
        assert 0.85 < held["accuracy_test"].item() <= 49 / 50
        assert session.retrain(number).record.rows == 149


def test_a_long_wait_is_announced_once_as_the_work_starts(caplog, monkeypatch):
    with learnerapp.Session(IRIS) as session:
        session.train("fine-tree")
        assert "about" not in caplog.text
        monkeypatch.setattr(activity, "LONG_WAIT", 0)
        session.train("fine-gaussian-svm")
        session.rank("nca")
        session.tune("fine-tree")
        session.retrain()
    said = [message.partition(" (about ")[0] for message in caplog.messages if " (about " in message]
    assert said == ["Training models", "Ranking predictors", "Tuning", "Retraining on all data"]


def test_predictions_keep_the_frame_and_need_only_the_selected_predictors(caplog):
    with learnerapp.Session(IRIS, jobs=1) as session:
        session.set_options(select="anova", top=2)
        model = session.retrain(session.train("fine-tree").index[0])
    assert model.predictors == ["petal length (cm)", "petal width (cm)"]
    new = pd.DataFrame({"PETAL WIDTH (CM)": [0.2, 2.3], "petal length (cm)": ["1.4", "--"]}, index=["a", "b"])
    predicted = model.predict(new)
    pd.testing.assert_frame_equal(predicted[new.columns], new)
    assert predicted.loc["a", ["predicted_label", "notes"]].tolist() == ["setosa", ""]
    assert "petal length (cm)" in predicted.loc["b", "notes"]
    with pytest.raises(learnerapp.LearnerError, match="petal length"):
        model.predict(new.iloc[:, :1])
    model.predict(IRIS, {"petal lenght": "sepal length (cm)"})
    assert "did nothing: petal lenght" in caplog.text
    assert "are not a test" in caplog.text


def test_a_saved_session_reopens_with_its_results_and_goes_on(cancer, tmp_path):
    cancer.train("coarse-tree")
    cancer.save(tmp_path / "会话 1.lsession")
    with learnerapp.Session.open(tmp_path / "会话 1.lsession", jobs=1) as reopened:
        pd.testing.assert_frame_equal(reopened.results(), cancer.results())
        assert reopened.train("coarse-tree")["accuracy"].item() == cancer.results()["accuracy"].iloc[-1]


def test_an_unguarded_script_runs_once_and_never_imports_qt(tmp_path):
    script = tmp_path / "脚本.py"
    script.write_text(
        "import sys, learnerapp, pandas as pd\n"
        "print('started')\n"
        "frame = pd.DataFrame({'a': [i % 7 + 0.5 for i in range(40)], 'b': [i * i % 11 + 0.5 for i in range(40)]})\n"
        "frame['y'] = frame['a'] > 3\n"
        "print(learnerapp.rank(frame, response='y', method='relieff').index[0])\n"
        "print(learnerapp.Session(frame, 'y').train('fine-tree')['accuracy'].item())\n"
        "learnerapp.FeatureRanker\n"
        "print('PySide6' in sys.modules)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["started", "a", "1.0", "False"]


def test_the_final_model_knows_the_range_of_the_test_table_that_it_learned_from():
    frame = pd.DataFrame({"heat": np.arange(40) + 0.5, "size": np.sqrt(np.arange(40))})
    with learnerapp.Session(frame[:10], test=frame[10:], jobs=1) as session:
        session.train("linear")
        notes = session.predict(pd.DataFrame({"heat": [35, 300]}))["notes"]
    assert notes[0] == ""
    assert "0.5 to 39.5" in notes[1]
