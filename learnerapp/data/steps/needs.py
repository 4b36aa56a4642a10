"""Which steps certain columns need, and which of those a new table lets run."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from learnerapp.data.steps.base import Effect, Step
from learnerapp.data.steps.columns import Drop
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.rows import Filter
from learnerapp.data.steps.transpose import Transpose


@dataclass(frozen=True)
class Plan:
    steps: list[tuple[int, Step]] = field(default_factory=list)
    """Each with its place among all steps."""
    lacking: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For each wanted column that cannot be had, the columns that the table would need for it."""
    raw: set[str] = field(default_factory=set)
    """The table's own columns that steps read."""
    rewritten: set[str] = field(default_factory=set)
    stale: set[str] = field(default_factory=set)
    """Columns that a step should have changed, and could not."""


def needed_steps(
    steps: Sequence[Step], wanted: Collection[str], optional: Collection[str] = (), done: Collection[str] = ()
) -> list[tuple[int, Step]]:
    """Working backward from the columns, and no further than any that are `done`."""
    needs, may_need, kept = set(wanted), set(optional), list[tuple[int, Step]]()
    reshaped = transposed = False
    for place, step in reversed(list(enumerate(steps))):
        if isinstance(step, Filter):
            (needs if reshaped else may_need).update(step.reads)
            kept.append((place, step))
            continue
        sources = step.sources()
        made = sources.keys() if step.effect is Effect.REPAIR else sources.keys() - done
        passed_on = {name for name in made if name in sources[name]} if step.effect is Effect.RESHAPE else set()
        required, extra = needs & made, set() if isinstance(step, Join) else may_need & made
        if transposed and (made or isinstance(step, Drop)):
            # Every column becomes a row, so all that was done to any of them matters.
            kept.append((place, step))
        elif required - passed_on or (extra and step.effect is not Effect.RESHAPE):
            kept.append((place, step.narrowed(required | extra)))
            needs = (needs - required).union(*(sources[name] for name in required))
            may_need = (may_need - extra).union(*(sources[name] for name in extra))
            reshaped |= step.effect is Effect.RESHAPE
            transposed |= isinstance(step, Transpose)
    return kept[::-1]


def plan_steps(
    steps: Sequence[Step], names: Iterable[str], done: set[str], wanted: Collection[str], optional: Collection[str]
) -> Plan:
    """For a table with these names, of which `done` are already as the steps would leave them."""
    needed = needed_steps(steps, wanted, optional, done)
    if any(step.effect is Effect.RESHAPE for _place, step in needed):
        needed = needed_steps(steps, wanted, optional)
    plan, present, untouched = Plan(), set(names), set(names)
    lacks: dict[str, tuple[str, ...]] = {}

    def lacking(read: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(n for name in read if name not in present for n in lacks.get(name, (name,))))

    for place, step in needed:
        if isinstance(step, Drop):
            plan.steps.append((place, replace(step, columns=tuple(present.intersection(step.columns)))))
        elif isinstance(step, Filter):
            if not (missing := lacking(step.reads)):
                plan.steps.append((place, step))
                plan.raw.update(untouched.intersection(step.reads))
            elif later := [each for at, each in needed if at > place and each.effect is Effect.RESHAPE]:
                # Without the filter, the sums would be of other rows than in training.
                read = {name for names in later[0].sources().values() for name in names} & present
                lacks |= dict.fromkeys(read, missing)
                present -= read
        else:
            sources = step.sources()
            failed = {name: missing for name, read in sources.items() if (missing := lacking(read))}
            made = sources.keys() - failed.keys()
            if made:
                plan.steps.append((place, step.narrowed(made)))
                plan.raw.update(untouched.intersection(name for each in made for name in sources[each]))
                plan.rewritten.update(made if step.effect is Effect.COLUMNS else ())
            present = made if step.effect is Effect.RESHAPE else (present - failed.keys()) | made
            untouched, lacks = untouched - made, lacks | failed
    plan.lacking.update({name: missing for name in wanted if (missing := lacking([name]))})
    plan.stale.update(lacks.keys() - present)
    return plan
