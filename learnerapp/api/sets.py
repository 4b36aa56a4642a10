"""The `test` argument: a share of the rows, and tables by name."""

from collections.abc import Iterator, Mapping
from numbers import Real

from learnerapp.api.inputs import Data
from learnerapp.common.errors import InputError


def share_and_tables(test: object) -> tuple[float, list[tuple[str, Data]]]:
    """A table's name is empty where none was given."""
    entries = list(_entries(test))
    shares = [float(entry) for _name, entry in entries if isinstance(entry, Real)]
    if len(shares) > 1:
        raise InputError("several-test-shares", "There can be several test tables, but only one test share.")
    return sum(shares, 0.0), [(name, entry) for name, entry in entries if not isinstance(entry, Real)]


def _entries(test: object) -> Iterator[tuple[str, Data]]:
    if isinstance(test, Mapping):
        yield from ((str(key), entry) for key, entry in test.items())
    elif isinstance(test, list | tuple):
        for entry in test:
            yield from _entries(entry)
    elif test is not None:
        yield "", test
