import onnx
from PySide6.QtWidgets import QFileDialog

from learnerapp.gui.dialogs.model import ModelDialog
from learnerapp.gui.documents import open_path
from tests.export.fitted import trial_plots
from tests.gui.sessions import begin_with, select_preset
from tests.storage.saved import RELEASES


def test_export_model_writes_each_format_under_a_name_that_works(robot, tmp_path):
    begin_with(robot, trial_plots()[["Mass", "Site", "Yield"]], "Yield", models=("linear",))
    select_preset(robot, "linear")
    robot.press("export-model")
    filters = robot.find(QFileDialog).nameFilters()
    assert filters == ["Learner model (*.lmodel)", "MATLAB function (*.m)", "ONNX model (*.onnx)"]
    robot.choose_file(tmp_path / "产量 1.onnx")
    robot.settle()
    assert [each.name for each in onnx.load(tmp_path / "产量 1.onnx").graph.input] == ["Mass", "Site"]
    for again in (False, True):
        robot.press("export-model")
        robot.choose_file(tmp_path / "plots Linear.m")
        assert not again or "plots_Linear.m, plots_Linear.mat" in robot.answer("Replace")
        robot.settle()
        assert (tmp_path / "plots_Linear.m").read_text("utf-8").startswith("function [yfit, scores] = plots_Linear(T)")


def test_a_saved_model_exports_without_a_session(robot, tmp_path):
    open_path(robot.context, RELEASES[0] / "regression-1.lmodel")
    robot.click(robot.find(ModelDialog).export)
    robot.choose_file(tmp_path / "saved.m")
    robot.settle()
    assert (tmp_path / "saved.m").exists() and (tmp_path / "saved.mat").exists()
