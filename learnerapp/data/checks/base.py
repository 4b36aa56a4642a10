"""What a check is given, and what it proposes."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from learnerapp.data.doubts import Doubt
from learnerapp.data.problem import Setup
from learnerapp.data.splits.split import RowGroups
from learnerapp.data.steps.base import ColumnStep, Effect, Step
from learnerapp.data.steps.columns import Rename, Retype
from learnerapp.data.steps.formula import Formula
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.recode import Recode
from learnerapp.data.steps.rows import Filter
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.keys import meaning
from learnerapp.data.types.labels import fold

S = TypeVar("S", bound=ColumnStep)

_REFERENCE = re.compile(r"[\[【] ?(.*?) ?[\]】]")
_LITERAL = re.compile(r'["“](.*?)["”]|(?<![<>])=\s*(-?[\d.]+)')
_TEXT_FUNCTION = re.compile(r"\b(?:number|left|right|mid) ?\(|&")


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
    preview: str = ""
    """The option to show while the question is open, where the column would otherwise pass for an unused identifier."""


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

    @property
    def own_steps_reshape(self) -> bool:
        return any(step.effect is Effect.RESHAPE for step in self.own_steps)

    def columns(self, *kinds: type[ColumnStep], keys: bool = False) -> list[Column]:
        """Those that no own step of these kinds changes; with `keys`, that no join matches by either."""
        names = {fold(n) for step in self.own_steps if isinstance(step, kinds) for n in step.columns}
        names.update(fold(n) for step in self.own_steps if keys and isinstance(step, Join) for n in step.on)
        return [column for column in self.table.columns if not names or names.isdisjoint(self._names(column))]

    def is_declared(self, column: Column) -> bool:
        """Whether the user said that it holds categories."""
        retyped = any(step.type == Kind.CATEGORY for step in self.steps_on(column, Retype))
        return retyped or column.name in self.table.declared

    def quotes(self, column: Column, cells: Iterable[str]) -> bool:
        """Whether an own step names any of these cells, and so counts on finding them."""
        named = set(map(meaning, self.quoted(column)))
        return bool(named) and not named.isdisjoint(map(meaning, cells))

    def quoted(self, column: Column) -> set[str]:
        """The cells that the user recodes, or that a formula which reads the column names."""
        named = {text or number for formula in self._formulas(column) for text, number in _LITERAL.findall(formula)}
        return named.union(*(step.map for step in self.steps_on(column, Recode)))

    def steps_on(self, column: Column, kind: type[S]) -> list[S]:
        steps = (step for step in self.own_steps if isinstance(step, kind))
        return [step for step in steps if not self._names(column).isdisjoint(self._changed[step])]

    def is_read_before(self, column: Column, step: Step) -> bool:
        """Whether a formula that comes before this own step reads the column."""
        return bool(replace(self, own_steps=self.own_steps[: self.own_steps.index(step)])._formulas(column))

    def reads_as_text(self, column: Column) -> bool:
        return any(_TEXT_FUNCTION.search(fold(formula)) for formula in self._formulas(column))

    @cached_property
    def _changed(self) -> dict[Step, set[str]]:
        """The columns of each step, folded. A step may have thousands, and is asked about each."""
        return {step: set(map(fold, step.columns)) for step in self.own_steps if isinstance(step, ColumnStep)}

    @cached_property
    def _renamings(self) -> list[dict[str, set[str]]]:
        """For each step that renames, the new names by the old, all folded."""
        found = list[dict[str, set[str]]]()
        for step in self.own_steps:
            if isinstance(step, Rename):
                found.append({})
                for old, new in step.map.items():
                    found[-1].setdefault(fold(old), set()).add(fold(new))
        return found

    def _names(self, column: Column) -> set[str]:
        """What the user's steps may call it, folded."""
        names = {fold(column.name)}
        for renaming in self._renamings:
            names |= {new for name in names for new in renaming.get(name, ())}
        return names

    def _formulas(self, column: Column) -> list[str]:
        texts = [
            unicodedata.normalize("NFKC", s.formula if isinstance(s, Formula) else s.keep)
            for s in self.own_steps
            if isinstance(s, Formula | Filter)
        ]
        names = self._names(column) if texts else ()
        return [text for text in texts if any(name in names for name in _REFERENCE.findall(fold(text)))]


Check = Callable[[Case], Iterable[Proposal]]
