"""Turning a table and the user's choices into the problem that every model is given."""

from dataclasses import replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.tasks import Task
from learnerapp.common.types import IntArray
from learnerapp.data.checks.dataset import dataset_notices
from learnerapp.data.checks.magnitudes import check_magnitudes
from learnerapp.data.checks.roles import made_from_response
from learnerapp.data.dataset import Dataset, variable_of
from learnerapp.data.groups import combined
from learnerapp.data.problem import Problem, Setup
from learnerapp.data.splits.dealing import SharedRows, make_split
from learnerapp.data.splits.schemes import check_scheme
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.editing import as_labels, with_used_levels
from learnerapp.data.types.retyping import convert

FEWEST_ROWS = 5
MOST_CLASSES = 500
_ROWS_A_STRATUM = 5

_STRETCHES = 30
"""Of time. The first fold, which trains on a sixth of the rows, still has five."""


def make_problem(table: Table, setup: Setup) -> Problem:
    """Without a response, the dataset has every row and a response of zeros, and nothing is held out."""
    check_scheme(setup.scheme, setup.test_share)
    notices: list[Message] = []
    if setup.response is None:
        nothing = Column("", Kind.NUMBER, np.zeros(len(table)))
        dataset = _dataset(_predictors(table, setup, notices), nothing, np.arange(len(table)))
        return Problem(dataset, make_split(dataset, Scheme(Method.RESUBSTITUTION)), setup.seed, tuple(notices))

    response = _response(table, setup.response, setup.task, notices)
    key = _key(table, setup)
    predictors = _predictors(table, setup, notices)
    dataset = _dataset(predictors, response, _usable_rows(table, response, key, notices))
    _check_response(dataset)
    check_magnitudes(dataset)
    rows, pool = _pool(table, setup, key, dataset) if setup.responses else (dataset.table_rows, None)
    keys = key.values[rows] if key else setup.groups.codes[rows] if setup.groups else None
    split = make_split(dataset, setup.scheme, setup.test_share, setup.seed, keys, pool)
    notices += (notice for notice in dataset_notices(dataset, setup.scheme, split) if notice not in table.notices)
    if split.method is Method.TIME:
        times = key.values[dataset.table_rows] if key else dataset.table_rows
        dataset = replace(dataset, groups=np.sort(times).searchsorted(times) * _STRETCHES // len(times))
    elif keys is not None:
        dataset = replace(dataset, groups=split.units)
    return Problem(dataset, split, setup.seed, tuple(notices))


def blank_response_rows(table: Table, setup: Setup) -> IntArray:
    """The rows that are left out for want of a response, and so can be predicted."""
    if setup.response is None:
        return np.zeros(0, dtype=np.int64)
    return np.flatnonzero(np.isnan(_response(table, setup.response, setup.task, []).values))


def response_as_predictor(name: str) -> InputError:
    return InputError(
        "response-is-predictor", "“{column}” is the response, so it cannot be a predictor too.", column=name
    )


def _response(table: Table, name: str, task: Task, notices: list[Message]) -> Column:
    column = table.column(name)
    if task is Task.CLASSIFICATION:
        return as_labels(column)
    numbers, remarks = convert(column, Kind.NUMBER)
    lost = np.flatnonzero(np.isnan(numbers.values) & ~np.isnan(column.values))
    if len(lost) > np.count_nonzero(~np.isnan(numbers.values)):
        raise InputError(
            "response-not-numeric",
            "Regression needs a numeric response, but “{column}” holds labels such as “{example}”. Choose "
            "classification, or another response.",
            column=name,
            example=column.text(lost[0]),
        )
    notices += remarks
    return numbers


def _pool(table: Table, setup: Setup, key: Column | None, dataset: Dataset) -> tuple[IntArray, SharedRows]:
    """The rows that have any of the responses, in strata that balance as many of the responses as the rows allow."""
    responses = [_response(table, name, task, []) for name, task in setup.responses]
    known = [~np.isnan(response.values) for response in responses]
    rows = np.flatnonzero(np.any(known, axis=0) & (True if key is None else ~np.isnan(key.values)))
    strata = np.zeros(len(rows), np.int64)
    for response, has_value in zip(responses, known, strict=True):
        codes = response.codes[rows] + 1 if response.levels else has_value[rows].astype(np.int64)
        finer = combined([strata, codes])
        if not strata.any() or finer.max() < len(rows) // _ROWS_A_STRATUM:
            strata = finer
    return rows, SharedRows(strata, np.searchsorted(rows, dataset.table_rows))


def _key(table: Table, setup: Setup) -> Column | None:
    """The column that gives the groups or the time order."""
    if setup.scheme.method not in (Method.GROUPED, Method.TIME) or not setup.scheme.column:
        return None
    key = table.column(setup.scheme.column)
    if key.name in setup.targets:
        raise InputError(
            "key-is-response",
            "“{column}” is the response, so it cannot also give the groups or the time order.",
            column=key.name,
        )
    if setup.scheme.method is Method.TIME and key.kind is Kind.CATEGORY:
        raise InputError(
            "time-not-ordered",
            "“{column}” holds labels, which have no order in time. Choose a column of dates or numbers.",
            column=key.name,
        )
    return with_used_levels(key)


def _predictors(table: Table, setup: Setup, notices: list[Message]) -> list[Column]:
    columns = {name: table.column(name) for name in setup.predictors}
    if both := [name for name in setup.targets if name in columns]:
        raise response_as_predictor(both[0])
    responses = [table.column(name) for name in setup.targets]
    for name, column in list(columns.items()):
        if reason := made_from_response(column, responses):
            del columns[name]
            notices.append(reason)
    if setup.response is not None and setup.scheme.method is Method.GROUPED and setup.scheme.column in columns:
        del columns[setup.scheme.column]
        notices.append(
            message(
                "group-not-predictor",
                "“{column}” gives the groups, so it is not used as a predictor.",
                column=setup.scheme.column,
            )
        )
    if not columns:
        raise InputError("no-predictors", "There is no predictor to learn from. Choose at least one column.")
    return list(columns.values())


def _usable_rows(table: Table, response: Column, key: Column | None, notices: list[Message]) -> IntArray:
    usable = ~np.isnan(response.values)
    if not usable.all():
        notices.append(
            message(
                "blank-labels",
                "Rows with no value for “{column}” were left out of training ({count} of {total}). They can be "
                "predicted once a model is trained.",
                column=response.name,
                count=int((~usable).sum()),
                total=len(usable),
            )
        )
    if key is not None and len(unplaced := np.flatnonzero(usable & np.isnan(key.values))):
        usable[unplaced] = False
        notices.append(
            message(
                "blank-keys",
                "Rows with no value for “{column}” cannot be given a fold, and were left out ({count} in all; rows "
                "{rows}).",
                column=key.name,
                count=len(unplaced),
                rows=listing(table.row_numbers()[unplaced[:6]]),
            )
        )
    return np.flatnonzero(usable)


def _dataset(predictors: list[Column], response: Column, rows: IntArray) -> Dataset:
    if len(rows) < FEWEST_ROWS:
        raise InputError(
            "too-few-rows",
            "There are too few rows to learn from: {count} can be used, and at least {fewest} are needed.",
            count=len(rows),
            fewest=FEWEST_ROWS,
        )
    by_column = np.empty((len(predictors) + 1, len(rows)))
    variables = []
    for index, whole in enumerate((*predictors, response)):
        column = with_used_levels(whole if len(rows) == len(whole.values) else whole.take(rows))
        by_column[index] = column.values
        variables.append(variable_of(column))
    x = np.ascontiguousarray(by_column[:-1].T)
    return Dataset(tuple(variables[:-1]), variables[-1], x, by_column[-1].copy(), rows)


def _check_response(dataset: Dataset) -> None:
    response, classes = dataset.response, dataset.classes
    if len(classes) == 1:
        raise InputError(
            "one-class",
            "Every row of “{column}” has the class “{label}”. Classification needs at least two classes.",
            column=response.name,
            label=classes[0],
        )
    if response.low == response.high:
        raise InputError(
            "constant-response",
            "“{column}” is {value} in every row, so there is nothing to predict.",
            column=response.name,
            value=response.low,
        )
    if len(classes) > MOST_CLASSES:
        raise InputError(
            "too-many-classes",
            "“{column}” has {count} classes, and the limit is {most}. Choose another response, or regression if it "
            "is a quantity.",
            column=response.name,
            count=len(classes),
            most=MOST_CLASSES,
        )
    if len(classes) == len(dataset):
        raise InputError(
            "all-classes-differ",
            "Every row of “{column}” has a class of its own, so there is nothing to learn. Choose another response, "
            "or regression if it is a quantity.",
            column=response.name,
        )
