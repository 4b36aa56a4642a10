"""A seeded stranger presses whatever is in reach, also while models train. Nothing may reach the log of faults.

LEARNERAPP_WALK_SEED and LEARNERAPP_WALK_STEPS give other and longer walks.
"""

import os
import random
from collections import Counter

import psutil
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from learnerapp.data.formulas.syntax import quoted
from learnerapp.data.samples import SAMPLES
from learnerapp.gui.panels.catalogue import PANELS
from learnerapp.learn.models.catalogue import QUICK, USUAL
from learnerapp.plots.qt.view import ChartView

SEED = int(os.environ.get("LEARNERAPP_WALK_SEED", 0))
STEPS = int(os.environ.get("LEARNERAPP_WALK_STEPS", 1000))
TEXTS = ("", "0", "1", "2", "3", "7", "0.5", "-1", "1e99", "1, 2, 5", "abc", "<b>中文</b>", "=1+1", "nan")
KEYS = (Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_End, Qt.Key.Key_Plus)
FORMULAS = ("{a} / {b}", "{a} > 1", "LN({a}", "SUM({a}:{b})", "[", "{a} & {b}")
CONTROLS = (
    QPlainTextEdit,
    QAbstractButton,
    QComboBox,
    QLineEdit,
    QAbstractSpinBox,
    QAbstractItemView,
    QTabBar,
    ChartView,
)


class Stranger:
    def __init__(self, robot, folder, seed):
        self.robot, self.folder, self.random = robot, folder, random.Random(seed)
        self.visits = Counter()
        (folder / "empty.csv").touch()

    def note_visit(self, front):
        central, session = self.robot.window.central, self.robot.context.session
        self.visits["training", ""] += bool(session.working)
        self.visits.update(("step", step.id) for step in session.study.steps)
        self.visits["undone", ""] += bool(self.robot.context.project.history.future)
        if isinstance(front, QDialog):
            self.visits["dialog", type(front).__name__] += 1
        elif front is self.robot.window:
            self.visits.update(("panel", id) for id in PANELS if (p := central.workspace.panel(id)) and p.isVisible())

    def visited(self, kind):
        return {name for each, name in self.visits if each == kind}

    def act(self):
        front = QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.robot.window
        self.note_visit(front)
        commands = {id: action for id, action in self.robot.window.central.commands.items() if id != "quit"}
        if isinstance(front, QFileDialog):
            self.choose_file(front)
        elif isinstance(front, QMenu):
            offered = [action for menu in (front, *front.findChildren(QMenu)) for action in menu.actions()]
            actions = [action for action in offered if action.isEnabled() and action.shortcut() != "Ctrl+Q"]
            front.close()
            if actions:
                self.random.choice(actions).trigger()
        elif front is not self.robot.window and self.random.random() < 0.12:
            front.ok.click() if hasattr(front, "ok") and self.random.random() < 0.7 else front.close()
        elif front is self.robot.window and self.random.random() < 0.25:
            commands[self.random.choice([*commands, *["train-all"] * 10, *["show-data", "undo", "redo"] * 3])].trigger()
        else:
            controls = [
                w for w in front.findChildren(QWidget) if isinstance(w, CONTROLS) and w.isVisible() and w.isEnabled()
            ]
            # Otherwise the toolstrip's many buttons would get most of the turns.
            inside = [w for w in controls if not self.robot.window.central.toolstrip.isAncestorOf(w)]
            self.use(self.random.choice(inside if inside and self.random.random() < 0.7 else controls or [front]))

    def use(self, widget):
        if isinstance(widget, QComboBox):
            if widget.count():
                self.robot.choose(widget, widget.itemText(self.random.randrange(widget.count())))
        elif isinstance(widget, QLineEdit):
            self.robot.enter(widget, self.random.choice(TEXTS))
        elif isinstance(widget, QPlainTextEdit):
            widget.selectAll()
            a, b = (quoted(name) for name in self.random.choices(self.robot.context.study.table.names, k=2))
            QTest.keyClicks(widget, self.random.choice(FORMULAS).format(a=a, b=b).encode("ascii", "replace").decode())
        elif isinstance(widget, QAbstractButton):
            self.robot.click(widget)
        elif self.random.random() < 0.3:
            QTest.keyClick(widget, self.random.choice(KEYS))
        else:
            target = widget.viewport() if isinstance(widget, QAbstractItemView | ChartView) else widget
            point = QPoint(*(self.random.randint(1, max(1, side)) for side in (target.width(), target.height())))
            press = QTest.mouseDClick if self.random.random() < 0.15 else QTest.mouseClick
            press(target, Qt.MouseButton.LeftButton, pos=point)
            if widget.contextMenuPolicy() == Qt.ContextMenuPolicy.CustomContextMenu and self.random.random() < 0.7:
                self.robot.right_click(target, point)

    def choose_file(self, dialog):
        if self.random.random() < 0.25:
            dialog.reject()
        elif dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            self.robot.choose_file(self.folder / f"file {self.random.getrandbits(40)}")
        else:
            saved = sorted(path for path in self.folder.iterdir() if not path.name.startswith("."))
            self.robot.choose_file(self.random.choice(self.random.choice([saved, [sample.path for sample in SAMPLES]])))


@pytest.mark.parametrize(
    ("sample", "test_share", "models"), [("breast-cancer", 0.2, [QUICK]), ("reaction-yield", 0, USUAL)]
)
def test_random_walk(own_workers, robot, begin, tmp_path, qtlog, sample, test_share, models):
    others = set(psutil.Process().children())
    begin(sample, trained=True, models=models, test_share=test_share)
    (tmp_path / "files").mkdir()
    stranger = Stranger(robot, tmp_path / "files", f"{SEED} {sample}")
    for _ in range(STEPS):
        stranger.act()
        robot.wait_until(lambda: True, "a turn of the event loop")
        assert not robot.window.errors.path.exists(), robot.window.errors.path.read_text(encoding="utf-8")
    for dialog in robot.window.findChildren(QDialog):
        dialog.reject()
    robot.window.close_now()
    assert set(psutil.Process().children()) <= others
    # The offscreen platform remarks on all that it cannot do.
    assert not {record.message for record in qtlog.records if not record.message.startswith("This plugin does not")}
    dialogs, panels, training = stranger.visited("dialog"), stranger.visited("panel"), stranger.visits["training", ""]
    print(
        f"{len(dialogs)} kinds of dialog, {len(panels)} panels, {training} actions during training:", *sorted(dialogs)
    )
    assert stranger.visited("step") and stranger.visits["undone", ""]
    assert len(dialogs) >= 6 and len(panels) >= 12 and training >= 5
