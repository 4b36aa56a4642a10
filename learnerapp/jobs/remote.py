"""What runs on a cluster's worker: a Dask task that hands its job to a Pool of that computer.

A Dask worker's threads cannot be stopped, and share one BLAS and one set of modules. In a Pool a job has a process and
one thread to itself, as it has at home, and that is why its scores are the same.
"""

import pickle
import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from distributed import Status, get_worker

from learnerapp.common.errors import LearnerError
from learnerapp.jobs.job import Call, Job, stopped
from learnerapp.jobs.packing import Packed, run_packed
from learnerapp.jobs.pool import Pool

PROGRESS_TOPIC = "learnerapp-progress"
_WATCH_INTERVAL = 0.1
_IDLE_SECONDS = 300
"""After this long without a job the processes end, and with them their copies of the table."""


class _SharedPool:
    """One for all of a Dask worker's threads and users."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pool: Pool | None = None
        self._users = 0
        self._expiry: threading.Timer | None = None

    @contextmanager
    def borrowed(self, workers: int, memory: float | None) -> Iterator[Pool]:
        with self._lock:
            if self._expiry:
                self._expiry.cancel()
            pool = self._pool = self._pool or Pool(workers, memory)
            self._users += 1
        try:
            yield pool
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._expiry = threading.Timer(_IDLE_SECONDS, self._expire)
                    self._expiry.daemon = True
                    self._expiry.start()

    def _expire(self) -> None:
        with self._lock:
            if self._pool and not self._users:
                self._pool.close()
                self._pool = None


class _Outcome:
    def __init__(self, report: Callable[[float], None]) -> None:
        self._report = report
        self.result: queue.SimpleQueue[bytes | LearnerError] = queue.SimpleQueue()

    def progressed(self, job: Job, share: float) -> None:
        # The relay knows of the start and the end without being told.
        if share not in (0, 1):
            self._report(float(share))

    def finished(self, job: Job, result: Any) -> None:
        self.result.put(result)


_shared = _SharedPool()


def run_task(
    key: str, table: Packed, pickled_job: bytes, memory: float | None
) -> bytes | tuple[str, ...] | LearnerError:
    """`key` is the task's own. The job is a call of run_packed(), in which `table` takes the first place."""
    worker, sent = get_worker(), pickle.loads(pickled_job)
    job = replace(sent, call=Call(run_packed, table, *sent.call.arguments[1:]))
    outcome = _Outcome(lambda share: worker.log_event(PROGRESS_TOPIC, (key, share)))
    with _shared.borrowed(worker.state.nthreads, memory) as pool:
        pool.submit(job, outcome)
        # Dask marks a running task as cancelled when its client lets go of it, or is gone.
        while worker.status in (Status.running, Status.paused) and worker.state.tasks[key].state == "executing":
            with suppress(queue.Empty):
                return outcome.result.get(timeout=_WATCH_INTERVAL)
        pool.cancel(job)
    return stopped()
