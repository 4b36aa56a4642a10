"""A panel's work off the window's thread, where only the latest request matters."""

from collections.abc import Callable
from typing import Any

from learnerapp.common.errors import LearnerError
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.runner import Runner


class Background:
    """At most one activity runs at a time, and one more waits for it to end."""

    def __init__(
        self, runner: Runner, on_done: Callable[[Any], object], on_error: Callable[[LearnerError], object]
    ) -> None:
        self._runner, self._on_done, self._on_error = runner, on_done, on_error
        self.activity: Activity | None = None
        self.cancelled = False
        """The user cancelled the latest request. forget() lets it be asked for again."""
        self.answered = False
        self._key: object = None
        self._next: tuple[str, Callable[[Activity], Any]] | None = None
        self._superseded = self._closed = False

    def request(self, key: object, work: Callable[[Activity], Any], title: str = "") -> bool:
        """Whether it is new: nothing is done if `key` equals the last request's. Work with a title can be stopped."""
        if key == self._key or self._closed:
            return False
        self.forget()
        self._key, self._next = key, (title, work)
        if self.activity is None:
            self._start_next()
        return True

    def forget(self) -> None:
        """Drop the latest request."""
        self._key = self._next = None
        self.cancelled, self.answered, self._superseded = False, False, True
        if self.activity:
            self.activity.cancel()

    def close(self) -> None:
        """For good, as the callbacks' widgets are going. A field that loses the focus then may still make a request."""
        self._closed = True
        self.forget()

    def _start_next(self) -> None:
        self.activity = None
        if self._next:
            (title, work), self._next = self._next, None
            self._superseded = False

            def answer(callback: Callable[[Any], object], result: Any) -> None:
                if not self._superseded:
                    self.answered = True
                    callback(result)

            def on_end() -> None:
                self.cancelled = not (self.answered or self._superseded)
                self._start_next()

            self.activity = self._runner.start(
                title,
                work,
                lambda result: answer(self._on_done, result),
                lambda error: answer(self._on_error, error),
                on_end,
            )


class Backgrounds:
    """Makes those of a panel or a dialog, which closes them all when it goes."""

    def __init__(self, runner: Runner) -> None:
        self._runner, self._made = runner, list[Background]()

    def __call__(self, on_done: Callable[[Any], object], on_error: Callable[[LearnerError], object]) -> Background:
        self._made.append(Background(self._runner, on_done, on_error))
        return self._made[-1]

    def close(self) -> None:
        for background in self._made:
            background.close()
