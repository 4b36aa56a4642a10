"""Autosaved work is offered after a crash, and never while its window is open."""

import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest

from learnerapp.common.errors import FileError
from learnerapp.storage.files import load_session
from learnerapp.storage.recovery import Slot, abandoned
from learnerapp.storage.session_file import SessionFile
from tests.storage.saved import CURRENT, assert_same

SOURCE = CURRENT / "regression.lsession"
WINDOW = """
import pathlib, sys
from learnerapp.storage import files, recovery, session_file
origin = session_file.SessionFile(pathlib.Path("/lab/实验.lsession"), "7")
recovery.Slot(pathlib.Path(sys.argv[2])).save(files.load_session(sys.argv[1]).studies, "theirs", origin)
print(flush=True)
input()
"""


@pytest.fixture(scope="module")
def study():
    return load_session(SOURCE).study


def test_another_window_is_left_alone_until_it_crashes(tmp_path, study):
    root, started = tmp_path / "用户 state", datetime.now().replace(microsecond=0)
    assert abandoned(root) == []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WINDOW, SOURCE, root], **pipes) as other:
        assert other.stdout.readline()
        ours = Slot(root)
        ours.save([study], "ours")
        assert abandoned(root) == []
        ours.close()
        other.kill()
    [left] = abandoned(root)
    assert (left.name, left.origin, left.load().layout) == (
        "实验.lsession",
        SessionFile(Path("/lab/实验.lsession"), "7"),
        "theirs",
    )
    assert left.saved >= started
    assert_same(left.load().study, study)
    left.discard()
    assert list(root.iterdir()) == []


def test_two_windows_of_one_process_have_a_slot_each(tmp_path, study):
    first, second = Slot(tmp_path), Slot(tmp_path)
    first.save([study], "first")
    second.save([study], "second")
    first.discard()
    assert [load_session(path).layout for path in tmp_path.glob("*/*.lsession")] == ["second"]


def test_a_slot_can_be_used_after_discarding_but_not_after_closing(tmp_path, study):
    slot = Slot(tmp_path)
    slot.discard()
    slot.save([study])
    assert len(list(tmp_path.iterdir())) == 1
    slot.close()
    slot.save([study])
    assert list(tmp_path.iterdir()) == []


def test_a_process_id_that_was_given_out_again_hides_nothing(tmp_path, study):
    Slot(tmp_path).save([study])
    folder = next(tmp_path.iterdir()).rename(tmp_path / f"{os.getpid()}-1000-abc")
    assert [(left.name, left.origin) for left in abandoned(tmp_path)] == [("plants.csv", None)]
    (folder / "label.json").write_text("[")
    assert len(abandoned(tmp_path)[0].load().study.cards) == len(study.cards)


def test_empty_slots_are_cleared_and_other_folders_are_not(tmp_path):
    for name in (f"{os.getpid()}-1000-abc", "my-own-notes"):
        (tmp_path / name).mkdir()
    assert abandoned(tmp_path) == []
    assert [path.name for path in tmp_path.iterdir()] == ["my-own-notes"]


def test_a_folder_that_cannot_be_made_gets_a_message(tmp_path, study):
    (tmp_path / "file").touch()
    with pytest.raises(FileError, match="automatically"):
        Slot(tmp_path / "file").save([study])
