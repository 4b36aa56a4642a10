"""Changing a session's table in the window."""

import json

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import learnerapp
from learnerapp.api.inputs import as_table
from learnerapp.data.steps.base import Entry
from learnerapp.data.steps.catalogue import STEPS
from learnerapp.data.steps.columns import Drop, Rename
from learnerapp.data.steps.formula import Formula
from learnerapp.data.steps.preview import preview
from learnerapp.data.steps.transpose import Transpose
from learnerapp.gui.dialogs.roles import RolesDialog
from learnerapp.gui.panels.catalogue import PANELS, applies
from learnerapp.gui.steps.dialog import EDITORS
from learnerapp.gui.steps.menus import take_step
from learnerapp.gui.steps.session_steps import session_steps
from tests.gui.stepping import (
    SHIFT,
    apply,
    cell_menu,
    click_cell,
    column_menu,
    data_panel,
    described,
    frame,
    step_dialog,
    type_formula,
    type_in_grid,
)

_random = np.random.default_rng(0)
MIXES = pd.DataFrame(
    {
        "plant": np.array(["north", 'the "old" one', "south"])[np.arange(90) % 3],
        "water": _random.uniform(150, 200, 90).round(1),
        "cement": _random.uniform(250, 450, 90).round(1),
        "ash": np.where(np.arange(90) % 9, _random.uniform(5, 50, 90).round(1), np.nan),
        "age": _random.choice([3, 7, 28, 0], 90),
    }
).eval("strength = 30 * cement / water")


def ask_for(robot, *steps):
    for step in steps:
        take_step(session_steps(robot.context), step, robot.context.study.steps)


def test_a_formula_is_completed_marked_previewed_and_undone(robot, begin):
    trained = len(begin(MIXES, trained=True).study.trained)
    robot.press("step-formula")
    dialog = step_dialog(robot)
    box = dialog.editors["formula"].box
    dialog.activateWindow()
    robot.wait_until(box.hasFocus, "the focus")
    for keys, taking in (("sq", Qt.Key.Key_Tab), ("[wa", Qt.Key.Key_Return), (" / [cem", Qt.Key.Key_Tab)):
        QTest.keyClicks(box, keys)
        QTest.keyClick(box.completer.popup(), taking)
    assert box.toPlainText() == "SQRT([water] / [cement]"
    assert "square root" in dialog.editors["formula"].about.text()
    QTest.keyClicks(box, ") + [sand] + 1")
    robot.settle()
    assert [mark.cursor.selectedText() for mark in box.extraSelections()] == ["[sand]"]
    assert "sand" in dialog.error.text() and not dialog.ok.isEnabled()

    type_formula(robot, dialog, "[ash] / ([age] - 3)")
    filled = (MIXES.ash.notna() & (MIXES.age != 3)).sum()
    assert f"{filled} of 90" in dialog.summary.text() and "dividing by 0" in dialog.notices.texts[0]
    assert dialog.preview.table.names == ("ash", "age", "new column")
    robot.enter(dialog.editors["name"].field, "ratio")
    box.selectAll()
    QTest.keyClicks(box, "[water] / [cement]")
    QTest.keyClick(box, Qt.Key.Key_Return)
    np.testing.assert_allclose(frame(robot).ratio, MIXES.water / MIXES.cement)
    assert not robot.context.study.trained and "ratio" in robot.context.study.setup.predictors

    robot.click(robot.window.central.history_buttons["undo"])
    assert (described(robot), len(robot.context.study.trained)) == ([], trained)
    robot.press("redo")
    assert described(robot) == ["ratio = [water] / [cement]"]


def test_menus_act_on_what_was_clicked_in_a_sorted_and_searched_table(robot, begin):
    begin(MIXES)
    column_menu(robot, data_panel(robot).view, "water", "Sort Descending")
    robot.enter(robot.panel("data").search, "OUTH")
    sheet = robot.panel("data").view
    order = MIXES[MIXES.plant == "south"].sort_values("water", ascending=False, kind="stable").index
    assert sheet.cells.rows.tolist() == order.tolist()
    click_cell(robot, sheet, 1, 1)
    click_cell(robot, sheet, 3, 1, SHIFT)
    cell_menu(robot, sheet, 2, "water", "Exclude These 3 Rows")
    assert frame(robot).water.tolist() == MIXES.drop(order[1:4]).water.tolist()

    sheet = robot.panel("data").view
    assert sheet.cells.headerData(1, Qt.Orientation.Vertical) == str(order[4] + 1)
    robot.enter(robot.panel("data").search, "")
    robot.settle()
    click_cell(robot, sheet, 60, 2)
    top, number = sheet.verticalScrollBar().value(), sheet.cells.headerData(60, Qt.Orientation.Vertical)
    ask_for(robot, Rename({}, {"water": "kg"}), Drop(("ash",)))
    sheet = robot.panel("data").view
    assert sheet.verticalScrollBar().value() == top > 0
    assert (sheet.selected_rows(), sheet.chosen_columns()) == ([60], ["cement"])
    assert sheet.cells.headerData(60, Qt.Orientation.Vertical) == number
    assert sheet.cells.headerData(1, Qt.Orientation.Horizontal) == "water (kg)\nPredictor ▼"

    old = next(row for row in range(20) if "old" in sheet.cells.index(row, 0).data())
    cell_menu(robot, sheet, old, "plant", "Remove Rows with")
    assert set(frame(robot).plant) == {"north", "south"}
    column_menu(robot, robot.panel("data").view, "age", "Change Type", "Category")
    assert frame(robot).age.dtype == "category"


def test_values_names_and_blanks_are_edited_and_the_saved_steps_do_the_same(robot, begin, tmp_path):
    begin(MIXES)
    column_menu(robot, data_panel(robot).view, "age", "Recode")
    dialog = step_dialog(robot)
    values = dialog.editors["map"]
    assert [line[:2] for line in values.grid.lines] == [
        [str(v), str(n)] for v, n in sorted(MIXES.age.value_counts().items())
    ]
    cell = values.view.visualRect(values.grid.index(0, 3))
    robot.click(values.view.viewport(), QPoint(cell.left() + 12, cell.center().y()))
    type_in_grid(robot, values, "28", 2, "30")
    assert f"{MIXES.age.isin([0, 28]).sum()} of 90" in dialog.summary.text()
    apply(robot, dialog)

    column_menu(robot, robot.panel("data").view, "ash", "Rename")
    dialog = step_dialog(robot)
    type_in_grid(robot, dialog.editors["map"], "ash", 1, "fly ash")
    type_in_grid(robot, dialog.editors["map"], "ash", 2, "kg")
    apply(robot, dialog)
    assert described(robot)[-1] == "Rename: ash → fly ash (kg)"
    robot.press("step-blanks")
    dialog = step_dialog(robot)
    columns = dialog.editors["columns"].list
    assert columns.model.ticked == {"fly ash", "age"}
    robot.click(columns.untick)
    click_cell(robot, columns.view, 1)
    click_cell(robot, columns.view, 3, 0, SHIFT)
    assert columns.model.ticked == {"water", "cement", "fly ash"}
    apply(robot, dialog)
    robot.press("step-exclude")
    dialog = step_dialog(robot)
    robot.enter(dialog.editors["rows"].field, "2, 5-7")
    apply(robot, dialog)

    expected = MIXES.assign(age=MIXES.age.replace({0: np.nan, 28: 30}), ash=MIXES.ash.fillna(0))
    expected = expected.rename(columns={"ash": "fly ash"}).drop([1, 4, 5, 6]).iloc[:, 1:]
    np.testing.assert_array_equal(frame(robot)[expected.columns], expected)
    assert robot.context.study.table.column("fly ash").unit == "kg"
    robot.press("save-steps")
    robot.choose_file(tmp_path / "steps.json")
    robot.settle()
    np.testing.assert_array_equal(learnerapp.tidy(MIXES, tmp_path / "steps.json")[expected.columns], expected)

    steps = described(robot)
    for _ in steps:
        robot.press("undo")
    (tmp_path / "bad.json").write_text(json.dumps([{"step": "drop", "columns": ["sand"]}]))
    for name in ("bad.json", "steps.json"):
        robot.press("load-steps")
        robot.choose_file(tmp_path / name)
        assert name != "bad.json" or ("sand" in robot.answer() and described(robot) == [])
    assert described(robot) == steps


def test_steps_are_edited_moved_and_removed_unless_that_breaks_a_later_one(robot, begin):
    begin(MIXES)
    ask_for(robot, Formula("a", "[water] * 2"), Formula("b", "[a] + 1"), Drop(("ash",)))
    steps = data_panel(robot).steps
    for _ in range(2):
        robot.click(steps.tools["up"])
    order = ["Delete ash", "a = [water] * 2", "b = [a] + 1"]
    assert described(robot) == order
    steps = robot.panel("data").steps
    assert steps.list.currentRow() == 0
    click_cell(robot, steps.list, 1)
    robot.click(steps.tools["remove"])
    assert "step 3 (b = [a] + 1)" in robot.answer()
    assert described(robot) == order

    robot.click(steps.tools["edit"])
    dialog = step_dialog(robot)
    robot.enter(dialog.editors["name"].field, "c")
    apply(robot, dialog)
    assert "step 3" in dialog.error.text() and described(robot) == order
    robot.enter(dialog.editors["name"].field, "a")
    type_formula(robot, dialog, "[water] * 3")
    apply(robot, dialog)
    np.testing.assert_allclose(frame(robot).b, MIXES.water * 3 + 1)


def test_quick_changes_keep_their_order_and_never_reach_another_table(robot, begin):
    begin(MIXES)
    ask_for(robot, Formula("a", "[water] + 1"), Formula("a", "[a] * 2"), Formula("lost", "1"))
    robot.window.central.commands.refresh()
    robot.window.central.commands["undo"].trigger()
    np.testing.assert_allclose(frame(robot).a, (MIXES.water + 1) * 2)
    assert len(described(robot)) == 2

    ask_for(robot, Formula("late", "1"), Formula("later", "2"))
    robot.context.project.undo()
    assert "not made" in robot.answer()
    assert described(robot) == ["a = [water] + 1"]

    ask_for(robot, Formula("late", "[water]"))
    robot.context.saved = robot.context.project.studies
    begin(MIXES.iloc[:50])
    assert "not made" in robot.answer()
    assert described(robot) == []


def test_every_kind_of_step_opens_and_every_argument_has_an_editor(robot, begin):
    assert set(EDITORS) == set(Entry)
    assert all(f"step-{id}" in robot.window.central.toolstrip.buttons for id in STEPS)
    begin(MIXES)
    for id in STEPS.keys() - {"join", "append"}:
        robot.press(f"step-{id}")
        dialog = step_dialog(robot)
        assert dialog.preview.table is not None, id
        assert dialog.ok.isEnabled() != bool(dialog.error.text()), id
        robot.click(dialog.cancel)


def test_every_panel_survives_a_change_of_columns_response_and_task(robot, begin):
    session = begin(MIXES.assign(grade=np.where(MIXES.strength > 60, "high", "low")), trained=True)
    ids = [kind.id for kind in PANELS.values() if applies(kind, session.study)]
    for id in ids:
        panel = robot.window.central.workspace.open_panel(id)
        for field in getattr(getattr(panel, "form", None), "fields", {}).values():
            if hasattr(field, "findText") and field.findText("cement") >= 0 and field.isEnabled():
                robot.choose(field, "cement")

    def visit_all():
        robot.settle()
        robot.press("train-all") if robot.context.study.problem_or_none else None
        robot.settle()
        for id in (id for id in ids if robot.window.central.workspace.panel(id)):
            robot.context.open_panel(id)
            robot.wait_until(lambda: True, "a turn of the event loop")

    ask_for(robot, Drop(("cement",)))
    visit_all()
    column_menu(robot, data_panel(robot).view, "strength", "Use as Response")
    visit_all()
    assert robot.context.study.setup.targets == {"strength": "regression"}
    column_menu(robot, data_panel(robot).view, "age", "Add as Another")
    column_menu(robot, robot.panel("data").view, "age", "Predict as a Quantity")
    assert "grade" not in robot.context.study.setup.predictors
    column_menu(robot, robot.panel("data").view, "grade", "Use as Predictor")
    robot.settle()
    assert "grade" in robot.context.study.setup.predictors
    column_menu(robot, robot.panel("data").view, "grade", "Do Not Use as Predictor")
    robot.settle()
    setup = robot.context.study.setup
    assert (setup.targets, setup.predictors) == (
        {"strength": "regression", "age": "regression"},
        ("plant", "water", "ash"),
    )

    robot.press("roles")
    dialog = robot.find(RolesDialog)
    robot.settle()
    robot.choose(dialog.target.fields["response+"], "None: remove this one")
    robot.settle()
    robot.choose(dialog.target.fields["response"], "None: explore only")
    apply(robot, dialog)
    assert robot.context.study.problem_or_none is None
    visit_all()


@pytest.mark.parametrize("every", [False, True])
def test_points_picked_in_a_plot_are_excluded(robot, begin, every):
    begin(MIXES)
    cell_menu(robot, data_panel(robot).view, 0, "water", "Exclude Row 1")
    robot.settle()
    robot.press("train-all")
    robot.settle()
    robot.select("1")
    robot.context.open_panel("predicted-actual")
    figure = robot.panel("predicted-actual").figure
    predictions = robot.context.session.card.result.validation.predictions
    extremes = sorted([MIXES.strength[1:].idxmin(), MIXES.strength[1:].idxmax()])
    for row in extremes:
        point = figure.place_of(MIXES.strength[row], predictions.predicted[predictions.rows == row - 1][0]).toPoint()
        QTest.mouseClick(figure.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier, point)
    QTest.keyRelease(figure, Qt.Key.Key_Control)
    rows = robot.panel("rows")
    robot.click(rows.exclude_all_button if every else rows.exclude_button)
    assert frame(robot).water.tolist() == MIXES.drop([0, *extremes[: 1 + every]]).water.tolist()


def test_the_preview_of_a_long_transposition_gives_its_whole_size_but_makes_few_columns():
    table = as_table(pd.DataFrame({"gene": [f"g{row}" for row in range(2500)], "a": range(2500), "b": 1.5}))
    found = preview(table, Transpose())
    assert found.summary == "Rows: 2; columns: 2501" and len(found.table.columns) == 2001
    assert found.step.apply(table).names == found.step.made and len(found.step.made) == 2501
