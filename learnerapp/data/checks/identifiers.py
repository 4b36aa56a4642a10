"""Columns that name or count the rows, from which a model could only learn the rows' order."""

import math
import re
from collections.abc import Iterator
from enum import Enum, auto

import numpy as np

from learnerapp.common.messages import Message, listing, message
from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray
from learnerapp.data.arrays import has_fractions
from learnerapp.data.checks.base import Case, Proposal, Remedy
from learnerapp.data.checks.naming import (
    COUNTER,
    COUNTER_OR_QUANTITY,
    INDIVIDUAL,
    KEY,
    KIND,
    MAYBE_KEY,
    QUANTITY,
    TIME,
    YEAR,
    says,
)
from learnerapp.data.doubts import Doubt, repair
from learnerapp.data.steps.formula import Formula
from learnerapp.data.steps.join import Join
from learnerapp.data.table import Column, Kind, Table

MOST_KINDS = 10
"""A column with no more values than this names kinds of rows, whatever it is called."""
_UNNAMED = re.compile(r"Column\d+")
# Chance repeats that whole-number measurements of this spread would have; with none at all, they were handed out.
_TELLING_REPEATS = 7


class Numbering(Enum):
    ROW_NUMBER = auto()
    OWN_LABEL = auto()
    SHARED_KEY = auto()
    UNSURE = auto()
    """The values count the rows, but the name does not say so."""


def identifiers(case: Case) -> Iterator[Proposal]:
    """A sole predictor stays."""
    setup = case.setup
    assert setup is not None
    found = {
        name: kind
        for name in setup.predictors
        if name not in case.chosen and (kind := numbering(case.table.column(name), case.table, setup.task))
    }
    if setup.response is not None and len(setup.predictors) == 1:
        return
    # A column that was worked out and then joined on is there as a key, and so is what it came from.
    joined = {name for step in case.own_steps if isinstance(step, Join) for name in step.on}
    made = [step for step in case.own_steps if isinstance(step, Formula) and step.name in joined]
    keys = [name for step in made for name in (step.name, *step.sources().get(step.name, ()))]
    found |= {name: Numbering.ROW_NUMBER for name in keys if found.get(name) is Numbering.UNSURE}
    for name, kind in found.items():
        if kind is not Numbering.UNSURE:
            yield Proposal(repair(identifier_id(name), _evidence(name, kind), (name,)), {"on": Remedy((), (name,))})
    unsure = tuple(name for name, kind in found.items() if kind is Numbering.UNSURE)
    if unsure and (setup.response is None or len(setup.predictors) > len(found) or len(unsure) > 1):
        text = message(
            "counts-rows",
            "“{column}” has a whole number of its own in every row, as row numbers do. Is it a measurement?",
            column=listing(unsure),
        )
        options = {
            "measurement": message("counts-measurement", "A measurement: use it"),
            "row-number": message("counts-row-number", "A row number or identifier: leave it out"),
        }
        yield Proposal(Doubt("counts-rows", text, options, unsure), {"row-number": Remedy((), unsure)})


def identifier_id(name: str) -> str:
    return f"identifier:{name}"


def numbering(column: Column, table: Table, task: Task) -> Numbering | None:
    if column.kind is Kind.DATE or has_fractions(column.values):
        return None
    values = column.values[~np.isnan(column.values)]
    distinct = np.unique(values)
    if len(distinct) < max(4, 0.95 * len(values)):
        return Numbering.SHARED_KEY if names_individuals(column.name) and len(distinct) > MOST_KINDS else None
    if column.kind is Kind.CATEGORY:
        return Numbering.OWN_LABEL
    return _of_whole_numbers(column.name, values, distinct, table, task)


def names_individuals(name: str) -> bool:
    return says(name, KEY, INDIVIDUAL) and not says(name, KIND)


def _of_whole_numbers(
    name: str, values: FloatArray, distinct: FloatArray, table: Table, task: Task
) -> Numbering | None:
    if says(name, KEY, INDIVIDUAL, COUNTER):
        return Numbering.ROW_NUMBER
    low, high, count = float(distinct[0]), float(distinct[-1]), len(distinct)
    span, steps = high - low + 1, np.diff(values)
    from_start = 0 <= low <= 1 and span == count == len(values)
    chance_repeats = count * count / (2 * span) - math.log(len(table.columns))
    is_dense = low >= 0 and np.diff(distinct).min() == 1 and chance_repeats >= _TELLING_REPEATS
    if says(name, COUNTER_OR_QUANTITY):
        return Numbering.ROW_NUMBER if from_start or is_dense or (steps > 0).all() else None
    # Programs write their row numbers first, under a blank heading.
    is_unnamed = name == table.names[0] and [bool(_UNNAMED.fullmatch(each)) for each in table.names[:2]] == [
        True,
        False,
    ]
    handed_out = is_dense and count == len(values) and (says(name, TIME) or not says(name, QUANTITY))
    if (from_start or handed_out) and (is_unnamed or (says(name, MAYBE_KEY) and not says(name, QUANTITY, TIME))):
        return Numbering.ROW_NUMBER
    if says(name, YEAR) or (task is Task.REGRESSION and (says(name, TIME) or (low >= 1800 and high <= 2100))):
        return None
    return Numbering.UNSURE if from_start or handed_out else None


def _evidence(name: str, kind: Numbering) -> Message:
    if kind is Numbering.ROW_NUMBER:
        return message(
            "row-number",
            "“{column}” was left out because it looks like a row number or an identifier. A model could score well "
            "from the order of the rows alone.",
            column=name,
        )
    if kind is Numbering.OWN_LABEL:
        return message(
            "identifier",
            "“{column}” was left out because nearly every row has its own label, as with names or identifiers.",
            column=name,
        )
    return message("shared-key", "“{column}” was left out because it looks like an identifier.", column=name)
