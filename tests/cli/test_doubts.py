"""Repairs and questions, from the command line and from Python."""

import runpy

import numpy as np
import pandas as pd
import pytest

import learnerapp
from learnerapp.export.script import write_script
from tests.data.test_related_rows import replicates


@pytest.fixture
def layers(tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"pH": random.normal(7, 1, 24).round(2), "层 数": np.arange(1, 25)})
    frame["note"] = ["<0.5", *random.normal(3, 1, 23).round(2)]
    frame.assign(y=(3 * frame["层 数"] + random.normal(size=24)).round(2)).to_csv(tmp_path / "layers.csv", index=False)
    return tmp_path / "layers.csv"


def test_a_question_stops_training_but_not_inspecting(command, layers):
    refusal = command("train", layers, "--models", "linear", status=2).err
    assert "层 数" in refusal
    assert "--answer counts-rows=measurement" in refusal
    (question,) = command("inspect", layers, "--json")["questions"]
    assert (question["column"], question["choices"]) == ("层 数", ["measurement", "row-number"])
    assert "--answer counts-rows=row-number" in command("inspect", layers).out
    command("cluster", layers, status=2)
    assert command("cluster", layers, "--json", "--answer", "counts-rows=row-number")["columns"] == ["pH", "note", "y"]
    with learnerapp.Session(layers, answers={"counts-rows": "measurement"}, jobs=1) as session:
        assert session.train("linear")["r2"].iloc[-1] > 0.99


def test_nothing_is_said_of_unused_columns_but_an_idle_answer_is_named(command, layers):
    def notices(*options):
        return " ".join(command("inspect", layers, "--json", *options)["notices"])

    assert "note" in notices()
    assert notices("--exclude", "note,层 数") == ""
    assert "count-rows" in notices("--answer", "count-rows=measurement")
    assert "counts-rows" not in notices("--answer", "counts-rows=measurement")


@pytest.mark.parametrize("steps", [None, [{"step": "formula", "name": "m0", "formula": "[m0] * 2"}]])
@pytest.mark.parametrize(("answers", "low", "high"), [({}, 0.3, 0.7), ({"related-rows": "off"}, 0.9, 1)])
def test_random_labels_score_by_chance_in_the_session_its_file_and_its_script(tmp_path, steps, answers, low, high):
    frame, sample = replicates(60)
    frame.insert(0, "Vial", [f"V{number}" for number in sample])
    with learnerapp.Session(frame, exclude="Vial", steps=steps, answers=answers, test=0.2, jobs=1) as session:
        number = session.train("fine-knn").index[-1]
        assert low <= session.results().loc[number, "accuracy"] <= high
        session.save(tmp_path / "a.lsession")
    with learnerapp.Session.open(tmp_path / "a.lsession", jobs=1) as opened:
        study = opened.study
    assert (study.answers, study.setup.group_column) == (answers, "" if answers else "Vial")
    write_script(study, study.card(number), tmp_path / "again.py")
    with runpy.run_path(str(tmp_path / "again.py"))["session"] as again:
        assert again.study.answers == answers
        np.testing.assert_array_equal(again.study.problem.split.held_in, study.problem.split.held_in)
        np.testing.assert_array_equal(again.study.problem.split.units, study.problem.split.units)


def test_a_model_keeps_its_answers_and_the_report_states_them_and_the_groups(command, tmp_path):
    vial = np.repeat(np.arange(30), 3)
    lead = 1000 + 97 * vial
    columns = {"Vial": [f"V{number}" for number in vial], "lead": [f"{number:,}" for number in lead], "y": 2 * lead}
    pd.DataFrame(columns).to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / "new.csv").write_text('lead\n"1,500"\n')
    model, session, page = (tmp_path / name for name in ("a.lmodel", "a.lsession", "a.html"))
    options = ("--models", "linear", "--answer", "decimal=comma", "--export", model, "--save", session, "--jobs", 1)
    command("train", tmp_path / "a.csv", *options)
    command("predict", model, tmp_path / "new.csv", "--output", tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["predicted_y"].tolist() == pytest.approx([3000])
    command("report", session, "--output", page)
    assert all(text in page.read_text("utf-8") for text in ("grouped by Vial", "Your answer"))
