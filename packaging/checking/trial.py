"""What is tried on every system. It runs on an artefact's own Python, and works Learner from outside."""

import csv
import math
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from building.workshop import step

# A sample and a preset for a kernel expansion, a tree ensemble and a network.
MODELS = {"wine": "medium-gaussian-svm", "reaction-yield": "boosted-trees", "diabetes": "narrow-neural-network"}
SESSION = "反应 产率"
OWN_FILE = "runtime/我的 笔记.txt"
OLDER_SESSION = "旧版 会话"
_TOLERANCE = 1e-9
_PATIENCE_SECONDS = 180
_READ_SAVED = """
import pathlib, learnerapp
for path in sorted(pathlib.Path().glob("*.older.lmodel")):
    predicted = learnerapp.load_model(path).predict(path.name.partition(".")[0] + ".csv")
    print(predicted.filter(regex="^(predicted|score)_").to_csv())
session = learnerapp.Session.open(next(pathlib.Path().glob("旧版*.lsession")))
print(session.results()[["preset", "status", "rmse", "r2"]].to_csv())
print(session.predict("reaction-yield.csv").filter(like="predicted_").to_csv())
"""


def require(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def wait_until(holds: Callable[[], object], claim: str) -> None:
    start = time.monotonic()
    while not (held := holds()) and time.monotonic() - start < _PATIENCE_SECONDS:
        time.sleep(0.1)
    require(held, f"{claim} ({time.monotonic() - start:.1f} s)")


def same_table(first: str, second: str) -> bool:
    """Whether two CSV texts have the same words, and the same numbers but for rounding."""

    def same(one: str, other: str) -> bool:
        try:
            return one == other or math.isclose(float(one), float(other), rel_tol=_TOLERANCE, abs_tol=1e-12)
        except ValueError:
            return False

    ones, others = ([cell for row in csv.reader(text.splitlines()) for cell in row] for text in (first, second))
    return len(ones) == len(others) > 0 and all(map(same, ones, others))


def listing(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")}


def act_as_user() -> None:
    """Take on the settings of someone who has another Python."""
    os.environ["PYTHONHOME"] = os.environ["PYTHONPATH"] = str(Path.home() / "another Python")


@dataclass(frozen=True)
class Trial:
    system: str
    launcher: Path
    results: Path

    @property
    def documents(self) -> Path:
        folder = Path.home() / "实验 数据"
        folder.mkdir(exist_ok=True)
        return folder

    @property
    def session(self) -> Path:
        return self.documents / f"{SESSION}.lsession"

    @property
    def older_session(self) -> Path:
        return self.documents / f"{OLDER_SESSION}.lsession"

    def learner(self, *arguments: str | Path) -> None:
        self._run(self.launcher, *arguments)

    def save_before_upgrade(self) -> None:
        """With the older version installed."""
        with step("Working with the older version"):
            self.learner("train", self._sample("reaction-yield"), "--save", self.older_session)
            for sample, preset in MODELS.items():
                self.learner("train", self._sample(sample), "--models", preset, "--export", f"{sample}.older.lmodel")
            (self.documents / "older.txt").write_text(self._read_saved(), "utf-8")

    def open_after_upgrade(self) -> None:
        before = (self.documents / "older.txt").read_text("utf-8")
        require(same_table(before, self._read_saved()), "the older version's files score and predict the same")
        self.learner("report", self.older_session, "--output", self.results / f"{self.system}-older.docx")

    def _read_saved(self) -> str:
        python = self.launcher.resolve().parent / "runtime" / ("python.exe" if os.name == "nt" else "bin/python")
        return self._run(python, "-I", "-c", _READ_SAVED)

    def _run(self, *command: str | Path) -> str:
        limit = 5 * _PATIENCE_SECONDS
        done = subprocess.run(command, cwd=self.documents, timeout=limit, capture_output=True, encoding="locale")
        if done.returncode or "Traceback" in done.stderr:
            sys.exit(f"{done.stdout}{done.stderr}FAILED: {command}")
        return done.stdout

    def self_test(self, name: str, language: str) -> None:
        with step(f"Self-test of the {name}"):
            self.learner("--language", language, "self-test", "--screenshots", self.results / f"{self.system}-{name}")

    def train(self) -> None:
        """The first run, which has to compile, and then the same again."""
        for title in ("First training", "Second training"):
            with step(title):
                self.learner("train", self._sample("reaction-yield"), "--save", self.session)
        (self.results / "models").mkdir(exist_ok=True)
        for sample, preset in MODELS.items():
            model = self.results / "models" / f"{sample}.{self.system}.lmodel"
            self.learner("train", self._sample(sample), "--models", preset, "--export", model)

    def predict(self) -> None:
        """With every model that either system has saved so far."""
        for model in (self.results / "models").glob("*.lmodel"):
            output = model.with_suffix(f".on-{self.system}.csv")
            if not output.exists():
                # The notes in the table are in the language of the run.
                table = self._sample(model.name.partition(".")[0])
                self.learner("--language", "en", "predict", model, table, "--output", output)

    def look_at_window(self, name: str) -> None:
        """Keep a picture of the screen, and fail if the window has met a fault."""
        # Only the artefact's Python has these, and check.py imports this module too.
        import platformdirs
        from PySide6.QtGui import QGuiApplication

        # Nothing tells another process when a window has been painted.
        time.sleep(3)
        application = QGuiApplication([])
        application.primaryScreen().grabWindow(0).save(str(self.results / f"{self.system}-{name}.png"))
        application.shutdown()
        log = platformdirs.user_state_path("learnerapp", appauthor=False) / "learnerapp.log"
        errors = log.read_text("utf-8") if log.exists() else ""
        require(not errors, f"the window has logged no fault {errors}")

    def _sample(self, name: str) -> Path:
        return Path(
            shutil.copyfile(str(files("learnerapp.resources") / f"samples/{name}.csv"), self.documents / f"{name}.csv")
        )
