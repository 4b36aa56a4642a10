"""Runs jobs on this machine's cores, in processes that can be killed."""

import heapq
import itertools
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

from learnerapp.common.clock import awake_seconds
from learnerapp.common.errors import FitError, LearnerError
from learnerapp.common.limits import check_address_space, lacks_memory, out_of_memory, usable_cores, usable_memory
from learnerapp.common.system_errors import cause_of
from learnerapp.jobs.job import Job, Listener, Urgency, stopped
from learnerapp.jobs.pace import own_pace
from learnerapp.jobs.process import WorkerProcess

MOST_WORKERS = 256
_MEMORY_SHARE = 0.6
_IDLE_WORKER_BYTES = 350e6
_WATCH_INTERVAL = 0.1
_CANCEL_GRACE = 0.2
"""A cancelled job that ends within this many seconds spares its worker a restart."""
_LOADING_SECONDS = 1.0
"""About what a slow library takes to import."""

_MOST_EARLY = 3

_Queue = list[tuple[Urgency, tuple[float, ...], int, Job]]
_early: list[WorkerProcess] = []


@contextmanager
def starting_workers_early(preparation: str) -> Iterator[None]:
    """The next pool takes these workers, which load their libraries while this process loads its own."""
    count = min(_usual_workers(_MEMORY_SHARE * usable_memory()), _MOST_EARLY)
    try:
        # The pool says what is wrong, if it cannot start them either.
        with suppress(OSError):
            _early.extend(WorkerProcess(preparation) for _ in range(count))
        yield
    finally:
        while _early:
            process = _early.pop()
            process.kill(stopped())
            process.release()


def _usual_workers(memory: float) -> int:
    return max(1, min(usable_cores(), int(memory / 2 / _IDLE_WORKER_BYTES)))


@dataclass
class _Slot:
    """A thread and the worker that it feeds."""

    process: WorkerProcess | None = None
    job: Job | None = None
    started: float = 0.0
    cancelled: float | None = None
    libraries: set[str] = field(default_factory=set)
    """Those that its worker has loaded, or is loading. The empty name stands for those that all jobs need."""

    @property
    def free_soon(self) -> bool:
        """By its job's forecast, with much room for a slow disk's imports."""
        return not self.job or (
            self.job.seconds < _LOADING_SECONDS and awake_seconds() - self.started < 10 * _LOADING_SECONDS
        )


class Pool:
    def __init__(self, workers: int | None = None, memory: float | None = None) -> None:
        check_address_space()
        self.memory = memory or _MEMORY_SHARE * usable_memory()
        self.workers = workers or _usual_workers(self.memory)
        self.fitters = self.workers
        self._lock = threading.Condition()
        self._queues: dict[str, _Queue] = defaultdict(list)
        """A heap for each library that jobs need."""
        self._listeners: dict[Job, Listener] = {}
        self._sequence = itertools.count()
        self._closed = threading.Event()
        # The extra slot lets an urgent job start while every other worker trains.
        self._slots = [_Slot() for _ in range(self.workers + 1)]
        for slot in self._slots[: min(len(_early), self.workers)]:
            slot.process, slot.libraries = _early.pop(), {""}
        self._threads = [threading.Thread(target=self._feed, args=(slot,), daemon=True) for slot in self._slots]
        self._threads.append(threading.Thread(target=self._watch, daemon=True))
        for thread in self._threads:
            thread.start()

    def submit(self, job: Job, listener: Listener) -> None:
        with self._lock:
            if self._closed.is_set():
                listener.finished(job, stopped())
                return
            self._listeners[job] = listener
            heapq.heappush(self._queues[job.library], (job.urgency, job.order, next(self._sequence), job))
            self._lock.notify_all()

    def cancel(self, job: Job) -> None:
        with self._lock:
            if self._listeners.pop(job, None):
                self._lock.notify_all()
            for slot in self._slots:
                if slot.job is job:
                    slot.cancelled = awake_seconds()

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            for slot in self._slots:
                if slot.process:
                    slot.process.kill(stopped())
            self._lock.notify_all()
        # The garbage collector closes a forgotten session in whatever thread it runs, which may hold the lock.
        if threading.current_thread() not in self._threads:
            for thread in self._threads:
                thread.join()
        own_pace().save()

    def _feed(self, slot: _Slot) -> None:
        while taken := self._take(slot):
            job, listener = taken
            listener.progressed(job, 0.0)
            try:
                result = self._ready_process(slot).run(job, partial(listener.progressed, job))
            except Exception as error:  # noqa: BLE001 - whatever kept the job from being sent, someone waits for it
                result = FitError("no-worker", "A worker process could not be used: {cause}", cause=cause_of(error))
                result = out_of_memory() if lacks_memory(error) else result
                self._discard_process(slot)
            if not isinstance(result, LearnerError):
                own_pace().note(job.seconds, awake_seconds() - slot.started)
            if slot.process and not slot.process.alive:
                self._discard_process(slot)
            with self._lock:
                slot.job = slot.cancelled = None
                self._listeners.pop(job, None)
                self._lock.notify_all()
            listener.finished(job, result)
            del taken, job, listener, result
        self._discard_process(slot)

    def _ready_process(self, slot: _Slot) -> WorkerProcess:
        if slot.process and not slot.process.alive:
            self._discard_process(slot)
        process = slot.process or WorkerProcess()
        with self._lock:
            slot.process = process
            if self._closed.is_set():
                process.kill(stopped())
        return process

    def _discard_process(self, slot: _Slot) -> None:
        with self._lock:
            process, slot.process = slot.process, None
            if process:
                slot.libraries = {"", slot.job.library} if slot.job else set()
        if process:
            process.kill(stopped())
            process.release()

    def _take(self, slot: _Slot) -> tuple[Job, Listener] | None:
        with self._lock:
            while not self._closed.is_set():
                job = self._next_for(slot)
                if job and self._may_start(slot, job):
                    heapq.heappop(self._queues[job.library])
                    slot.job, slot.started = job, awake_seconds()
                    slot.libraries |= {"", job.library}
                    self._lock.notify_all()
                    return job, self._listeners[job]
                # Jobs that are left to another worker are taken after all if that one stays busy.
                self._lock.wait(_LOADING_SECONDS / 2 if any(self._queues.values()) else None)
            return None

    def _next_for(self, slot: _Slot) -> Job | None:
        for queue in self._queues.values():
            while queue and queue[0][-1] not in self._listeners:
                heapq.heappop(queue)
        heads = []
        for library, queue in self._queues.items():
            reserved = self._is_reserved(library)
            if queue and (not reserved or library in slot.libraries):
                heads.append((queue[0][0], not (library and reserved), *queue[0][1:]))
        return min(heads)[-1] if heads else None

    def _is_reserved(self, library: str) -> bool:
        """Whether the workers that have the library would do its jobs before another could load it."""
        loaded = sum(library in other.libraries and other.free_soon for other in self._slots)
        backlog = itertools.accumulate(entry[-1].seconds for entry in self._queues[library])
        return all(seconds < loaded * _LOADING_SECONDS for seconds in backlog)

    def _may_start(self, slot: _Slot, job: Job) -> bool:
        idle = [other for other in self._slots if other.process and not other.job and self._next_for(other) is job]
        if slot.process is None and any(other.process and not other.job for other in self._slots):
            return False
        # A large table, whose jobs run few at a time, would otherwise end up copied into every worker.
        holders = [other for other in idle if other.process and other.process.holds(job.data)]
        if holders and not any(slot is holder for holder in holders):
            return False
        running = [other.job for other in self._slots if other.job]
        if job.urgency is Urgency.NOW:
            return True
        if sum(other.data is job.data for other in running) >= job.most_workers:
            return False
        processes = sum(1 for other in self._slots if other.process or other.job or other is slot)
        needed = processes * _IDLE_WORKER_BYTES + sum(other.bytes for other in [*running, job])
        # Warming up can mean seconds of compiling, so a short job may borrow the extra slot meanwhile.
        borrows = job.seconds < _LOADING_SECONDS and all(other.urgency is Urgency.IDLE for other in running)
        return (len(running) < self.workers or borrows) and (not running or needed <= self.memory)

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_INTERVAL):
            with self._lock:
                busy = [(slot, slot.job, slot.process) for slot in self._slots if slot.job and slot.process]
                now = awake_seconds()
                for slot, job, process in busy:
                    if slot.cancelled is not None and now - slot.cancelled > _CANCEL_GRACE:
                        process.kill(stopped())
                    elif now - slot.started > job.time_limit:
                        process.kill(_hung(job))
                used = {process: process.memory() for _, _, process in busy}
                if sum(used.values()) > self.memory:
                    max(used, key=used.__getitem__).kill(out_of_memory())


def _hung(job: Job) -> FitError:
    return FitError(
        "hung",
        "It was ended after {minutes} min, far longer than it should need.",
        minutes=round(job.time_limit / 60, 1),
    )
