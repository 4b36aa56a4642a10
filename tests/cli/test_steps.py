import json

import numpy as np
import pandas as pd

from learnerapp import tidy
from tests.api.test_steps import STEPS, labelled


def test_steps_and_several_responses_from_the_table_to_the_report(command, tmp_path):
    table, new, steps = (tmp_path / name for name in ("mixes.csv", "new.csv", "steps.json"))
    labelled(90, 0).to_csv(table, index=False)
    labelled(30, 1).to_csv(new, index=False)
    steps.write_text(json.dumps(STEPS))
    given = (table, "--steps", steps)

    command("tidy", *given, "--output", tmp_path / "tidy.csv")
    expected = tidy(labelled(90, 0), STEPS).select_dtypes(float)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "tidy.csv")[expected.columns], expected, check_dtype=False)
    assert command("inspect", *given, "--json")["steps"] == STEPS

    model, session = tmp_path / "a.lmodel", tmp_path / "a.lsession"
    options = ("--response", "strength", "--response", "wet", "--exclude", "old", "--models", "linear,fine-tree")
    trained = command("train", *given, *options, "--export", model, "--save", session, "--json")
    assert [(name, own["best"]) for name, own in trained["responses"].items()] == [
        ("strength", "linear"),
        ("wet", "fine-tree"),
    ]
    assert trained["responses"]["strength"]["models"][0]["validation"]["rmse"] < 0.2
    assert command("train", *given, *options).out.strip().splitlines()[-1].split()[:2] == ["wet", str(len(expected))]

    for more in ((), ("--steps", steps)):
        scores = command("predict", model, new, "--output", tmp_path / "out.csv", "--json", *more)
        predicted = pd.read_csv(tmp_path / "out.csv")
        assert list(scores["tests"]) == ["strength", "wet"]
        np.testing.assert_allclose(predicted.predicted_strength, labelled(30, 1).strength, atol=0.5)

    command("report", session, "--output", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "ratio was calculated as [cement] / [water]" in report and "Predicting wet" in report
