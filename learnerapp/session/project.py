"""A whole session: a LiveSession for each response, over one table and one split, with one undo for all."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from learnerapp.common.errors import LearnerError
from learnerapp.common.events import Signal
from learnerapp.jobs.runner import Runner
from learnerapp.session.history import History, State
from learnerapp.session.session import LiveSession
from learnerapp.study.revision import carried, same_basis
from learnerapp.study.study import Status, Study


class Project:
    def __init__(self, studies: Sequence[Study], runner: Runner) -> None:
        self.runner = runner
        self.changed: Signal[[]] = Signal()
        self.failed: Signal[[LearnerError]] = Signal()
        self.switched: Signal[[]] = Signal()
        """`session` is another one: the data have changed, or another response has been chosen."""
        self.history = History()
        self.sessions: list[LiveSession] = []
        self.current = 0
        self._recording = False
        self._last_gesture: object = None
        self._start(studies)

    @property
    def session(self) -> LiveSession:
        return self.sessions[self.current]

    @property
    def studies(self) -> tuple[Study, ...]:
        return tuple(session.study for session in self.sessions)

    def select(self, index: int) -> None:
        if index != self.current:
            self.current = index
            self.switched.emit()

    @contextmanager
    def undoable(self, change: str, gesture: object = None) -> Iterator[None]:
        """All that is changed inside is one step of Undo. So are changes in a row with one `gesture`, like a drag."""
        if self._recording:
            yield
            return
        before, self._recording = self._state(), True
        try:
            yield
        finally:
            self._recording = False
            if self.studies != before.studies and (gesture is None or gesture != self._last_gesture):
                self.history.record(before, change, self.studies)
                self._last_gesture = gesture
                self.changed.emit()

    def adopt(self, change: str, fresh: Sequence[Study], show: str | None = None) -> None:
        """Go on with revised() studies, which get the present cards. `show` names the response to turn to."""
        before = self._state()
        with self.undoable(change):
            studies = carried(fresh, self.studies)
            responses = [study.setup.response for study in studies]
            shown = show or self.session.study.setup.response
            current = responses.index(shown) if shown in responses else min(self.current, len(studies) - 1)
            by_response = dict(zip((study.setup.response for study in before.studies), before.selected, strict=True))
            self._go_to(State(studies, current, tuple(map(by_response.get, responses))))

    def undo(self) -> None:
        self._go_to(self.history.travel(self._state(), forward=False))

    def redo(self) -> None:
        self._go_to(self.history.travel(self._state(), forward=True))

    def set_aside(self) -> State | None:
        """Of the states on other data that Undo leads to, the one with the most results, if it has more than now."""
        now = self._state()
        other = (
            state
            for state in reversed(self.history.past)
            if not all(any(same_basis(study, own) for own in now.studies) for study in state.studies)
        )
        richest = max(other, key=lambda state: state.results, default=None)
        return richest if richest and richest.results > now.results else None

    def close(self) -> None:
        """End all its work, and hear no more of it."""
        for session in self.sessions:
            session.changed.disconnect(self.changed.emit)
            session.failed.disconnect(self.failed.emit)
            for activity in session.activities:
                activity.cancel()

    def _state(self) -> State:
        # None leaves the selection to follow the best model.
        selected = tuple(None if session.follows_best else session.selected for session in self.sessions)
        return State(self.studies, self.current, selected)

    def _start(self, studies: Sequence[Study]) -> None:
        self.sessions = [LiveSession(study, self.runner, self.undoable) for study in studies]
        for session in self.sessions:
            session.changed.connect(self.changed.emit)
            session.failed.connect(self.failed.emit)

    def _go_to(self, state: State) -> None:
        self._last_gesture = None
        if [_data(study) for study in state.studies] != [_data(study) for study in self.studies]:
            self._switch(state)
            return
        # The data are the same, so what is training goes on.
        for session, study, selected in zip(self.sessions, state.studies, state.selected, strict=True):
            session.release(session.working.keys() - {card.number for card in study.cards if card.running})
            session.selected, session.follows_best = selected or session.selected, selected is None
            session.update(study)
        self.select(state.current)

    def _switch(self, state: State) -> None:
        self.close()
        self._start([_stopped(study) for study in state.studies])
        self.current = state.current
        for session, selected in zip(self.sessions, state.selected, strict=True):
            if selected and session.find(selected):
                session.select(selected)
        self.switched.emit()


def _data(study: Study) -> object:
    return study.table, study.setup, study.problem_or_none


def _stopped(study: Study) -> Study:
    cards = (replace(card, status=Status.STOPPED) if card.running else card for card in study.cards)
    return replace(study, cards=tuple(cards))
