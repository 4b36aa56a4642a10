"""Workers that outlive a test. Loading the libraries takes a worker longer than most tests' work does."""

from learnerapp.jobs.job import stopped
from learnerapp.jobs.pool import Pool

_idle = []


class SharingPool(Pool):
    """Takes over the idle workers of pools that have closed. Busy ones are killed, as always."""

    def __init__(self, workers=None):
        super().__init__(workers)
        with self._lock:
            for slot in self._slots[: len(_idle)]:
                slot.process, slot.libraries = _idle.pop()

    def close(self):
        with self._lock:
            self._closed.set()
            for slot in reversed(self._slots):
                if slot.process and not slot.job:
                    _idle.append((slot.process, slot.libraries))
                    slot.process = None
        super().close()


def end_idle_workers():
    while _idle:
        process, _libraries = _idle.pop()
        process.kill(stopped())
        process.release()
