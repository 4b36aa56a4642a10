"""The work on one response. It holds a frozen Study and replaces it on every change, in its owner's thread."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, Unpack

from learnerapp.common.errors import LearnerError
from learnerapp.common.events import Signal
from learnerapp.common.parameters import Value
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.runner import Runner
from learnerapp.study.decisions import is_stale, rescored
from learnerapp.study.sets import TEST_SHARE
from learnerapp.study.study import Card, CardChanges, Status, Study

T = TypeVar("T")
Undoable = Callable[[str, object], AbstractContextManager[None]]
"""As Project.undoable()."""


class LiveSession:
    def __init__(
        self, study: Study, runner: Runner, undoable: Undoable = lambda change, gesture: nullcontext()
    ) -> None:
        self.undoable = undoable
        self.study = study
        self.runner = runner
        self.changed: Signal[[]] = Signal()
        """The study, the selection or a card's progress has changed."""
        self.failed: Signal[[LearnerError]] = Signal()
        """Work that belongs to no card could not be done."""
        self.selected: str | None = None
        self.follows_best = True
        """The selection moves to the study's favorite as results come in, until someone chooses a card."""
        self.progress: dict[str, float] = {}
        """By card number, the share of its training that is done."""
        self.working: dict[str, Activity] = {}
        """By card number, what is training or tuning it."""
        self.last_group = 0
        """The highest that any card has had, so that a deleted card's number is not given to another."""
        self.analyses: dict[Any, Any] = {}
        """Recent results of charts' requests."""
        self.shared_options: dict[str, dict[str, Value]] = {}
        """By toolstrip tab, the choices that its plots have in common."""
        self.activities: list[Activity] = []
        self._rescoring = False
        self._test_set = TEST_SHARE
        self.update(study)

    @property
    def card(self) -> Card | None:
        return self.find(self.selected)

    @property
    def chosen(self) -> Card | None:
        """The model that stands for the response: the selected one if it is trained, or else the favorite."""
        card = self.card
        return card if card and card.result else self.study.favorite()

    @property
    def busy(self) -> bool:
        return any(activity.title for activity in self.activities)

    @property
    def test_set(self) -> str:
        """The id of the set that the Test tab's plots show."""
        ids = [each.id for each in self.study.test_sets] or [TEST_SHARE]
        return self._test_set if self._test_set in ids else ids[0]

    def show_test_set(self, id: str) -> None:
        self._test_set = id
        self.changed.emit()

    def find(self, number: str | None) -> Card | None:
        return next((card for card in self.study.cards if card.number == number), None)

    def select(self, number: str) -> None:
        self.selected, self.follows_best = self.study.card(number).number, False
        self.changed.emit()

    def update(self, study: Study) -> None:
        self.study = study
        self.last_group = max([self.last_group, *(int(card.number.partition(".")[0]) for card in study.cards)])
        if self.follows_best and (favorite := study.favorite()):
            self.selected = favorite.number
        elif self.card is None:
            self.selected = next((card.number for card in study.cards[1:] or study.cards), None)
        self._rescore()
        self.changed.emit()

    def update_card(self, number: str, **changes: Unpack[CardChanges]) -> None:
        cards = tuple(replace(card, **changes) if card.number == number else card for card in self.study.cards)
        self.update(replace(self.study, cards=cards))

    def update_if_current(self, basis: Study, card: Card, **changes: Unpack[CardChanges]) -> None:
        """Store what was worked out for `card` as it stood in `basis`, unless it or the data have changed since."""
        now = self.find(card.number)
        same_data = self.study.problem_or_none is basis.problem_or_none and self.study.test_files == basis.test_files
        if now and now.recipe is card.recipe and same_data:
            self.update_card(card.number, **changes)

    def start(
        self,
        title: str,
        work: Callable[[Activity], T],
        on_done: Callable[[T], object] = lambda result: None,
        on_error: Callable[[LearnerError], object] | None = None,
        cards: Iterable[Card] = (),
    ) -> Activity:
        """Start work. The `cards` are queued, and end as stopped unless the work settles them."""

        def on_end() -> None:
            self.activities.remove(activity)
            for number in [number for number, owner in self.working.items() if owner is activity]:
                self.settle(activity, number, status=Status.STOPPED)
            self.changed.emit()

        activity = self.runner.start(title, work, on_done, on_error or self.failed.emit, on_end)
        self.activities.append(activity)
        queued = dict.fromkeys((card.number for card in cards), activity)
        if queued:
            self.working |= queued
            listed = (
                replace(c, status=Status.QUEUED, error=None) if c.number in queued else c for c in self.study.cards
            )
            self.update(replace(self.study, cards=tuple(listed)))
        return activity

    def advance(self, activity: Activity, number: str, share: float, **changes: Unpack[CardChanges]) -> None:
        """Note the progress of a card, if the activity still has it."""
        if self.working.get(number) is activity:
            self.progress[number] = share
            if changes or self.study.card(number).status is not Status.TRAINING:
                self.update_card(number, **(changes | {"status": Status.TRAINING}))
            else:
                self.changed.emit()

    def settle(self, activity: Activity, number: str, **changes: Unpack[CardChanges]) -> None:
        """Give a card its outcome, if the activity still has it."""
        if self.working.get(number) is activity:
            del self.working[number]
            self.progress.pop(number, None)
            self.update_card(number, **changes)

    def release(self, numbers: Iterable[str]) -> None:
        """Stop the work on these cards, and leave the work on others running."""
        for number in list(numbers):
            if activity := self.working.get(number):
                self.settle(activity, number, status=Status.STOPPED)
                if activity in self.working.values():
                    activity.cancel_jobs(lambda tag: bool(tag.names) and self.working.keys().isdisjoint(tag.names))
                else:
                    activity.cancel()

    def stop(self) -> None:
        """Finished models are kept, and so is a search's best point so far."""
        for activity in self.activities:
            if activity.title:
                activity.cancel()

    def wait(self) -> None:
        self.runner.wait(lambda: not self.activities)

    def _rescore(self) -> None:
        """Judge anew the cards that were judged under another positive class or threshold."""
        study = self.study
        stale = [card for card in study.cards if is_stale(study, card)]
        if self._rescoring or not stale:
            return

        def work(activity: Activity) -> None:
            for card in stale:
                activity.post(partial(store, card, rescored(study, card)))

        def store(card: Card, new: Card) -> None:
            now = self.find(card.number)
            if now and now.result is card.result and now.tests == card.tests:
                self.update_card(card.number, result=new.result, tests=new.tests, search=new.search)

        def done(_: None) -> None:
            self._rescoring = False
            self._rescore()

        self._rescoring = True
        self.start("", work, done)
