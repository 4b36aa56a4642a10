"""The Optimize panel, and the intervals of the Predict panel."""

import json

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from learnerapp.gui.widgets.input_ranges import FIXED, HIGH, LOW
from tests.gui.sessions import begin_with, select_preset


def editor_at(robot, table, row, column):
    robot.click(table.viewport(), table.visualRect(table.model().index(row, column)).center())
    return table.indexWidget(table.currentIndex())


def test_from_a_goal_to_saved_candidates_and_intervals(robot, tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(0, 10, (120, 3)), columns=["heat", "time", "salt"]).round(2)
    frame["metal"] = random.choice(["iron", "tin", "zinc"], 120)
    frame["y"] = 20 + frame.iloc[:, :3] @ [1, 2, 3] + frame["metal"].map({"iron": 0, "tin": 3, "zinc": 6})
    begin_with(robot, frame.assign(y=frame["y"] + random.normal(0, 0.1, 120)), "y", models=("linear",))
    select_preset(robot, "linear")
    robot.press("show-optimize")
    robot.settle()
    panel = robot.panel("optimize")
    optimizer, table = panel.optimizer, panel.optimizer.inputs
    for label in ("iron", "tin"):
        robot.choose(editor_at(robot, table, 3, LOW), label)
    QTest.keyClicks(editor_at(robot, table, 2, FIXED), "5")
    robot.click(optimizer.conditions)
    QTest.keyClicks(optimizer.conditions, "[heat] + [time] = 9")
    QTest.keyClick(optimizer.conditions, Qt.Key.Key_Return)
    QTest.keyClicks(optimizer.conditions, "[heat] > 1")
    # Still in its editor when the button is pressed.
    QTest.keyClicks(editor_at(robot, table, 1, HIGH), "6")
    robot.click(optimizer.search_button)
    robot.click(optimizer.stage.button)
    robot.settle()
    assert optimizer.found is None and "cancelled" in optimizer.stage.message.text()
    robot.click(optimizer.stage.button)
    robot.settle()
    shown = optimizer.results.table
    assert [column.text(0) for column in shown.columns[2:]] == ["3", "6", "5", "tin"]
    assert shown.columns[0].values[0] == pytest.approx(53, abs=0.1) and shown.names[1] == "95% interval"
    about = optimizer.results.headerData(1, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    assert "lower_" in about and "upper_" in about
    robot.click(optimizer.save_button)
    robot.choose_file(tmp_path / "best.csv")
    robot.settle()
    assert pd.read_csv(tmp_path / "best.csv")["upper_y"][0] == pytest.approx(53.2, abs=0.15)

    goal, state = optimizer.goal, json.loads(json.dumps(panel.state()))
    robot.click(optimizer.reset_button)
    assert not (optimizer.goal.fixed or optimizer.goal.constraints or optimizer.save_button.isEnabled())
    panel.restore({key: [{"odd": 1}] for key in state} | {"constraints": 3})
    panel.restore(state)
    assert optimizer.goal == goal
    optimizer.conditions.setPlainText("[heat] > 50")
    robot.click(optimizer.search_button)
    robot.settle()
    assert "still breaks: [heat] > 50" in optimizer.stage.message.text()

    robot.press("predict")
    robot.choose_file(tmp_path / "best.csv")
    robot.settle()
    predictor = robot.panel("predict").predictor
    wide = predictor.prediction.answers[0][2].values
    robot.choose(predictor.level, "50%")
    robot.settle()
    assert (predictor.prediction.answers[0][2].values < wide).all()
