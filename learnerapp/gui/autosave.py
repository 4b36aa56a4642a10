"""Saving unsaved work in the background, and offering it back after a crash."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.documents import after_saving
from learnerapp.gui.prompts import ask
from learnerapp.session.project import Project
from learnerapp.storage.files import SavedSession
from learnerapp.storage.recovery import Abandoned, Slot, abandoned
from learnerapp.study.study import Study

_INTERVAL_MS = 5_000
_REST = 20
"""After a save it waits at least this many times as long as the save took."""


class Autosave(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._root = context.preferences.home / "recovery"
        self._slot = Slot(self._root)
        self._held: tuple[Study, ...] = ()
        self._recovered: Abandoned | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.save)
        self._timer.start(_INTERVAL_MS)

    def save(self) -> None:
        context = self._context
        studies = context.project.studies if context.modified else ()
        if studies == self._held:
            self._timer.start(_INTERVAL_MS)
            return
        layout, origin, recovered, began = context.layout(), str(context.path or ""), self._recovered, time.monotonic()

        def write(activity: object) -> None:
            if studies:
                self._slot.save(studies, layout, origin)
            else:
                self._slot.discard()
            # Only now is recovered work safe somewhere else.
            if recovered:
                recovered.discard()

        def rest() -> None:
            self._timer.start(max(_INTERVAL_MS, round(1000 * _REST * (time.monotonic() - began))))

        def written(result: None) -> None:
            self._held = studies

        self._timer.stop()
        context.runner.start("", write, written, lambda error: context.notify(str(error)), rest)

    def close(self) -> None:
        self._timer.stop()
        self._slot.close()
        if self._recovered:
            self._recovered.discard()

    def offer_recovery(self) -> None:
        context = self._context
        for slot in abandoned(self._root)[:1]:
            question = _("Learner closed unexpectedly, with unsaved work on {name} from {time}. Recover it?").format(
                name=slot.name, time=f"{slot.saved:%Y-%m-%d %H:%M}"
            )
            ask(context, question, {_("Recover"): partial(self._load, slot), _("Discard"): slot.discard}, _("Later"))

    def _load(self, slot: Abandoned) -> None:
        context = self._context

        def resume(saved: SavedSession) -> None:
            context.open_session(
                Project(saved.studies, context.runner), Path(slot.origin) if slot.origin else None, saved.layout
            )
            context.saved, self._recovered = (), slot

        title = _("Opening {name}").format(name=slot.name)
        context.runner.start(
            title,
            lambda activity: slot.load(),
            lambda saved: after_saving(context, partial(resume, saved)),
            context.report,
        )
