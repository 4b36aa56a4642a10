"""Where a table came from, and saving and loading its steps."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from learnerapp.common.files import note_input
from learnerapp.common.i18n import N_, _
from learnerapp.common.lazy import Lazy
from learnerapp.data.checks.examination import own_steps
from learnerapp.data.steps.as_json import write_steps_file
from learnerapp.data.steps.edits import StepList
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.table import Table
from learnerapp.gui.exporting import write_file
from learnerapp.gui.prompts import Formats, ask_to_open, ask_to_save
from learnerapp.gui.steps.hosts import StepHost
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Call, Job, Urgency

if TYPE_CHECKING:
    from learnerapp.api import inputs
else:
    inputs = Lazy("learnerapp.api.inputs")


@dataclass(frozen=True)
class Origin:
    path: Path
    sheets: tuple[str, ...]
    first: Path | None = None
    """Of a table that is joined, the file of the first table, which is the one that a step means by no file."""


ORIGINS: WeakKeyDictionary[Table, Origin] = WeakKeyDictionary()
"""Of the tables that this window has read. It is never saved, since a path says who made a file."""


def first_path(table: Table) -> Path | None:
    origin = ORIGINS.get(table)
    return (origin.first or origin.path) if origin else None


def other_sheets(host: StepHost) -> list[str]:
    """Of the table's workbook, those that no step has taken yet."""
    state = host.state
    origin = ORIGINS.get(state.source)
    taken = {state.source.sheet, *(step.sheet for step in state.steps if isinstance(step, TwoTableStep))}
    return [sheet for sheet in (origin.sheets if origin else ()) if sheet not in taken]


def save_steps(host: StepHost) -> None:
    """Without the repairs, which each table gets by itself."""

    def write(path: Path) -> None:
        write_file(host.context, path, Call(write_steps_file, own_steps(host.state.steps), path))

    stem = f"{Path(host.state.source.name).stem} {_('steps')}"
    host.when_idle(lambda: ask_to_save(host.context, _("Save Steps"), stem, _formats(), write))


def load_steps(host: StepHost) -> None:
    """They take the place of the user's own steps."""
    first = first_path(host.state.source)

    def load(path: Path) -> None:
        def new_steps(activity: Activity, steps: StepList) -> StepList:
            loaded = activity.call(Job(Call(inputs.as_steps, path, first), Urgency.NOW))
            _note_inputs(loaded, [each.parent for each in (path, first) if each])
            return *(step for step in steps if step.repairs), *loaded

        host.set_steps(N_("Load Steps"), new_steps)

    ask_to_open(host.context, _("Load Steps"), _formats(), load)


def _formats() -> Formats:
    return {_("Steps"): [".json"]}


def _note_inputs(steps: StepList, folders: list[Path]) -> None:
    for step in steps:
        if isinstance(step, TwoTableStep):
            for folder in folders * bool(step.file):
                note_input(folder / step.file)
            _note_inputs(step.steps, folders)
