"""How a file takes the place of another."""

import os
import stat
import sys
from pathlib import Path

import pytest

from learnerapp.common import files
from learnerapp.common.errors import FileError, InputError
from learnerapp.common.files import check_writable, free_name, guarding_inputs, note_input, replacing

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs links and modes")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.csv").write_text("old")
    return tmp_path / "old.csv"


def write(path):
    with replacing(path) as stream:
        stream.write(b"new")


@pytest.mark.parametrize(("refusals", "text"), [(3, "new"), (100, "old")])
def test_a_file_that_is_held_is_tried_again_for_a_while(old, monkeypatch, refusals, text):
    replace, left = Path.replace, iter(range(refusals))

    def held(draft, target):
        if next(left, None) is not None:
            raise PermissionError(13, "The file is in use")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(files.time, "sleep", lambda seconds: None)
    if text == "new":
        write(old)
    else:
        with pytest.raises(FileError, match="open in another program"):
            write(old)
    assert [file.read_text() for file in old.parent.iterdir()] == [text]


@posix
def test_a_link_is_followed_and_the_mode_is_kept(old):
    old.chmod(0o640)
    link = old.with_name("link.csv")
    link.symlink_to(old.name)
    write(link)
    assert (link.is_symlink(), old.read_text(), stat.S_IMODE(old.stat().st_mode)) == (True, "new", 0o640)


@pytest.mark.parametrize("attempt", [write, check_writable])
def test_a_read_only_file_is_refused(old, attempt):
    old.chmod(0o444)
    with pytest.raises(FileError, match="read-only"):
        attempt(old)
    assert [file.read_text() for file in old.parent.iterdir()] == ["old"]


@posix
def test_a_pipe_is_not_replaced_by_a_file(tmp_path):
    os.mkfifo(tmp_path / "pipe.csv")
    with pytest.raises(FileError):
        write(tmp_path / "pipe.csv")
    assert (tmp_path / "pipe.csv").is_fifo()


def test_checking_leaves_nothing_behind(old):
    check_writable(old)
    check_writable(old.with_name("new.csv"))
    assert [file.read_text() for file in old.parent.iterdir()] == ["old"]


def test_an_input_is_kept_under_any_of_its_names_while_it_is_guarded(old):
    twin = old.with_name("twin.csv")
    twin.hardlink_to(old)
    with guarding_inputs():
        note_input(old)
        for path in (old, twin):
            with pytest.raises(InputError, match="would replace"):
                write(path)
    write(old)
    assert old.read_text() == "new"


def test_a_free_name_passes_over_those_taken(old):
    old.with_name("old (2).csv").touch()
    assert free_name(old).name == "old (3).csv"
