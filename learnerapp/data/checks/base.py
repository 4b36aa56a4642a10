"""What a check is given, and what it proposes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from learnerapp.data.doubts import Doubt
from learnerapp.data.problem import Setup
from learnerapp.data.splits.split import RowGroups
from learnerapp.data.steps.base import Step
from learnerapp.data.table import Table


@dataclass(frozen=True)
class Remedy:
    """What one option of a doubt does."""

    steps: tuple[Step, ...] = ()
    left_out: tuple[str, ...] = ()
    """Columns that are no predictors."""
    groups: RowGroups | None = None


@dataclass(frozen=True)
class Proposal:
    doubt: Doubt
    remedies: Mapping[str, Remedy] = field(default_factory=dict)
    """By option. One that changes nothing needs none."""


@dataclass(frozen=True)
class Case:
    """What a check looks at."""

    table: Table
    own_steps: tuple[Step, ...]
    """The user's. A check leaves alone what these see to."""
    setup: Setup | None = None
    """Given to the checks of roles only."""
    chosen: frozenset[str] = frozenset()
    """The predictors that the user asked for by name, which no check leaves out."""


Check = Callable[[Case], Iterable[Proposal]]
