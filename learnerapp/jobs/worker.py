"""The loop of a worker process: read a job from the parent, run it, write back the result."""

import os
import pickle
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any, BinaryIO

import psutil

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import current_language, set_language
from learnerapp.common.interpreter import ENDING_SIGNALS, loading_code, tune_for_worker
from learnerapp.common.limits import lacks_memory, out_of_memory
from learnerapp.jobs.job import progress_sink
from learnerapp.jobs.packing import pickled

PROGRESS, RESULT, FAULT = "progress", "result", "fault"
_PROGRESS_INTERVAL = 0.05


def open_pipes(parent_id: int) -> tuple[BinaryIO, BinaryIO]:
    """For requests and replies. From now on this process ends with its parent."""
    # These reach the whole process group, and it is for the parent to decide what stops.
    for number in ENDING_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    # Whatever a library prints must not land among the replies.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    threading.Thread(target=_die_with, args=(parent_id,), daemon=True).start()
    return requests, replies


def serve(parent_id: int, preparation: str) -> None:
    requests, replies = open_pipes(parent_id)
    tune_for_worker()
    if preparation:
        # A failure recurs, and is reported, in the job that needs the same.
        with suppress(Exception), loading_code():
            resolve_name(preparation)()
    kept: dict[int, object] = {}
    with suppress(EOFError, MemoryError, OSError, pickle.UnpicklingError):
        while True:
            _answer(requests, replies, kept)
    os._exit(0)


def _answer(requests: BinaryIO, replies: BinaryIO, kept: dict[int, object]) -> None:
    language, still_kept, new_data, data_key, call = pickle.load(requests)
    for key in kept.keys() - still_kept:
        del kept[key]
    kept.update(new_data)
    if language != current_language():
        set_language(language)
    last_report = 0.0

    def reply(kind: str, payload: Any) -> None:
        replies.write(pickled((kind, payload)))
        replies.flush()

    def progress(share: float) -> None:
        nonlocal last_report
        if time.monotonic() - last_report > _PROGRESS_INTERVAL:
            last_report = time.monotonic()
            reply(PROGRESS, share)

    progress_sink.set(progress)
    try:
        function, arguments, keywords = call.value
        shared = () if data_key is None else (kept[data_key],)
        reply(RESULT, function(*shared, *arguments, **keywords))
    except LearnerError as error:
        reply(RESULT, error)
    except Exception as error:  # noqa: BLE001 - a fault in one job is reported, and the others go on
        if lacks_memory(error):
            reply(RESULT, out_of_memory())
        else:
            reply(FAULT, (f"{type(error).__name__}: {error}", traceback.format_exc()))


def _die_with(parent_id: int) -> None:
    """A busy worker would not notice that its pipe has closed."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)
