"""Works the real window, and records its longest stall in each phase. Arguments: FOLDER SCENARIO..."""

import json
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMessageBox

from learnerapp.data.samples import SAMPLES
from learnerapp.gui import documents
from learnerapp.gui.app import create_window, warm_up
from learnerapp.gui.dialogs.new_session import NewSessionDialog
from learnerapp.gui.dialogs.tune import TuneDialog
from learnerapp.gui.robot import Robot
from learnerapp.session import cards
from learnerapp.session.training import train
from learnerapp.training.study import Status

_PLOTS = ("scatter", "roc", "confusion", "parallel", "results", "data", "correlation", "pca-scores")


class Heartbeat:
    """The longest time between two turns of the event loop, and the most CPU time that the process spent in one."""

    def __init__(self):
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.beat)
        self._timer.start()
        self.reset()

    def reset(self):
        self._last = time.perf_counter(), time.process_time()
        self.longest = 0.0, 0.0

    def beat(self):
        now = time.perf_counter(), time.process_time()
        self.longest = tuple(max(most, new - old) for most, new, old in zip(self.longest, now, self._last, strict=True))
        self._last = now


class Work:
    def __init__(self, folder):
        self.phases, self.figures = {}, {}
        self._folder = folder
        self.window = create_window(folder / "home")
        self.window.show()
        self._robot, self._context = Robot(self.window), self.window.context
        self._turn()
        self._heartbeat = Heartbeat()

    def warm(self):
        with self._phase("Warming up behind the start page"):
            warm_up(self.window)
        self.figures["idle bytes"] = _family_bytes()

    def hurried(self):
        """Train All at once, without waiting for the warming up."""
        warm_up(self.window)
        self._start_session(SAMPLES[0].path)
        with self._phase("Training the quick presets on iris"):
            started = time.perf_counter()
            self._robot.press("train-all")
            self._robot.wait_until(lambda: not self._context.session.activities, "training")
            self.figures["quick seconds"] = time.perf_counter() - started

    def iris(self):
        with self._phase("Importing iris"):
            self._start_session(SAMPLES[0].path)
        with self._phase("Training `all` on iris"):
            cards.add_presets(self._context.session, ["all"])
            self._turn()
            self._robot.press("train-all")

    def rounds(self):
        session, sizes = self._context.session, []
        with self._phase("200 rounds of training and deleting a model"):
            for _ in range(200):
                added = cards.add_presets(session, ["bagged-trees"])
                train(session, added)
                self._robot.wait_until(lambda: not session.activities, "training")
                self.window.desk.commands["delete"].trigger()
                sizes.append(_family_bytes())
        self.figures["round bytes"] = sizes[19], sizes[-1]

    def large(self):
        robot, context = self._robot, self._context
        with self._phase("Importing 100,000 x 20"):
            self._start_session(self._folder / "large.csv")
        slow = [card.number for card in context.study.cards if card.recipe.preset.family.id == "knn"]
        cards.delete(context.session, slow)
        with self._phase("Training the quick presets on it, KNN aside"):
            self._confirm("train-all")
        robot.select(
            next(card.number for card in context.study.cards if card.recipe.preset_id == "linear-discriminant")
        )
        for id in _PLOTS:
            with self._phase(f"Showing `{id}`"):
                context.open_panel(id)
        with self._phase("A grid search"):
            robot.press("tune")
            dialog = robot.find(TuneDialog)
            robot.settle()
            robot.click(dialog.ok)
        for name, command, file in (("Saving", "save", "large.lsession"), ("Reporting", "report", "large.pdf")):
            with self._phase(name):
                robot.press(command)
                robot.choose_file(self._folder / file)
        with self._phase("Opening the session"):
            documents.open_path(context, self._folder / "large.lsession")
        self._stop()

    def long(self):
        with self._phase("Importing 1,000,000 x 10"):
            self._start_session(self._folder / "long.csv")
        with self._phase("Scrolling through it"):
            self._context.open_panel("data")
            bar = self._robot.panel("data").view.verticalScrollBar()
            for step in range(101):
                bar.setValue(bar.maximum() * step // 100)
                self._turn()

    def wide(self):
        with self._phase("Importing 200 x 5,000"):
            self._start_session(self._folder / "wide.csv")
        with self._phase("Training the quick presets on that"):
            self._confirm("train-all")
        for id in ("data", "ranking", "scatter"):
            with self._phase(f"Showing `{id}` of 5,000 columns"):
                self._context.open_panel(id)

    def _stop(self):
        session = self._context.session
        [card] = cards.add_presets(session, ["cubic-svm"])
        train(session, [card])
        began = time.monotonic()
        self._robot.wait_until(lambda: time.monotonic() > began + 1.5, "the fit to be under way")
        workers, started = psutil.Process().children(), time.perf_counter()
        self._robot.press("stop")

        def stopped():
            busy = any(worker.is_running() and worker.status() == psutil.STATUS_RUNNING for worker in workers)
            return session.find(card.number).status is Status.STOPPED and not busy

        self._robot.wait_until(stopped, "Stop")
        self.figures["stop seconds"] = time.perf_counter() - started

    def _start_session(self, path):
        before = self._context.current
        if before:
            self._context.saved = before.study
        documents.open_path(self._context, path)
        dialog = self._robot.find(NewSessionDialog)
        self._robot.wait_until(dialog.ok.isEnabled, "the table")
        self._robot.click(dialog.ok)
        self._robot.wait_until(lambda: self._context.current is not before, "the session")

    def _confirm(self, command):
        self._robot.press(command)
        if any(box.isVisible() for box in self.window.findChildren(QMessageBox)):
            self._robot.answer()

    def _turn(self):
        self._robot.wait_until(lambda: True, "a turn of the event loop")

    @contextmanager
    def _phase(self, name):
        self._heartbeat.reset()
        started = time.perf_counter()
        yield
        self._robot.settle()
        self._heartbeat.beat()
        self.phases[name] = time.perf_counter() - started, *self._heartbeat.longest


def _family_bytes():
    return sum(process.memory_info().rss for process in (psutil.Process(), *psutil.Process().children()))


work = Work(Path(sys.argv[1]))
for scenario in sys.argv[2:]:
    getattr(work, scenario)()
faults = work.window.faults.path
work.window.close_now()
if faults.exists():
    sys.exit(faults.read_text(encoding="utf-8"))
print(json.dumps({"phases": work.phases, "figures": work.figures}))
