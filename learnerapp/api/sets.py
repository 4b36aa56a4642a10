"""The arguments that name sets and groups of rows."""

from collections.abc import Iterator, Mapping
from numbers import Real

from learnerapp.api.inputs import Data, one_of
from learnerapp.common.errors import InputError
from learnerapp.explore.description_text import Description, describe
from learnerapp.explore.groups import BY_CLASS, grouping_options
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Study


def share_and_tables(test: object) -> tuple[float, list[tuple[str, Data]]]:
    """A table's name is empty where none was given."""
    entries = list(_entries(test))
    shares = [float(entry) for _name, entry in entries if isinstance(entry, Real)]
    if len(shares) > 1:
        raise InputError("several-test-shares", "There can be several test tables, but only one test share.")
    return sum(shares, 0.0), [(name, entry) for name, entry in entries if not isinstance(entry, Real)]


def description_of(study: Study, by: object, summary: str, rows: str | None = None) -> Description:
    """A column of the name "class", "set" or "none" goes before what that word means."""
    offered = {choice.id.removeprefix(":"): choice.id for choice in grouping_options(study)[0].choices}
    if BY_CLASS.id in offered.values():
        offered[str(study.setup.response)] = BY_CLASS.id
    options = {"summary": summary} | ({} if by is None else {"by": offered[one_of("by", by, offered)]})
    if rows is not None:
        study.require_test_rows()
        options["described"] = study.row_set(VALIDATION if rows == "training" else str(rows)).id
    return describe(study, options)


def _entries(test: object) -> Iterator[tuple[str, Data]]:
    if isinstance(test, Mapping):
        yield from ((str(key), entry) for key, entry in test.items())
    elif isinstance(test, list | tuple):
        for entry in test:
            yield from _entries(entry)
    elif test is not None:
        yield "", test
