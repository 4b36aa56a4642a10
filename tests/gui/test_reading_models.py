"""The equation, one row explained, the report and About, through the real window."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication

from learnerapp.gui.dialogs.about import AboutDialog
from learnerapp.session import cards
from learnerapp.session.training import train
from tests.export.spreadsheet import calculated


def trained(robot, preset):
    session = robot.context.session
    train(session, cards.add_presets(session, [preset]))
    robot.settle()


def opened(robot, id, argument=None):
    robot.context.open_panel(id, argument)
    return robot.panel(id)


def type_value(robot, panel, predictor, text):
    panel.form.row.setData(panel.form.row.index(predictor, 1), text)
    robot.settle()


def test_the_equation_and_one_row_follow_the_retrained_model(robot, begin, tmp_path):
    x = np.random.default_rng(0).normal(size=(60, 3))
    y = 5 + x @ [2, -1, 0.5]
    design = np.column_stack([np.ones(60), x[:, :2]])
    session = begin(pd.DataFrame({"温度": x[:, 0], "dose": x[:, 1], "yield": y}), test_share=0.25)
    trained(robot, "linear")
    panel, rows = opened(robot, "equation"), session.study.problem.split.rows
    assert "45 rows that are not test rows" in panel.fit.text()
    assert panel.coefficients.model.table.column("Estimate").values == pytest.approx(
        np.linalg.lstsq(design[rows], y[rows])[0]
    )
    robot.click(panel.retrain_button)
    robot.settle()
    expected = np.linalg.lstsq(design, y)[0]
    assert "test rows included" in panel.fit.text()
    assert panel.coefficients.model.table.column("Estimate").values == pytest.approx(expected)
    robot.click(panel.coefficients.copy_button)
    robot.settle()
    assert QApplication.clipboard().text().startswith("Term\tEstimate\tStandard error")
    robot.bring_to_front(panel.tabs, panel.excel)
    robot.click(panel.excel_button)
    robot.choose_file(tmp_path / "formula.xlsx")
    robot.settle()
    *inputs, formula = (cell.value for cell in openpyxl.load_workbook(tmp_path / "formula.xlsx").active[2])
    assert calculated(inputs, [formula])[-1] == pytest.approx(design[0] @ expected)

    one = opened(robot, "one-row", (4, ""))

    def predicted():
        return pytest.approx(float(one.prediction.text().split(": ")[1]), rel=1e-3)

    assert (one.number.value(), design[4] @ expected) == (5, predicted())
    low, high = map(float, one.sureness.text().removeprefix("95% prediction interval: ").split(" to "))
    assert low < design[4] @ expected < high
    type_value(robot, one, 0, "10")
    assert expected @ [1, 10, x[4, 1]] == predicted()
    assert "far outside" in one.notes.texts[0]
    robot.click(one.reset_button)
    robot.settle()
    assert design[4] @ expected == predicted()
    robot.click(one.blank_button)
    assert "Type the row's values" in one.stage.message.text()
    type_value(robot, one, 1, "1")
    assert expected @ [1, np.median(x[:, 0]), 1] == predicted()

    robot.press("report")
    robot.choose_file(tmp_path / "报告.html")
    robot.settle()
    # A paper shows the fit that was tested.
    assert "fitted on all 45 training observations" in (tmp_path / "报告.html").read_text(encoding="utf-8")


def test_a_tree_has_rules_and_each_class_can_be_explained(robot, begin):
    session = begin()
    trained(robot, "fine-knn")
    panel = opened(robot, "equation")
    assert "has no equation" in panel.stage.message.text()
    trained(robot, "coarse-tree")
    assert panel.tabs.currentWidget() is panel.rules
    assert panel.rules.text.startswith("If ")
    robot.click(panel.drawing_button)
    assert "fitted on all 150 rows" in panel.fit.text()
    assert "Fitted on 150 rows" in robot.panel("tree").figure.chart.footnote

    one, classes = opened(robot, "one-row"), session.study.dataset.classes
    assert one.prediction.text().endswith(classes[0])
    one.number.setValue(150)
    robot.settle()
    assert one.prediction.text().endswith(classes[2])
    robot.choose(one.explained_class, classes[1])
    assert classes[1] in one.figure.chart.x.label
    cards.delete(session, [card.number for card in session.study.cards])
    robot.settle()
    assert "Select a trained model" in one.stage.message.text()


def test_one_row_has_its_possible_classes_and_is_noted_if_unusual(robot, begin):
    classes = begin().study.dataset.classes
    trained(robot, "linear-discriminant")
    one = opened(robot, "one-row")
    assert one.sureness.text().endswith(f"at 95%: {classes[0]}") and not one.notes.texts
    # A petal of the shortest kind, and of the widest.
    type_value(robot, one, 3, "2.5")
    assert "unlike the training rows" in one.notes.texts[0]


def test_about_lists_the_licenses(robot):
    robot.window.central.commands["about"].trigger()
    about = robot.find(AboutDialog)
    robot.settle()
    assert str(robot.window.errors.path) in about.log.text()
    robot.choose(about.parts, f"numpy {np.__version__}")
    assert "NumPy Developers" in about.notice.toPlainText()
