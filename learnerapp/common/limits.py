"""The memory and the cores that this process may use, which a container or a cluster can set below the machine's."""

import errno
import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from learnerapp.common.errors import FitError

_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_LEAST_ADDRESS_SPACE = 750e6
"""With less, the numerical libraries fail in their own ways as they load, and one of those is to wait for ever."""
_SIGNS_OF_NO_MEMORY = ("can't start new thread", "failed to map segment")


def usable_memory() -> float:
    groups = (_numbers(folder, "memory.max", "memory.limit_in_bytes") for folder in _group_folders("memory"))
    return min(psutil.virtual_memory().total, _address_space(), *(limit[0] for limit in groups if limit))


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = (_numbers(folder, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us") for folder in _group_folders("cpu"))
    return min([cores, *(math.ceil(quota[0] / quota[1]) for quota in quotas if len(quota) == 2)])


def check_address_space() -> None:
    if (limit := _address_space()) < _LEAST_ADDRESS_SPACE:
        raise FitError(
            "memory-limit",
            "Memory is limited to {limit} MB, and Learner needs at least {least} MB. Raise the limit (ulimit -v).",
            limit=round(limit / 1e6),
            least=round(_LEAST_ADDRESS_SPACE / 1e6),
        )


def lacks_memory(error: BaseException) -> bool:
    return (
        isinstance(error, MemoryError)
        or (isinstance(error, OSError) and error.errno == errno.ENOMEM)
        or any(sign in str(error) for sign in _SIGNS_OF_NO_MEMORY)
        or (error.__context__ is not None and lacks_memory(error.__context__))
    )


def out_of_memory() -> FitError:
    return FitError("out-of-memory", "There is not enough memory for this. Use fewer rows, predictors or settings.")


def _address_space() -> float:
    if sys.platform != "linux":
        return math.inf
    limit: int = psutil.Process().rlimit(psutil.RLIMIT_AS)[0]
    return math.inf if limit == psutil.RLIM_INFINITY else limit


def _group_folders(controller: str) -> Iterator[Path]:
    """Of Linux's control groups, old and new: this process's own, and those above it, whose limits hold too."""
    with suppress(OSError):
        for line in _OWN_GROUPS.read_text().splitlines():
            _id, controllers, group = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                own = Path(group.lstrip("/"))
                yield from (_GROUPS / controllers / folder for folder in (own, *own.parents))


def _numbers(folder: Path, *names: str) -> list[int]:
    """Those in the files that exist. "max" and -1, which mean no limit, are left out."""
    words: list[str] = []
    for name in names:
        with suppress(OSError):
            words += (folder / name).read_text().split()
    return [int(word) for word in words if word.isdigit()]
