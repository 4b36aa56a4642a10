"""Predicting and testing after steps, on workbooks like those of contests."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt

from learnerapp.gui.dialogs import sets
from learnerapp.gui.dialogs.model import ModelDialog
from learnerapp.gui.documents import open_path
from learnerapp.plots.specs.tabulate import chart_table
from tests.api.test_steps import STEPS, SUMMED, USED, by_hand, firms, mixes, workbook
from tests.gui.sessions import begin_with, select_preset, texts

GLASS_STEPS = [
    {"step": "formula", "name": "编号", "formula": "NUMBER([采样点], 1)"},
    {"step": "join", "sheet": "表单1", "on": "编号", "other_on": "文物编号"},
    {"step": "blanks", "columns": ["铅"], "means": 0},
]


def glass(path):
    random, leaded = np.random.default_rng(0), np.arange(40) % 2 == 0
    relics = pd.DataFrame({"文物编号": [f"{n:02}" for n in range(1, 41)], "类型": np.where(leaded, "铅钡", "高钾")})
    relics["纹饰"], relics["风化"] = random.choice(list("ABC"), 40), random.choice(["有", "无"], 40)
    spots = pd.DataFrame({"采样点": [f"{n:02}部位1" for n in range(1, 41)], "硅": random.uniform(50, 90, 40).round(1)})
    spots["铅"] = np.where(leaded, random.uniform(20, 40, 40).round(1), np.nan)
    unknown = pd.DataFrame({"文物编号": ["A1", "A2", "A3", "A4"], "风化": list("有无有无"), "硅": [60.5, 70, 80, 75]})
    return workbook(path, 表单1=relics, 表单2=spots, 表单3=unknown.assign(铅=[30.5, None, None, 25]))


def test_unknown_samples_are_found_and_predicted_without_what_they_lack(robot, tmp_path):
    path = glass(tmp_path / "附件.xlsx")
    used = ["硅", "铅", "纹饰", "风化"]
    [session] = begin_with(robot, path, "类型", steps=GLASS_STEPS, sheet="表单2", predictors=used)
    first = session.card
    robot.press("predict")
    robot.choose_file(path)
    predictor = robot.panel("predict").predictor
    assert predictor.file.sheet.values["sheet"] == "表单3" and predictor.prediction is None
    assert predictor.absence.text().endswith("predictors: 纹饰.")
    robot.click(predictor.retrain_button)
    robot.settle()
    shown = predictor.results.table
    assert shown.names[:2] == ("文物编号", "predicted_类型") and not predictor.absence.isVisible()
    assert predictor.results.headerData(1, Qt.Orientation.Horizontal) == "Predicted 类型"
    assert "predicted_类型" in predictor.results.headerData(1, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    assert texts(shown.columns[1]) == ["铅钡", "高钾", "高钾", "铅钡"]
    assert session.card.recipe.predictors == ("硅", "铅", "风化")
    robot.context.project.undo()
    robot.settle()
    assert session.card.number == first.number and predictor.retrain_button.isVisible()
    robot.choose(predictor.file.sheet.fields["sheet"], "表单2")
    robot.settle()
    assert len(predictor.prediction.table) == 40


def test_a_file_is_given_for_a_joined_table_in_a_session_a_saved_model_and_a_test(robot, tmp_path):
    (old, old_bills), (new, new_bills) = firms(1, 0), firms(100, 1)
    steps = [{"step": "join", "sheet": "bills", "on": "firm", "steps": SUMMED}]
    begin_with(robot, workbook(tmp_path / "1.xlsx", firms=old, bills=old_bills), "credit", ["linear"], steps=steps)
    new.rename(columns={"firm": "company"}).to_csv(tmp_path / "new.csv", index=False)
    new_bills.to_csv(tmp_path / "bills.csv", index=False)

    def complete(file):
        robot.settle()
        robot.choose(file.mapping.fields["firm"], "company")
        robot.settle()
        robot.click(file.lookup_buttons["bills"])
        robot.choose_file(tmp_path / "bills.csv")
        robot.settle()

    robot.press("predict")
    robot.choose_file(tmp_path / "new.csv")
    predictor = robot.panel("predict").predictor
    complete(predictor.file)
    np.testing.assert_allclose(predictor.prediction.table.column("predicted_credit").values, new.credit)

    robot.press("export-model")
    robot.choose_file(tmp_path / "a.lmodel")
    robot.answer()
    open_path(robot.context, tmp_path / "a.lmodel")
    dialog = robot.find(ModelDialog)
    dialog.predictor.open(tmp_path / "new.csv")
    complete(dialog.predictor.file)
    np.testing.assert_allclose(dialog.predictor.prediction.table.column("predicted_credit").values, new.credit)
    robot.click(dialog.ok)

    robot.press("test-file")
    robot.choose_file(tmp_path / "new.csv")
    dialog = robot.find(sets.TestFileDialog)
    complete(dialog.file)
    robot.click(dialog.ok)
    np.testing.assert_allclose(3 * robot.context.study.test_sets[0].source.x[:, 0], new.credit)


def test_own_rows_come_first_and_a_typed_row_is_raw(robot):
    frame = mixes(80, 0)
    frame.loc[[10, 20], "strength"] = np.nan
    begin_with(robot, frame, "strength", ["linear"], steps=STEPS, predictors=USED)
    select_preset(robot, "linear")
    robot.press("predict")
    predictor = robot.panel("predict").predictor
    table = predictor.prediction.table
    assert table.row_numbers().tolist() == [11, 21]
    np.testing.assert_allclose(np.column_stack([table.column(n).values for n in USED]), by_hand(frame.loc[[10, 20]]))
    robot.click(predictor.type_button)
    form = predictor.typing.row
    assert {variable.name for variable in form.predictors} == {"water", "cement", "slag", "age"}
    for at, variable in enumerate(form.predictors):
        form.setData(form.index(at, 1), str(frame.loc[10, variable.name]))
    robot.settle()
    typed = predictor.prediction.table.column("predicted_strength").values
    np.testing.assert_allclose(typed, table.column("predicted_strength").values[:1])


def test_rows_keep_their_numbers_and_columns_their_units_and_formulas(robot, tmp_path):
    frame, steps = mixes(60, 0), [*STEPS, {"step": "rename", "units": {"strength": "MPa"}}]
    begin_with(robot, frame, "strength", ["linear"], steps=steps, predictors=USED)
    select_preset(robot, "linear")
    numbers = [row + 1 for row in frame.index[1:] if frame.water[row] < 380]
    robot.context.open_panel("response")
    figure = robot.panel("response").figure
    data = chart_table(figure.chart)
    assert figure.chart.y.label == "strength (MPa)"
    assert data.column("Row").values.tolist() == data.column("Row number").values.tolist() == numbers * 2
    robot.click(figure, figure.place_of(numbers[-1], frame.strength[numbers[-1] - 1]).toPoint())
    rows = robot.panel("rows")
    assert rows.model.table.column("Row").values.tolist() == numbers[-1:]
    robot.click(rows.explain_button)
    one = robot.panel("one-row")
    assert one.number.value() == numbers[-1]
    one.number.setValue(1)
    assert one.number.value() == numbers[0]
    assert float(one.form.row.texts["矿渣"]) == frame.slag.fillna(0)[numbers[0] - 1]

    robot.context.open_panel("equation")
    equation = robot.panel("equation")
    assert "in slag\nratio = [cement] / [water]\nage = LN([age])" in equation.text.text
    headings = [variable.name for variable in equation.sheet.inputs]
    assert "age = LN([age])" in headings and "Blanks mean 0" in headings[0]
    robot.press("report")
    robot.choose_file(tmp_path / "a.html")
    robot.settle()
    assert "(4) ratio was calculated as [cement] / [water]; (5)" in (tmp_path / "a.html").read_text("utf-8")
