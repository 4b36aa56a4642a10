"""Jobs as bytes, which pass through the relay and Dask unopened: neither has to import what a job needs."""

import io
import pickle
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from typing import Any

from learnerapp.common.i18n import set_language
from learnerapp.jobs.job import Job

_SMALL_ARRAY = 16_000


class RecordPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if is_dataclass(value) and not isinstance(value, type) and hasattr(value, "__dict__"):
            # A copy, since another thread may be adding a cached property.
            return object.__new__, (type(value),), vars(value).copy()
        if type(value).__name__ == "ndarray" and value.nbytes < _SMALL_ARRAY:
            # Sent as a buffer, each of thousands of columns would leave two more objects for the collector to visit.
            return value.__reduce__()
        return NotImplemented


@dataclass(eq=False)
class Packed:
    shell: bytes
    arrays: list[Any]

    @cached_property
    def value(self) -> Any:
        return pickle.loads(self.shell, buffers=self.arrays)


def pickled(value: object, take_array: Callable[[pickle.PickleBuffer], None] | None = None) -> bytes:
    RecordPickler(stream := io.BytesIO(), protocol=5, buffer_callback=take_array).dump(value)
    return stream.getvalue()


def pack(value: object) -> Packed:
    """Arrays go to a pipe from where they lie: copying them would hold the GIL, and so stall the window."""
    arrays = list[pickle.PickleBuffer]()
    return Packed(pickled(value, arrays.append), arrays)


def pack_call(job: Job) -> Packed:
    """All but the data that it shares."""
    return pack((job.call.function, job.call.arguments[job.shares_data :], job.call.keywords))


def run_packed(data: Packed, call: Packed, language: str, build: tuple[str, ...]) -> bytes | tuple[str, ...]:
    """The pickled result; or this process's own build, where Learner was replaced under a running Dask worker."""
    from learnerapp.jobs.build import BUILD

    if build != BUILD:
        return BUILD
    set_language(language)
    function, arguments, keywords = call.value
    return pickled(function(data.value, *arguments, **keywords))
