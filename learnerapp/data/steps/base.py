"""What every step is: a plain record, and a pure function from table to table."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import MISSING, dataclass, field, fields, replace
from enum import Enum, auto
from typing import Any, ClassVar, Self

from learnerapp.common.display_names import displayed_names
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.interpreter import in_turns
from learnerapp.common.messages import Message, listing, message
from learnerapp.data.table import Column, Table
from learnerapp.data.types.columns import condense
from learnerapp.data.types.keys import find_column


class Effect(Enum):
    """How a step is replayed on new rows."""

    COLUMNS = auto()
    """It makes or changes columns, row by row."""
    REPAIR = auto()
    """The same, and doing it twice changes nothing more, so it is safe on a table that is already finished."""
    CONDITION = auto()
    """It leaves rows out by a rule. New rows get a note instead."""
    RESHAPE = auto()
    """Its rows are other than those that it was given."""
    ONCE = auto()
    """It is about the training table alone."""


class Entry(Enum):
    """What an argument holds. It decides how the argument is read from JSON, and edited in the window."""

    TEXT = auto()
    FORMULA = auto()
    VALUE = auto()
    KIND = auto()
    COLUMN = auto()
    COLUMNS = auto()
    KEYS = auto()
    """One column or a few, in order."""
    OTHER_KEYS = auto()
    """Of the table that is joined."""
    ROWS = auto()
    NEW_VALUES = auto()
    FACTORS = auto()
    """By unit, how much one of it is."""
    NEW_NAMES = auto()
    UNITS = auto()
    STATISTICS = auto()
    FILE = auto()
    SHEET = auto()
    READING = auto()
    KINDS = auto()
    STEPS = auto()


@dataclass(frozen=True)
class Argument:
    name: str
    entry: Entry
    label: str
    required: bool


def argument(entry: Entry, label: str, default: Any = MISSING) -> Any:
    """A field that users give. A step's other fields are filled in by bound()."""
    metadata = {"entry": entry, "label": label}
    return (
        field(default_factory=dict, metadata=metadata) if default == {} else field(default=default, metadata=metadata)
    )


@dataclass(frozen=True, eq=False)
class Step(ABC):
    id: ClassVar[str]
    """Its name in JSON."""
    title: ClassVar[str]
    help: ClassVar[str]
    icon: ClassVar[str]
    """A Material Design icon as qtawesome names it."""

    repairs: str = field(default="", kw_only=True)
    """The id of the doubt that it settles, if a check added it."""

    @classmethod
    def arguments(cls) -> list[Argument]:
        return [
            Argument(f.name, f.metadata["entry"], f.metadata["label"], f.default is f.default_factory is MISSING)
            for f in fields(cls)
            if f.metadata
        ]

    @property
    def effect(self) -> Effect:
        return Effect.COLUMNS

    def bound(self, table: Table) -> Self:
        """With every name as the table spells it, and all that depends on the order of its columns written down."""
        return self

    @abstractmethod
    def apply(self, table: Table) -> Table:
        """Of a bound step. Raises InputError, with the cause."""

    @abstractmethod
    def describe(self) -> str:
        """What it does, in a line, with the display names that are in force."""

    def sources(self) -> dict[str, tuple[str, ...]]:
        """For each column that a bound step makes or changes, the columns that it needs for that."""
        return {}

    def narrowed(self, columns: Collection[str]) -> Self:
        """The step for only these of the columns in sources()."""
        return self


@dataclass(frozen=True, eq=False)
class ColumnStep(Step):
    """A step that changes each of some columns by itself."""

    outdates: ClassVar[tuple[str, ...]] = ()
    """The ids of the reader's notices that no longer hold for those columns."""

    columns: tuple[str, ...] = argument(Entry.COLUMNS, N_("Columns"))

    @property
    def effect(self) -> Effect:
        return Effect.REPAIR

    @property
    def listed(self) -> str:
        names = displayed_names(self.columns)
        if len(names) <= 5:
            return listing(names)
        return _("{count} columns ({first} … {last})").format(count=len(names), first=names[0], last=names[-1])

    @abstractmethod
    def change(self, column: Column, notices: list[Message]) -> Column: ...

    def bound(self, table: Table) -> Self:
        return replace(self, columns=exact_names(table, self.columns))

    def apply(self, table: Table) -> Table:
        notices: list[Message] = []
        changed = [self.change(table.column(name), notices) for name in in_turns(self.columns)]
        kept = (n for n in table.notices if n.id not in self.outdates or n.arguments.get("column") not in self.columns)
        return replace(table.with_columns(changed), notices=(*kept, *condense(notices)))

    def sources(self) -> dict[str, tuple[str, ...]]:
        return {name: (name,) for name in self.columns}

    def narrowed(self, columns: Collection[str]) -> Self:
        return replace(self, columns=tuple(name for name in self.columns if name in columns))


def exact_names(table: Table, names: Iterable[str]) -> tuple[str, ...]:
    found = tuple(dict.fromkeys(find_column(table, name).name for name in names))
    if not found:
        raise InputError("no-columns", "Choose at least one column.")
    return found


def new_name(text: str) -> str:
    name = " ".join(text.split())
    if not name:
        raise InputError("no-name", "A column needs a name.")
    return name


def name_taken(name: str) -> InputError:
    return InputError("name-taken", "Two columns would be named “{name}”.", name=name)


def run_steps(table: Table, steps: Iterable[Step], first: int = 1) -> tuple[Table, tuple[Step, ...]]:
    """The result, and the steps as they were bound. An error names its step, counting from `first`."""
    done = []
    for number, step in enumerate(steps, first):
        try:
            done.append(step.bound(table))
            table = done[-1].apply(table)
        except InputError as error:
            raise step_error(number, step.title, error) from error
    return table, tuple(done)


def step_error(number: int, title: str, cause: InputError) -> InputError:
    return InputError(
        "bad-step", "Step {number} ({step}): {cause}", number=number, step=message("label", title), cause=cause.message
    )
