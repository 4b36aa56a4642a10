"""How a kind of plot is drawn, and what it is drawn from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from learnerapp.common.parameters import Parameter, Settings
from learnerapp.common.types import IntArray
from learnerapp.data.table import Table
from learnerapp.jobs.job import Call
from learnerapp.plots.specs.marks import Chart
from learnerapp.study.sets import VALIDATION, RowSet
from learnerapp.study.study import Card, Study


@dataclass(frozen=True, eq=False)
class View:
    """What a plot is drawn from."""

    study: Study
    card: Card | None = None
    set_id: str = VALIDATION
    """Of one of the study's `sets`."""
    options: Settings = field(default_factory=dict)
    analysis: Any = None
    """The result of the chart's Request, if it makes one."""

    @property
    def on_test(self) -> bool:
        return self.set_id != VALIDATION

    @property
    def row_set(self) -> RowSet:
        return self.study.row_set(self.set_id)

    @property
    def row_numbers(self) -> IntArray | None:
        """As Table.numbers, for the table that its rows are from."""
        return None if self.on_test and self.row_set.file else self.study.table.numbers


@dataclass(frozen=True, eq=False)
class Request:
    """Work too slow for the window's process."""

    key: tuple[Any, ...]
    """Hashable. With the data, and the card's recipe if the chart needs a model, it identifies the result."""
    call: Call[Any]
    """Workers keep its first argument, which is the study's problem or its table unless it is small."""
    fits: float = 0.0
    """Roughly how many times it fits the card's model."""


@dataclass(frozen=True, eq=False)
class Drawing:
    build: Callable[[View], Chart]
    """Raises InputError, with what is missing, where there is nothing to draw."""
    options: Callable[[View], tuple[Parameter, ...]] = lambda view: ()
    request: Callable[[View], Request] | None = None
    annotated: Callable[[View], Table] | None = None
    """From the view that build() is given, the session's table with the chart's labels or scores appended."""
