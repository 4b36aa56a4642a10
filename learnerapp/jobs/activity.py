"""A piece of work that users can watch and cancel. It runs as plain sequential code in a thread of its own."""

import math
import queue
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, cast

from learnerapp.common.clock import awake_seconds
from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.common.units import show_seconds
from learnerapp.jobs.job import Executor, Job, T, stopped

LONG_WAIT = 20
"""Seconds."""
_LONGEST_COURTESY = 0.1


class Cancelled(Exception):
    """Raised in an activity's thread when it waits for jobs after being cancelled, or past its deadline."""


@dataclass(frozen=True)
class Event:
    tag: Any
    share: float
    """Of the job that is done."""
    finished: bool = False
    result: Any = None
    """The job's value, or the LearnerError that it failed with."""


class Activity:
    def __init__(
        self, title: str, executor: Executor, post: Callable[[Callable[[], None]], None], may_run: threading.Event
    ) -> None:
        self.title = title
        self.executor = executor
        self.share: float | None = None
        """How much is done, where that is known."""
        self.forecast: float | None = None
        """The seconds that it should take in all, where that is long."""
        self.cancelled = False
        self.ended = threading.Event()
        """Set once its thread has nothing more to do."""
        self.deadline = math.inf
        """In awake_seconds()."""
        self.post = post
        """Has the owner's thread call a function. It is the only way for the work to change anything."""
        self._events: queue.SimpleQueue[tuple[Job, float, bool, Any] | None] = queue.SimpleQueue()
        self._may_run = may_run
        self._tags: dict[Job, Any] = {}
        self._lock = threading.Lock()

    @property
    def caption(self) -> str:
        if self.forecast is None:
            return self.title
        return _("{work} (about {time})").format(work=self.title, time=show_seconds(self.forecast))

    def expect(self, seconds: float) -> None:
        """Call it before starting on work, so that whoever waits is told of a long wait."""
        if seconds > LONG_WAIT:
            self.forecast = (self.forecast or 0) + seconds
            self.report(self.share)

    def submit(self, job: Job, tag: Any = None) -> None:
        with self._lock:
            if self.cancelled:
                raise Cancelled
            self._tags[job] = tag
            self.executor.submit(job, self)

    def events(self) -> Iterator[Event]:
        """What happens to the submitted jobs, until none is left. More may be submitted meanwhile."""
        while self._tags:
            entry = self._next_entry()
            if entry is None:
                self.abandon_jobs()
                raise Cancelled
            self.give_way()
            job, share, finished, result = entry
            with self._lock:
                if job not in self._tags:
                    continue
                tag = self._tags.pop(job) if finished else self._tags[job]
            yield Event(tag, share, finished, result)

    def give_way(self) -> None:
        """Between pieces of work, wait while the owner wants the GIL to itself."""
        self._may_run.wait(_LONGEST_COURTESY)

    def _next_entry(self) -> tuple[Job, float, bool, Any] | None:
        """None once it has been cancelled, or is past its deadline with nothing waiting."""
        while True:
            left = self.deadline - awake_seconds()
            try:
                return self._events.get(timeout=min(max(0, left), 1))
            except queue.Empty:
                if left <= 0:
                    return None

    def call(self, job: Job[T]) -> T:
        """Run one job and give its value; its progress is the activity's."""
        self.submit(job)
        for event in self.events():
            if not event.finished:
                self.report(event.share or None)
            elif isinstance(event.result, LearnerError):
                raise event.result
            else:
                return cast("T", event.result)
        raise Cancelled

    def report(self, share: float | None) -> None:
        self.share = share
        self.post(lambda: None)

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            for job in self._tags:
                self.executor.cancel(job)
        self._events.put(None)

    def cancel_jobs(self, unwanted: Callable[[Any], bool]) -> None:
        """End the jobs with these tags; they finish as stopped."""
        with self._lock:
            for job, tag in self._tags.items():
                if unwanted(tag):
                    self.executor.cancel(job)
                    self.finished(job, stopped())

    def abandon_jobs(self) -> None:
        with self._lock:
            for job in self._tags:
                self.executor.cancel(job)
            self._tags.clear()

    def progressed(self, job: Job, share: float) -> None:
        self._events.put((job, share, False, None))

    def finished(self, job: Job, result: Any) -> None:
        self._events.put((job, 1.0, True, result))
