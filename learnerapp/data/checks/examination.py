"""Running the checks around the user's steps: what is repaired, and what has to be asked."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message
from learnerapp.data.checks import catalogue
from learnerapp.data.checks.base import Case, Check, Remedy
from learnerapp.data.doubts import Answers, Doubt
from learnerapp.data.problem import Setup
from learnerapp.data.steps.base import Effect, Step, run_steps, step_error
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.steps.rows import Filter
from learnerapp.data.table import Table

Choose = Callable[[Table], tuple[Setup, tuple[Message, ...]]]
"""The columns' roles in a table, and why any are left out unasked."""


@dataclass(frozen=True, eq=False)
class Examination:
    source: Table
    steps: tuple[Step, ...]
    """The repairs and the user's own, bound."""
    table: Table
    doubts: tuple[Doubt, ...]
    """Those that bear on a column in use."""
    answers: Answers
    setup: Setup | None = None
    left_out: tuple[Message, ...] = ()

    @property
    def questions(self) -> tuple[Doubt, ...]:
        """Those that are open. Until they are answered, the table is only a preview."""
        return tuple(doubt for doubt in self.doubts if not doubt.chosen)

    @property
    def notices(self) -> tuple[Message, ...]:
        return *repair_notices(self.doubts), *self.table.notices, *self.left_out


def examine(
    source: Table,
    steps: Sequence[Step] = (),
    answers: Answers | None = None,
    choose: Choose | None = None,
    chosen: Iterable[str] = (),
) -> Examination:
    """Earlier repairs among `steps` are made anew. Without `choose` there are no roles, and every column is in use."""
    run = _Run(answers or {}, own_steps(steps))
    table, done = run.with_repairs(source, run.own)
    if choose is None:
        return Examination(source, done, table, tuple(run.doubts), run.answers)
    (setup, left_out), remedies = choose(table), list[Remedy]()
    for check in catalogue.OF_ROLES:
        repaired, added, found = run.check(check, Case(table, run.own, _with(setup, remedies), frozenset(chosen)))
        remedies += found
        if added:
            table, done = repaired, done + added
            setup, left_out = choose(table)
    used = _used(table, done, setup)
    doubts = tuple(doubt for doubt in run.doubts if not doubt.columns or not used.isdisjoint(doubt.columns))
    return Examination(source, done, table, doubts, run.answers, _with(setup, remedies), left_out)


def own_steps(steps: Iterable[Step]) -> tuple[Step, ...]:
    """Without the repairs, those of joined tables included."""
    kept = (step for step in steps if not step.repairs)
    return tuple(replace(s, steps=own_steps(s.steps)) if isinstance(s, TwoTableStep) else s for s in kept)


def repair_notices(doubts: Iterable[Doubt]) -> list[Message]:
    return [doubt.text for doubt in doubts if doubt.default and doubt.chosen == doubt.default]


class _Run:
    def __init__(self, answers: Mapping[str, str], own: tuple[Step, ...]) -> None:
        self.answers, self.own, self.doubts = answers, own, list[Doubt]()

    def with_repairs(self, table: Table, own: tuple[Step, ...]) -> tuple[Table, tuple[Step, ...]]:
        self.doubts += table.doubts
        repairs: tuple[Step, ...] = ()
        for check in catalogue.OF_TABLES:
            table, added, _remedies = self.check(check, Case(table, own))
            repairs += added
        table, bound = run_steps(table, [self._inside(step, number) for number, step in enumerate(own, 1)])
        return table, repairs + bound

    def check(self, check: Check, case: Case) -> tuple[Table, tuple[Step, ...], list[Remedy]]:
        steps, remedies = list[Step](), []
        for proposal in check(case):
            self.doubts.append(doubt := proposal.doubt.answered(self.answers))
            remedies.append(proposal.remedies.get(doubt.chosen, Remedy()))
            steps += (replace(step, repairs=doubt.id) for step in remedies[-1].steps)
        return *run_steps(case.table, steps), remedies

    def _inside(self, step: Step, number: int) -> Step:
        if not isinstance(step, TwoTableStep):
            return step
        try:
            return step.with_prepared(*self.with_repairs(step.other, step.steps))
        except InputError as error:
            raise step_error(number, step.title, step.in_other(error)) from error


def _with(setup: Setup, remedies: Sequence[Remedy]) -> Setup:
    left_out = {name for remedy in remedies for name in remedy.left_out}
    return replace(setup, predictors=tuple(name for name in setup.predictors if name not in left_out))


def _used(table: Table, steps: Sequence[Step], setup: Setup) -> set[str]:
    """The columns with a role, those that they were made from, and those that decide which rows there are."""
    names = {*setup.predictors, *setup.targets, *filter(None, [setup.scheme.column])}
    return names.union(*(table.column(name).ancestry for name in names if name in table), _deciding(steps))


def _deciding(steps: Iterable[Step]) -> set[str]:
    names = set[str]()
    for step in steps:
        if isinstance(step, Filter):
            names.update(step.reads)
        elif isinstance(step, Join):
            names.update(step.on, step.other_on, _deciding(step.steps))
        elif step.effect is Effect.RESHAPE:
            names.update(*step.sources().values())
    return names
