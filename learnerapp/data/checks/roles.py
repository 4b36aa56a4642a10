"""Which column to predict, by which task, and which columns can be no predictors."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from learnerapp.common.messages import Message, message
from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray
from learnerapp.data.arrays import distinct_count, has_fractions
from learnerapp.data.checks.identifiers import numbering
from learnerapp.data.checks.response_names import lone_label, telling_names
from learnerapp.data.problem import Setup
from learnerapp.data.splits.split import Scheme
from learnerapp.data.table import SOURCE_OF_ROWS, Column, Kind, Table

MOST_NUMERIC_CLASSES = 10


@dataclass(frozen=True)
class Roles:
    """What the user has said of the columns' roles and of validation. The rest is suggested."""

    responses: Mapping[str, Task | None]
    """None of them, to explore only. A task of None is to be suggested."""
    ticks: Mapping[str, bool] = field(default_factory=dict)
    """The columns to use, or to leave out, whatever any check finds."""
    scheme: Scheme = field(default_factory=Scheme)
    test_share: float = 0.0
    seed: int = 0

    def validated_as(self, setup: Setup) -> "Roles":
        return replace(self, scheme=setup.scheme, test_share=setup.test_share, seed=setup.seed)


def setup_for(table: Table, roles: Roles) -> tuple[Setup, tuple[Message, ...]]:
    """Before the checks of roles. Also gives why any columns are left out unasked."""
    tasks = {name: task or suggest_task(table.column(name)) for name, task in roles.responses.items()}
    response, task = next(iter(tasks.items()), (None, Task.REGRESSION))
    targets = [table.column(name) for name in tasks]
    unticked = [column for column in table.columns if column.name not in tasks and column.name not in roles.ticks]
    left_out = {
        c.name: why for c in unticked if (why := made_from_response(c, targets) or _akin(c, targets) or _void(c))
    }
    predictors = tuple(n for n in table.names if n not in tasks and roles.ticks.get(n, n not in left_out))
    several = tuple(tasks.items()) if len(tasks) > 1 else ()
    setup = Setup(response, task, predictors, roles.scheme, roles.test_share, roles.seed, several)
    return setup, tuple(left_out.values())


def made_from_response(column: Column, responses: Iterable[Column]) -> Message | None:
    """Why a column can never be a predictor, if steps have tied it to a response."""
    for response in responses:
        if response.ancestry[0] in column.ancestry or column.ancestry[0] in response.ancestry:
            return message(
                "made-from-response",
                "“{column}” is no predictor, because it or the response “{response}” was worked out from the other.",
                column=column.name,
                response=response.name,
            )
    return None


def _akin(column: Column, responses: Iterable[Column]) -> Message | None:
    for response in responses:
        if not set(column.ancestry).isdisjoint(response.ancestry):
            return message(
                "akin-to-response",
                "“{column}” was left out because it and the response “{response}” were worked out from one column.",
                column=column.name,
                response=response.name,
            )
    return None


def suggest_task(response: Column) -> Task:
    if response.kind is Kind.CATEGORY:
        return Task.CLASSIFICATION
    if response.kind is Kind.DATE or has_fractions(response.values):
        return Task.REGRESSION
    values = _present(response)
    is_labels = distinct_count(values) <= min(MOST_NUMERIC_CLASSES, 0.75 * len(values))
    return Task.CLASSIFICATION if is_labels else Task.REGRESSION


def suggest_response(table: Table) -> str:
    """The last usable column. Programs get it where they name none."""
    return next((column.name for column in _usable(table)), table.names[-1])


def likely_response(table: Table) -> str:
    """For a user who sees the choice: a column whose name or type says so, or else the last usable one."""
    names = [*telling_names(table.names), *lone_label(table)]
    usable = {column.name for column in _usable(table, names)}
    return next((name for name in names if name in usable), None) or suggest_response(table)


def _usable(table: Table, among: Container[str] | None = None) -> Iterator[Column]:
    """The columns that could be a response, from the last one back."""
    for column in (each for each in reversed(table.columns) if among is None or each.name in among):
        values = _present(column)
        varies = len(values) > 0 and values.min() < values.max()
        # A mostly empty last column holds remarks more often than labels, unless its few labels repeat.
        is_remarks = (
            column.kind is Kind.CATEGORY and 2 * len(values) < len(table) and len(values) < 3 * len(column.levels)
        )
        is_usable = varies and column.kind is not Kind.DATE and not is_remarks and not _void(column)
        if is_usable and not numbering(column, table, Task.REGRESSION):
            yield column


def _void(column: Column) -> Message | None:
    if np.isnan(column.values).all():
        return message("empty-column", "“{column}” was left out because it is empty.", column=column.name)
    if column.ancestry[0] == SOURCE_OF_ROWS:
        return message(
            "source-column", "“{column}” was left out because it only names each row's table.", column=column.name
        )
    return None


def _present(column: Column) -> FloatArray:
    return column.values[~np.isnan(column.values)]
