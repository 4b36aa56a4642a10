"""Jobs as bytes, which pass through the relay and Dask unopened: neither has to import what a job needs."""

import io
import pickle
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from typing import Any

from learnerapp.common.i18n import set_language
from learnerapp.jobs.job import Job


class RecordPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """A record goes as a copy of its attributes, to which another thread may be adding a cached property."""
        if is_dataclass(value) and not isinstance(value, type):
            return object.__new__, (type(value),), vars(value).copy()
        return NotImplemented


@dataclass(eq=False)
class Packed:
    shell: bytes
    arrays: list[Any]

    @cached_property
    def value(self) -> Any:
        return pickle.loads(self.shell, buffers=self.arrays)


def pack(value: object) -> Packed:
    """Arrays go to a pipe from where they lie: copying them would hold the GIL, and so stall the window."""
    shell, arrays = io.BytesIO(), list[pickle.PickleBuffer]()
    RecordPickler(shell, protocol=5, buffer_callback=arrays.append).dump(value)
    return Packed(shell.getvalue(), arrays)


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
    return pickle.dumps(function(data.value, *arguments, **keywords), protocol=5)
