"""Questions, repairs and notices: before a session starts, and in one that is running."""

import os

import numpy as np
import pandas as pd

from learnerapp.gui.dialogs.notices import NoticesDialog
from learnerapp.gui.dialogs.questions import QuestionsDialog
from learnerapp.gui.documents import open_path
from learnerapp.gui.status_bar import StatusBar
from learnerapp.gui.steps.session_steps import session_steps
from learnerapp.study.revision import Change
from tests.data.test_related_rows import replicates
from tests.gui.stepping import data_panel
from tests.gui.test_importing import settled_dialog, start, tick

RANDOM = np.random.default_rng(3)


def imported(robot, path, frame):
    frame.to_csv(path, index=False)
    open_path(robot.context, path)
    return settled_dialog(robot)


def choose(robot, findings, answer):
    robot.click(findings.option(answer))
    robot.settle()


def coatings():
    """Its layers count the rows, and its masses can be read in two ways."""
    layers = np.arange(1, 31)
    frame = pd.DataFrame({"ID": layers + 500, "layers": layers, "pH": RANDOM.integers(3, 9, 30)})
    frame["mass"] = [f"{number // 1000},{number % 1000:03}" for number in RANDOM.integers(1000, 9000, 30)]
    return frame.assign(gloss=2 * layers + RANDOM.integers(3, size=30), y=5 * layers + RANDOM.integers(9, size=30))


def test_questions_come_first_and_hold_the_start_until_they_are_answered(robot, tmp_path):
    frame = coatings()
    dialog = imported(robot, tmp_path / "coatings.csv", frame)
    findings = dialog.notices
    assert [name in text for name, text in zip(("mass", "layers", "ID"), findings.texts, strict=True)] == [True] * 3
    choose(robot, findings, "counts-rows=measurement")
    assert not dialog.ok.isEnabled()
    choose(robot, findings, "decimal=comma")
    assert dialog.ok.isEnabled()
    assert any("Most closely" in text and "gloss (1.00)" in text for text in findings.texts)
    choose(robot, findings, "identifier:ID=off")
    assert "ID" in dialog.columns.model.ticked
    choose(robot, findings, "identifier:ID=on")
    study = start(robot, dialog)
    assert study.dataset.names == ("layers", "pH", "mass", "gloss")
    assert study.table.column("mass").values.tolist() == [float(text.replace(",", ".")) for text in frame["mass"]]


def test_an_unused_column_is_asked_about_only_once_a_change_brings_it_in(robot, tmp_path):
    frame, path = coatings().drop(columns=["ID", "layers"]), tmp_path / "coatings.csv"
    dialog = imported(robot, path, frame)
    tick(robot, dialog.columns, 1)
    assert not any("mass" in text for text in dialog.notices.texts)
    start(robot, dialog)
    session_steps(robot.context).change_roles(lambda responses: Change(predictors={"mass": True}))
    asking = robot.find(QuestionsDialog)
    assert ("mass" in robot.context.study.dataset.names, asking.ok.isEnabled()) == (False, False)
    choose(robot, asking.findings, "decimal=point")
    study = start(robot, asking)
    assert study.dataset.x[:, 1].tolist() == [float(text.replace(",", "")) for text in frame["mass"]]

    os.utime(path, (0, 0))
    session_steps(robot.context).answer("decimal", "comma").on_error = (refusals := []).append
    robot.settle()
    assert ([error.message.id for error in refusals], robot.context.study.table) == (["import-again"], study.table)


def test_a_repair_is_turned_off_in_the_list_of_steps_and_on_again_in_notices(robot, begin):
    frame, sample = replicates()
    frame.insert(0, "Vial", [f"V{number}" for number in sample])
    frame.loc[[4, 50, 90], "m1"] = -999
    begin(frame)
    assert "grouped by Vial" in robot.window.findChild(StatusBar).facts.text()
    for place, id in ((1, "related-rows"), (0, "code:-999")):
        steps = data_panel(robot).steps
        steps.list.setCurrentRow(place)
        robot.click(steps.tools["remove"])
        robot.settle()
        assert robot.context.study.answers[id] == "off"
    study = robot.context.study
    assert (study.setup.groups, study.dataset.names[0], study.dataset.x.min()) == (None, "Vial", -999)
    robot.click(robot.window.findChild(StatusBar).notices)
    choose(robot, robot.find(NoticesDialog).findings, "related-rows=on")
    assert len(np.unique(robot.context.study.problem.split.units)) == 40
