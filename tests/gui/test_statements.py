"""Choosing the metric, typing a range and tuning in vain, by clicking."""

import re

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QLabel

from learnerapp.gui.dialogs.tune import TuneDialog
from learnerapp.gui.documents import open_path
from tests.export.reports.reading import methods_text
from tests.gui.test_importing import settled_dialog, start
from tests.session.test_metric import lopsided


def test_the_suggested_metric_is_taken_changed_and_undone(robot, begin):
    session = begin(lopsided(), trained=True)
    robot.context.open_panel("results")
    panel, cards = robot.panel("results"), robot.window.central.cards
    assert "90.0%" in panel.advice.text.text()
    robot.click(panel.advice.accept)
    robot.settle()
    assert cards.order.currentText() == panel.best_by.currentText() == "Balanced accuracy"
    assert not panel.advice.isVisible()
    robot.choose(cards.order, "AUC")
    robot.settle()
    best = max(session.study.trained, key=lambda card: card.score("auc"))
    assert session.card is panel.model.cards[0] is best
    assert [look.number for look in cards.model.looks if look.best] == [best.number]
    assert "expect AUC" in panel.corrected.text()
    robot.choose(panel.best_by, "MCC")
    robot.settle()
    assert cards.order.currentText() == "MCC"
    robot.context.project.undo()
    robot.settle()
    assert panel.best_by.currentText() == "AUC"


def test_a_matlab_range_is_shown_and_a_search_in_vain_leaves_the_untuned_model_selected(robot, begin):
    session = begin("iris")
    robot.pick("models", "medium-knn")
    untuned = session.selected
    robot.press("tune")
    dialog = robot.find(TuneDialog)
    for id, editor in dialog.editors.items():
        editor.searched.setChecked(id == "neighbors")
    robot.enter(dialog.editors["neighbors"].values, "70:20:120")
    assert dialog.editors["neighbors"].expanded.text() == "70, 90, 110"
    robot.click(dialog.ok)
    panel = robot.panel("search")
    assert [trial.point["neighbors"] for trial in panel.card.search.trials] == [70, 90, 110]
    assert "Tuning did not help" in panel.note.text()
    assert session.selected == session.study.best().number == untuned
    assert session.card.score("accuracy") == panel.card.search.untuned.score


def test_the_summary_shows_the_value_of_an_automatic_setting(robot, begin):
    begin("iris")
    robot.pick("models", "pls")
    number = robot.context.session.selected
    robot.press("train-all")
    robot.settle()
    robot.select(number)
    robot.context.open_panel("summary")
    assert robot.panel("summary").hyperparameters.fields["components"].placeholderText() == "4 (auto)"


def test_the_summary_and_the_methods_give_each_predictors_length_scale(robot, begin):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=["idle", "slow", "fast"])
    session = begin(frame.assign(y=np.sin(2 * frame["fast"]) + np.sin(0.7 * frame["slow"])))
    robot.pick("models", "ard-gpr")
    robot.context.open_panel("summary")
    robot.click(robot.panel("summary").train_button)
    robot.settle()
    [note] = (text for each in robot.panel("summary").findChildren(QLabel) if "own length" in (text := each.text()))
    assert re.findall(r"(\w+) \(\d", note) == ["fast", "slow", "idle"]
    assert note in methods_text(session.study, session.card)


def test_a_new_session_of_lopsided_classes_suggests_a_metric_and_takes_the_chosen_one(robot, tmp_path):
    lopsided().to_csv(tmp_path / "a.csv", index=False)
    open_path(robot.context, tmp_path / "a.csv")
    dialog = settled_dialog(robot)
    robot.wait_until(lambda: dialog.best_by.boxes, "the metrics")
    assert dialog.best_by.boxes[0].currentText() == "Balanced accuracy"
    robot.choose(dialog.best_by.boxes[0], "AUC")
    assert start(robot, dialog).metric.id == "auc"
