"""All tuning of Python's garbage collector and its threads, for each kind of process."""

import atexit
import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

ENDING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]

_BATCH_THRESHOLD = 20_000
"""Python's 700 would have the collector look hundreds of times while the libraries load."""
_REUSED_BYTES = 16_000_000
_WINDOW_THRESHOLD = 5_000
_SWITCH_INTERVAL = 4e-5
"""Many Qt calls give up the GIL, and beside a busy thread each waits this many seconds to get it back."""
_TURN_ITEMS, _TURN_PAUSE = 32, 1e-4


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
    young, middle, old = gc.get_count()
    if young > _WINDOW_THRESHOLD:
        gc.collect(0 if middle < 3 else 1 if old < 10 else 2)


def in_turns(items: Iterable[T]) -> Iterator[T]:
    """For a long loop of small NumPy calls, which may run beside the window.

    Each call lets go of the GIL too briefly for another thread to take it, and Python then never forces a switch.
    """
    is_beside = threading.current_thread() is not threading.main_thread()
    for count, item in enumerate(items, 1):
        if is_beside and count % _TURN_ITEMS == 0:
            time.sleep(_TURN_PAUSE)
        yield item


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
