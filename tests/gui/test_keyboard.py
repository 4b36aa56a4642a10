"""Keys do what they do in other programs, and nothing that was typed is dropped."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from learnerapp.gui.dialogs.new_session import NewSessionDialog
from learnerapp.gui.gallery import Gallery

Key, Modifier = Qt.Key, Qt.KeyboardModifier


def focus(robot, widget):
    widget.window().activateWindow()
    widget.setFocus()
    robot.wait_until(widget.hasFocus, "the focus")


def test_enter_starts_a_session_and_keys_reach_the_gallery_the_tabs_and_the_list(robot):
    central = robot.window.central
    robot.click(central.start_page.samples["iris"])
    dialog = robot.find(NewSessionDialog)
    robot.settle()
    focus(robot, dialog.columns.filter)
    QTest.keyClick(dialog.columns.filter, Key.Key_Return)
    robot.settle()
    session = robot.context.session

    robot.press("models")
    gallery = robot.find(Gallery)
    gallery.items["medium-tree"].setFocus()
    for key in (Key.Key_Down, Key.Key_Down, Key.Key_Return):
        QTest.keyClick(gallery.focusWidget(), key)
    assert session.card.recipe.preset_id == "linear-discriminant"

    focus(robot, central.cards.view)
    tabs = central.workspace.groups[0]
    QTest.keyClick(central.cards.view, Key.Key_Tab, Modifier.ControlModifier)
    assert tabs.front is central.workspace.panel("results")
    for _ in range(2):
        QTest.keyClick(QApplication.focusWidget(), Key.Key_Tab, Modifier.ControlModifier | Modifier.ShiftModifier)
    assert tabs.front is central.workspace.panel("data")

    count = len(session.study.cards)
    for view, left in ((tabs.front.view, count), (central.cards.view, count - 1)):
        focus(robot, view)
        QTest.keyClick(view, Key.Key_Delete)
        assert len(session.study.cards) == left


def test_a_value_that_is_still_being_typed_is_trained_with(robot, begin):
    session = begin(trained=True)
    button = robot.window.central.toolstrip.buttons["train-all"][0]
    starts = {
        "3": lambda field: QTest.mouseClick(button, Qt.MouseButton.LeftButton),
        "5": lambda field: QTest.keyClick(field, Key.Key_F5),
    }
    robot.select("2.1")
    for text, start in starts.items():
        id = session.card.recipe.preset.parameters[0].id
        field = robot.panel("summary").hyperparameters.fields[id]
        focus(robot, field)
        field.selectAll()
        QTest.keyClicks(field, text)
        assert not button.isEnabled()
        start(field)
        robot.settle()
        assert session.card.result
        assert session.card.recipe.settings[id] == int(text)
