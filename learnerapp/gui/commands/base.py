"""The record of a command, which says what it is waiting for while it cannot run."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QDialog

from learnerapp.common.tasks import BOTH_TASKS, Task
from learnerapp.gui import conditions as needs
from learnerapp.gui.context import Context


@dataclass(frozen=True)
class Command:
    id: str
    label: str
    help: str
    icon: str
    run: Callable[[Context], object]
    waiting_for: needs.Condition = needs.response
    shortcut: str = ""
    tasks: tuple[Task, ...] = BOTH_TASKS
    color: str = "accent"
    in_list_only: bool = False
    """Its key works only while the model list has the focus."""


def showing(dialog: Callable[[Context], QDialog]) -> Callable[[Context], None]:
    return lambda context: context.show(dialog(context))
