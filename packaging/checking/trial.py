"""What is tried on every system. It runs on an artefact's own Python, and works Learner from outside."""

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
OBSOLETE_FILE = "runtime/obsolete/module.py"
_PATIENCE_SECONDS = 180


def require(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def wait_until(holds: Callable[[], object], claim: str) -> None:
    start = time.monotonic()
    while not (held := holds()) and time.monotonic() - start < _PATIENCE_SECONDS:
        time.sleep(0.1)
    require(held, f"{claim} ({time.monotonic() - start:.1f} s)")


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

    def learner(self, *arguments: str | Path) -> None:
        command, limit = [self.launcher, *arguments], 5 * _PATIENCE_SECONDS
        done = subprocess.run(command, cwd=self.documents, timeout=limit, capture_output=True, encoding="locale")
        if done.returncode or "Traceback" in done.stderr:
            sys.exit(f"{done.stdout}{done.stderr}FAILED: {command}")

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
