"""What joining and appending have in common: a second table, which the step holds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PureWindowsPath
from typing import Any, Self

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import Message, message
from learnerapp.common.parameters import Settings
from learnerapp.data.steps.base import Entry, Step, argument, run_steps
from learnerapp.data.table import Kind, Table


@dataclass(frozen=True, eq=False, kw_only=True)
class TwoTableStep(Step):
    """`file` and `sheet` only say where the table came from. No step opens a file."""

    file: str = argument(Entry.FILE, N_("File"), "")
    """Empty for the workbook of the first table."""
    sheet: str = argument(Entry.SHEET, N_("Sheet"), "")
    reading: Settings = argument(Entry.READING, N_("Reading the file"), {})
    """The options that were chosen for reading it."""
    types: Mapping[str, Kind] = argument(Entry.KINDS, N_("Types"), {})
    steps: tuple[Step, ...] = argument(Entry.STEPS, N_("Steps for that table"), ())
    other: Table
    """As it was read."""

    @property
    def other_name(self) -> str:
        return self.sheet or PureWindowsPath(self.file).name or self.other.name or _("a second table")

    @cached_property
    def prepared(self) -> tuple[Table, tuple[Step, ...]]:
        """The other table after its own steps, and those as they were bound."""
        try:
            return run_steps(self.other, self.steps)
        except InputError as error:
            raise self.in_other(error) from error

    def in_other(self, error: InputError) -> InputError:
        return InputError.of(self.about_other(error.message))

    def about_other(self, notice: Message) -> Message:
        return message("in-other-table", "In {table}: {notice}", table=self.other_name, notice=notice)

    def other_notices(self) -> list[Message]:
        return [self.about_other(notice) for notice in self.prepared[0].notices if notice.id != "sheet-chosen"]

    def rebound(self, **changes: Any) -> Self:
        """With these fields changed, and without running the other table's steps again."""
        return replace(self, **changes).with_prepared(*self.prepared)

    def with_prepared(self, table: Table, steps: tuple[Step, ...]) -> Self:
        """With these steps for the other table, which have made `table` of it."""
        step = replace(self, steps=steps)
        vars(step)["prepared"] = table, steps
        return step


def describe_fully(step: Step) -> str:
    """With the steps of its second table."""
    if not (isinstance(step, TwoTableStep) and step.steps):
        return step.describe()
    return _("{step}, after: {steps}").format(step=step.describe(), steps="; ".join(map(describe_fully, step.steps)))
