"""A unit of work, and the small interface of whatever runs it."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Generic, ParamSpec, Protocol, TypeVar

from learnerapp.common.errors import FitError, LearnerError
from learnerapp.common.progress import Progress, no_progress

P = ParamSpec("P")
T = TypeVar("T")

progress_sink: ContextVar[Progress] = ContextVar("progress_sink", default=no_progress)


def job_progress(share: float) -> None:
    """Pass it as a function's `progress`. In a worker it reports to whoever submitted the running job."""
    progress_sink.get()(share)


class Call(Generic[T]):
    """A function with its arguments, which mypy checks, to be called later in another process."""

    def __init__(self, function: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> None:
        self.function: Callable[..., T] = function
        self.arguments: tuple[Any, ...] = arguments
        self.keywords: dict[str, Any] = keywords

    def __call__(self) -> T:
        return self.function(*self.arguments, **self.keywords)


class Urgency(IntEnum):
    NOW = 0
    """Someone is watching it, so it does not wait behind training."""
    NORMAL = 1
    IDLE = 2


@dataclass(frozen=True, eq=False)
class Job(Generic[T]):
    """Plain data in, plain data out."""

    call: Call[T]
    urgency: Urgency = Urgency.NORMAL
    shares_data: bool = False
    """The first argument is a large record that many jobs share. A worker is sent it once."""
    order: tuple[float, ...] = ()
    """Among equally urgent jobs, the lowest starts first."""
    bytes: float = 0.0
    """The memory that it is expected to need."""
    time_limit: float = float("inf")
    """Seconds after which it is taken to have hung."""
    library: str = ""
    """A package that it imports and that is slow to load."""
    seconds: float = float("inf")
    """How long it is expected to run, where that is known."""
    most_workers: float = float("inf")
    """It waits while so many others with the same data are running, since each worker takes memory."""
    portable: bool = False
    """It only fits models to the data that it shares, and touches no file, so a cluster may run it."""

    @property
    def data(self) -> object:
        return self.call.arguments[0] if self.shares_data else None


class Listener(Protocol):
    """Called from the executor's threads."""

    def progressed(self, job: Job, share: float) -> None: ...

    def finished(self, job: Job, result: Any | LearnerError) -> None: ...


class Executor(Protocol):
    @property
    def workers(self) -> int:
        """How many jobs run side by side on this computer."""

    @property
    def fitters(self) -> int:
        """The same for portable jobs, wherever they run."""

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
