"""What a model keeps of the steps of training, so that it can repeat them."""

import hashlib
import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

import numpy as np

from learnerapp.data.dataset import Variable, variable_of
from learnerapp.data.steps.append import Append
from learnerapp.data.steps.as_json import steps_as_json
from learnerapp.data.steps.base import Effect, Step, run_steps
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.needs import (
    changed_by,
    changes_of,
    names_after,
    needed_steps,
)
from learnerapp.data.steps.numbers import Numbers
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.steps.replay import NewRows, Replay
from learnerapp.data.steps.rows import Exclude, Filter
from learnerapp.data.table import Column, Table
from learnerapp.data.types.editing import with_used_levels
from learnerapp.data.types.labels import fold

_MOST_LEVELS = 20
"""An input with more labels is a text or a key, in which new ones are to be expected."""


def make_replay(
    source: Table,
    steps: Sequence[Step],
    wanted: Collection[str],
    optional: Collection[str] = (),
    optional_joins: bool = False,
) -> Replay:
    """From bound steps. `optional` columns are made where a new table allows it, by default with no table held."""
    found = needed_steps(steps, wanted, optional, optional_joins=optional_joins)
    needed = [each.step for each in found]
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
    raw, changes = {column.name: column for column in source.columns}, changes_of(steps)
    for place, step in enumerate(steps):
        if isinstance(step, Append):
            columns = step.prepared[0].columns
            raw = {c.name: c for c in columns if changes.get(c.name, [place])[0] >= place} | raw
    last_held = {name: each.place for each in found for name in changed_by(each.step)}
    for name, places in changes.items():
        # What is asked for is then a number, and none of the training table's texts.
        if name in raw and name in named and isinstance(first := steps[places[0]], Numbers):
            raw[name] = first.change(raw[name].take(np.arange(0, rows := len(raw[name].values), 1 + rows // 2000)), [])
    return Replay(
        tuple(held),
        tuple(_input(column) for name, column in raw.items() if held and name in named),
        tuple(lookups),
        source.sheet,
        tuple(map(_digest, steps)),
        tuple(raw) if held else (),
        names_after(steps, raw) if held else (),
        tuple(name for name in sorted(named) if name in changes and changes[name][-1] != last_held.get(name)),
        source.conventions,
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
