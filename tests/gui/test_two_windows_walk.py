"""Two windows work on one session file at random. No save is lost unasked, and every change can be undone."""

import os
import random
from collections import Counter
from dataclasses import replace

from PySide6.QtWidgets import QMessageBox

from learnerapp.gui import documents
from learnerapp.session import cards
from learnerapp.storage.files import load_session
from learnerapp.study.revision import Change, revised

SEED = int(os.environ.get("LEARNERAPP_WALK_SEED", 0))
STEPS = int(os.environ.get("LEARNERAPP_WALK_STEPS", 1000)) // 12


def contents(study):
    return study.setup.test_share, [
        (c.number, c.recipe.preset_id, c.starred, c.score("accuracy") if c.result else None) for c in study.cards
    ]


class User:
    def __init__(self, robot, path, chance, events):
        self.robot, self.context, self.path, self.chance, self.events = robot, robot.context, path, chance, events
        self.seen = path.read_bytes()

    def command(self, id):
        self.context.refresh_now()
        self.robot.window.central.commands[id].trigger()
        self.robot.settle()

    def asked(self):
        return any(box.isVisible() for box in self.robot.window.findChildren(QMessageBox))

    def change(self):
        session, project = self.context.session, self.context.project
        before, card = contents(session.study), self.chance.choice(session.study.cards)
        setup = replace(session.study.setup, test_share=0.2 - session.study.setup.test_share)
        changes = [
            lambda: cards.add_presets(session, [self.chance.choice(["fine-tree", "fine-knn"])]),
            lambda: cards.toggle_star(session, card),
            lambda: (
                cards.delete(session, [card.number]) if len(session.study.cards) > 1 else cards.duplicate(session, card)
            ),
            lambda: project.adopt("Validation", revised(project.studies, Change(validation=setup))),
        ]
        self.chance.choice(changes)()
        after = contents(self.context.study)
        self.command("undo")
        assert contents(self.context.study) == before != after
        self.command("redo")
        assert contents(self.context.study) == after

    def train(self):
        self.command("train-all")

    def save(self):
        theirs = self.path.read_bytes()
        documents.save(self.context)
        self.robot.settle()
        assert self.asked() == (theirs != self.seen)
        if self.asked():
            assert self.path.read_bytes() == theirs
            answer = self.chance.choice(["Replace", "Cancel"])
            self.events[answer] += 1
            self.robot.answer(answer)
            self.robot.settle()
            if answer == "Cancel":
                return
        self.seen = self.path.read_bytes()
        assert contents(load_session(self.path).study) == contents(self.context.study)

    def reopen(self):
        held = contents(load_session(self.path).study)
        at_risk = held != contents(self.context.study)
        documents.open_path(self.context, self.path)
        self.robot.settle()
        assert self.asked() or not at_risk
        if self.asked():
            self.events["given up"] += 1
            labels = [button.text() for button in self.robot.find(QMessageBox).buttons()]
            self.robot.answer("Don't Save" if "Don't Save" in labels else "Continue")
            self.robot.settle()
        self.seen = self.path.read_bytes()
        assert contents(self.context.study) == held


def test_two_windows_walk(robot, second, begin, tmp_path):
    begin()
    path, chance, events = tmp_path / "work.lsession", random.Random(SEED), Counter()
    documents.save_as(robot.context)
    robot.choose_file(path)
    robot.settle()
    documents.open_path(second.context, path)
    second.settle()
    users = [User(each, path, chance, events) for each in (robot, second)]
    for _ in range(STEPS):
        user = chance.choice(users)
        chance.choice([user.change, user.change, user.train, user.save, user.save, user.reopen])()
    assert set(events) == {"Replace", "Cancel", "given up"}
