"""Work is not lost: saving, closing, recovering, and errors that leave the session open."""

import shutil

from PySide6.QtWidgets import QMessageBox

from learnerapp.gui.documents import open_path
from learnerapp.storage.files import load_session
from learnerapp.storage.session_file import SessionFile


def test_closing_asks_about_unsaved_work_and_saves_it_with_its_layout(robot, begin, tmp_path):
    begin(trained=True)
    robot.pick("plots", "compare")
    assert robot.window.windowTitle() == "iris.csv* – Learner"
    robot.window.close()
    assert "Save this session" in robot.answer("Cancel")
    assert robot.window.isVisible()
    robot.window.close()
    robot.answer("Save")
    robot.choose_file(tmp_path / "work")
    robot.wait_until(lambda: not robot.window.isVisible(), "the window to close")
    saved = load_session(tmp_path / "work.lsession")
    assert all(card.result for card in saved.study.cards)
    assert '"compare"' in saved.layout


def test_a_damaged_file_or_a_failed_save_leaves_the_session_open(robot, begin, tmp_path):
    session = begin(trained=True)
    (tmp_path / "bad.lsession").write_bytes(b"PK\x03\x04 not really")
    open_path(robot.context, tmp_path / "bad.lsession")
    assert "damaged" in robot.answer()
    robot.context.file = SessionFile.at(tmp_path / "unplugged" / "work.lsession")
    robot.window.close()
    robot.answer("Save")
    robot.settle()
    assert "cannot be written" in robot.answer()
    assert robot.window.isVisible()
    assert robot.context.session is session
    assert robot.context.modified


def test_work_that_a_crashed_window_left_is_offered_back(robot, begin):
    scores = [card.score("accuracy") for card in begin(trained=True).study.cards]
    robot.window.autosave.save()
    robot.settle()
    [slot] = (robot.context.preferences.home / "recovery").iterdir()
    # A slot is named after its process and when that began, so this one's owner is gone.
    left = shutil.copytree(slot, slot.with_name("1-1-dead"))
    robot.context.saved = robot.context.project.studies
    begin("diabetes")
    robot.window.autosave.offer_recovery()
    assert "iris.csv" in robot.answer("Recover")
    robot.settle()
    assert [card.score("accuracy") for card in robot.context.study.cards] == scores
    assert robot.context.modified
    robot.window.autosave.save()
    robot.settle()
    assert not left.exists()


def test_an_unexpected_error_is_logged_and_shown_and_the_session_goes_on(robot, begin, monkeypatch):
    session = begin()
    with monkeypatch.context() as patch:
        patch.setattr("learnerapp.gui.model_actions.train", lambda *arguments: 1 / 0)
        robot.press("train-all")
        assert "ZeroDivisionError" in robot.find(QMessageBox).detailedText()
    robot.answer("OK")
    robot.window.errors.close()
    assert "ZeroDivisionError" in robot.window.errors.path.read_text()
    robot.window.errors.path.unlink()
    robot.press("train-all")
    robot.settle()
    assert len(session.study.trained) == len(session.study.cards)
