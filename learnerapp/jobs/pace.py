"""How long this computer takes against the forecasts, learned from finished jobs and kept between runs.

It is only for the times that users are shown. Whatever decides a result uses the forecasts as they are.
"""

import json
from collections import deque
from contextlib import suppress
from functools import cache
from statistics import median

from learnerapp.common.errors import LearnerError
from learnerapp.common.files import replacing
from learnerapp.common.home import default_home

_SHORTEST = 0.1
"""Forecast seconds. A shorter job's time is mostly that of sending it and loading its code."""
_JOBS_KEPT = 100
_PRIOR = (1.0,) * 5
"""Counted among the ratios, so that a few odd jobs change nothing."""
_MOST_RATIO = 100


class Pace:
    def __init__(self) -> None:
        self._path = default_home() / "pace.json"
        self._ratios: deque[float] = deque(maxlen=_JOBS_KEPT)
        self._changed = False
        with suppress(OSError, ValueError, TypeError):
            self._ratios.extend(filter(_is_credible, json.loads(self._path.read_bytes())))

    @property
    def factor(self) -> float:
        """A median, since a job may also have compiled kernels or waited for another program."""
        return median([*_PRIOR, *self._ratios.copy()])

    def note(self, forecast: float, taken: float) -> None:
        if forecast >= _SHORTEST and _is_credible(taken / forecast):
            self._ratios.append(round(taken / forecast, 3))
            self._changed = True

    def save(self) -> None:
        """Where the folder cannot be written, the next run learns it again."""
        if self._changed:
            self._changed = False
            with suppress(OSError, LearnerError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(self._path) as file:
                    file.write(json.dumps(list(self._ratios.copy())).encode())


@cache
def own_pace() -> Pace:
    return Pace()


def at_own_pace(forecast: float) -> float:
    """The seconds to show for a forecast."""
    return forecast * own_pace().factor


def _is_credible(ratio: float) -> bool:
    return 1 / _MOST_RATIO < ratio < _MOST_RATIO
