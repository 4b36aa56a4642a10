"""Nothing that the user has made or brought is replaced or dropped without their word."""

import shutil
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from learnerapp.common.parameters import find_parameter
from learnerapp.data.samples import SAMPLES
from learnerapp.gui import documents, model_export
from learnerapp.gui.dialogs.new_session import NewSessionDialog
from learnerapp.gui.exporting import save_table
from learnerapp.learn.axis_text import parse_axis
from learnerapp.session import cards, tuning
from learnerapp.session.training import train
from learnerapp.storage.files import load_session, save_session
from learnerapp.storage.session_file import SessionFile
from learnerapp.study.revision import Change, revised

IRIS = next(sample.path for sample in SAMPLES if sample.id == "iris")


def add_trained(robot, preset):
    session = robot.context.session
    train(session, cards.add_presets(session, [preset]))
    robot.settle()


def presets(path):
    return {card.recipe.preset_id for card in load_session(path).study.trained}


def save_as(robot, path):
    documents.save_as(robot.context)
    robot.choose_file(path)
    robot.settle()
    return path


def change_test_share(robot):
    project = robot.context.project
    project.adopt(
        "Validation", revised(project.studies, Change(validation=replace(project.session.study.setup, test_share=0.2)))
    )
    robot.settle()


def leave_autosave_behind(robot):
    robot.window.autosave.save()
    robot.settle()
    [slot] = (robot.context.preferences.home / "recovery").iterdir()
    shutil.copytree(slot, slot.with_name("1-1-dead"))


@pytest.fixture
def shared(robot, second, begin, tmp_path):
    """A file that both windows have open, and to which the first has since saved a tree."""
    begin()
    path = save_as(robot, tmp_path / "work.lsession")
    documents.open_path(second.context, path)
    second.settle()
    add_trained(robot, "fine-tree")
    documents.save(robot.context)
    robot.settle()
    add_trained(second, "fine-knn")
    documents.save(second.context)
    second.settle()
    return path


def test_the_second_window_is_told_that_the_file_changed_and_both_keep_their_work(second, shared):
    assert "has changed work.lsession" in second.answer()
    second.choose_file(shared.with_name("mine"))
    second.settle()
    assert (presets(shared), presets(shared.with_stem("mine"))) == ({"fine-tree"}, {"fine-knn"})
    assert not second.context.modified


def test_a_window_whose_file_was_replaced_offers_to_save_before_it_closes(robot, second, shared):
    second.answer("Replace")
    second.settle()
    assert not robot.context.modified
    robot.window.close()
    assert "no longer holds this session" in robot.answer("Save")
    robot.choose_file(shared.with_name("first"))
    robot.wait_until(lambda: not robot.window.isVisible(), "the window to close")
    assert (presets(shared), presets(shared.with_stem("first"))) == ({"fine-knn"}, {"fine-tree"})


def test_the_source_workbook_is_refused_also_after_the_session_was_reopened(robot, second, tmp_path):
    book = tmp_path / "lab.xlsx"
    with pd.ExcelWriter(book) as writer:
        pd.read_csv(IRIS).to_excel(writer, sheet_name="rows", index=False)
        pd.DataFrame({"note": ["keep"]}).to_excel(writer, sheet_name="notes", index=False)
    content, twin = book.read_bytes(), tmp_path / "twin.xlsx"
    twin.hardlink_to(book)
    documents.open_path(robot.context, book)
    dialog = robot.find(NewSessionDialog)
    robot.settle()
    robot.click(dialog.ok)
    robot.settle()
    save_table(robot.context, robot.context.study.table, "clean", clean=True)
    for name in (book, tmp_path / "lab", twin):
        robot.choose_file(name)
        assert "would replace" in robot.answer()
    robot.find(QFileDialog).reject()
    path = save_as(robot, tmp_path / "work.lsession")
    robot.window.close()
    assert not robot.window.isVisible()
    # The other window has heard of the workbook only by its name.
    book.unlink()
    elsewhere = tmp_path / "moved" / "LAB.xlsx"
    elsewhere.parent.mkdir()
    twin.rename(elsewhere)
    documents.open_path(second.context, path)
    second.settle()
    save_table(second.context, second.context.study.table, "clean", clean=True)
    second.choose_file(elsewhere)
    assert "would replace" in second.answer("Cancel")
    assert elsewhere.read_bytes() == content


@pytest.mark.parametrize(
    ("typed", "existing"), [("run", "run.py"), ("run 1.5", "run 1.5.py"), ("a", "a.script-data.csv")]
)
def test_every_file_that_would_be_replaced_is_asked_about_by_its_real_name(robot, begin, tmp_path, typed, existing):
    begin()
    add_trained(robot, "fine-tree")
    (tmp_path / existing).write_text("mine")
    model_export.export_script(robot.context)
    robot.choose_file(tmp_path / typed)
    assert robot.answer() == f"{existing} already exists. Replace it?"
    assert (tmp_path / existing).read_text() == "mine"
    robot.choose_file(tmp_path / typed)
    robot.answer("Replace")
    robot.settle()
    assert (tmp_path / existing).read_text(encoding="utf-8") != "mine"


def test_closing_waits_for_a_save_and_asks_about_what_came_after_it(robot, begin, tmp_path, monkeypatch):
    session, go_on, save = begin(), threading.Event(), SessionFile.save
    add_trained(robot, "fine-tree")
    monkeypatch.setattr(SessionFile, "save", lambda *arguments: go_on.wait(60) and save(*arguments))
    documents.save_as(robot.context)
    robot.choose_file(tmp_path / "work")
    robot.window.close()
    cards.toggle_star(session, session.card)
    assert robot.window.isVisible() and not robot.window.findChildren(QMessageBox)
    go_on.set()
    assert "Save the changes to work.lsession" in robot.answer("Save")
    robot.wait_until(lambda: not robot.window.isVisible(), "the window to close")
    assert load_session(tmp_path / "work.lsession").study.card(session.selected).starred


def test_reopening_the_open_file_after_saving_it_shows_what_was_saved(robot, begin, tmp_path):
    begin()
    path = save_as(robot, tmp_path / "work.lsession")
    add_trained(robot, "fine-tree")
    before = robot.context.project
    documents.open_path(robot.context, path)
    robot.answer("Save")
    robot.wait_until(lambda: robot.context.project is not before, "the file to open")
    assert [card.recipe.preset_id for card in robot.context.study.trained] == ["fine-tree"]


def test_results_that_only_undo_holds_survive_a_crash_and_are_named_on_closing(robot, second, begin, tmp_path):
    scores = [card.score("accuracy") for card in begin(trained=True).study.cards]
    change_test_share(robot)
    assert not robot.context.study.trained
    save_as(robot, tmp_path / "work.lsession")
    leave_autosave_behind(robot)
    robot.window.close()
    assert f"before “Validation” are in no file: {len(scores)}." in robot.answer("Cancel")
    second.window.autosave.offer_recovery()
    second.answer("Recover")
    second.settle()
    assert second.context.study.setup.test_share == 0.2
    second.window.central.commands["undo"].trigger()
    second.settle()
    assert [card.score("accuracy") for card in second.context.study.cards] == scores


def test_recovered_work_does_not_replace_what_was_saved_after_the_crash(robot, second, begin, tmp_path):
    begin()
    path = save_as(robot, tmp_path / "work.lsession")
    add_trained(robot, "fine-tree")
    leave_autosave_behind(robot)
    add_trained(robot, "fine-knn")
    save_session(robot.context.study, path)
    second.window.autosave.offer_recovery()
    second.answer("Recover")
    second.settle()
    documents.save(second.context)
    assert "has changed work.lsession" in second.answer("Cancel")
    assert presets(path) == {"fine-tree", "fine-knn"}


def test_closing_during_a_search_saves_its_best_point_so_far(robot, begin, tmp_path):
    x = np.random.default_rng(0).normal(size=(3000, 10))
    session = begin(pd.DataFrame(x).add_prefix("x").assign(y=np.where(x[:, 0] * x[:, 1] > x[:, 2], "a", "b")))
    recipe = session.study.defaults.for_preset("quadratic-svm")
    ranges = {"box": "0.01:1000:16:log", "kernel_scale": "0.3:100:15:log"}
    axes = tuple(parse_axis(find_parameter(recipe.parameters, id), text) for id, text in ranges.items())
    card = tuning.add_search(session, recipe, replace(tuning.default_plan(session.study, recipe), axes=axes))
    train(session, [card])
    robot.wait_until(lambda: session.find(card.number).search.trials, "a point")
    robot.window.close()
    assert "still running" in robot.answer("Close")
    robot.answer("Save")
    robot.choose_file(tmp_path / "work")
    robot.wait_until(lambda: not robot.window.isVisible(), "the window to close")
    saved = load_session(tmp_path / "work.lsession").study.card(card.number)
    assert saved.result and 0 < len(saved.search.trials) < 240
