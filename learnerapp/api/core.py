"""What all of a Session's methods share: its responses, and waiting for its work."""

import weakref
from collections.abc import Callable, Sequence
from copy import copy
from typing import Protocol, Self, TypeVar

import pandas as pd

from learnerapp.api.inputs import (
    announce,
    one_of,
)
from learnerapp.common.errors import InputError, LearnerError
from learnerapp.common.messages import Message
from learnerapp.data.io.frames import to_frame
from learnerapp.jobs.activity import Activity
from learnerapp.session.session import LiveSession
from learnerapp.study.results_table import measures
from learnerapp.study.study import Card, Study

T = TypeVar("T")


class Run(Protocol):
    """Does work in a session, and waits for its value."""

    def __call__(self, work: Callable[[Activity], T]) -> T: ...


class SessionCore:
    lives: list[LiveSession]
    """The work on each response, as the window holds it. It is not part of the stable API."""
    _everyone: list[LiveSession]
    """The same for the whole session, where this is the part for one response."""
    _errors: list[LearnerError]
    _news: list[Message | None]
    close: weakref.finalize
    """Ends the workers. It is called when the session is discarded, too."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getitem__(self, response: str) -> Self:
        part = copy(self)
        part.lives = [self.lives[self.responses.index(one_of("response", response, self.responses))]]
        # The workers end when the whole is discarded.
        vars(part)["_whole"] = self
        return part

    @property
    def live(self) -> LiveSession:
        if len(self.lives) > 1:
            raise InputError(
                "which-response",
                "The session has several responses. Say which is meant, as in session[“{name}”].",
                name=self.responses[0],
            )
        return self.lives[0]

    @property
    def study(self) -> Study:
        return self.live.study

    @property
    def responses(self) -> list[str]:
        return [live.study.dataset.response.name for live in self.lives]

    @property
    def table(self) -> pd.DataFrame:
        """After the steps."""
        return to_frame(self.lives[0].study.table)

    @property
    def notices(self) -> list[str]:
        return list(dict.fromkeys(str(notice) for live in self.lives for notice in live.study.notices))

    def _parts(self, numbers: object) -> list[Self]:
        """One for each response. Models' numbers mean something for one response only."""
        return [self[name] for name in self.responses] if numbers is None else [self[self.study.dataset.response.name]]

    def _results(self, chosen: Sequence[Sequence[Card]]) -> pd.DataFrame:
        frames = [_results(live.study, own) for live, own in zip(self.lives, chosen, strict=True)]
        return frames[0] if len(frames) == 1 else pd.concat(frames, keys=self.responses, names=["response"])

    def _card(self, number: str | None) -> Card:
        card = self.study.best() if number is None else self.study.card(str(number))
        if card is None:
            raise InputError("nothing-trained", "No model has been trained.")
        return card

    def _run(self, work: Callable[[Activity], T], title: str = "") -> T:
        results: list[T] = []
        self.lives[0].start(title, work, results.append)
        self._wait()
        return results[0]

    def _wait(self) -> None:
        runner, announced = self.lives[0].runner, set[str]()
        if runner.activities and not self.close.alive:
            raise InputError("session-closed", "The session has been closed.")

        def finished() -> bool:
            for caption in {activity.caption for activity in runner.activities if activity.forecast} - announced:
                announced.add(caption)
                announce([caption])
            while self._news:
                announce(filter(None, [self._news.pop(0)]))
            return not runner.activities

        try:
            runner.wait(finished)
        except KeyboardInterrupt:
            for live in self.lives:
                live.stop()
            runner.wait(lambda: not runner.activities)
            raise
        if self._errors:
            raise self._errors.pop()


def _results(study: Study, chosen: Sequence[Card]) -> pd.DataFrame:
    columns = measures(study)
    rows = [
        [card.name, card.recipe.preset_id, card.status.value, *(m.value(card) for m in columns), str(card.error or "")]
        for card in (study.card(card.number) for card in chosen)
    ]
    names = ["name", "preset", "status", *(measure.id for measure in columns), "failure"]
    frame = pd.DataFrame(rows, pd.Index([card.number for card in chosen], name="model"), names)
    return frame.astype({measure.id: float for measure in columns})
