from learnerapp.gui.widgets.editable_grid import EditableGrid, EditableGridView


def test_opening_a_filled_cell_commits_nothing_and_typing_does_at_once(qtbot, qtlog):
    grid = EditableGrid(("Old", "New"), (1,))
    grid.show_lines([["a", "b"]])
    view = EditableGridView("Labels", grid)
    qtbot.addWidget(view)
    view.show()
    view.edit_at_once(grid.index(0, 1))
    assert not [record.message for record in qtlog.records if "commitData" in record.message]
    qtbot.keyClicks(view.indexWidget(grid.index(0, 1)), "c")
    assert grid.lines == [["a", "c"]]
