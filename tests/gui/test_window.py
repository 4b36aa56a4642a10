"""The window's own parts: cards, summary, results, tabs, options, themes and languages."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QLineEdit, QWidget

from learnerapp.data.steps.rows import Exclude
from learnerapp.gui.dialogs.costs import CostsDialog
from learnerapp.gui.dialogs.figure import FigureDialog
from learnerapp.gui.dialogs.options import OptionsDialog
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.panels.catalogue import PANELS, applies
from learnerapp.gui.steps.session_steps import session_steps
from learnerapp.plots.specs.marks import Marker
from learnerapp.study.study import Status


def test_a_disabled_button_says_what_it_waits_for_and_the_next_step_is_marked(robot, begin):
    buttons = robot.window.central.toolstrip.buttons

    def marked():
        robot.settle()
        return [id for id, found in buttons.items() if found[0].property("next")]

    assert marked() == ["new"]
    assert not buttons["train-all"][0].isEnabled()
    assert "Open a table first" in buttons["train-all"][0].toolTip()
    begin("diabetes")
    assert marked() == ["train-all"]
    assert "Train a model first" in buttons["predict"][0].toolTip()
    assert [buttons[id][0].isVisible() for id in ("costs", "show-roc", "show-residuals")] == [False, False, True]
    robot.press("train-all")
    assert marked() == ["tune"]


def test_a_typed_hyperparameter_is_checked_and_a_trained_model_keeps_its_own(robot, begin):
    session = begin(trained=True)
    robot.select("2.1")
    form = robot.panel("summary").hyperparameters
    robot.enter(form.fields["max_splits"], "many")
    assert not form.valid
    assert session.study.cards[-1].status is Status.TRAINED
    robot.enter(form.fields["max_splits"], "1")
    robot.click(robot.panel("summary").train_button)
    robot.settle()
    assert (session.card.number, session.card.score("accuracy")) == ("3", pytest.approx(2 / 3))
    assert session.study.card("2.1").recipe.settings["max_splits"] == 100
    robot.window.central.commands["delete"].trigger()
    assert session.find("3") is None
    robot.window.central.commands["undo"].trigger()
    assert session.card.score("accuracy") == pytest.approx(2 / 3)


def test_the_results_table_sorts_chooses_columns_copies_and_saves(robot, begin, tmp_path):
    session = begin(trained=True)
    robot.context.open_panel("results")
    panel = robot.panel("results")
    assert panel.model.cards[0] is session.study.best()
    assert "Corrected for that" in panel.corrected.text()
    header = panel.view.horizontalHeader()
    robot.click(header.viewport(), QPoint(header.sectionViewportPosition(2) + 20, 8))
    assert panel.model.cards[0].name == "Baseline"
    robot.click(panel.columns)
    QTest.keyClicks(panel.chooser.search, "mcc\r")
    panel.chooser.close()
    robot.settle()
    buttons = {button.text(): button for button in panel.findChildren(QAbstractButton)}
    robot.click(buttons["Copy"])
    copied = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert "MCC" in copied[0]
    assert copied[1][:3] == ["1", "Baseline", "33.3% (24.7–43.2%)"]
    robot.click(buttons["Save…"])
    robot.choose_file(tmp_path / "results 1.5")
    robot.settle()
    assert pd.read_excel(tmp_path / "results 1.5.xlsx", engine="openpyxl")["Accuracy"][0] == pytest.approx(1 / 3)

    def baseline():
        robot.settle()
        card = next(card for card in panel.model.cards if card.name == "Baseline")
        return {measure.label: measure.value(card) for measure in panel.model.columns}

    # Each fold has ten flowers of each species, and the baseline calls them all the first.
    robot.click(panel.spreads)
    assert baseline()["Balanced accuracy SD"] == pytest.approx(0)
    for name, recall in zip(session.study.dataset.classes, (1, 0, 0), strict=True):
        robot.choose(panel.classes, name)
        assert baseline()[f"Recall ({name})"] == recall
    robot.select("2.4")
    robot.settle()
    assert [panel.model.cards[row].number for row in panel.view.selected_rows()] == ["2.4"]


def test_the_threshold_is_dragged_on_the_roc_curve_and_the_figure_is_saved(robot, begin, tmp_path):
    session = begin("breast-cancer", trained=True)
    robot.select("2.4")
    robot.press("show-roc")
    panel, before = robot.panel("roc"), session.card.score("recall")
    figure = panel.figure
    [marker] = [mark for mark in figure.chart.marks if isinstance(mark, Marker)]
    target = figure.place_of(0.5, 1).toPoint()
    QTest.mousePress(figure.viewport(), Qt.MouseButton.LeftButton, pos=figure.place_of(*marker.at).toPoint())
    QTest.mouseMove(figure.viewport(), target)
    QTest.mouseRelease(figure.viewport(), Qt.MouseButton.LeftButton, pos=target)
    robot.settle()
    assert session.card.threshold < 0.01
    assert session.card.score("recall") > max(before, 0.99)
    robot.enter(panel.decision.fields["threshold"], "")
    robot.settle()
    assert session.card.score("recall") == before
    figure.save()
    dialog = robot.find(FigureDialog)
    robot.choose(dialog.form.fields["column"], "Another width")
    robot.enter(dialog.form.fields["width"], "127")
    robot.click(dialog.ok)
    robot.choose_file(tmp_path / "图 1.png")
    robot.settle()
    assert QImage(str(tmp_path / "图 1.png")).width() == 3000


def test_a_pinned_plot_stays_on_its_model_beside_the_selected_one(robot, begin):
    begin(trained=True)
    robot.select("2.1")
    robot.press("show-confusion")
    left, right = robot.window.central.workspace.groups
    robot.settle()
    robot.click(left.pin)
    robot.select("2.4")
    robot.settle()
    assert (left.front.card.number, right.front.card.number) == ("2.4", "2.1")
    assert "2.1" in right.front.figure.chart.title + right.front.figure.chart.subtitle
    assert left.currentIndex() == 2
    assert not right.front.side.isVisible()
    robot.click(right.options)
    assert right.front.side.isVisible()
    height = right.height()
    robot.click(robot.window.central.fold_button)
    robot.settle()
    assert right.height() > height + 60
    robot.select("2.1")
    robot.window.central.commands["delete"].trigger()
    robot.settle()
    assert not right.isVisible()


def test_options_and_costs_reach_a_draft_and_test_all_scores_the_test_rows(robot, begin):
    session = begin("breast-cancer", trained=True, test_share=0.2)
    robot.select("2.6")
    robot.press("pca")
    dialog = robot.find(OptionsDialog)
    robot.choose(dialog.form.fields["pca"], "By number")
    robot.click(dialog.ok)
    robot.press("costs")
    dialog = robot.find(CostsDialog)
    dialog.model.setData(dialog.model.index(1, 0), "-1")
    robot.click(dialog.ok)
    assert dialog.isVisible()
    dialog.model.setData(dialog.model.index(1, 0), "20")
    robot.click(dialog.ok)
    robot.press("train-all")
    robot.settle()
    robot.press("test-all")
    robot.settle()
    card = session.study.card("3")
    assert card.fitted.preparation.steps[-1].components.shape == (30, 2)
    assert card.score("recall") > 0.98 > session.study.card("2.6").score("recall")
    assert {len(card.tests["test"].predictions.rows) for card in session.study.cards} == {114}
    robot.press("show-confusion-test")
    assert robot.panel("confusion-test").drawn


def test_the_language_and_the_theme_switch_with_the_session_open(robot, begin):
    session = begin(trained=True)
    robot.press("show-confusion")
    robot.click(robot.window.central.theme_button)
    robot.window.switch_language("zh_CN")
    panel = robot.panel("confusion")
    assert robot.context.session is session
    assert "混淆矩阵" in panel.figure.chart.title
    assert panel.figure.grab().toImage().pixelColor(2, 2).lightness() < 64
    preferences = robot.context.preferences
    assert (preferences.get("language", ""), preferences.get("dark", False)) == ("zh_CN", True)


@pytest.mark.parametrize(("language", "size"), [("en", (1366, 700)), ("en", (960, 500)), ("zh_CN", (960, 500))])
def test_every_panel_fits_a_small_screen_and_names_its_controls(robot, begin, language, size):
    session = begin(trained=True)
    robot.window.switch_language(language)
    robot.window.resize(*size)
    central, least = robot.window.central, {}
    for tab in range(central.toolstrip.count()):
        central.toolstrip.setCurrentIndex(tab)
        robot.settle()
        assert central.toolstrip.currentWidget().sizeHint().width() <= size[0]
    for kind in (kind for kind in PANELS.values() if applies(kind, session.study)):
        robot.context.open_panel(kind.id)
        panel = robot.panel(kind.id)
        least[kind.id] = central.minimumSizeHint().toTuple()
        controls = (QAbstractButton, QComboBox, QLineEdit, QAbstractItemView)
        for widget in (w for w in panel.findChildren(QWidget) if isinstance(w, controls) and w.isVisible()):
            if widget.focusPolicy() != Qt.FocusPolicy.NoFocus and not widget.focusProxy():
                assert widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()), (
                    kind.id,
                    widget,
                )
        central.workspace.close_panel(panel)
    assert {id: own for id, own in least.items() if own[0] > size[0] or own[1] > size[1]} == {}


def test_tabs_behind_are_made_when_wanted_and_keep_their_choices_through_changes_of_the_data(robot, begin):
    begin()
    robot.context.open_panel("scatter")
    robot.panel("scatter").choose("x", name := robot.context.study.dataset.names[2])
    robot.context.open_panel("correlation")
    robot.panel("correlation").choose("method", "spearman")
    robot.press("show-data")
    for row in (1, 2):
        session_steps(robot.context).edit("Exclude Rows", lambda steps, row=row: (*steps, Exclude(np.array([row]))))
        robot.settle()
    tabs = robot.window.central.workspace.groups[0]
    assert len(robot.context.study.dataset) == 148
    assert [panel for panel in tabs.panels if type(panel) is not Panel] == [tabs.front]
    assert robot.context.session.shared_options["explore"] == {"method": "spearman"}
    tabs.setCurrentIndex([tabs.tabText(index) for index in range(tabs.count())].index("Scatter"))
    robot.settle()
    assert tabs.front.form.values["x"] == name
