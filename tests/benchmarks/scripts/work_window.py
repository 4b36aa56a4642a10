"""Works the real window, and records its longest stall in each phase. Arguments: FOLDER SCENARIO..."""

import json
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from operator import sub
from pathlib import Path

import psutil
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMessageBox

from learnerapp.data.samples import SAMPLES
from learnerapp.data.steps.headings import HEADINGS
from learnerapp.gui import documents
from learnerapp.gui.app import create_window, warm_up
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.dialogs.new_session import NewSessionDialog
from learnerapp.gui.dialogs.tune import TuneDialog
from learnerapp.gui.panels.catalogue import PANELS, applies
from learnerapp.gui.robot import Robot
from learnerapp.gui.steps.dialog import StepDialog
from learnerapp.session import cards
from learnerapp.session.training import train
from learnerapp.study.study import Status

_DIALOGS = ("features", "preparation", "pca", "costs", "validation", "tune", "roles", "display-names", "blend")
_TWO_TABLES = ("join", "append")


class Heartbeat:
    """The longest time between two turns of the event loop, and the most of it that this thread spent working."""

    def __init__(self):
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.beat)
        self._timer.start()
        self.reset()

    def reset(self):
        self._last, self.longest = _clocks(), (0.0, 0.0)

    def beat(self):
        last, self._last = self._last, _clocks()
        self.longest = tuple(map(max, self.longest, map(sub, self._last, last)))


def _clocks():
    return time.perf_counter(), time.thread_time()


class Work:
    def __init__(self, folder):
        self.phases, self.figures, self._table = defaultdict(dict), {}, "Iris"
        self._folder = folder
        self.window = create_window(folder / "home")
        self.window.show()
        self._robot, self._context = Robot(self.window), self.window.context
        self._turn()
        self._heartbeat = Heartbeat()

    def warm(self):
        with self._phase("Importing"):
            warm_up(self.window)
        self.figures["idle bytes"] = _family_bytes()

    def hurried(self):
        """Train All at once, without waiting for the warming up. Neither the baseline nor Auto counts."""
        warm_up(self.window)
        self._start_session(SAMPLES[0].path)
        session, started = self._context.session, time.perf_counter()

        def scored():
            return [card.status is Status.TRAINED for card in session.study.cards[1:] if not card.recipe.is_blend]

        self._robot.press("train-all")
        for name, enough in ("first score", any), ("last score", all):
            self._robot.wait_until(lambda enough=enough: enough(scored()), name)
            self.figures[name] = time.perf_counter() - started

    def iris(self):
        with self._phase("Importing"):
            self._start_session(SAMPLES[0].path)
        with self._phase("Training"):
            cards.add_presets(self._context.session, ["all"])
            self._turn()
            started = time.perf_counter()
            self._robot.press("train-all")
            self._robot.settle()
            self.figures["all seconds"] = time.perf_counter() - started

    def timed(self):
        """Train All on each folder's table.csv, with the presets that its presets.txt lists."""
        for listing in sorted(self._folder.glob("*/presets.txt")):
            self._start_session(listing.with_name("table.csv"))
            self._robot.settle()
            session = self._context.session
            cards.delete(session, [card.number for card in session.study.cards[1:]])
            cards.add_presets(session, listing.read_text().split())
            self._robot.settle()
            started = time.perf_counter()
            self._confirm("train-all")
            self._robot.wait_until(lambda session=session: not session.working, "training")
            self.figures[listing.parent.name] = time.perf_counter() - started
            assert not [(listing, card) for card in session.study.cards if card.status is not Status.TRAINED]
            self._robot.settle()

    def rounds(self):
        session, sizes = self._context.session, []
        with self._phase("Training"):
            for _ in range(200):
                added = cards.add_presets(session, ["bagged-trees"])
                train(session, added)
                self._robot.wait_until(lambda: not session.activities, "training")
                self.window.central.commands["delete"].trigger()
                sizes.append(_family_bytes())
        self.figures["round bytes"] = sizes[19], sizes[-1]

    def crowd(self):
        robot, context, self._table = self._robot, self._context, "Iris, 300 models"
        with self._phase("Training"):
            while len(context.study.cards) < 300:
                cards.add_presets(context.session, ["all"])
                self._turn()
                robot.press("train-all")
                robot.settle()
        for id in ("results", "compare", "roc", "summary"):
            with self._phase("Every panel"):
                context.open_panel(id)
        with self._phase("Files"):
            self._choose("save", "crowd.lsession")
        with self._phase("Files"):
            documents.open_path(context, self._folder / "crowd.lsession")

    def large(self):
        self._tour("100,000 x 20", self._folder / "large.csv", with_knn=False)
        self._stop()

    def wide(self):
        self._tour("200 x 5,000", self._folder / "wide.csv")

    def classes(self):
        self._tour("4,000 x 20, 20 classes", self._folder / "classes.csv")

    def census(self):
        self._tour("Census", self._folder / "census.csv")

    def long(self):
        self._table = "1,000,000 x 10"
        with self._phase("Importing"):
            self._start_session(self._folder / "long.csv")
        with self._phase("Scrolling"):
            self._context.open_panel("data")
            bar = self._robot.panel("data").view.verticalScrollBar()
            for step in range(101):
                bar.setValue(bar.maximum() * step // 100)
                self._turn()
        self._robot.select(self._number("linear-discriminant"))
        with self._phase("Training"):
            self._confirm("train")
        with self._phase("Every panel"):
            for id in ("summary", "scatter", "roc", "confusion"):
                self._context.open_panel(id)
                self._robot.settle()
        with self._phase("Files"):
            self._choose("save", "long.lsession")
        self._step_and_undo()

    def _tour(self, name, path, with_knn=True):
        robot, context, self._table = self._robot, self._context, name
        with self._phase("Importing"):
            self._start_session(path)
        if not with_knn:
            slow = [card.number for card in context.study.cards if card.recipe.preset.family.id == "knn"]
            cards.delete(context.session, slow)
        with self._phase("Training"):
            self._confirm("train-all")
        robot.select(self._number("medium-tree"))
        for kind in PANELS.values():
            if kind.gallery and applies(kind, context.study) and kind.offered(context.study):
                with self._phase("Every panel"):
                    context.open_panel(kind.id)
        with self._phase("Every panel"):
            context.open_panel("optimize")
            robot.click(robot.panel("optimize").optimizer.search_button)
        for command in _DIALOGS:
            self._look_at("Dialogs", self.window.central.commands[command].trigger)
        context.open_panel("scatter")
        figure = robot.panel("scatter").figure
        for opening in (figure.edit, figure.save, partial(self._choose, "test-file", path.name)):
            self._look_at("Dialogs", opening)
        for id in HEADINGS:
            command = f"step-{id}"
            self._look_at(
                "Steps",
                partial(self._choose, command, path.name) if id in _TWO_TABLES else partial(robot.press, command),
            )
        robot.select(self._number("linear-discriminant"))
        with self._phase("Tuning"):
            robot.press("tune")
            robot.settle()
            robot.click(robot.find(TuneDialog).ok)
        with self._phase("Predicting"):
            self._choose("predict", path.name)
        for command, suffix in (("save", "lsession"), ("report", "pdf")):
            with self._phase("Files"):
                self._choose(command, f"{path.stem}.{suffix}")
        with self._phase("Files"):
            documents.open_path(context, path.with_suffix(".lsession"))
        self._step_and_undo()

    def _look_at(self, phase, opening):
        with self._phase(phase):
            opening()
            self._robot.settle()
            self._robot.find(Dialog).reject()

    def _step_and_undo(self):
        robot, name = self._robot, self._context.study.dataset.names[0]
        with self._phase("Steps"):
            robot.press("step-formula")
            dialog = robot.find(StepDialog)
            robot.settle()
            dialog.editors["formula"].box.write(f"2 * [{name}]")
            robot.settle()
            robot.click(dialog.ok)
            robot.wait_until(self.window.central.commands["undo"].isEnabled, "the step")
            robot.settle()
            robot.press("undo")

    def _number(self, preset_id):
        return next(card.number for card in self._context.study.cards if card.recipe.preset_id == preset_id)

    def _choose(self, command, name):
        self._robot.press(command)
        self._turn()
        self._robot.choose_file(self._folder / name)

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
            self._context.saved = self._context.project.studies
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
        yield
        self._robot.settle()
        self._heartbeat.beat()
        stalls = self.phases[self._table]
        stalls[name] = tuple(map(max, stalls.get(name, (0, 0)), self._heartbeat.longest))


def _family_bytes():
    return sum(process.memory_info().rss for process in (psutil.Process(), *psutil.Process().children()))


work = Work(Path(sys.argv[1]))
errors = work.window.errors.path
try:
    for scenario in sys.argv[2:]:
        getattr(work, scenario)()
finally:
    # An open window would take the traceback for its own.
    work.window.close_now()
if errors.exists():
    sys.exit(errors.read_text(encoding="utf-8"))
print(json.dumps({"phases": work.phases, "figures": work.figures}))
