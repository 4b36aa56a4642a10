"""What the New Session dialog works out about a table before anything is trained."""

from dataclasses import dataclass

from learnerapp.common.tasks import Task
from learnerapp.data.checks.roles import Suggestion, reason_to_leave_out, suggest
from learnerapp.data.problem import Setup
from learnerapp.data.table import Table
from learnerapp.data.types.retyping import merge_twins

EXPLORE = ""
"""The response of a session that has none."""


@dataclass(frozen=True, eq=False)
class Survey:
    table: Table
    suggestion: Suggestion
    has_twins: bool
    """Whether the table, as read, has labels that are nearly the same."""


def survey(table: Table, merge: bool, response: str | None, task: Task | None) -> Survey:
    """A response or a task of None is to be suggested."""
    has_twins = any(notice.id == "near-twins" for notice in table.notices)
    table = merge_twins(table) if merge else table
    if response != EXPLORE:
        return Survey(table, suggest(table, response if response in table.names else None, task), has_twins)
    left_out = {column.name: why for column in table.columns if (why := reason_to_leave_out(column, Task.REGRESSION))}
    setup = Setup(None, Task.REGRESSION, tuple(name for name in table.names if name not in left_out))
    return Survey(table, Suggestion(setup, left_out), has_twins)
