"""What a newcomer meets on a laptop: few clicks, and nothing cut off."""

import pandas as pd
import pytest
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton

from learnerapp.data.samples import SAMPLES
from learnerapp.gui.dialogs.manual import Manual
from learnerapp.gui.dialogs.new_session import NewSessionDialog
from learnerapp.gui.toolstrip import _two_lines
from learnerapp.gui.widgets.side_column import OutputButtons


def test_a_clean_table_takes_nine_clicks_to_saved_predictions(robot, drafts, tmp_path):
    drafts("linear-discriminant")
    given = pd.read_csv(next(sample.path for sample in SAMPLES if sample.id == "iris"))
    given.insert(0, "Class", given.pop(given.columns[-1]))
    given.to_csv(tmp_path / "table.csv", index=False)
    given.iloc[::10, 1:].to_csv(tmp_path / "new.csv", index=False)

    robot.press("new")
    robot.choose_file(tmp_path / "table.csv")
    dialog = robot.find(NewSessionDialog)
    robot.settle()
    robot.click(dialog.ok)
    robot.wait_until(lambda: robot.context.current, "the session")
    robot.press("train-all")
    summary = robot.panel("summary")
    assert summary.plot.spec.key.startswith("confusion")
    assert summary.plot.viewport().visibleRegion().boundingRect().size() == summary.plot.viewport().size()
    robot.press("retrain")
    robot.settle()
    robot.press("predict")
    robot.choose_file(tmp_path / "new.csv")
    robot.click(robot.panel("predict").predictor.save_button)
    robot.choose_file(tmp_path / "predicted.csv")
    robot.settle()

    assert robot.clicks == 9
    assert (pd.read_csv(tmp_path / "predicted.csv")["predicted_Class"] == given["Class"][::10].to_numpy()).mean() > 0.9


def test_tabs_that_do_not_fit_wait_in_the_list(robot, begin):
    begin()
    tabs = robot.window.central.workspace.groups[0]
    opened = ["scatter", "equation", "pair", "calibration", "held-out", "compare", "search"]
    for id in opened:
        robot.context.open_panel(id)
    robot.settle()

    def in_bar():
        return [panel for index, panel in enumerate(tabs.panels) if tabs.isTabVisible(index)]

    assert {robot.panel(id) for id in ("summary", *opened[-4:])} <= set(in_bar())
    assert tabs.listing.text() == f"+{12 - len(in_bar())}"
    assert tabs.tabBar().sizeHint().width() <= tabs.tabBar().width()
    assert robot.panel("roc") not in in_bar()
    robot.click(tabs.listing)
    robot.choose_from_menu("ROC")
    assert tabs.front is robot.panel("roc")
    assert tabs.front in in_bar()
    for _each in range(11):
        robot.window.central.workspace.close_front()
        assert tabs.front in in_bar()


def test_the_figures_of_the_columns_and_the_manuals_title_bar_are_in_view(robot, begin):
    begin()
    robot.press("show-data")
    assert robot.panel("data").columns.horizontalScrollBar().maximum() == 0
    robot.window.central.commands["manual"].trigger()
    manual = robot.find(Manual)
    assert manual.screen().availableGeometry().contains(manual.frameGeometry().adjusted(0, 0, 0, 32))


def test_at_double_scale_the_scores_fit_and_the_outputs_are_in_view(robot, begin):
    robot.window.resize(960, 490)
    begin("breast-cancer", trained=True, models=("linear-discriminant",))
    scores = robot.panel("summary").scores
    for index, view in enumerate((scores.metrics, scores.classes)):
        scores.tabs.setCurrentIndex(index)
        robot.settle()
        assert "–" in view.model().grid[1][1].text
        assert view.isVisible() and view.horizontalScrollBar().maximum() == 0
    robot.press("show-roc")
    buttons = robot.panel("roc").findChild(OutputButtons).findChildren(QPushButton)
    assert [each.visibleRegion().boundingRect() for each in buttons] == [each.rect() for each in buttons]
    assert "Add to Report" in [each.accessibleName() for each in buttons]
    assert robot.window.size().toTuple() == (960, 490)


@pytest.mark.parametrize(
    ("text", "lines"),
    [("Retrain on All", "Retrain\non All"), ("响应和预测变量", "响应和\n预测变量"), ("置换重要性", "置换重要性\n")],
)
def test_a_label_breaks_between_words(text, lines):
    assert _two_lines(text) == lines


def test_a_narrow_new_session_gives_the_room_of_its_repairs_to_the_columns(robot, tmp_path):
    rows = (f"{at * 7 % 23 + 1} mg,{at % 2}" for at in range(40))
    (tmp_path / "a.csv").write_text("\n".join(["dose,y", *rows]), encoding="utf-8")
    robot.press("new")
    robot.choose_file(tmp_path / "a.csv")
    dialog = robot.find(NewSessionDialog)
    robot.settle()
    for width, shown in ((1300, True), (940, False)):
        dialog.resize(width, 490)
        robot.settle()
        assert dialog.steps.list.count() == 1 and dialog.steps.isVisible() == shown


def test_the_menu_leads_from_a_session_to_the_walk_throughs(robot, begin):
    begin()
    [menu] = (each for each in robot.window.findChildren(QToolButton) if each.accessibleName() == "Menu")
    robot.click(menu)
    [samples] = (each for each in robot.find(QMenu).findChildren(QMenu) if each.title() == "Samples")
    assert [action.text() for action in samples.actions()] == [sample.name for sample in SAMPLES]
    robot.choose_from_menu("Walk-throughs", "Diagnostic model")
    robot.settle()
    assert robot.find(NewSessionDialog).ok.isEnabled() and robot.find(Manual).isVisible()
