"""The rows that models learn from, as one matrix."""

import math
import re
from dataclasses import dataclass, field, replace

import numpy as np

from learnerapp.common.display_names import displayed
from learnerapp.common.records import saved_as
from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.table import Column, Kind, column_label, with_unit
from learnerapp.data.types.numerals import NOT_DETECTED
from learnerapp.data.types.units import read_quantity

_SAMPLE = 200
UNSEEN = -1
"""The code of a category or class that the training table does not have."""


@saved_as("Variable")
@dataclass(frozen=True, slots=True)
class Variable:
    """What a model must remember of a column in order to read new tables."""

    name: str
    kind: Kind
    levels: tuple[str, ...] = ()
    low: float = 0.0
    high: float = 0.0
    month_first: bool | None = None
    unit: str = ""
    percent: bool = field(default=False, compare=False)
    """Whether its values are fractions that were typed as percentages."""
    mended: bool = field(default=False, compare=False)
    """Whether new cells such as BDL, 2 mg or a blank below a label are repaired. Not where training had such gaps."""

    @property
    def label(self) -> str:
        return column_label(self.name, self.unit)

    def label_in(self, phrase: str) -> str:
        """For a phrase such as "Predicted {response}", which the unit follows."""
        shown = displayed(self.name, self.unit)
        # Chinese sets Latin words off by a space, but not its own.
        return with_unit(re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", "", phrase.format(response=shown.name)), shown.unit)


@saved_as("Dataset")
@dataclass(frozen=True, eq=False)
class Dataset:
    predictors: tuple[Variable, ...]
    response: Variable
    x: FloatArray
    """Rows by predictors, coded as in Column.values; UNSEEN may stand in a category."""
    y: FloatArray
    """The response, or the index of the class. Never a gap."""
    table_rows: IntArray
    """Where each row stands in its table."""
    groups: IntArray | None = None
    """Rows that a model must keep together when it validates a choice of its own: a group, or a stretch of time."""

    def __len__(self) -> int:
        return len(self.y)

    @property
    def task(self) -> Task:
        return Task.CLASSIFICATION if self.response.kind is Kind.CATEGORY else Task.REGRESSION

    @property
    def classes(self) -> tuple[str, ...]:
        """Empty for regression."""
        return self.response.levels

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.predictors)

    def take(self, rows: IntArray) -> "Dataset":
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], table_rows=self.table_rows[rows], groups=groups)


def variable_of(column: Column) -> Variable:
    low, high = float(np.fmin.reduce(column.values)), float(np.fmax.reduce(column.values))
    low, high = (0.0, 0.0) if math.isnan(low) else (low, high)
    variable = Variable(column.name, column.kind, column.levels, low, high, column.month_first, column.unit)
    if column.kind is Kind.CATEGORY:
        return replace(variable, mended=not np.isnan(column.values).any())
    if column.kind is Kind.DATE or not column.has_spellings:
        return replace(variable, mended=column.kind is Kind.NUMBER)
    first = np.flatnonzero(~np.isnan(column.values) & (column.spelled()[0] >= 0))[:1].tolist()
    return replace(
        variable,
        percent=column.unit != "%" and any(column.typed(row).endswith(("%", "％")) for row in first),
        mended=not any(NOT_DETECTED.fullmatch(text) or read_quantity(text) for text in column.gap_marks()[:_SAMPLE]),
    )
