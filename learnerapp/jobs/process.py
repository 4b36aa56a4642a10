"""One worker process, as its parent sees it.

It is started as a plain program. multiprocessing would import the caller's __main__ again, which runs an
unguarded script twice, and its pools can neither report progress nor keep a table between jobs.
"""

import logging
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

import psutil

from learnerapp.common.errors import FitError, LearnerError
from learnerapp.common.i18n import current_language
from learnerapp.common.progress import Progress
from learnerapp.jobs.job import Job, unexpected
from learnerapp.jobs.packing import RecordPickler, pack_call
from learnerapp.jobs.worker import FAULT, PROGRESS

_START = "import sys; sys.path[:] = sys.argv[2:]; from {} import serve; serve(int(sys.argv[1]), *{!r})"
# One thread each: the workers fill the cores, and sums come out the same whatever their number.
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_DATA_KEPT = 2

log = logging.getLogger(__name__)


def start_process(module: str, *arguments: str) -> psutil.Popen:
    """It runs the module's serve(), with pipes for its input and output."""
    return psutil.Popen(
        [
            sys.executable,
            "-I" if sys.flags.isolated else "-P",
            "-c",
            _START.format(module, arguments),
            str(os.getpid()),
            *sys.path,
        ],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=None if sys.__stderr__ else subprocess.DEVNULL,
        env=os.environ | dict.fromkeys(_THREAD_LIMITS, "1"),
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def release_process(process: psutil.Popen) -> None:
    """Wait for a killed process and close its pipes."""
    with suppress(OSError):
        process.stdin.close()
    process.stdout.close()
    process.wait()


class WorkerProcess:
    def __init__(self, preparation: str = "") -> None:
        """`preparation` names a function that the worker calls before its first job."""
        self._process = start_process("learnerapp.jobs.worker", preparation)
        # Below the window's priority, so that it stays live with every core busy.
        with suppress(psutil.Error):
            self._process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if psutil.WINDOWS else self._process.nice() + 5)
        self._kept: WeakValueDictionary[int, object] = WeakValueDictionary()
        """The data that the worker has, by id. What is discarded here, it forgets with its next job."""
        self._cause: LearnerError | None = None

    @property
    def alive(self) -> bool:
        return self._cause is None and self._process.poll() is None

    def holds(self, data: object) -> bool:
        return id(data) in self._kept

    def run(self, job: Job, progress: Progress) -> Any | LearnerError:
        try:
            RecordPickler(self._process.stdin, protocol=5).dump(self._request(job))
            self._process.stdin.flush()
            kind, payload = pickle.load(self._process.stdout)
            while kind == PROGRESS:
                progress(payload)
                kind, payload = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.kill(
                FitError("worker-crashed", "The worker process ended unexpectedly. It may have run out of memory.")
            )
            return self._cause
        if kind == FAULT:
            cause, details = payload
            log.error("A job failed:\n%s", details)
            return unexpected(cause)
        return payload

    def memory(self) -> int:
        with suppress(psutil.Error):
            # In a Windows virtual environment the process is a launcher, and the worker is its child.
            family = [self._process, *(self._process.children() if psutil.WINDOWS else ())]
            return sum(process.memory_info().rss for process in family)
        return 0

    def kill(self, cause: LearnerError) -> None:
        """End the process; the job that it is running gets `cause` as its result."""
        self._cause = self._cause or cause
        with suppress(psutil.Error):
            self._process.kill()

    def release(self) -> None:
        release_process(self._process)

    def _request(self, job: Job) -> tuple[Any, ...]:
        key, new_data = None, {}
        if job.data is not None:
            key = id(job.data)
            if self._kept.pop(key, None) is None:
                new_data[key] = job.data
            self._kept = WeakValueDictionary([*self._kept.items(), (key, job.data)][-_DATA_KEPT:])
        return current_language(), set(self._kept), new_data, key, pack_call(job)
