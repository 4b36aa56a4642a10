"""Editing, naming, combining and saving figures by clicking."""

import re
from base64 import b64decode

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from learnerapp.export.reports.writing import write_report
from learnerapp.gui.dialogs.figure import FigureDialog
from learnerapp.gui.dialogs.figure_editor import FigureEditor
from learnerapp.gui.dialogs.names import DisplayNamesDialog, ModelNameDialog
from learnerapp.plots.specs.marks import legend_marks
from learnerapp.session.figures import paper_figure
from learnerapp.storage.files import load_session, save_session
from learnerapp.study.figures import FigureSpec
from learnerapp.study.revision import Change, revised
from tests.gui.sessions import begin_with
from tests.storage.make_fixtures import plants


def press(robot, panel, text):
    robot.click(next(button for button in panel.findChildren(QPushButton) if button.text() == text))


def double_click(robot, figure, label):
    figure.grab()
    at = label(figure.plot).outline.boundingRect().center().toPoint()
    QTest.mouseClick(figure.viewport(), Qt.MouseButton.LeftButton, pos=at)
    QTest.mouseDClick(figure.viewport(), Qt.MouseButton.LeftButton, pos=at)
    QTest.mouseRelease(figure.viewport(), Qt.MouseButton.LeftButton, pos=at)
    return robot.find(FigureEditor)


def begin_plants(robot, response="Yield"):
    data = plants(60, 0)[["宽度", "Site", "Healthy", "Yield"]].rename(columns={"宽度": "width"})
    return begin_with(robot, data, response, ["linear"], validation="kfold:2")


def test_a_figure_is_edited_in_place_and_keeps_its_edits(robot, tmp_path):
    begin_plants(robot)
    robot.press("show-predicted-actual")
    figure = robot.panel("predicted-actual").figure
    editor = double_click(robot, figure, lambda plot: plot.x_axis.title)
    QTest.keyClicks(editor.focusWidget(), "Measured <b>")
    robot.enter(editor.texts["title"], "田间试验")
    robot.bring_to_front(editor.tabs, editor.limits)
    robot.enter(editor.limits.fields["x_low"], "30")
    robot.enter(editor.limits.fields["x_high"], "20")
    robot.click(editor.ok)
    assert "lower number" in editor.error.text()
    robot.enter(editor.limits.fields["x_low"], "5")
    robot.bring_to_front(editor.tabs, editor.styles)
    robot.enter(editor.styles.fields["size"], "10")
    robot.wait_until(lambda: editor.preview.drawn, "the preview")
    robot.choose(editor.styles.fields["colors"], "Grayscale")
    robot.click(editor.for_all)
    robot.click(editor.ok)

    editor = double_click(robot, figure, lambda plot: plot.legend.labels[0])
    QTest.keyClicks(editor.focusWidget(), "Plots")
    robot.wait_until(lambda: editor.preview.drawn, "the preview")
    robot.click(editor.ok)
    robot.settle()
    assert (figure.chart.title, figure.chart.x.label) == ("田间试验", "Measured <b>")
    assert (legend_marks(figure.chart)[0].name, figure.plot.vb.viewRange()[0]) == ("Plots", [5, 20])
    assert figure.plot.look.theme.gray

    project = robot.context.project
    project.adopt("", revised(project.studies, Change(predictors={"Site": False})))
    robot.press("train-all")
    robot.settle()
    save_session(robot.context.study, tmp_path / "a.lsession")
    study = load_session(tmp_path / "a.lsession").study
    chart = paper_figure(study, FigureSpec("predicted-actual")).chart
    assert (chart.title, chart.x.label, chart.x.bounds) == ("田间试验", "Measured <b>", (5, 20))
    assert paper_figure(study, FigureSpec("residuals")).chart.style.size == 10

    panel = robot.panel("predicted-actual")
    press(robot, panel, "Edit Figure…")
    editor = robot.find(FigureEditor)
    robot.click(editor.reset_button)
    robot.click(editor.ok)
    assert robot.panel("predicted-actual").figure.chart.x.label == "True Yield"
    robot.press("undo")
    robot.settle()
    assert panel.figure.chart.x.label == "Measured <b>"


def test_named_models_and_columns_show_in_a_combined_figure(robot, tmp_path):
    begin_plants(robot)
    cards = robot.window.central.cards
    cards.view.setFocus()
    robot.window.central.commands["rename-model"].trigger()
    dialog = robot.find(ModelNameDialog)
    robot.enter(dialog.name, "MLR & co")
    robot.click(dialog.ok)
    robot.press("display-names")
    dialog = robot.find(DisplayNamesDialog)
    dialog.grid.setData(dialog.grid.index(3, 1), "Site")
    robot.click(dialog.ok)
    assert "already called" in dialog.error.text()
    dialog.grid.setData(dialog.grid.index(3, 1), "Grain")
    dialog.grid.setData(dialog.grid.index(3, 2), "t/ha")
    robot.click(dialog.ok)
    robot.press("show-data")
    data = robot.panel("data")
    assert data.cells.headerData(3, Qt.Orientation.Horizontal).startswith("Grain (t/ha)")
    assert (data.summary.index(3, 0).data(), data.figure.chart.x.label) == ("Grain", "Grain (t/ha)")
    assert "MLR & co" in [look.name for look in cards.model.looks]

    robot.press("show-residuals")
    press(robot, robot.panel("residuals"), "Add to Combined Figure")
    panel = robot.panel("combined")
    panel.menu.popup(panel.add_button.mapToGlobal(QPoint()))
    robot.choose_from_menu("Learn", "Predicted vs. actual")
    robot.settle()
    press(robot, panel, "Add to Report")
    robot.context.open_panel("combined")
    robot.click(panel.up_button)
    robot.settle()
    robot.click(panel.edit_button)
    editor = robot.find(FigureEditor)
    robot.enter(editor.texts["y"], "Fitted")
    robot.click(editor.ok)
    robot.settle()
    first, second = panel.paper().chart.panels
    assert (first.y.label, second.x.label) == ("Fitted", "Predicted Grain (t/ha)")

    write_report([(robot.context.study, None)], tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "(a) Predicted vs. actual (MLR &amp; co" in page
    page = re.sub(r'base64,([^"]*)', lambda picture: b64decode(picture[1]).decode(), page)
    assert ">Fitted<" in page
    assert "Yield" not in page
    press(robot, panel, "Copy Figure")
    robot.settle()
    assert QApplication.clipboard().image().width() == pytest.approx(2000, abs=5)
    press(robot, panel, "Save Figure…")
    dialog = robot.find(FigureDialog)
    robot.enter(dialog.form.fields["dpi"], "100")
    robot.click(dialog.copy_button)
    assert QApplication.clipboard().text().startswith("(a) Predicted vs. actual (MLR & co; 2-fold cross-validation")
    robot.wait_until(lambda: dialog.preview.drawn, "the preview")
    robot.click(dialog.ok)
    robot.choose_file(tmp_path / "figure.tif")
    robot.settle()
    assert QImage(str(tmp_path / "figure.tif")).width() == round(170 / 25.4 * 100)
    for _panel in range(2):
        panel.list.setCurrentRow(0)
        robot.click(panel.remove_button)
    assert not robot.context.study.presentation.combined
