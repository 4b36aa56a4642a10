"""All tuning of Python's garbage collector and its threads, for each kind of process."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

ENDING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]

_BATCH_THRESHOLD = 20_000
"""Python's 700 would have the collector look hundreds of times while the libraries load."""
_REUSED_BYTES = 16_000_000
_WINDOW_THRESHOLD = 5_000
_SWITCH_INTERVAL = 4e-5
"""Many Qt calls give up the GIL, and beside a busy thread each waits this many seconds to get it back."""


def tune_for_worker() -> None:
    gc.set_threshold(_BATCH_THRESHOLD)
    # glibc hands freed memory back to the system, and the next array pays for every page again, unless it has once
    # freed a larger block. Nothing is written to this one.
    bytes(_REUSED_BYTES)


def tune_for_command() -> None:
    tune_for_worker()
    atexit.register(gc.freeze)
    _rest_blas_threads()


def _rest_blas_threads() -> None:
    """Idle ones would otherwise spin on the cores that the workers need. It must come before NumPy is imported."""
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")


def tune_for_window() -> None:
    """Python would collect cycles in whichever thread allocates, and Qt objects must die in their own.

    The window's thread has to call collect_if_due() from now on.
    """
    gc.disable()
    _rest_blas_threads()
    sys.setswitchinterval(_SWITCH_INTERVAL)


def collect_if_due() -> None:
    young, middle, _old = gc.get_count()
    if young > _WINDOW_THRESHOLD:
        gc.collect(2 if middle >= 10 else 0)


def collect_all() -> None:
    gc.collect()


def keep_for_ever() -> None:
    """Spares later collections from looking through what exists now. Call it while that is only code."""
    gc.freeze()


@contextmanager
def loading_code() -> Iterator[None]:
    """Imports make many objects and no garbage, so nothing is collected meanwhile."""
    gc.disable()
    try:
        yield
    finally:
        keep_for_ever()
        gc.enable()
