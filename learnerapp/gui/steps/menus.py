"""What a right-click offers for some columns, some rows or a cell."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu

from learnerapp.common.i18n import _
from learnerapp.common.tasks import Task
from learnerapp.common.types import IntArray
from learnerapp.data.problem import Setup
from learnerapp.data.steps.base import Step
from learnerapp.data.steps.columns import Drop, Retype
from learnerapp.data.steps.edits import StepList, adding
from learnerapp.data.steps.fields import condition_like
from learnerapp.data.steps.rows import Exclude, Filter
from learnerapp.data.table import Column, Table
from learnerapp.data.types.kinds import KIND_LABELS
from learnerapp.gui.icons import icon
from learnerapp.gui.steps.hosts import StepHost
from learnerapp.gui.steps.step_list import offer_steps
from learnerapp.gui.widgets.parts import offer
from learnerapp.study.revision import Change

_LONGEST_VALUE = 24
Targets = Mapping[str, Task]


def take_step(host: StepHost, step: Step, seen: StepList) -> None:
    """At once, with no dialog. `seen` made the table that is on show."""
    host.marked = step
    host.edit(step.title, adding(step, seen))


def exclude_rows(host: StepHost, table: Table, rows: IntArray, seen: StepList) -> None:
    take_step(host, Exclude(np.sort(table.row_numbers()[rows])), seen)


def offer_for_columns(menu: QMenu, host: StepHost, table: Table, names: Sequence[str]) -> None:
    names, seen = tuple(names), host.state.steps
    if host.setup:
        _offer_roles(menu, host, host.setup, names)
        menu.addSeparator()
    types = menu.addMenu(icon(Retype.icon), _(Retype.title))
    kinds = {table.column(name).kind for name in names}
    for kind, text in KIND_LABELS.items():
        action = types.addAction(_(text), partial(take_step, host, Retype(names, kind), seen))
        action.setEnabled(kinds != {kind})
    offer_steps(menu, host, ("rename", "recode", "blanks", "fill_down", "numbers", "not_detected", "formula"), names)
    offer(menu, _(Drop.title), Drop.icon, partial(take_step, host, Drop(names), seen))
    menu.addSeparator()
    offer_steps(menu, host, ("filter", "join", "aggregate", "pivot"), names)


def offer_for_rows(menu: QMenu, host: StepHost, table: Table, rows: IntArray) -> None:
    text = _("Exclude Row {row}") if len(rows) == 1 else _("Exclude These {count} Rows")
    text = text.format(row=table.row_number(rows[0]), count=f"{len(rows):,}")
    offer(menu, text, Exclude.icon, partial(exclude_rows, host, table, rows, host.state.steps))


def offer_for_cell(menu: QMenu, host: StepHost, column: Column, row: int) -> None:
    value = column.text(row) or _("(blank)")
    value = value if len(value) <= _LONGEST_VALUE else f"{value[:_LONGEST_VALUE]}…"
    for equal, text, icon_name in (
        (True, _("Keep Only Rows with “{value}” in This Column"), "mdi6.filter-outline"),
        (False, _("Remove Rows with “{value}” in This Column"), "mdi6.filter-remove-outline"),
    ):
        if condition := condition_like(column, row, equal):
            run = partial(take_step, host, Filter(condition), host.state.steps)
            offer(menu, text.format(value=value), icon_name, run)


def _offer_roles(menu: QMenu, host: StepHost, setup: Setup, names: tuple[str, ...]) -> None:
    chosen, targets = set(names), setup.targets
    responses, others = [name for name in names if name in targets], [name for name in names if name not in targets]

    def only(now: Targets) -> Change:
        return Change(responses={name: now.get(name) for name in names})

    def added(now: Targets) -> Change:
        return Change(responses={**now, **{name: now.get(name) for name in names}})

    def removed(now: Targets) -> Change:
        return Change(responses={name: task for name, task in now.items() if name not in chosen})

    def with_task(task: Task, now: Targets) -> Change:
        return Change(responses={name: task if name in chosen else own for name, own in now.items()})

    def as_predictors(on: bool, now: Targets) -> Change:
        return Change(predictors=dict.fromkeys(others, on))

    tasks, used = {targets[name] for name in responses}, chosen.intersection(setup.predictors)
    classifying, regressing = partial(with_task, Task.CLASSIFICATION), partial(with_task, Task.REGRESSION)
    for applies, text, icon_name, edit, show in (
        (chosen != set(targets), _("Use as Response"), "target", only, names[0]),
        (targets and others, _("Add as Another Response"), "target-variant", added, None),
        (Task.REGRESSION in tasks, _("Predict as Classes (Classification)"), "shape-outline", classifying, None),
        (Task.CLASSIFICATION in tasks, _("Predict as a Quantity (Regression)"), "chart-line", regressing, None),
        (responses, _("Do Not Use as Response"), "close", removed, None),
        (len(used) < len(others), _("Use as Predictor"), "checkbox-outline", partial(as_predictors, True), None),
        (used, _("Do Not Use as Predictor"), "checkbox-blank-off-outline", partial(as_predictors, False), None),
    ):
        if applies:
            offer(menu, text, f"mdi6.{icon_name}", partial(host.change_roles, edit, show))
