"""Saving never loses the file that was there, and all that the app saves can be opened."""

import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from learnerapp.common.errors import FileError, InputError
from learnerapp.common.tasks import Task
from learnerapp.data.io.frames import from_frame
from learnerapp.data.problem import Setup
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.storage.files import load_session, save_session
from learnerapp.study.new import new_study
from learnerapp.study.study import Card, Status
from tests.storage.make_fixtures import plants
from tests.storage.saved import CURRENT, assert_same

SOURCE = CURRENT / "regression.lsession"
OPENING = "import sys; from learnerapp.storage import archive, files; study = files.load_session(sys.argv[1]).study\n"


@given(
    rows=st.integers(5, 30),
    response=st.sampled_from(["Species", "Healthy", "Yield", None]),
    scheme=st.builds(
        Scheme, st.sampled_from(Method), st.integers(2, 40), st.integers(1, 3), column=st.sampled_from(["Site", "Sown"])
    ),
    test_share=st.sampled_from([0.0, 0.3]),
    seed=st.integers(0, 2**70),
)
def test_any_new_session_comes_back_the_same(tmp_path_factory, rows, response, scheme, test_share, seed):
    task = Task.REGRESSION if response == "Yield" else Task.CLASSIFICATION
    setup = Setup(response, task, ("Length", "宽度", "Site", "Sown"), scheme, test_share, seed)
    try:
        study = new_study(from_frame(plants(rows, seed)), setup)
    except InputError:
        assume(False)
    path = tmp_path_factory.getbasetemp() / "new.lsession"
    save_session(study, path)
    assert_same(load_session(path).study, study)


def test_models_that_were_waiting_or_training_open_as_stopped(tmp_path):
    study = load_session(SOURCE).study
    states = (Status.QUEUED, Status.TRAINING, Status.DRAFT)
    cards = tuple(Card(str(number), study.defaults, status) for number, status in enumerate(states, 1))
    save_session(replace(study, cards=cards), tmp_path / "a.lsession")
    assert [card.status for card in load_session(tmp_path / "a.lsession").study.cards] == [
        "stopped",
        "stopped",
        "draft",
    ]


def test_a_kill_during_saving_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.lsession"
    path.write_bytes(SOURCE.read_bytes())
    # The child halts once the records are written and the arrays are due.
    code = (
        "archive._blocks = lambda *given: (print(flush=True), input()); files.save_session(study, sys.argv[1], 'new')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", OPENING + code, path], **pipes) as child:
        assert child.stdout.readline()
        child.kill()
    assert [draft.stat().st_size > 0 for draft in tmp_path.glob(".*.part")] == [True]
    assert path.read_bytes() == SOURCE.read_bytes()


@pytest.mark.parametrize("missing", [50_000, 10])
def test_a_full_disk_gets_a_message_and_leaves_the_old_file(tmp_path, missing):
    resource = pytest.importorskip("resource")
    study, path = load_session(SOURCE).study, tmp_path / "a.lsession"
    save_session(study, path, "old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size - missing, limits[1]))
    try:
        with pytest.raises(FileError, match="cannot be written"):
            save_session(study, path, "new")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [path]
    assert load_session(path).layout == "old"


def test_opening_saving_and_the_exports_import_nothing_heavy(tmp_path):
    modules = "learnerapp.storage.recovery, learnerapp.export.equations, learnerapp.export.script"
    code = f"files.save_session(study, sys.argv[2]); import {modules}; print(*sys.modules)"
    command = [sys.executable, "-c", OPENING + code, SOURCE, tmp_path / "a.lsession"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"pandas", "scipy", "sklearn", "numba", "PySide6"} & set(loaded)
