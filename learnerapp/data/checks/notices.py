"""Which notices are worth showing, and in what order."""

from collections.abc import Collection, Iterable, Sequence

from learnerapp.common.messages import Message
from learnerapp.data.problem import Setup
from learnerapp.data.steps.base import Effect, Step
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.rows import Filter
from learnerapp.data.table import Table

_GRAVE = (
    "no-validation",
    "leak",
    "training-rows",
    "duplicate-rows",
    "unused-answer",
    "test-file-unusable",
    "unscored-classes",
    "tiny-classes",
    "imbalance",
    "blank-keys",
)
"""The ids of the notices without which a score could be misread, the gravest first."""


def is_grave(notice: Message) -> bool:
    return _rank(notice) < len(_GRAVE)


def by_gravity(notices: Iterable[Message]) -> list[Message]:
    return sorted(notices, key=_rank)


def unused_columns(source: Table, table: Table, steps: Sequence[Step], setup: Setup) -> set[str]:
    """Those without a role, unless one with a role was made from them or they decide which rows there are."""
    roles = {*setup.predictors, *setup.targets, setup.scheme.column, setup.group_column}
    used = roles.union(*(table.column(name).ancestry for name in roles if name in table), _deciding(steps))
    joined = (name for step in steps if isinstance(step, Join) for name in step.other.names)
    return {*source.names, *table.names, *joined} - used


def about_used(notices: Iterable[Message], unused: Collection[str]) -> list[Message]:
    def names(notice: Message) -> list[str]:
        arguments = notice.arguments
        return [str(arguments["column"])] if "column" in arguments else str(arguments.get("columns", "")).split(", ")

    return [notice for notice in notices if not all(name in unused for name in names(notice))]


def _rank(notice: Message) -> int:
    if isinstance(cause := notice.arguments.get("cause"), Message) and notice.id == "for-response":
        notice = cause
    return _GRAVE.index(notice.id) if notice.id in _GRAVE else len(_GRAVE)


def _deciding(steps: Iterable[Step]) -> set[str]:
    names = set[str]()
    for step in steps:
        if isinstance(step, Filter):
            names.update(step.reads)
        elif isinstance(step, Join):
            names.update(step.on, step.other_on, _deciding(step.steps))
        elif step.effect is Effect.RESHAPE:
            names.update(*step.sources().values())
    return names
