"""Users' own files, through the New Session dialog and on to predictions."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication
from sklearn.datasets import load_iris

from learnerapp.data.splits.split import Method
from learnerapp.data.table import Kind
from learnerapp.gui.dialogs import sets, validation
from learnerapp.gui.dialogs.model import ModelDialog
from learnerapp.gui.dialogs.new_session import NewSessionDialog
from learnerapp.gui.documents import open_path

IRIS = pd.DataFrame(load_iris().data, columns=["萼长", "萼宽", "瓣长", "瓣宽"]).assign(
    种类=np.array(["Good", "fair", "<b>poor</b>"])[load_iris().target]
)


def drop(widget, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(widget, event(QPoint(5, 5), Qt.DropAction.CopyAction, data, buttons, keys))


def settled_dialog(robot, kind=NewSessionDialog):
    dialog = robot.find(kind)
    robot.settle()
    return dialog


def start(robot, dialog):
    before = robot.context.current
    robot.click(dialog.ok)
    robot.wait_until(lambda: robot.context.current is not before, "the session")
    robot.settle()
    return robot.context.study


def tick(robot, listed, row):
    cell = listed.view.visualRect(listed.model.index(row, 0))
    robot.click(listed.view.viewport(), QPoint(cell.left() + 12, cell.center().y()))
    robot.settle()


def test_a_messy_dropped_file_is_understood_and_each_guess_can_be_changed(robot, tmp_path):
    frame = IRIS.copy()
    frame.insert(0, "编号", range(1, 151))
    frame.insert(1, "批次", np.arange(150) % 5)
    frame.loc[3, "种类"] = "good"
    path = tmp_path / "实验 1.csv"
    path.write_bytes(("鸢尾花测量\n\n" + frame.to_csv(sep=";", decimal=",", index=False)).encode("gbk"))
    drop(robot.window, path)
    dialog = settled_dialog(robot)
    guessed = {name: dialog.reader.values[name] for name in ("encoding", "separator", "decimal", "header_row")}
    assert guessed == {"encoding": "gb18030", "separator": ";", "decimal": ",", "header_row": 3}
    assert dialog.columns.model.ticked == {"批次", *IRIS.columns[:4]}
    assert any("编号" in text and "row number" in text for text in dialog.notices.texts)

    robot.choose(dialog.reader.fields["encoding"], "UTF-8")
    robot.settle()
    assert "not written in" in dialog.stage.message.text()
    assert not dialog.ok.isEnabled()
    robot.choose(dialog.reader.fields["encoding"], "Simplified Chinese (GBK)")
    robot.settle()
    tick(robot, dialog.columns, 0)
    dialog.columns.view.selectRow(1)
    robot.choose(dialog.retype, "Category")
    robot.settle()
    robot.choose(dialog.validation.fields["method"], "Holdout validation")
    robot.enter(dialog.validation.fields["test"], "20")
    study = start(robot, dialog)

    assert study.dataset.classes == ("<b>poor</b>", "fair", "Good")
    assert [(v.name, v.kind) for v in study.dataset.predictors[:2]] == [("编号", Kind.NUMBER), ("批次", Kind.CATEGORY)]
    np.testing.assert_array_equal(study.dataset.x[:, 2:], load_iris().data)
    assert (study.setup.scheme.method, len(study.problem.split.test_rows)) == (Method.HOLDOUT, 30)


def test_a_sheet_a_response_and_a_task_can_be_chosen_and_a_hopeless_choice_is_refused(robot, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="openpyxl") as book:
        IRIS.iloc[:50].to_excel(book, sheet_name="one class", index=False)
        IRIS.assign(grade=np.arange(150) % 3).to_excel(book, sheet_name="all", index=False)
    open_path(robot.context, tmp_path / "book.xlsx")
    dialog = settled_dialog(robot)
    robot.choose(dialog.target.fields["response"], "种类")
    robot.settle()
    assert "Good" in dialog.error.text()
    assert not dialog.ok.isEnabled()
    robot.choose(dialog.reader.fields["sheet"], "all")
    robot.settle()
    robot.choose(dialog.target.fields["response"], "grade")
    robot.settle()
    assert dialog.target.values["task"] == "classification"
    robot.choose(dialog.target.fields["task"], "Regression")
    study = start(robot, dialog)
    assert (study.task, len(study.dataset), study.dataset.names[-1]) == ("regression", 150, "种类")


def test_several_responses_of_either_task_can_be_chosen(robot, tmp_path):
    IRIS.to_csv(tmp_path / "iris.csv", index=False)
    open_path(robot.context, tmp_path / "iris.csv")
    dialog = settled_dialog(robot)
    for _ in range(2):
        robot.click(dialog.target.add_button)
    robot.settle()
    robot.choose(dialog.target.fields["response+"], "None: remove this one")
    setup = start(robot, dialog).setup
    assert setup.targets == {"种类": "classification", "瓣长": "regression"}
    assert setup.predictors == ("萼长", "萼宽", "瓣宽")


def test_pasted_cells_can_be_explored_with_no_response_and_saved_clean(robot, tmp_path):
    QApplication.clipboard().setText(
        "mass\tprice\n" + "".join(f"{n % 7}.5\t¥1,{n * 37 % 90:03}.25\n" for n in range(20))
    )
    robot.window.central.commands["paste"].trigger()
    dialog = settled_dialog(robot)
    robot.choose(dialog.target.fields["response"], "None: explore only")
    assert start(robot, dialog).problem_or_none is None
    robot.press("show-correlation")
    assert robot.panel("correlation").drawn
    robot.press("save-clean")
    robot.choose_file(tmp_path / "clean.csv")
    robot.settle()
    assert pd.read_csv(tmp_path / "clean.csv")["price"].tolist()[:2] == [1000.25, 1037.25]


def test_predicting_maps_renamed_columns_notes_rows_and_takes_a_typed_row(robot, begin, tmp_path):
    training = IRIS.assign(种类=IRIS["种类"].mask(IRIS.index == 0))
    begin(training, trained=True)
    robot.select("2.4")
    new = pd.DataFrame(
        {"id": ["007", "008"], "petal": [0.2, 2.3], "瓣长": [1.4, "--"], "萼宽": [3.5, 3], "萼长": [5.1, 7]}
    )
    new.to_csv(tmp_path / "new.csv", index=False)
    robot.press("predict")
    robot.click(robot.panel("predict").predictor.open_button)
    robot.choose_file(tmp_path / "new.csv")
    panel = robot.panel("predict")
    predictor = panel.predictor
    assert "瓣宽" in predictor.stage.message.text()
    assert not predictor.save_button.isEnabled()
    robot.choose(predictor.file.mapping.fields["瓣宽"], "petal")
    robot.settle()
    robot.click(predictor.save_button)
    robot.choose_file(tmp_path / "out.xlsx")
    robot.settle()
    _names, first, second = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert (first[0], first[5], first[-1], second[2]) == ("007", "Good", None, "--")
    assert "瓣长" in second[-1]

    robot.select("1")
    robot.context.refresh_now()
    assert predictor.prediction is None
    robot.select("2.4")
    robot.click(robot.panel("predict").blank_button)
    robot.settle()
    assert predictor.prediction.table.column("predicted_种类").text(0) == "Good"
    robot.click(predictor.type_button)
    for row, text in enumerate(["6.9", "3.1", "５.８", "2.3"]):
        predictor.typing.row.setData(predictor.typing.row.index(row, 1), text)
    robot.settle()
    assert predictor.prediction.table.column("predicted_种类").text(0) == "<b>poor</b>"

    robot.press("export-model")
    robot.choose_file(tmp_path / "model")
    robot.settle()
    open_path(robot.context, tmp_path / "model.lmodel")
    dialog = settled_dialog(robot, ModelDialog)
    training.to_csv(tmp_path / "training.csv", index=False)
    drop(dialog.predictor, tmp_path / "training.csv")
    robot.settle()
    assert dialog.predictor.prediction.tests["种类"].values["accuracy"] == pytest.approx(146 / 149)
    assert "not a test" in dialog.predictor.notices.texts[1]


def test_a_test_file_a_confusion_cells_rows_and_a_new_scheme(robot, begin, tmp_path):
    frame = IRIS.assign(site=[f"site {n % 6}" for n in range(150)])[["site", *IRIS.columns]]
    session = begin(frame.drop(frame.index[::5]), trained=True)
    frame[::5].rename(columns={"种类": "label"}).to_csv(tmp_path / "test.csv", index=False)
    robot.press("test-file")
    robot.choose_file(tmp_path / "test.csv")
    dialog = settled_dialog(robot, sets.TestFileDialog)
    assert not dialog.ok.isEnabled()
    robot.choose(dialog.file.mapping.fields["种类"], "label")
    robot.settle()
    robot.click(dialog.ok)
    robot.select("1")
    robot.press("test")
    figure = robot.panel("confusion-test").figure
    robot.click(figure, figure.place_of(0, 2).toPoint())
    rows = robot.panel("rows").model.table
    assert rows.column("Row").values.tolist() == list(range(1, 11))
    assert (rows.column("种类").text(0), rows.column("Predicted by 1").text(0)) == ("Good", "<b>poor</b>")

    numbers = [card.number for card in session.study.cards]
    robot.press("validation")
    dialog = robot.find(validation.ValidationDialog)
    robot.choose(dialog.form.fields["method"], "Grouped cross-validation")
    robot.choose(dialog.form.fields["group"], "site")
    study = start(robot, dialog)
    assert [card.number for card in study.cards] == numbers
    assert (study.trained, study.test_sets[0].source.names) == ((), study.dataset.names)
    assert "site" not in study.dataset.names
    robot.press("train-all")
    robot.settle()
    assert len(robot.context.study.trained) == len(numbers)
