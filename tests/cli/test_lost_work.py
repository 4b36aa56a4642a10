"""No command or call replaces an input or another's work, or drops its own."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest

import learnerapp
from learnerapp.api.session import Session
from learnerapp.common.errors import FileError
from learnerapp.data.samples import SAMPLES
from learnerapp.jobs.process import WorkerProcess
from learnerapp.learn.validation import validate_folds
from learnerapp.storage.files import load_session

IRIS = next(sample.path for sample in SAMPLES if sample.id == "iris")
linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's signals and devices")


def presets(path):
    return [card.recipe.preset_id for card in load_session(path).study.trained]


def test_no_output_replaces_a_joined_table_or_one_that_stands_in_for_it(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = {"site": list("abcd") * 10, "y": [n * n % 17 + 0.5 for n in range(40)]}
    pd.DataFrame(rows | {"x": [n * 7 % 41 / 3 for n in range(40)]}).to_csv("rows.csv", index=False)
    pd.DataFrame({"site": list("abcd"), "height": [3.5, 1.5, 4.5, 9.5]}).to_csv("sites.csv", index=False)
    shutil.copy("sites.csv", "later.csv")
    (tmp_path / "steps.json").write_text(json.dumps([{"step": "join", "file": "sites.csv", "on": ["site"]}]))
    joined = ("rows.csv", "--steps", "steps.json")
    command("train", *joined, "--response", "y", "--predictors", "height", "--models", "linear", "--export", "m.lmodel")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for arguments in (
        ("tidy", *joined, "--output", "sites.csv"),
        ("tidy", *joined, "--output", tmp_path / "rows.csv"),
        ("cluster", *joined, "--output", "sites.csv"),
        ("predict", "m.lmodel", "rows.csv", "--lookup", "sites.csv=later.csv", "--output", "later.csv"),
        ("predict", "m.lmodel", "rows.csv", "--output", "rows.csv"),
    ):
        assert "would replace" in command(*arguments, status=2).err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(("option", "name"), [("--export", "a.lmodel"), ("--save", "a.lsession")])
def test_a_read_only_target_is_found_before_training(command, tmp_path, monkeypatch, option, name):
    monkeypatch.setattr(Session, "train", lambda *arguments: pytest.fail("It trained."))
    (tmp_path / name).touch(0o444)
    assert "read-only" in command("train", IRIS, option, tmp_path / name, status=2).err


def test_a_command_saves_beside_a_file_that_changed_while_it_ran(command, tmp_path, monkeypatch):
    path, train = tmp_path / "work.lsession", Session.train

    def meanwhile(session, models):
        with Session(IRIS, jobs=1) as other:
            train(other, "coarse-tree")
            other.save(path)
        return train(session, models)

    monkeypatch.setattr(Session, "train", meanwhile)
    assert "work (2).lsession" in command("train", IRIS, "--models", "fine-tree", "--jobs", 1, "--save", path).err
    assert presets(path) == ["baseline", "coarse-tree"]
    assert presets(tmp_path / "work (2).lsession") == ["baseline", "fine-tree"]


def test_a_program_replaces_neither_a_later_save_nor_another_kind_of_file(tmp_path):
    path, table = tmp_path / "work.lsession", shutil.copy(IRIS, tmp_path / "iris.csv")
    with Session(table, jobs=1) as first:
        first.save(path)
        with Session.open(path, jobs=1) as second:
            second.train("coarse-tree")
            second.save(path)
            model = second.retrain()
            second.save(path)
        with pytest.raises(FileError, match="Another window or program has changed"):
            first.save(path)
        for save, target in ((first.save, table), (model.save, table), (model.save, path)):
            with pytest.raises(FileError, match="another kind of file"):
                save(target)
    assert presets(path) == ["baseline", "coarse-tree"]
    assert table.read_bytes() == IRIS.read_bytes()
    for _ in range(2):
        model.save(tmp_path / "model.bin")
    assert learnerapp.load_model(tmp_path / "model.bin").response == model.response


_ENDLESS = """
import sys
from learnerapp.api.session import Session
from learnerapp.cli.main import main
from learnerapp.jobs.job import Call, Job, job_progress
from tests.jobs.functions import hang

def train(session, models, train=Session.train):
    train(session, models)
    activity = session.live.start("Hanging", lambda activity: activity.call(Job(Call(hang, job_progress))))
    session.live.runner.wait(lambda: activity.share)
    print(flush=True)
    session._wait()

Session.train = train
main(sys.argv[1:])
"""


@linux
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_command_that_is_told_to_end_saves_what_it_has_trained(tmp_path, request, name):
    path = tmp_path / "work.lsession"
    command = [sys.executable, "-c", _ENDLESS, "train", IRIS, "--models", "fine-tree", "--jobs", "1", "--save", path]
    with subprocess.Popen(
        command,
        cwd=request.config.rootpath,
        stdout=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline()
        os.killpg(process.pid, getattr(signal, name))
        assert process.wait(60) == 1
    assert presets(path) == ["baseline", "fine-tree"]


@linux
@pytest.mark.parametrize("arguments", [["models"], ["models", "--json"], ["--help"]])
def test_output_to_a_full_disk_gets_one_sentence(arguments):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        command = [sys.executable, "-m", "learnerapp", *arguments]
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (2, "Error: The output cannot be written: No space left on device.\n")


def test_a_long_search_tries_the_models_own_settings_first_and_keeps_its_points_when_stopped(monkeypatch):
    x = np.random.default_rng(0).normal(size=(3000, 10))
    frame = pd.DataFrame(x).add_prefix("x").assign(y=np.where(x[:, 0] * x[:, 1] > x[:, 2], "a", "b"))
    grid = {"box": np.geomspace(0.01, 1000, 16), "kernel_scale": np.geomspace(0.3, 100, 15)}
    started, fourth, run = [], threading.Event(), WorkerProcess.run

    def watched(process, job, progress):
        if job.call.function is validate_folds and job.call.arguments[2].start == 0:
            started.append(
                [(recipe.settings["box"], recipe.settings["kernel_scale"]) for recipe in job.call.arguments[1]]
            )
            if len(started) == 4:
                fourth.set()
        return run(process, job, progress)

    monkeypatch.setattr(WorkerProcess, "run", watched)
    with Session(frame, jobs=1) as session:
        runner = session.live.runner
        runner.changed.connect(lambda: fourth.is_set() and session.live.stop())
        trials = session.trials(session.tune("quadratic-svm", grid))
    assert started[0][0] == (1, None)
    assert len(started[0]) < 10
    assert 3 <= len(trials) < 100
    # The first to be tried lie around box 1 and a scale of √10.
    assert all(0.2 < box < 5 and 1 < scale < 10 for box, scale in started[0][1:] + started[1])
