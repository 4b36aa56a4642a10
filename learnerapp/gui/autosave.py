"""Saving unsaved work in the background, and offering it back after a crash."""

from copy import copy
from functools import partial

from PySide6.QtCore import QObject, QTimer

from learnerapp.common.clock import awake_seconds
from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.documents import after_saving
from learnerapp.gui.prompts import ask
from learnerapp.session.history import State
from learnerapp.session.project import Project
from learnerapp.storage.files import SavedSession
from learnerapp.storage.recovery import Abandoned, Slot, abandoned
from learnerapp.storage.session_file import SessionFile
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
        self._held: tuple[tuple[Study, ...], SessionFile | None, State | None] = (), None, None
        self._recovered: Abandoned | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.save)
        self._timer.start(_INTERVAL_MS)

    def save(self) -> None:
        context = self._context
        earlier = context.project.set_aside() if context.current else None
        studies = context.project.studies if context.modified or earlier else ()
        origin = copy(context.file) if studies else None
        if (studies, origin, earlier) == self._held and not self._recovered:
            self._timer.start(_INTERVAL_MS)
            return
        layout, recovered, began = context.layout(), self._recovered, awake_seconds()

        def write(activity: object) -> None:
            if studies:
                self._slot.save(studies, layout, origin, earlier)
            else:
                self._slot.discard()
            # Only now is recovered work safe somewhere else.
            if recovered:
                recovered.discard()

        def rest() -> None:
            self._timer.start(max(_INTERVAL_MS, round(1000 * _REST * (awake_seconds() - began))))

        def written(result: None) -> None:
            self._held = studies, origin, earlier
            if self._recovered is recovered:
                self._recovered = None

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

        def resume(saved: SavedSession, earlier: State | None) -> None:
            project = Project(saved.studies, context.runner)
            if earlier:
                project.history.record(earlier, earlier.change, saved.studies)
            context.open_session(project, slot.origin, saved.layout)
            context.saved, self._recovered = (), slot
            if earlier:
                context.notify(
                    _("Undo brings back the results from before “{change}”.").format(change=_(earlier.change))
                )

        title = _("Opening {name}").format(name=slot.name)
        context.runner.start(
            title,
            lambda activity: (slot.load(), slot.load_earlier()),
            lambda found: after_saving(context, partial(resume, *found)),
            context.report,
        )
