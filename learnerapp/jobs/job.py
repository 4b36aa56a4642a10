"""A unit of work, and the small interface of whatever runs it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Protocol

from learnerapp.common.errors import FitError, LearnerError

YOUNG_OBJECTS = 20_000
"""A threshold for collecting garbage. Python's 700 would have it look hundreds of times while the libraries load."""


class Urgency(IntEnum):
    NOW = 0
    """Someone is watching it, so it does not wait behind training."""
    NORMAL = 1
    IDLE = 2


@dataclass(frozen=True, eq=False)
class Job:
    """Plain data in, plain data out: a worker returns function(data, *arguments, progress=...)."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    data: object = None
    """A large record that many jobs share as their first argument. A worker is sent it once."""
    urgency: Urgency = Urgency.NORMAL
    order: float = 0.0
    """Among equally urgent jobs, the lowest starts first."""
    bytes: float = 0.0
    """The memory that it is expected to need."""
    time_limit: float = float("inf")
    """Seconds after which it is taken to have hung."""
    reports: bool = True
    """Whether the function takes `progress`."""


class Listener(Protocol):
    """Called from the executor's threads."""

    def progressed(self, job: Job, share: float) -> None: ...

    def finished(self, job: Job, result: Any | LearnerError) -> None: ...


class Executor(Protocol):
    @property
    def workers(self) -> int: ...

    @property
    def memory(self) -> float:
        """The bytes that running jobs may use between them."""

    def submit(self, job: Job, listener: Listener) -> None: ...

    def cancel(self, job: Job) -> None:
        """The job's listener may hear nothing more of it."""

    def close(self) -> None: ...


def stopped() -> FitError:
    """The result of a job that was cancelled."""
    return FitError("stopped", "Stopped.")


def unexpected(cause: str) -> FitError:
    """What users are told of a fault in the app's own code."""
    return FitError("unexpected", "The computation failed unexpectedly ({cause}).", cause=cause)
