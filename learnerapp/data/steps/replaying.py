"""What single steps do to new rows, where that differs from training: no row is lost."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.display_names import displaying
from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, message
from learnerapp.common.types import BoolArray
from learnerapp.data.checks.base import Case
from learnerapp.data.checks.blanks import labels_written_once
from learnerapp.data.dataset import UNSEEN, Variable
from learnerapp.data.gap_codes import unmeasured
from learnerapp.data.groups import groups_of
from learnerapp.data.matching import Finding, overview_of, read_as, unseen_note, unusable_note
from learnerapp.data.mending import mend
from learnerapp.data.steps.base import ColumnStep, Effect, Step
from learnerapp.data.steps.gaps import FillDown
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.needs import changed_by
from learnerapp.data.steps.numbers import Numbers
from learnerapp.data.steps.rows import Filter, keeping
from learnerapp.data.steps.transpose import Transpose
from learnerapp.data.table import Column, Kind, Table
from learnerapp.data.totals import find_totals
from learnerapp.data.types.editing import with_used_levels, with_value
from learnerapp.data.types.retyping import convert

_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")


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


def as_trained(done: Replayed, variables: Iterable[Variable], checked_later: Collection[str]) -> Replayed:
    """With these columns in the types and the spellings that they had in training."""
    columns = []
    for variable in variables:
        column = done.table.column(variable.name)
        if variable.kind is not Kind.CATEGORY:
            values = read_as(column, variable)[0]
            column = replace(convert(column, variable.kind, variable.month_first)[0], values=values)
        elif variable.levels:
            column = respelled(column, variable, [] if variable.name in checked_later else done.findings)
        else:
            column = convert(column, Kind.CATEGORY)[0]
        columns.append(column)
    return replace(done, table=done.table.with_columns(columns))


def filled_down(done: Replayed, variables: Iterable[Variable]) -> Replayed:
    """Labels that are written once above a run of blanks, in columns that had no blanks in training."""
    names = {v.name for v in variables if v.kind is Kind.CATEGORY and v.mended and v.name in done.table}
    if any(np.isnan(done.table.column(name).values).any() for name in names):
        for proposal in labels_written_once(Case(done.table, ())):
            if "on" in proposal.remedies and names.issuperset(proposal.doubt.columns):
                done.notices.append(proposal.doubt.text)
                done = replace(done, table=FillDown(proposal.doubt.columns).apply(done.table))
    return done


def mended_inputs(done: Replayed, variables: Iterable[Variable], steps: Sequence[Step]) -> Replayed:
    """Cells are repaired before a formula or a sum can hide them. A code that one of the user's steps names is kept."""
    readers = defaultdict[str, list[Step]](list)
    for step in steps:
        for name in {name for names in step.sources().values() for name in names}:
            readers[name].append(step)
    columns = []
    for variable in variables:
        column, own = done.table.column(variable.name), readers[variable.name]
        # In a column that is only changed in place, the model finds the code itself.
        if all(isinstance(step, ColumnStep | Join) for step in own):
            continue
        if not any(isinstance(step, Numbers) for step in own):
            values, notes = mend(column, column.values, variable)
            done.findings.extend(Finding(note, column, where) for note, where in notes)
            column = replace(column, values=values)
        if (coded := unmeasured(column.values, variable)).any():
            coded &= ~np.isin(np.abs(column.values), named_numbers(own))
            done.findings.append(Finding(unusable_note(column.name), column, coded))
            column = with_value(column, coded, None)
        columns.append(column)
    return replace(done, table=done.table.with_columns(columns))


def named_numbers(steps: Iterable[Step]) -> list[float]:
    """Those that the user's own steps mention, without their signs."""
    with displaying({}):
        return list(map(float, _NUMBER.findall(" ".join(step.describe() for step in steps if not step.repairs))))


def without_totals(done: Replayed, responses: Collection[str]) -> Replayed:
    """Rows that sum up others are still predicted, but neither scored nor added up again."""
    rows = np.arange(len(done.table))
    is_total = np.isin(rows, find_totals(done.shown).rows)
    if not is_total.any():
        return done
    note = message("total-row", "This row seems to hold the sums or means of other rows, and is not scored.")
    done.findings.append(Finding(note, done.table.columns[0], is_total))
    blanked = (c.take(np.where(is_total, -1, rows)) for c in done.table.columns if c.name in responses)
    return replace(done, table=done.table.with_columns(blanked), kept=done.kept & ~is_total)


def run_step(done: Replayed, step: Step) -> Replayed:
    """Any step but a join."""
    table = done.table
    if isinstance(step, Filter):
        met = step.truth(table) == 1
        note = message("filtered-row", "Training left out such rows, keeping only {condition}.", condition=step.keep)
        done.findings.append(Finding(note, replace(table.columns[0], name=step.keep), ~met))
        return replace(done, kept=done.kept & met)
    if step.effect is Effect.RESHAPE:
        return _reshaped(done, step)
    made = step.sources()
    read = {name for names in made.values() for name in names}
    return replace(done, table=step.apply(without(table, made.keys() - read)))


def look_up(done: Replayed, join: Join, held: bool, required: bool) -> Replayed:
    """`held` says that the join's table is still the one from training."""
    matches, key, name = join.matches(done.table), done.table.column(join.on[0]), join.other_name
    if held and required and (matches < 0).all() and not np.isnan(key.values).all():
        raise InputError(
            "lookup-needed",
            "The model looks up “{column}” in {table}, and its copy of that table has none of these rows. "
            "Give it that table for the new rows: as a sheet of that name, or as a file of its own.",
            column=key.name,
            table=name,
        )
    if held and (matches >= 0).any():
        text = message(
            "held-lookup", "“{column}” was looked up in the training copy of {table}.", column=key.name, table=name
        )
        done.notices.append(text)
    if required:
        note = message("no-match", "“{column}” is “{value}”, which {table} does not have.", column=key.name, table=name)
        # Named after the table too, since several joins may share a key.
        done.findings.append(Finding(note, replace(key, name=f"{key.name} ({name})"), matches < 0))
    return replace(done, table=join.joined(done.table, matches))


def without(table: Table, names: Collection[str]) -> Table:
    kept = tuple(column for column in table.columns if column.name not in names)
    return replace(table, columns=kept or (Column("", Kind.NUMBER, np.zeros(len(table))),))


def _reshaped(done: Replayed, step: Step) -> Replayed:
    """Rows that a filter would leave out must go first here, or they would change the sums."""
    table, notices = done.table, done.notices
    if lost := int((~done.kept).sum()):
        text = message(
            "filtered-before-grouping",
            "As in training, a filter left out some rows before they were combined ({count} in all).",
            count=lost,
        )
        notices.append(text)
    notices += (overview_of(f, table) for f in done.findings if f.note.id != "filtered-row" and f.where.any())
    rows = keeping(table, done.kept) if lost < len(table) or isinstance(step, Transpose) else table
    if isinstance(step, Transpose):
        table = step.apply(replace(rows, columns=(rows.column(step.made[0]),)).with_columns(rows.columns))
        return Replayed(table, table, np.ones(len(table), bool), [], notices)
    changed = changed_by(step)
    keys = [table.column(name) for name in step.sources() if name not in changed]
    groups, first = groups_of(keys)
    kept = np.bincount(groups[done.kept], minlength=len(first)) > 0
    # A group that the filter has emptied stays, with gaps.
    table = step.apply(rows).take(np.where(kept, np.cumsum(kept) - 1, -1))
    table = replace(table.with_columns(key.take(first) for key in keys), numbers=None)
    note = message("filtered-group", "A filter left out every row of this group, so its values are gaps.")
    return Replayed(table, table, kept, [Finding(note, table.columns[0], ~kept)], notices)


def respelled(column: Column, variable: Variable, findings: list[Finding]) -> Column:
    known, labels = read_as(column, variable)[0], convert(column, Kind.CATEGORY)[0]
    findings.append(Finding(unseen_note(column.name), column, known == UNSEEN))
    values = np.where(known == UNSEEN, labels.values + len(variable.levels), known)
    return with_used_levels(replace(labels, values=values, levels=variable.levels + labels.levels))
