"""The record that describes a kind of plot. Galleries, panels, reports and the self-test iterate these."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from learnerapp.charts.marks import Chart
from learnerapp.common.parameters import Parameter, Settings
from learnerapp.common.types import BOTH_TASKS, Task
from learnerapp.data.table import Table
from learnerapp.training.study import Card, Study


@dataclass(frozen=True, eq=False)
class View:
    """What a plot is drawn from."""

    study: Study
    card: Card | None = None
    on_test: bool = False
    options: Settings = field(default_factory=dict)
    analysis: Any = None
    """The result of the chart's Request, if it makes one."""


@dataclass(frozen=True, eq=False)
class Request:
    """Work too slow for the window's process. A worker runs function(data, *arguments, progress=...)."""

    key: tuple[Any, ...]
    """Hashable. With the data, and the card's recipe if the chart needs a model, it identifies the result."""
    function: Callable[..., Any]
    data: object
    """The study's problem or its table, which workers keep."""
    arguments: tuple[Any, ...] = ()


@dataclass(frozen=True, eq=False)
class ChartKind:
    id: str
    name: str
    help: str
    icon: str
    """A Material Design icon as qtawesome names it."""
    tab: Literal["learn", "explain", "explore", "panel"]
    """The toolstrip tab whose gallery offers it; "panel" where only a panel of its own shows it."""
    build: Callable[[View], Chart]
    """Raises InputError, with what is missing, where there is nothing to draw."""
    needs: Literal["table", "response", "models", "result", "fitted"] = "result"
    """The least it needs: "models" is any trained card; "result" and "fitted" are those of the view's card."""
    tasks: tuple[Task, ...] = BOTH_TASKS
    for_test: bool = False
    """The Test tab offers it too, on the test rows."""
    options: Callable[[View], tuple[Parameter, ...]] = lambda view: ()
    request: Callable[[View], Request] | None = None
    annotated: Callable[[View], Table] | None = None
    """From the view that build() is given, the session's table with the chart's labels or scores appended."""
