"""Doing to a new table what was done to the training table, as far as a model's columns need it."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.records import saved_as
from learnerapp.common.types import BoolArray
from learnerapp.data.dataset import UNSEEN, Variable, variable_of
from learnerapp.data.matching import Finding, match_columns, missing_columns, overview_of, read_as, unseen_note
from learnerapp.data.steps.append import Append
from learnerapp.data.steps.as_json import steps_as_json
from learnerapp.data.steps.base import Effect, Step, run_steps
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.needs import Plan, needed_steps, plan_steps
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.steps.rows import Exclude, Filter
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.types.editing import with_used_levels
from learnerapp.data.types.labels import fold
from learnerapp.data.types.retyping import convert

_MOST_LEVELS = 20
"""An input with more labels is a text or a key, in which new ones are to be expected."""
_FEWEST_TO_JUDGE, _CLEAR_LEAD = 5, 0.25


@saved_as("new-rows", derived=("finished",))
@dataclass(frozen=True, eq=False)
class NewRows:
    """A table to predict or to test on, with what the user said of it."""

    table: Table
    mapping: Mapping[str, str] = field(default_factory=dict)
    """By the name that a model knows, the table's column."""
    lookups: Mapping[str, Table] = field(default_factory=dict)
    """By name, tables that take the place of those that were joined for training."""
    finished: bool | None = None
    """Whether the steps have been done to it, where that is known."""


@dataclass(frozen=True, eq=False)
class Replayed:
    table: Table
    """It has the model's columns, by their names."""
    shown: Table
    """What the predictions stand beside: the table as it came, unless a step made other rows of it."""
    kept: BoolArray
    """The rows that the filters would keep."""
    findings: list[Finding]
    notices: list[Message]


@saved_as("replay")
@dataclass(frozen=True, eq=False)
class Replay:
    steps: tuple[Step, ...] = ()
    """A join holds its table as it was after its own steps, with the needed columns only."""
    inputs: tuple[Variable, ...] = ()
    """The first table's columns that are read, or that a step's result takes the name of."""
    lookups: tuple["Replay", ...] = ()
    """For each join, the steps of its table."""
    sheet: str = ""
    """The one that was trained on."""
    trained_with: tuple[str, ...] = ()
    """A digest of each step of training, needed or not."""

    @property
    def joins(self) -> list[tuple[Join, "Replay"]]:
        return list(zip([step for step in self.steps if isinstance(step, Join)], self.lookups, strict=True))

    @property
    def every_join(self) -> list[tuple[Join, "Replay"]]:
        return [pair for join, inner in self.joins for pair in ((join, inner), *inner.every_join)]

    def plan(self, rows: NewRows, wanted: Sequence[Variable], optional: Sequence[Variable] = ()) -> tuple[Table, Plan]:
        """The table with its columns under the names that the steps know, and the steps to run on it."""
        table = _renamed(rows.table, [v.name for v in (*self.inputs, *wanted, *optional)], rows.mapping)
        raw = {variable.name for variable in self.inputs}
        finished = self._is_finished(table, wanted, optional) if rows.finished is None else rows.finished
        done = set(table.names) if finished else set(table.names) - raw
        names = [v.name for v in wanted], [v.name for v in optional]
        return table, plan_steps(self.steps, table.names, done, *names)

    def run(self, rows: NewRows, wanted: Sequence[Variable], optional: Sequence[Variable] = ()) -> Replayed:
        """Raises InputError where a `wanted` column cannot be had. Only rows before a reshaping are left out."""
        table, plan = self.plan(rows, wanted, optional)
        if plan.lacking:
            raise missing_columns(dict.fromkeys(name for names in plan.lacking.values() for name in names), rows.table)
        done = Replayed(table, rows.table, np.ones(len(table), bool), [], [])
        done = replace(done, table=self._as_trained(done, plan))
        for place, step in plan.steps:
            done = self._run_step(done, place, step, rows.lookups)
        if redone := [v.name for v in wanted if v.name in table and v.name in plan.rewritten]:
            text = message(
                "steps-redone",
                "These columns were taken as raw, and changed as in training: {columns}.",
                columns=listing(redone),
            )
            done.notices.append(text)
        stale = [name for name in done.table.names if name in plan.stale]
        return replace(done, table=_without(done.table, stale))

    def _run_step(self, done: Replayed, place: int, step: Step, lookups: Mapping[str, Table]) -> Replayed:
        table = done.table
        if isinstance(step, Filter):
            met = step.truth(table) == 1
            note = message(
                "filtered-row", "Training left out such rows, keeping only {condition}.", condition=step.keep
            )
            done.findings.append(Finding(note, replace(table.columns[0], name=step.keep), ~met))
            return replace(done, kept=done.kept & met)
        if isinstance(step, Join):
            return replace(done, table=self._look_up(done, place, step, lookups))
        if step.effect is Effect.RESHAPE:
            return _reshaped(done, step)
        made = step.sources()
        read = {name for names in made.values() for name in names}
        return replace(done, table=step.apply(_without(table, made.keys() - read)))

    def _look_up(self, done: Replayed, place: int, join: Join, lookups: Mapping[str, Table]) -> Table:
        name, table = join.other_name, done.table
        if name in lookups:
            inner = self.lookups[sum(isinstance(step, Join) for step in self.steps[:place])]
            columns = [variable_of(join.other.column(each)) for each in (*join.other_on, *join.made.values())]
            try:
                other = inner.run(NewRows(lookups[name], lookups=lookups), columns)
            except InputError as error:
                raise join.in_other(error) from error
            join = replace(join, other=other.table.take(np.flatnonzero(other.kept)))
            done.notices.extend(map(join.about_other, other.notices))
        matches, key = join.matches(table), table.column(join.on[0])
        if name not in lookups:
            if (matches < 0).all() and not np.isnan(key.values).all():
                raise InputError(
                    "lookup-needed",
                    "The model looks up “{column}” in {table}, and its copy of that table has none of these rows. "
                    "Give it that table for the new rows: as a sheet of that name, or as a file of its own.",
                    column=key.name,
                    table=name,
                )
            done.notices.append(
                message(
                    "held-lookup",
                    "“{column}” was looked up in the training copy of {table}.",
                    column=key.name,
                    table=name,
                )
            )
        note = message("no-match", "“{column}” is “{value}”, which {table} does not have.", column=key.name, table=name)
        done.findings.append(Finding(note, key, matches < 0))
        return join.joined(table, matches)

    def _as_trained(self, done: Replayed, plan: Plan) -> Table:
        """The columns that steps read, with the types and the spellings that they had in training."""
        columns = []
        for variable in (variable for variable in self.inputs if variable.name in plan.raw):
            column = done.table.column(variable.name)
            if variable.kind is not Kind.CATEGORY:
                values = read_as(column, variable, done.notices)[0]
                column = replace(convert(column, variable.kind, variable.month_first)[0], values=values)
            elif variable.levels:
                column = _respelled(column, variable, done.findings)
            else:
                column = convert(column, Kind.CATEGORY)[0]
            columns.append(column)
        return done.table.with_columns(columns)

    def _is_finished(self, table: Table, wanted: Sequence[Variable], optional: Sequence[Variable]) -> bool:
        """A column that a step overwrites has one name before and after, so its values have to tell which it is."""
        made = {name for step in self.steps if step.effect is not Effect.REPAIR for name in step.sources()}
        raw = {variable.name: variable for variable in self.inputs}
        doubtful = [v for v in (*wanted, *optional) if v.name in made and v.name in raw and v.name in table]
        if not doubtful or not all(variable.name in table for variable in wanted):
            return False
        lead = max((_misfit(table, raw[v.name]) - _misfit(table, v) for v in doubtful), key=abs)
        if abs(lead) > _CLEAR_LEAD and len(table) >= _FEWEST_TO_JUDGE:
            return lead > 0
        return any(name in table for name in made - raw.keys())


@dataclass(frozen=True, eq=False)
class Needs:
    """What a model, or a session that is to be tested, asks of a new file."""

    replay: Replay
    predictors: tuple[Variable, ...]
    responses: tuple[Variable, ...]
    for_testing: bool = False

    @property
    def variables(self) -> tuple[Variable, ...]:
        """The columns that may be read, as a raw table has them."""
        return tuple({v.name: v for v in (*self.predictors, *self.responses, *self.replay.inputs)}.values())

    def lacking(self, rows: NewRows) -> dict[str, tuple[str, ...]]:
        """For each predictor that cannot be had, the columns that the table would need for it."""
        return self.replay.plan(rows, self.predictors, self.responses)[1].lacking


def make_replay(
    source: Table, steps: Sequence[Step], wanted: Collection[str], optional: Collection[str] = ()
) -> Replay:
    """From bound steps. `optional` columns are made where a new table allows it, but no table is held for them."""
    needed = [step for _place, step in needed_steps(steps, wanted, optional)]
    held, lookups = [], []
    for step in needed:
        if isinstance(step, Join):
            names = [*step.other_on, *step.made.values()]
            lookups.append(make_replay(step.other, step.steps, names))
            other = Table(step.other.name, tuple(map(step.prepared[0].column, names)))
            step = replace(step, other=other, steps=(), file=PureWindowsPath(step.file).name)
        held.append(step)
    named = {name for step in needed for made, read in step.sources().items() for name in (made, *read)}
    named.update(wanted, *(step.reads for step in needed if isinstance(step, Filter)))
    appended = [step.prepared[0] for step in steps if isinstance(step, Append)]
    raw = {column.name: column for table in (*appended, source) for column in table.columns if column.name in named}
    return Replay(
        tuple(held),
        tuple(map(_input, raw.values())) if held else (),
        tuple(lookups),
        source.sheet,
        tuple(map(_digest, steps)),
    )


def after_steps(rows: NewRows, steps: Sequence[Step], replay: Replay) -> NewRows:
    """For steps that are given with a new table. Those of training are left to the model, and no row is lost."""
    own = [step for step in steps if _digest(step) not in replay.trained_with]
    reshapes = [place for place, step in enumerate(own) if step.effect is Effect.RESHAPE]
    kept = [s for at, s in enumerate(own) if not isinstance(s, Filter | Exclude) or at < max(reshapes, default=0)]
    return replace(rows, table=run_steps(rows.table, kept)[0])


def _digest(step: Step) -> str:
    """The same for a step as it was given and as it was bound, unless a name was spelled otherwise."""
    entry = steps_as_json([step])[0]
    if isinstance(step, TwoTableStep):
        entry = {"step": step.id, "table": step.other_name}
    return hashlib.sha256(fold(json.dumps(entry, sort_keys=True, ensure_ascii=False)).encode()).hexdigest()[:16]


def _input(column: Column) -> Variable:
    column = with_used_levels(column)
    repeats = len(column.levels) <= min(_MOST_LEVELS, len(column.values) // 3)
    return replace(variable_of(column), levels=column.levels if repeats else ())


def _renamed(table: Table, names: Iterable[str], mapping: Mapping[str, str]) -> Table:
    found = match_columns(names, table, mapping)
    changed = {name: source for name, source in found.items() if source not in (None, name)}
    if not changed:
        return table
    moved = table.with_columns(replace(table.column(str(source)), name=name) for name, source in changed.items())
    return _without(moved, {str(source) for source in changed.values() if not found.get(str(source))})


def _without(table: Table, names: Collection[str]) -> Table:
    kept = tuple(column for column in table.columns if column.name not in names)
    return replace(table, columns=kept or (Column("", Kind.NUMBER, np.zeros(len(table))),))


def _reshaped(done: Replayed, step: Step) -> Replayed:
    """Rows that a filter would leave out must go first here, or they would change the sums."""
    table, lost = done.table, int((~done.kept).sum())
    if lost == len(table):
        raise InputError("no-rows-left", "No row would be left.")
    if lost:
        table = table.take(np.flatnonzero(done.kept))
        done.notices.append(
            message(
                "filtered-before-grouping",
                "As in training, a filter left out some rows before they were combined ({count} in all).",
                count=lost,
            )
        )
    done.notices.extend(overview_of(f) for f in done.findings if f.note.id != "filtered-row" and f.where.any())
    table = step.apply(table)
    return Replayed(table, table, np.ones(len(table), bool), [], done.notices)


def _respelled(column: Column, variable: Variable, findings: list[Finding]) -> Column:
    known, labels = read_as(column, variable, [])[0], convert(column, Kind.CATEGORY)[0]
    findings.append(Finding(unseen_note(column.name), column, known == UNSEEN))
    values = np.where(known == UNSEEN, labels.values + len(variable.levels), known)
    return with_used_levels(replace(labels, values=values, levels=variable.levels + labels.levels))


def _misfit(table: Table, variable: Variable) -> float:
    """The share of a column's values that the variable never had."""
    column = table.column(variable.name)
    filled = ~np.isnan(column.values)
    if not filled.any() or (variable.kind is Kind.CATEGORY and not variable.levels):
        return 0.0
    values = read_as(column, variable, [])[0][filled]
    return float(np.mean(~((values >= variable.low) & (values <= variable.high))))
