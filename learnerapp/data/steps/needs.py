"""Which steps certain columns need, and which of those a new table lets run."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from learnerapp.data.steps.base import Effect, Step
from learnerapp.data.steps.columns import Drop, Rename
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.rows import Filter
from learnerapp.data.steps.transpose import Transpose


@dataclass(frozen=True, eq=False)
class Needed:
    place: int
    """Among all steps."""
    step: Step
    required: Collection[str] = ()
    """Those of its columns that more than an optional column or a filter's note depends on."""


@dataclass(frozen=True)
class Plan:
    given: Mapping[str, int]
    """The table's columns that steps have been done to already, each with the place of the first step to see it."""
    steps: list[Needed] = field(default_factory=list)
    lacking: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For each wanted column that cannot be had, the columns that the table would need for it."""
    raw: set[str] = field(default_factory=set)
    """The table's own columns that steps read."""
    stale: set[str] = field(default_factory=set)
    """Columns that a step should have changed, and could not."""


def changed_by(step: Step) -> set[str]:
    """The keys of groups pass through a reshaping as they are."""
    return {name for name, read in step.sources().items() if step.effect is not Effect.RESHAPE or name not in read}


def changes_of(steps: Sequence[Step]) -> dict[str, list[int]]:
    """By name, the places of the steps that make or change a column."""
    places: dict[str, list[int]] = {}
    for place, step in enumerate(steps):
        for name in changed_by(step):
            places.setdefault(name, []).append(place)
    return places


def names_after(steps: Iterable[Step], names: Iterable[str]) -> tuple[str, ...]:
    """Of the columns that bound steps leave, apart from those that appended tables bring."""
    for step in steps:
        gone = set(step.columns if isinstance(step, Drop) else step.map if isinstance(step, Rename) else ())
        kept = [] if step.effect is Effect.RESHAPE else [name for name in names if name not in gone]
        names = dict.fromkeys([*kept, *step.sources()])
    return tuple(names)


def origins(steps: Iterable[Step]) -> dict[str, tuple[str | Step, ...]]:
    """For each column that steps make or change: the raw columns and the steps that it comes from."""
    found: dict[str, tuple[str | Step, ...]] = {}
    for step in steps:
        sources = step.sources()
        found |= {
            name: (*dict.fromkeys(each for read in sources[name] for each in found.get(read, (read,))), step)
            for name in changed_by(step)
        }
    return found


def needed_steps(
    steps: Sequence[Step],
    wanted: Collection[str],
    optional: Collection[str] = (),
    given: Mapping[str, int] | None = None,
    optional_joins: bool = True,
) -> list[Needed]:
    """Working backward from the columns, and no further than any that are `given`, as in Plan."""
    needs, may_need, kept = set(wanted), set(optional), list[Needed]()
    reshaped = transposed = False
    for place, step in reversed(list(enumerate(steps))):
        at_hand = {name for name, first in (given or {}).items() if first == place + 1}
        needs, may_need = needs - at_hand, may_need - at_hand
        if isinstance(step, Filter):
            (needs if reshaped else may_need).update(step.reads)
            kept.append(Needed(place, step))
            continue
        sources = step.sources()
        required, extra = needs & sources.keys(), may_need & sources.keys()
        if isinstance(step, Join) and not optional_joins:
            may_need, extra = may_need - extra, set()
        if transposed and (sources or isinstance(step, Drop)):
            # Every column becomes a row, so all that was done to any of them matters.
            kept.append(Needed(place, step, sources.keys()))
        elif (required if reshaped else required & changed_by(step)) or (extra and step.effect is not Effect.RESHAPE):
            kept.append(Needed(place, step.narrowed(required | extra), required))
            needs = (needs - required).union(*(sources[name] for name in required))
            may_need = (may_need - extra).union(*(sources[name] for name in extra))
            reshaped |= step.effect is Effect.RESHAPE
            transposed |= isinstance(step, Transpose)
    return kept[::-1]


def plan_steps(
    steps: Sequence[Step],
    names: Collection[str],
    given: Mapping[str, int],
    wanted: Collection[str],
    optional: Collection[str],
) -> Plan:
    """For a table with these names."""
    needed = needed_steps(steps, wanted, optional, given)
    reshapes = [each.place for each in needed if each.step.effect is Effect.RESHAPE]
    if not reshapes:
        return _plan(needed, names, given, wanted)
    # Either its rows are still to be combined, or they have been and it lacks some of the results.
    raw = _plan(needed_steps(steps, wanted, optional), names, {}, wanted)
    combined = _plan([each for each in needed if each.place > reshapes[-1]], names, given, wanted)
    made = changed_by(steps[reshapes[-1]]).union(name for name, first in given.items() if first > reshapes[-1])
    return combined if raw.lacking and len(combined.lacking) < len(raw.lacking) and made & set(names) else raw


def _plan(needed: Sequence[Needed], names: Collection[str], given: Mapping[str, int], wanted: Collection[str]) -> Plan:
    plan, waiting = Plan(given), dict(given)
    present, untouched = set(names) - given.keys(), set(names) - given.keys()
    lacks: dict[str, tuple[str, ...]] = {}

    def lacking(read: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(n for name in read if name not in present for n in lacks.get(name, (name,))))

    for each in needed:
        step = each.step
        present.update(arriving(waiting, each.place))
        if isinstance(step, Drop):
            plan.steps.append(replace(each, step=replace(step, columns=tuple(present.intersection(step.columns)))))
        elif isinstance(step, Filter):
            if not (missing := lacking(step.reads)):
                plan.steps.append(each)
                plan.raw.update(untouched.intersection(step.reads))
            elif later := [n.step for n in needed if n.place > each.place and n.step.effect is Effect.RESHAPE]:
                # Without the filter, the sums would be of other rows than in training.
                read = {name for names in later[0].sources().values() for name in names} & present
                lacks |= dict.fromkeys(read, missing)
                present -= read
        else:
            sources = step.sources()
            failed = {name: missing for name, read in sources.items() if (missing := lacking(read))}
            made = sources.keys() - failed.keys()
            if made:
                plan.steps.append(replace(each, step=step.narrowed(made)))
                plan.raw.update(untouched.intersection(name for own in made for name in sources[own]))
            present = made if step.effect is Effect.RESHAPE else (present - failed.keys()) | made
            untouched, lacks = untouched - made, lacks | failed
    present.update(waiting)
    plan.lacking.update({name: missing for name in wanted if (missing := lacking([name]))})
    plan.stale.update(lacks.keys() - present)
    return plan


def arriving(waiting: dict[str, int], place: int) -> list[str]:
    """Takes those given columns out of `waiting` that the step at this place sees."""
    names = [name for name, first in waiting.items() if first <= place]
    for name in names:
        del waiting[name]
    return names
