"""Test files beside a test share, by clicking: scores, plots, predictions, the description, and Undo."""

import pandas as pd
from PySide6.QtWidgets import QApplication

from learnerapp.gui.dialogs import sets
from learnerapp.session import cards
from tests.explore.test_description import cohort


def test_test_files_come_and_go_while_the_models_stay_trained(robot, begin, tmp_path):
    session = begin(cohort(), test_share=0.2)
    cards.delete(session, [card.number for card in session.study.cards[1:]])
    robot.press("train-all")
    robot.settle()
    result = session.card.result
    for rows, name in ((30, "north"), (20, "south")):
        cohort(rows, seed=rows).to_csv(tmp_path / f"{name}.csv", index=False)
        robot.press("test-file")
        robot.choose_file(tmp_path / f"{name}.csv")
        dialog = robot.find(sets.TestFileDialog)
        robot.wait_until(dialog.ok.isEnabled, "the file")
        robot.click(dialog.ok)
        robot.press("test-all")
        robot.settle()
    robot.press("show-confusion-test")
    for name, rows in (("Internal test", 18), ("north", 30), ("south", 20)):
        robot.choose(robot.panel("confusion-test").sets.fields[":set"], name)
        chart = robot.panel("confusion-test").figure.chart
        assert name in chart.subtitle and len(chart.marks[0].rows) == rows

    robot.panel("confusion-test").figure.add_to_report()
    robot.context.open_panel("summary")
    scores = robot.panel("summary").scores
    robot.click(scores.tabs, scores.tabs.tabRect(1).center())
    robot.choose(scores.set_chooser, "north")
    robot.settle()
    recalls = sorted(cell.text for cell in scores.classes.model().grid[2][1:])
    assert recalls[0].startswith("0.0% (0.0–") and recalls[1].startswith("100.0% (")

    robot.press("show-held-out")
    panel = robot.panel("held-out")
    robot.choose(panel.form.fields["set"], "north")
    robot.click(robot.panel("held-out").table.save_button)
    robot.choose_file(tmp_path / "saved.csv")
    robot.settle()
    assert pd.read_csv(tmp_path / "saved.csv").shape == (30, 8)

    robot.press("test-sets")
    dialog, tests = robot.find(sets.TestSetsDialog), session.card.tests
    robot.click(dialog.lines["north"].remove)
    robot.click(dialog.lines["south"].in_final)
    assert "learns from 90 rows" in dialog.about.text()
    robot.enter(dialog.lines["south"].name, "Validation")
    robot.click(dialog.ok)
    assert "taken" in dialog.error.text()
    robot.enter(dialog.lines["south"].name, "Mayo")
    robot.click(dialog.ok)
    assert session.card.tests == {"test": tests["test"], "Mayo": tests["south"]}
    assert [item.figure.set for item in session.study.report if item.figure] == ["Mayo"]

    robot.press("show-description")
    robot.choose(robot.panel("description").form.fields["by"], "Data set")
    robot.click(robot.panel("description").table.copy_button)
    assert "\tMayo (n = 20)\t" in QApplication.clipboard().text()
    robot.press("undo")
    assert (session.card.result, session.card.tests) == (result, tests)
    assert "north (n = 30)" in robot.panel("description").table.table.names
