"""What the New Session dialog works out about a table before anything is trained."""

from dataclasses import dataclass

from learnerapp.common.tasks import Task
from learnerapp.data.checks.roles import Suggestion, suggest, suggest_for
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
    return Survey(table, suggest_for(table, {}), has_twins)
