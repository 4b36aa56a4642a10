"""Starts activities, and brings what they have to say back to the one thread that owns the state."""

import queue
import threading
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from learnerapp.common.errors import LearnerError
from learnerapp.common.events import Signal
from learnerapp.common.limits import lacks_memory, out_of_memory
from learnerapp.jobs.activity import Activity, Cancelled
from learnerapp.jobs.job import Executor, Job, unexpected

T = TypeVar("T")

_TURN = 0.015


class Runner:
    def __init__(self, executor: Executor, wake: Callable[[], None] = lambda: None) -> None:
        """`wake` is called, from any thread, when the owner should call pump()."""
        self.executor = executor
        self.activities: list[Activity] = []
        self.changed: Signal[[]] = Signal()
        """An activity has started, progressed or ended."""
        self.starting: Signal[[]] = Signal()
        self._wake = wake
        self.may_run = threading.Event()
        """The owner clears it to have the GIL to itself for a moment: activities then leave their events waiting."""
        self.may_run.set()
        self._posts: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()

    def start(
        self,
        title: str,
        work: Callable[[Activity], T],
        on_done: Callable[[T], object],
        on_error: Callable[[LearnerError], object],
        on_end: Callable[[], object] = lambda: None,
    ) -> Activity:
        """Run `work` in a thread. The callbacks run in the owner's; work that ends as Cancelled gets on_end alone.

        An activity with no title is housekeeping, which is not shown and which Stop leaves alone.
        """
        activity = Activity(title, self.executor, self._post, self.may_run)

        def end(callback: Callable[[], object]) -> None:
            self.activities.remove(activity)
            try:
                callback()
            finally:
                on_end()

        def run() -> None:
            callback: Callable[[], object]
            activity.give_way()
            try:
                callback = partial(on_done, work(activity))
            except Cancelled:
                callback = _nothing
            except LearnerError as error:
                callback = partial(on_error, error)
            except Exception as fault:  # noqa: BLE001 - raised again in the owner's thread
                short = lacks_memory(fault)
                callback = partial(on_error, out_of_memory()) if short else partial(_raise_fault, fault, on_error)
            activity.abandon_jobs()
            self._post(partial(end, callback))
            activity.ended.set()

        self.starting.emit()
        # In this order, so that nobody waits for an activity whose thread could not be started.
        threading.Thread(target=run, daemon=True).start()
        self.activities.append(activity)
        self.changed.emit()
        return activity

    def run_job(
        self, title: str, job: Job[T], on_done: Callable[[T], object], on_error: Callable[[LearnerError], object]
    ) -> Activity:
        """Run one job. Once the activity is cancelled, neither callback is called."""
        activity: Activity = self.start(
            title,
            lambda activity: activity.call(job),
            lambda result: activity.cancelled or on_done(result),
            lambda error: activity.cancelled or on_error(error),
        )
        return activity

    def after(self, activities: Iterable[Activity], callback: Callable[[], object]) -> None:
        """Call back once these have ended, and their own callbacks have run."""
        waiting = [activity.ended for activity in activities]
        self.start(
            "", lambda activity: [ended.wait() for ended in waiting], lambda done: callback(), lambda error: None
        )

    def pump(self) -> None:
        """Make the posted calls. What does not fit in one turn of the window waits for the next."""
        deadline = time.monotonic() + _TURN
        try:
            # A posted call may open a dialog, whose event loop pumps too.
            while not self._posts.empty() and time.monotonic() < deadline:
                self._posts.get()()
        finally:
            self.changed.emit()
            if not self._posts.empty():
                self._wake()

    def wait(self, finished: Callable[[], bool]) -> None:
        """Pump until `finished`, for owners that have no event loop."""
        while not finished():
            try:
                # With a timeout, because Ctrl+C does not interrupt an endless wait on Windows.
                call = self._posts.get(timeout=0.2)
            except queue.Empty:
                continue
            call()
            self.pump()

    def close(self) -> None:
        self._wake = _nothing
        self.may_run.set()
        for activity in self.activities:
            activity.cancel()
        self.executor.close()
        for activity in self.activities:
            activity.ended.wait()

    def _post(self, call: Callable[[], None]) -> None:
        self._posts.put(call)
        self._wake()


def _nothing() -> None:
    pass


def _raise_fault(fault: Exception, on_error: Callable[[LearnerError], object]) -> None:
    on_error(unexpected(repr(fault)))
    raise fault
