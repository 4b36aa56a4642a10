"""Several --test options, the files of predictions, and `describe`."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from learnerapp import load_model
from tests.explore.test_description import cohort


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(("trial", "north", "south")):
        cohort(60 - 20 * seed, seed=seed).to_csv(f"{name}.csv", index=False)
    return "trial.csv", "--jobs", 1, "--test", 0.2, "--test", "north.csv", "--external", "Mayo=south.csv"


def test_train_scores_every_set_and_saves_the_predictions_behind_the_scores(command, files):
    outputs = "--held-out", "held.csv", "--test-predictions", "Mayo=mayo.csv", "--export", "m.lmodel"
    (model,) = command("train", *files, "--models", "logistic-regression", *outputs, "--json")["models"]
    assert list(model["tests"]) == ["test", "north", "Mayo"] and model["test"] == model["tests"]["test"]
    held, mayo = pd.read_csv("held.csv"), pd.read_csv("mayo.csv")
    assert list(held)[5:] == ["set", "fold", "predicted_outcome", "score_alive", "score_died"]
    pd.testing.assert_frame_equal(held.iloc[:, :5], pd.read_csv("trial.csv"))
    for rows, scores in ((held.dropna(subset="fold"), model["validation"]), (mayo, model["tests"]["Mayo"])):
        assert np.mean(rows.predicted_outcome == rows.outcome) == pytest.approx(scores["accuracy"])
        assert roc_auc_score(rows.outcome == "died", rows.score_died) == pytest.approx(scores["auc"])
    assert load_model("m.lmodel").record.rows == 60 + 40


def test_several_responses_share_one_file_and_a_search_saves_its_winner(command, files):
    both = "--response", "age", "--response", "outcome"
    command("train", *files[:3], *both, "--models", "coarse-tree", "--held-out", "both.csv")
    assert list(pd.read_csv("both.csv"))[5:8] == ["fold", "predicted_age", "predicted_outcome"]
    found = command(
        "tune", *files[:3], "--model", "fine-knn", "--grid", "neighbors=1,9", "--held-out", "k.csv", "--json"
    )
    held = pd.read_csv("k.csv")
    expected = found["best"]["validation"] if found["helped"] else found["untuned"]
    assert np.mean(held.predicted_outcome == held.outcome) == pytest.approx(expected["accuracy"])


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--test", "0.3"], "only one test share"),
        (["--test-predictions", "p.csv"], "test, north, Mayo"),
        (["--held-out", "north.csv"], "north.csv"),
        (["--held-out", "p.csv", "--test-predictions", "north=p.csv"], "of their own"),
        (["--held-out", "p.csv", "--validation", "none"], "no rows are held out"),
    ],
)
def test_mistakes_are_refused_before_training(command, files, more, cause):
    assert cause in command("train", *more, *files, status=2).err
    assert len(pd.read_csv("north.csv")) == 40


def test_describe_by_set(command, files):
    found = command("describe", *files, "--by", "set", "--summary", "mean", "--output", "table.csv", "--json")
    assert [group["rows"] for group in found["groups"]] == [48, 12, 40, 20]
    assert found["columns"][0]["groups"][3]["mean"] == pytest.approx(pd.read_csv("south.csv").age.mean())
    assert "Mayo (n = 20)" in pd.read_csv("table.csv")
