"""Several responses in the window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication

from learnerapp import load_model
from learnerapp.common.errors import InputError
from learnerapp.gui.dialogs.options import OptionsDialog, apply_options
from learnerapp.gui.documents import open_path
from learnerapp.gui.status_bar import session_notices
from learnerapp.gui.steps.session_steps import session_steps
from learnerapp.session import cards
from learnerapp.session.training import train
from learnerapp.storage.files import load_session
from learnerapp.study.revision import Change
from tests.api.test_steps import RESPONSES, labelled
from tests.gui.sessions import begin_with, select_preset, texts


def turn_to(robot, index):
    box = robot.window.central.cards.responses.box
    robot.choose(box, box.itemText(index))
    robot.settle()


def test_they_are_trained_compared_tested_predicted_and_reopened_together(robot, tmp_path):
    sessions = begin_with(robot, labelled(120, 0), RESPONSES, test=0.2)
    robot.click(robot.window.central.cards.responses.compare_button)
    panel = robot.panel("responses")
    assert texts(panel.models.model.table.column("Model")) == [each.study.best().title for each in sessions]
    robot.click(panel.presets.copy_button)
    assert QApplication.clipboard().text().startswith("Model\tstrength (RMSE)\twet (Accuracy)\told (Accuracy)\n")
    robot.click(panel.presets.save_button)
    robot.choose_file(tmp_path / "models.csv")
    robot.settle()
    saved = pd.read_csv(tmp_path / "models.csv", index_col=0)
    assert saved.loc["Fine Tree", "wet (Accuracy)"] == pytest.approx(sessions[1].study.best().score("accuracy"))
    assert np.isnan(saved.loc["Linear Regression", "wet (Accuracy)"])
    assert any(str(notice).startswith("For “old”: Rows with no value") for notice in session_notices(robot.context))

    for card in sessions[0].study.trained:
        robot.select(card.number)
        robot.press("test")
        robot.settle()
    robot.press("test-all")
    robot.settle()
    assert all(card.tests for each in sessions for card in each.study.trained)

    labelled(9, 1).drop(columns=RESPONSES).to_csv(tmp_path / "new.csv", index=False)
    robot.press("predict")
    robot.click(robot.panel("predict").predictor.open_button)
    robot.choose_file(tmp_path / "new.csv")
    turn_to(robot, 1)
    robot.select("1")
    predictor = robot.panel("predict").predictor
    assert predictor.results.table.names[:3] == tuple(f"predicted_{name}" for name in RESPONSES)
    assert len(predictor.results.table) == 9 and "wet: 1 Baseline" in predictor.about.text()

    turn_to(robot, 2)
    robot.window.autosave.save()
    robot.settle()
    [autosaved] = (tmp_path / "home" / "recovery").rglob("*.lsession")
    assert [len(study.trained) for study in load_session(autosaved).studies] == [3, 2, 2]
    robot.window.close()
    assert "Save this session" in robot.answer("Cancel")
    robot.press("save")
    robot.choose_file(tmp_path / "all.lsession")
    robot.settle()
    open_path(robot.context, tmp_path / "all.lsession")
    robot.settle()
    assert robot.context.project.sessions is not sessions and robot.context.study.setup.response == "old"
    robot.press("export-model")
    robot.choose_file(tmp_path / "all.lmodel")
    robot.settle()
    model = load_model(tmp_path / "all.lmodel")
    assert (model.responses, model["wet"].record.recipe.preset_id) == (RESPONSES, "baseline")


def test_a_response_without_a_model_is_not_left_out_unasked(robot, tmp_path):
    sessions = begin_with(robot, labelled(60, 0), ["strength", "wet"], trained=False)
    train(sessions[0], sessions[0].study.cards)
    robot.settle()
    for command, name in (("export-model", "a.lmodel"), ("report", "a.html")):
        robot.press(command)
        assert "would be left out: wet" in robot.answer("Leave Them Out")
        robot.choose_file(tmp_path / name)
        robot.settle()
    assert load_model(tmp_path / "a.lmodel").responses == ["strength"]
    assert "no trained model" in (tmp_path / "a.html").read_text("utf-8")
    robot.context.open_panel("predict")
    assert "wet" in robot.panel("predict").predictor.warning.texts[0]
    robot.press("export-model")
    robot.answer("Train All")
    assert not robot.panel("predict").predictor.warning.texts


def test_options_go_to_the_responses_that_they_suit_or_to_none(robot):
    frame = labelled(60, 0).assign(change=lambda rows: rows.strength - rows.strength.mean())
    sessions = begin_with(robot, frame, ["strength", "wet", "change"])
    project, standing = robot.context.project, [each.chosen for each in sessions]

    def setting(id):
        return [each.study.defaults.settings.get(id) for each in sessions]

    past = len(project.history.past)
    robot.press("preparation")
    dialog = robot.find(OptionsDialog)
    robot.click(dialog.form.fields["log_response"])
    robot.click(dialog.form.fields["drop_redundant"])
    robot.click(dialog.ok)
    assert (setting("log_response"), setting("drop_redundant")) == ([True, None, False], [True] * 3)
    assert all(each.study.cards[-1].recipe.settings["drop_redundant"] for each in sessions)
    assert len(project.history.past) == past + 1

    before = project.studies
    with pytest.raises(InputError, match="For “change”"):
        cards.set_options_of_each(sessions, {"log_response": True, "pca": "count"})
    assert project.studies == before
    robot.press("add-quick")
    assert [each.card for each in sessions[1:]] == standing[1:]

    turn_to(robot, 1)
    select_preset(robot, "fine-tree")
    apply_options(robot.context, {}, costs=np.array([[0.0, 1], [5, 0]]))
    apply_options(robot.context, {"select": "chi2"})
    assert [each.study.defaults.costs is not None for each in sessions] == [False, True, False]
    assert setting("select") == ["none", "chi2", "none"]


def test_adding_a_response_is_undone_while_that_response_is_on_show(robot, begin):
    session = begin(models=("coarse-tree",))
    first, second = session.study.setup.response, session.study.dataset.names[0]
    robot.select("1")
    session_steps(robot.context).change_roles(lambda now: Change(responses={**now, second: None}), show=second)
    robot.settle()
    assert robot.context.project.current == 1
    robot.press("undo")
    robot.settle()
    assert [study.setup.response for study in robot.context.project.studies] == [first]
    assert robot.context.session.selected == "1"
