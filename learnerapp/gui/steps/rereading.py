"""Settling a reader's doubt about a table that has been read already, by reading its file again."""

from dataclasses import replace
from pathlib import Path

from learnerapp.common.errors import InputError
from learnerapp.data.doubts import Answers
from learnerapp.data.steps.edits import StepList
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.steps.rows import Exclude
from learnerapp.data.table import Table
from learnerapp.gui.steps.files import ORIGINS
from learnerapp.gui.widgets.reader import READ_WITH, reading_job, time_changed
from learnerapp.jobs.activity import Activity


def as_answered(activity: Activity, table: Table, steps: StepList, answers: Answers) -> tuple[Table, StepList]:
    """The table, and its steps with the tables that they join. Each stays as it is unless an answer bears on it."""
    fresh = _read_again(activity, table, answers)
    if len(fresh) != len(table) and any(isinstance(step, Exclude) and not step.repairs for step in steps):
        raise InputError(
            "answer-renumbers", "That answer changes which rows there are. First remove the steps that exclude rows."
        )
    return fresh, joined_as_answered(activity, steps, answers)


def joined_as_answered(activity: Activity, steps: StepList, answers: Answers) -> StepList:
    def answered(step: TwoTableStep) -> TwoTableStep:
        other, own = as_answered(activity, step.other, step.steps, answers)
        return step if (other, own) == (step.other, step.steps) else replace(step, other=other, steps=own)

    return tuple(answered(step) if isinstance(step, TwoTableStep) else step for step in steps)


def _read_again(activity: Activity, table: Table, answers: Answers) -> Table:
    new = {doubt.id: answers[doubt.id] for doubt in table.doubts if answers.get(doubt.id, doubt.chosen) != doubt.chosen}
    if not new:
        return table
    source, options, time = READ_WITH.get(table, (None, None, None))
    if source is None or options is None or (isinstance(source, Path) and time_changed(source) != time):
        raise InputError(
            "import-again",
            "That answer changes how {name} is read, and the file is no longer at hand as it was. Import it again.",
            name=table.name,
        )
    options = options.answered(new)
    fresh: Table = activity.call(reading_job(source, options)).table
    READ_WITH[fresh] = source, options, time
    if table in ORIGINS:
        ORIGINS[fresh] = ORIGINS[table]
    return fresh
