"""Working tables and step dialogs as users do."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from learnerapp.data.io.frames import to_frame
from learnerapp.gui.steps.dialog import StepDialog

PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


def data_panel(robot):
    robot.context.open_panel("data")
    return robot.panel("data")


def frame(robot):
    robot.settle()
    return to_frame(robot.context.study.table)


def described(robot):
    robot.settle()
    return [step.describe() for step in robot.context.study.steps]


def middle(view, row, column):
    index = view.model().index(row, column)
    view.scrollTo(index)
    return view.visualRect(index).center()


def click_cell(robot, view, row, column=0, keys=PLAIN):
    robot.clicks += 1
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, keys, middle(view, row, column))


def cell_menu(robot, sheet, row, name, *texts):
    robot.right_click(sheet.viewport(), middle(sheet, row, sheet.cells.table.names.index(name)))
    robot.choose_from_menu(*texts)


def column_menu(robot, sheet, name, *texts):
    place, header = sheet.cells.table.names.index(name), sheet.horizontalHeader()
    sheet.show_column(place)
    robot.right_click(header.viewport(), QPoint(header.sectionViewportPosition(place) + 20, 10))
    robot.choose_from_menu(*texts)


def step_dialog(robot):
    dialog = robot.find(StepDialog)
    robot.settle()
    return dialog


def apply(robot, dialog):
    robot.settle()
    assert dialog.ok.isEnabled(), dialog.error.text()
    robot.click(dialog.ok)
    robot.settle()


def type_formula(robot, dialog, text):
    box = next(editor.box for editor in dialog.editors.values() if hasattr(editor, "box"))
    box.selectAll()
    box.write(text)
    robot.settle()


def type_in_grid(robot, editor, name, column, text):
    click_cell(robot, editor.view, [line[0] for line in editor.grid.shown].index(name), column)
    QTest.keyClicks(editor.view.indexWidget(editor.view.currentIndex()), text)
    robot.settle()
