"""Whether the tables, datasets and splits of a file are sound. Each check raises ValueError or InputError."""

from collections.abc import Collection, Hashable, Iterable

import numpy as np

from learnerapp.common.invariants import require, require_finite, require_indices, require_shape
from learnerapp.common.messages import Message
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import UNSEEN, Dataset, Variable
from learnerapp.data.problem import Problem, Setup
from learnerapp.data.splits.split import Method, Split
from learnerapp.data.steps.aggregate import STATISTICS, Aggregate
from learnerapp.data.steps.base import ColumnStep, Step
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.steps.pivot import Pivot
from learnerapp.data.steps.replay import Replay
from learnerapp.data.steps.rows import Exclude
from learnerapp.data.table import END_DAY, FIRST_DAY, Kind, PackedSpellings, Table

_MESSAGE_PARTS = 50


def require_unique(items: Collection[Hashable]) -> None:
    require(len(set(items)) == len(items), "a name is repeated")


def check_messages(messages: Iterable[Message | None]) -> None:
    """Messages that repeat each other, level upon level, would take for ever to spell out."""
    for whole in filter(None, messages):
        waiting, parts = [whole], 0
        while waiting:
            message = waiting.pop()
            for name, argument in message.arguments.items():
                uses = message.template.count(f"{{{name}}}")
                parts += max(uses, 1)
                require(parts <= _MESSAGE_PARTS, "a message has too many parts")
                waiting += [argument] * uses if isinstance(argument, Message) else []


def check_table(table: Table) -> None:
    require(table.columns, "the table has no columns")
    require_unique(table.names)
    for column in table.columns:
        require_shape(column.values, table.columns[0].values.size)
        require_unique(column.levels)
        _check_values(column.values, column.kind, len(column.levels))
        require(all(0 <= row < len(column.values) for row in column.spellings), "a spelling belongs to no row")
        if column.packed is not None:
            _check_packed(column.packed, len(column.values))
    require(len(table), "the table has no rows")
    check_messages(table.notices)
    if table.numbers is not None:
        require_indices(table.numbers, min(table.numbered + 1, 2**40), len(table))


def check_steps(steps: Iterable[Step]) -> None:
    """A step checks its own arguments when it runs. What it relies on is checked here."""
    for step in steps:
        if isinstance(step, TwoTableStep):
            check_table(step.other)
            check_steps(step.steps)
        if isinstance(step, Join):
            require(0 < len(step.on) == len(step.other_on), "the keys disagree")
        if isinstance(step, Exclude):
            require_shape(step.rows, None, dtype=np.int64)
        if isinstance(step, Aggregate):
            require(step.by and STATISTICS.keys() >= set().union(*step.columns.values()), "a statistic is unknown")
        require(not isinstance(step, Pivot) or step.index, "there are no keys")
        require(not isinstance(step, ColumnStep) or step.columns, "there are no columns")


def check_replay(replay: Replay) -> None:
    check_steps(replay.steps)
    require_unique([variable.name for variable in replay.inputs])
    for variable in replay.inputs:
        require_unique(variable.levels)
    for _join, inner in replay.joins:
        check_replay(inner)


def _check_packed(packed: PackedSpellings, rows: int) -> None:
    require_indices(packed.bounds, len(packed.joined) + 1, None)
    require(len(packed.bounds) and (np.diff(packed.bounds) >= 0).all(), "the spellings are out of order")
    require_indices(packed.codes + 1, len(packed.bounds), rows)


def _check_values(values: FloatArray, kind: Kind, levels: int, lowest_code: int = 0) -> None:
    if kind is Kind.NUMBER:
        require(not np.isinf(values).any(), "a number is infinite")
    elif kind is Kind.DATE:
        require(not ((values < FIRST_DAY) | (values >= END_DAY)).any(), "a date is out of range")
    else:
        wrong = (values < lowest_code) | (values >= levels) | (values > np.floor(values))
        require(not wrong.any(), "a code names no level")


def check_variables(predictors: tuple[Variable, ...], response: Variable) -> None:
    require(predictors, "there are no predictors")
    require_unique([variable.name for variable in (*predictors, response)])
    for variable in (*predictors, response):
        require_unique(variable.levels)
        require(variable.low <= variable.high, "a range is out of order")
        if variable.kind is not Kind.CATEGORY:
            require(not variable.levels, "a number has levels")
            _check_values(np.array([variable.low, variable.high]), variable.kind, 0)
    require(response.kind is not Kind.CATEGORY or len(response.levels) >= 2, "the classes are wrong")


def check_rows(dataset: Dataset, unseen: bool) -> None:
    """`unseen` allows the categories and classes that only a test file can hold."""
    require_finite(dataset.y, None)
    require(len(dataset), "there are no rows")
    require_shape(dataset.x, len(dataset), len(dataset.predictors))
    require_indices(dataset.table_rows, np.iinfo(np.int32).max, len(dataset))
    if dataset.groups is not None:
        require_indices(dataset.groups, np.iinfo(np.int32).max, len(dataset))
    require(not np.isinf(dataset.x).any(), "a number is infinite")
    for variable, values in zip((*dataset.predictors, dataset.response), (*dataset.x.T, dataset.y), strict=True):
        if variable.kind is not Kind.NUMBER:
            _check_values(values, variable.kind, len(variable.levels), UNSEEN if unseen else 0)


def check_setup(setup: Setup, table: Table) -> None:
    named = {*setup.predictors, *setup.targets}
    require(named <= set(table.names), "a column is missing")
    require(setup.seed >= 0, "the seed is negative")
    if setup.groups:
        require(setup.groups.column in ("", *table.names), "a column is missing")
        require_shape(setup.groups.codes, len(table), dtype=np.int64)
    scheme = setup.scheme
    require(min(scheme.folds, scheme.repeats) >= 1 and 0 < scheme.share < 1, "the validation scheme is absurd")
    require(0 <= setup.test_share < 1, "the test share is absurd")


def check_problem(problem: Problem, setup: Setup, table: Table) -> None:
    dataset = problem.dataset
    check_variables(dataset.predictors, dataset.response)
    check_rows(dataset, unseen=False)
    require_indices(dataset.table_rows, len(table), None)
    require(set(dataset.names) <= set(table.names), "a column is missing")
    require(
        (dataset.response.name, dataset.task, problem.seed) == (setup.response, setup.task, setup.seed),
        "the data and the setup disagree",
    )
    if setup.scheme.column and setup.scheme.method in (Method.GROUPED, Method.TIME):
        require(setup.scheme.column in table.names, "a column is missing")
    _check_split(problem.split, len(dataset))
    check_messages(problem.notices)


def _check_split(split: Split, rows: int) -> None:
    require_indices(split.rows, rows, None)
    require_indices(split.test_rows, rows, None)
    require_indices(split.units, rows, rows)
    require(len(split.rows) > 1 and (np.diff(split.rows) > 0).all(), "the rows are out of order")
    require(np.bincount(np.concatenate([split.rows, split.test_rows])).max() == 1, "a row is used twice")
    require_shape(split.held_in, None, len(split.rows), dtype=np.int64)
    require(split.held_in.size and -1 <= split.held_in.min() <= split.held_in.max(), "a fold is out of range")
    each, uneven = divmod(split.folds, len(split.held_in))
    require(1 <= each <= len(split.rows) and not uneven, "the repeats differ in their folds")
    for repeat, held_in in enumerate(split.held_in):
        folds = held_in[held_in >= 0] - repeat * each
        require_indices(folds, each, None)
        sizes = np.bincount(folds, minlength=each)
        trains = split.method is Method.RESUBSTITUTION or sizes.max() < len(held_in)
        starts = split.method is not Method.TIME or len(folds) < len(held_in)
        require(sizes.all() and trains and starts, "a fold is empty")
