"""Runs the jobs that can travel on a Dask cluster while one is connected, and all others in the local pool."""

import itertools
import math
import pickle
import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from importlib.util import find_spec
from typing import Any
from weakref import WeakValueDictionary

import psutil

from learnerapp.common.errors import FitError, InputError, LearnerError
from learnerapp.common.events import Signal
from learnerapp.common.i18n import current_language
from learnerapp.common.messages import Message, message
from learnerapp.jobs.address import Address
from learnerapp.jobs.job import Call, Executor, Job, Listener, stopped
from learnerapp.jobs.packing import Packed, RecordPickler, pack, pack_call, run_packed
from learnerapp.jobs.process import release_process, start_process


class Said(Enum):
    """The kinds of the relay's replies."""

    SIZE = auto()
    PROGRESS = auto()
    RESULT = auto()
    RETURNED = auto()
    """The cluster cannot run this job."""
    REFUSED = auto()
    ENDED = auto()


def scheduler_lost() -> FitError:
    return FitError("scheduler-lost", "The connection to the cluster's scheduler was lost.")


def require_dask() -> None:
    if not find_spec("distributed"):
        raise InputError(
            "no-dask",
            "Using a cluster needs Dask, which the offline installers leave out. For a Learner installed with Python, "
            'run: pip install "learnerapp[cluster]"',
        )


class Connection:
    """A relay process, and the jobs that it has. However it ends, those go to the local pool."""

    def __init__(self, address: Address, local: Executor, tell: Callable[[Message | None], None]) -> None:
        self.address = address
        self.workers = self.threads = 0
        self.connected = False
        self._local, self._tell = local, tell
        self._lock = threading.RLock()
        self._ids: dict[Job, int] = {}
        self._jobs: dict[int, tuple[Job, Listener]] = {}
        self._sequence = itertools.count()
        self._outbox: queue.SimpleQueue[int | None] = queue.SimpleQueue()
        """The ids of jobs that have been submitted or cancelled."""
        self._process: psutil.Popen | None = None
        self._cause: LearnerError | None = None
        self._answered = threading.Event()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._writer = threading.Thread(target=self._write, daemon=True)
        self._reader.start()

    def wait(self) -> None:
        """Until it is connected. Raises why it could not be."""
        # With a timeout, because Ctrl+C does not interrupt an endless wait on Windows.
        while not self._answered.wait(0.2):
            pass
        if self._cause:
            raise self._cause

    def submit(self, job: Job, listener: Listener) -> None:
        with self._lock:
            if not self.connected:
                self._local.submit(job, listener)
                return
            id = self._ids[job] = next(self._sequence)
            self._jobs[id] = job, listener
            self._outbox.put(id)

    def cancel(self, job: Job) -> None:
        with self._lock:
            if (id := self._ids.pop(job, None)) is not None:
                del self._jobs[id]
                self._outbox.put(id)

    def end(self, cause: LearnerError) -> bool:
        """It does not wait. Says whether it was connected until now."""
        with self._lock:
            was_connected, self.connected = self.connected, False
            self._cause = self._cause or cause
            if self._process:
                with suppress(psutil.Error):
                    self._process.kill()
            for id in list(self._jobs):
                self._bring_home(id)
        self._outbox.put(None)
        self._answered.set()
        return was_connected

    def join(self) -> None:
        # The garbage collector closes a forgotten session in whatever thread it runs.
        if threading.current_thread() not in (self._reader, self._writer):
            self._reader.join()

    def _take(self, id: int) -> tuple[Job, Listener] | None:
        with self._lock:
            if taken := self._jobs.pop(id, None):
                del self._ids[taken[0]]
            return taken

    def _bring_home(self, id: int) -> None:
        # Under the lock, so that a cancellation finds the job in one place or the other.
        with self._lock:
            if taken := self._take(id):
                self._local.submit(*taken)

    def _read(self) -> None:
        cause: LearnerError = scheduler_lost()
        try:
            process = self._process = start_process("learnerapp.jobs.relay")
            self._writer.start()
            with suppress(EOFError, OSError, pickle.UnpicklingError):
                while not self._cause and (reply := pickle.load(process.stdout))[0] is not Said.ENDED:
                    self._hear(*reply)
                cause = self._cause or reply[1]
        finally:
            if self.end(cause):
                self._tell(
                    message(
                        "cluster-ended",
                        "{cause} Finished models are kept, and this computer does the rest.",
                        cause=cause.message,
                    )
                )
            if self._process:
                self._writer.join()
                release_process(self._process)

    def _hear(self, kind: Said, first: Any, second: Any = None) -> None:
        if kind is Said.SIZE:
            with self._lock:
                self.workers, self.threads, self.connected = first, second, not self._cause
            self._answered.set()
            self._tell(None)
        elif kind is Said.REFUSED:
            self._tell(first.message)
        elif kind is Said.RETURNED:
            self._bring_home(first)
        elif kind is Said.PROGRESS and (running := self._jobs.get(first)):
            running[1].progressed(running[0], second)
        elif kind is Said.RESULT:
            result = pickle.loads(second) if isinstance(second, bytes) else second
            if taken := self._take(first):
                taken[1].finished(taken[0], result)

    def _write(self) -> None:
        from learnerapp.jobs.build import BUILD

        assert self._process is not None
        sent: WeakValueDictionary[int, object] = WeakValueDictionary()
        request: object = self.address, BUILD
        with suppress(OSError):
            while True:
                RecordPickler(self._process.stdin, protocol=5).dump(request)
                self._process.stdin.flush()
                request = None
                if (id := self._outbox.get()) is None:
                    return
                try:
                    request = self._request(id, sent, BUILD)
                except Exception:  # noqa: BLE001 - the local pool meets the same fault, and reports it
                    self._bring_home(id)
                    request = id, None, 0, {}

    def _request(
        self, number: int, sent: WeakValueDictionary[int, object], build: tuple[str, ...]
    ) -> tuple[object, ...]:
        """As _Relay._receive() takes it."""
        if not (waiting := self._jobs.get(number)):
            return number, None, 0, {}
        job = waiting[0]
        key, tables = id(job.data), dict[int, Packed | None].fromkeys(sent)
        call = Call(run_packed, pack(None), pack_call(job), current_language(), build)
        if key not in tables:
            tables[key], sent[key] = pack(job.data), job.data
        return number, replace(job, call=call, most_workers=math.inf), key, tables


class ClusterExecutor:
    def __init__(self, local: Executor) -> None:
        self._local = local
        self._connection: Connection | None = None
        self.changed: Signal[[Message | None]] = Signal()
        """From any thread: the cluster has changed, and this is what users should be told of it, if anything."""

    @property
    def connection(self) -> Connection | None:
        return self._connection if self._connection and self._connection.connected else None

    @property
    def address(self) -> Address | None:
        """The last that was tried."""
        return self._connection.address if self._connection else None

    @property
    def workers(self) -> int:
        return self._local.workers

    @property
    def fitters(self) -> int:
        return max(1, connection.threads) if (connection := self.connection) else self._local.fitters

    @property
    def memory(self) -> float:
        """This computer's, which has to fit the final model. So a cluster changes nothing in what is skipped."""
        return self._local.memory

    def connect(self, address: Address) -> Connection:
        """It does not wait; jobs stay here until the connection has been made."""
        require_dask()
        self.disconnect()
        self._connection = Connection(address, self._local, self.changed.emit)
        return self._connection

    def disconnect(self) -> None:
        if self._connection and self._connection.end(stopped()):
            self.changed.emit(None)

    def submit(self, job: Job, listener: Listener) -> None:
        travels = job.portable and job.shares_data
        (self._connection if self._connection and travels else self._local).submit(job, listener)

    def cancel(self, job: Job) -> None:
        if self._connection:
            self._connection.cancel(job)
        self._local.cancel(job)

    def close(self) -> None:
        self._local.close()
        if self._connection:
            self._connection.end(stopped())
            self._connection.join()
