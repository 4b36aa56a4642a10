"""What the tests have workers do."""

import os
import threading
import time
import uuid
from dataclasses import dataclass

import numpy as np
import threadpoolctl

from learnerapp.common.errors import InputError


def add(first, second):
    print("Libraries print, too.")
    return first + second


def identify(data):
    return os.getpid(), id(data)


def refuse():
    raise InputError("refused", "Not {what}.", what="this")


def fault():
    return {}["absent"]


def crash():
    os._exit(9)


def hang(progress):
    progress(float(os.getpid()))
    threading.Event().wait()


def hoard():
    kept = np.ones(100_000_000)
    threading.Event().wait()
    return kept


@dataclass
class Record:
    first: object
    second: int


def second_of(record):
    return record.second


def doze(progress):
    progress(0.5)
    for _ in range(10):
        threading.Event().wait(0.05)
    return "awake"


def surroundings(data):
    """The Dask worker or the test that runs it, which copy of the data it has, and the threads of its BLAS."""
    time.sleep(0.02)
    mark = vars(data).setdefault("mark", uuid.uuid4().hex)
    return os.getppid(), mark, {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}


def hang_over(data, progress):
    hang(progress)


def fail_away_from(data, home, fail):
    return "home" if os.getppid() == home else fail()


def refuse_over(data):
    refuse()


def prepare():
    os.environ["PREPARED"] = "yes"
