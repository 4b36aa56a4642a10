"""Doing to a new table what was done to the training table, as far as a model's columns need it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.records import saved_as
from learnerapp.data.conventions import Conventions
from learnerapp.data.dataset import Variable, variable_of
from learnerapp.data.matching import match_columns, missing_columns, read_as
from learnerapp.data.steps.base import Effect, Step
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.needs import (
    Needed,
    Plan,
    arriving,
    changes_of,
    origins,
    plan_steps,
)
from learnerapp.data.steps.replaying import (
    Replayed,
    as_trained,
    filled_down,
    look_up,
    mended_inputs,
    run_step,
    without,
    without_totals,
)
from learnerapp.data.steps.transpose import Transpose
from learnerapp.data.table import Kind, Table

_FEWEST_TO_JUDGE, _MOST_TO_JUDGE, _COLUMNS_JUDGED, _CLEAR_LEAD = 5, 1000, 20, 0.25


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
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    """The names of the training table's columns before and after all its steps."""
    overwritten: tuple[str, ...] = ()
    """Columns of these steps that a later step, which is not needed, changed again."""
    conventions: Conventions = field(default_factory=Conventions)
    """Those of the training file."""

    @property
    def joins(self) -> list[tuple[Join, "Replay"]]:
        return list(zip([step for step in self.steps if isinstance(step, Join)], self.lookups, strict=True))

    @property
    def every_join(self) -> list[tuple[Join, "Replay"]]:
        return [pair for join, inner in self.joins for pair in ((join, inner), *inner.every_join)]

    @cached_property
    def changes(self) -> dict[str, list[int]]:
        return changes_of(self.steps)

    @cached_property
    def ambiguous(self) -> set[str]:
        """Columns that have one name before and after steps that must not be done twice."""
        changed = {v.name: self.changes[v.name] for v in self.inputs if v.name in self.changes}
        return {name for name, at in changed.items() if len(at) > 1 or self.steps[at[0]].effect is not Effect.REPAIR}

    def plan(self, rows: NewRows, wanted: Sequence[Variable], optional: Sequence[Variable] = ()) -> tuple[Table, Plan]:
        """The table with its columns under the names that the steps know, and the steps to run on it."""
        table = _renamed(rows.table, [v.name for v in (*self.inputs, *wanted, *optional)], rows.mapping, self.before)
        # An empty response is there to be filled in, whatever a blank meant in training.
        empty = [v.name for v in optional if v.name in table and np.isnan(table.column(v.name).values).all()]
        table = without(
            table, [name for name in empty if name in self.changes and name not in {v.name for v in wanted}]
        )
        finished = self._is_finished(table, wanted, optional) if rows.finished is None else rows.finished
        raw = set() if finished else {variable.name for variable in self.inputs}
        # A finished column is what its last step left. Only a repair can be done to it again.
        last = {name: at[-1] + (self.steps[at[-1]].effect is not Effect.REPAIR) for name, at in self.changes.items()}
        last |= dict.fromkeys(self.overwritten, len(self.steps))
        given = {name: place for name, place in last.items() if name in table and name not in raw}
        names = [v.name for v in wanted], [v.name for v in optional]
        return table, plan_steps(self.steps, table.names, given, *names)

    def run(self, rows: NewRows, wanted: Sequence[Variable], optional: Sequence[Variable] = ()) -> Replayed:
        """Raises InputError where a `wanted` column cannot be had. Only rows before a reshaping are left out."""
        table, plan = self.plan(rows, wanted, optional)
        if plan.lacking:
            raise missing_columns(dict.fromkeys(name for names in plan.lacking.values() for name in names), rows.table)
        names, waiting = [v.name for v in (*wanted, *optional)], dict(plan.given)
        done = Replayed(without(table, waiting), rows.table, np.ones(len(table), bool), [], [])
        read = {v.name: v for v in (*wanted, *self.inputs)}
        done = filled_down(done, (read[name] for name in read.keys() - {v.name for v in optional}))
        done = as_trained(done, (v for v in self.inputs if v.name in plan.raw), set(names) - self.ambiguous)
        done = mended_inputs(done, (v for v in self.inputs if v.name in plan.raw), [each.step for each in plan.steps])
        if not any(isinstance(each.step, Transpose) for each in plan.steps):
            done = without_totals(done, [v.name for v in optional])
        for each in plan.steps:
            done = replace(done, table=done.table.with_columns(map(table.column, arriving(waiting, each.place))))
            done = self._join(done, each, rows.lookups) if isinstance(each.step, Join) else run_step(done, each.step)
        if rows.finished is None:
            done.notices.extend(_assumptions([n for n in names if n in self.ambiguous and n in table], plan))
        return replace(done, table=without(done.table.with_columns(map(table.column, waiting)), plan.stale))

    def _join(self, done: Replayed, needed: Needed, lookups: Mapping[str, Table]) -> Replayed:
        join = needed.step
        assert isinstance(join, Join)
        if join.other_name not in lookups:
            return look_up(done, join, True, bool(needed.required))
        inner = self.lookups[sum(isinstance(step, Join) for step in self.steps[: needed.place])]
        extra = [theirs for name, theirs in join.made.items() if name not in needed.required]
        wanted = [*join.other_on, *(theirs for name, theirs in join.made.items() if name in needed.required)]
        variables = ([variable_of(join.other.column(name)) for name in names] for names in (wanted, extra))
        try:
            other = inner.run(NewRows(lookups[join.other_name], lookups=lookups), *variables)
        except InputError as error:
            raise join.in_other(error) from error
        done.notices.extend(map(join.about_other, other.notices))
        gaps = np.full(len(other.table), -1)
        table = other.table.with_columns(join.other.column(n).take(gaps) for n in extra if n not in other.table)
        return look_up(done, replace(join, other=table.take(np.flatnonzero(other.kept))), False, bool(needed.required))

    def _is_finished(self, table: Table, wanted: Sequence[Variable], optional: Sequence[Variable]) -> bool:
        """The names of its columns tell, or else the values of those that a step overwrites."""
        before, after = set(self.before), set(self.after)
        if not all(variable.name in table for variable in wanted) or any(name in table for name in before - after):
            return False
        raw = {variable.name: variable for variable in self.inputs if variable.name in self.changes}
        doubtful = [v for v in (*wanted, *optional) if v.name in raw and v.name in table]
        # Repairs are mostly safe either way, so the columns for which it matters speak first.
        doubtful = ([v for v in doubtful if v.name in self.ambiguous] or doubtful)[:_COLUMNS_JUDGED]
        lead = max((_misfit(table, raw[v.name]) - _misfit(table, v) for v in doubtful), key=abs, default=0.0)
        if abs(lead) > _CLEAR_LEAD and len(table) >= _FEWEST_TO_JUDGE:
            return lead > 0
        return any(name in table for name in after - before - {variable.name for variable in optional})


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

    def in_doubt(self, table: Table) -> bool:
        """Whether the table could be raw or finished, with different results."""
        found = match_columns([variable.name for variable in self.predictors], table)
        return all(found.values()) and not self.replay.ambiguous.isdisjoint(found)

    def looked_up(self, table: str) -> list[str]:
        """The predictors that depend on the joined table of this name."""
        found, joins = origins(self.replay.steps), {j for j, _inner in self.replay.joins if j.other_name == table}
        return [variable.name for variable in self.predictors if joins.intersection(found.get(variable.name, ()))]

    @cached_property
    def typed(self) -> tuple[tuple[Variable, ...], bool]:
        """What to ask of someone who types one row, and whether that is finished. One row cannot be summed."""
        found, inputs = origins(self.replay.steps), {variable.name: variable for variable in self.replay.inputs}
        asked: dict[str, Variable] = {}
        for variable in self.predictors:
            parts = found.get(variable.name, ())
            rowwise = all(
                part in inputs
                if isinstance(part, str)
                else part.effect is not Effect.RESHAPE and not isinstance(part, Join)
                for part in parts
            )
            if parts and rowwise:
                asked |= {part: inputs[part] for part in parts if isinstance(part, str) and part not in asked}
            elif parts and variable.name in inputs:
                return self.predictors, True
            else:
                asked[variable.name] = variable
        return (tuple(asked.values()), False) if asked else (self.predictors, True)


def _renamed(table: Table, names: Sequence[str], mapping: Mapping[str, str], known: Iterable[str]) -> Table:
    """A column that training had under its present name is not taken for another that is spelled nearly alike."""
    found = match_columns([*names, *(name for name in known if name in table)], table, mapping)
    changed = {name: source for name in names if (source := found[name]) not in (None, name)}
    if not changed:
        return table
    moved = table.with_columns(replace(table.column(str(source)), name=name) for name, source in changed.items())
    return without(moved, {str(source) for source in changed.values()} - {name for name in names if found[name]})


def _assumptions(ambiguous: Sequence[str], plan: Plan) -> Iterable[Message]:
    if redone := [name for name in ambiguous if name not in plan.given]:
        yield message(
            "steps-redone",
            "These columns were taken as raw, and changed as in training: {columns}.",
            columns=listing(redone),
        )
    if skipped := [name for name in ambiguous if name in plan.given]:
        yield message(
            "steps-skipped",
            "These columns were taken as already changed by the steps: {columns}.",
            columns=listing(skipped),
        )


def _misfit(table: Table, variable: Variable) -> float:
    """The share of a column's values that the variable never had."""
    column = table.column(variable.name).take(np.arange(0, len(table), 1 + len(table) // _MOST_TO_JUDGE))
    filled = ~np.isnan(column.values)
    if not filled.any() or (variable.kind is Kind.CATEGORY and not variable.levels):
        return 0.0
    values = read_as(column, variable)[0][filled]
    return float(np.mean(~((values >= variable.low) & (values <= variable.high))))
