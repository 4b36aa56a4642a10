"""A clock that stands still while the computer sleeps, or the process is suspended. Python's own runs on in Windows."""

import threading
import time

_LONGEST_STEP = 2.0
"""Seconds. A longer gap between two readings is taken for sleep."""

_lock = threading.RLock()
_last, _awake = time.monotonic(), 0.0


def awake_seconds() -> float:
    """It keeps time only while it is read often, which every open Pool does."""
    global _last, _awake
    with _lock:
        now = time.monotonic()
        _last, _awake = now, _awake + min(max(now - _last, 0), _LONGEST_STEP)
        return _awake
