"""Thresholds, intervals and paired tests, from the command line through to the saved session and model."""

import pytest
from sklearn.metrics import brier_score_loss, fbeta_score, recall_score

from learnerapp import Session, load_model
from tests.gui.test_evidence import patients


def test_a_chosen_threshold_serves_the_test_rows_and_the_exported_model(command, tmp_path):
    table, other, model, saved = (tmp_path / name for name in ("a.csv", "other.csv", "m.lmodel", "s.lsession"))
    patients(0, 160).to_csv(table, index=False)
    patients(1, 80).to_csv(other, index=False)
    both = "logistic-regression,linear-svm"
    result = command(
        *("train", table, "--models", both, "--compare", both, "--test", other, "--threshold", "youden", "--beta", 3),
        *("--metric", "brier", "--export", model, "--save", saved, "--jobs", 1, "--json"),
    )
    logistic, svm = result["models"]
    assert (result["best"], svm["validation"]["brier"]) == ("logistic-regression", None)
    assert svm["intervals"]["brier"] == [None, None]
    [(name, limits)] = logistic["test_intervals"].items()
    for id in ("auc", "brier", "log_loss", "calibration_slope", "calibration_intercept"):
        assert logistic["intervals"][id][0] < logistic["validation"][id] < logistic["intervals"][id][1]
        assert limits[id][0] < logistic["test"][id] < limits[id][1]

    predicted = load_model(model).predict(patients(2, 300))
    assert (predicted["predicted_state"] == "ill").equals(predicted["score_ill"] >= logistic["threshold"])

    with Session.open(saved, jobs=1) as session:
        card = session.study.card(logistic["number"])
        test = card.tests[name].predictions
        ill, risks = test.truth == session.study.positive, test.scores[:, session.study.positive]
        assert logistic["test"]["recall"] == pytest.approx(recall_score(ill, risks >= logistic["threshold"]))
        assert logistic["test"]["f_beta"] == pytest.approx(fbeta_score(ill, risks >= logistic["threshold"], beta=3))
        assert logistic["test"]["brier"] == pytest.approx(brier_score_loss(ill, risks))
        assert card.scores == pytest.approx(logistic["validation"])
        assert session.intervals(on=name).loc["auc"].tolist() == [logistic["test"]["auc"], *limits["auc"]]
        compared = session.compare_models(card.number, svm["number"], on=name, metrics="auc")
        assert compared.loc["auc"].to_dict() == result["comparison"][name]["auc"]
        assert session.set_threshold(card.number, "sensitivity:0.99") < logistic["threshold"]


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        (("--threshold", "youden"), "exactly two classes"),
        (("--threshold", "high"), "must be a number"),
        (("--compare", "fine-tree"), "two models"),
        (("--compare", "fine-tree,finest"), "finest"),
        (("--beta", "0"), "Beta"),
    ],
)
def test_mistakes_are_told_before_training(command, tmp_path, option, complaint):
    patients(0, 40).to_csv(tmp_path / "a.csv", index=False)
    assert complaint in command("train", tmp_path / "a.csv", "--response", "age", *option, status=2).err
