"""Running the checks around the user's steps: what is repaired, and what has to be asked."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile

from learnerapp.common.blas import one_blas_thread
from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, message
from learnerapp.common.threads import using_some_cores
from learnerapp.data.checks import catalogue
from learnerapp.data.checks.base import Case, Check, Remedy
from learnerapp.data.checks.codes import codes_after_filling
from learnerapp.data.checks.identifiers import identifier_id
from learnerapp.data.checks.merging import merged_doubts, merged_steps
from learnerapp.data.checks.notices import about_used, by_gravity, unused_columns
from learnerapp.data.checks.roles import Roles, setup_for
from learnerapp.data.doubts import OFF, Answers, Doubt
from learnerapp.data.problem import Setup
from learnerapp.data.steps.append import Append
from learnerapp.data.steps.base import Step, run_steps, step_error
from learnerapp.data.steps.columns import Retype
from learnerapp.data.steps.gaps import Blanks, FillDown
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.steps.rows import Exclude
from learnerapp.data.steps.transpose import Transpose
from learnerapp.data.table import Table

Choose = Callable[[Table], Roles]
"""Names are those after the steps, so the roles are worked out from the table that the steps give."""


@dataclass(frozen=True, eq=False)
class Examination:
    source: Table
    steps: tuple[Step, ...]
    """The repairs and the user's own, bound."""
    table: Table
    doubts: tuple[Doubt, ...]
    """Those that bear on a column in use."""
    answers: Answers
    unmatched: tuple[str, ...] = ()
    """The ids of the answers that nothing asked for."""
    setup: Setup | None = None
    ticks: Mapping[str, bool] = field(default_factory=dict)
    left_out: tuple[Message, ...] = ()

    @property
    def questions(self) -> tuple[Doubt, ...]:
        """Those that are open. Until they are answered, the table is only a preview."""
        return tuple(doubt for doubt in self.doubts if not doubt.chosen)

    @property
    def remarks(self) -> list[Message]:
        """What is told, and was neither repaired nor asked."""
        unused = unused_columns(self.source, self.table, self.steps, self.setup) if self.setup else ()
        return by_gravity([*about_used(self.table.notices, unused), *self.left_out])

    @property
    def notices(self) -> tuple[Message, ...]:
        return *doubt_notices(self.doubts), *self.remarks


@one_blas_thread()
@using_some_cores()
def examine(
    source: Table,
    steps: Sequence[Step] = (),
    answers: Answers | None = None,
    choose: Choose | None = None,
    checked: bool = True,
) -> Examination:
    """The one way from a table as it was read to what is learned from, ranked or clustered.

    Earlier repairs among `steps` are made anew. Without `choose` there are no roles, and every column is in use.
    """
    run = _Run({id: answer for id, answer in (answers or {}).items() if answer}, checked)
    own = own_steps(steps)
    table, done = run.with_repairs(source, own)
    if choose is None:
        return Examination(source, done, table, merged_doubts(run.doubts), run.answers, run.unmatched)
    roles, remedies, of_tables = choose(table), list[Remedy](), len(run.doubts)
    setup, left_out = setup_for(table, roles)
    chosen = frozenset(name for name, is_ticked in roles.ticks.items() if is_ticked)
    for check in (*catalogue.OF_ROLES, *catalogue.OF_SPLITS) if checked else ():
        repaired, added, found = run.check(check, Case(table, own, _with(setup, remedies), chosen))
        remedies += found
        if added:
            table, done = repaired, done + added
            roles = choose(table)
            setup, left_out = setup_for(table, roles)
    setup = _with(setup, remedies)
    unused = unused_columns(source, table, done, setup)
    doubts = [doubt for doubt in run.doubts[:of_tables] if not doubt.columns or not unused.issuperset(doubt.columns)]
    # That the column of the groups is left out needs no second reason.
    doubts += (doubt for doubt in run.doubts[of_tables:] if doubt.id != identifier_id(setup.group_column))
    return Examination(
        source, done, table, merged_doubts(doubts), run.answers, run.unmatched, setup, roles.ticks, left_out
    )


def own_steps(steps: Iterable[Step]) -> tuple[Step, ...]:
    """Without the repairs, those of joined tables included."""
    kept = (step for step in steps if not step.repairs)
    return tuple(replace(s, steps=own_steps(s.steps)) if isinstance(s, TwoTableStep) else s for s in kept)


def doubt_notices(doubts: Sequence[Doubt]) -> list[Message]:
    """The answers that were given, the repairs that were made, and then what is only offered."""
    answered = [
        message("answered", "{finding} Your answer: {choice}", finding=doubt.text, choice=doubt.options[doubt.answer])
        for doubt in doubts
        if doubt.answer not in ("", doubt.default, OFF)
    ]
    repaired = [doubt.text for doubt in doubts if doubt.is_repaired]
    return [*answered, *repaired, *(doubt.text for doubt in doubts if doubt.is_offer and doubt.chosen == OFF)]


class _Run:
    def __init__(self, answers: Answers, checked: bool) -> None:
        self.answers, self.doubts, self._checked = answers, list[Doubt](), checked

    @property
    def unmatched(self) -> tuple[str, ...]:
        asked = {doubt.id for doubt in self.doubts}
        return tuple(id for id in self.answers if id not in asked)

    def with_repairs(self, table: Table, own: tuple[Step, ...], cells: bool = True) -> tuple[Table, tuple[Step, ...]]:
        """The checks wait for those of the user's steps that only say what the table is."""
        self.doubts += table.doubts
        turned = max((number for number, step in enumerate(own, 1) if isinstance(step, Transpose)), default=0)
        settled = turned + len(list(takewhile(lambda step: isinstance(step, Append | Exclude | Retype), own[turned:])))
        stages = ((0, turned, catalogue.OF_LAYOUT), (turned, settled, catalogue.OF_CELLS * cells), (settled, None, ()))
        done: tuple[Step, ...] = ()
        for start, stop, checks in stages:
            for number, step in enumerate(own[start:stop], start + 1):
                table, bound = run_steps(table, [self._inside(step, number, turned < number <= settled)], number)
                done += bound
                if self._checked and number > settled and isinstance(bound[0], Blanks | FillDown):
                    table, added, _remedies = self.check(partial(codes_after_filling, bound[0]), Case(table, own))
                    done += added
            for check in checks if self._checked else ():
                table, added, _remedies = self.check(check, Case(table, own))
                done += added
        return table, done

    def check(self, check: Check, case: Case) -> tuple[Table, tuple[Step, ...], list[Remedy]]:
        steps, remedies = list[Step](), []
        for proposal in check(case):
            self.doubts.append(doubt := proposal.doubt.answered(self.answers))
            remedies.append(proposal.remedies.get(doubt.chosen or proposal.preview, Remedy()))
            steps += (replace(step, repairs=doubt.id) for step in remedies[-1].steps)
        return *run_steps(case.table, merged_steps(steps)), remedies

    def _inside(self, step: Step, number: int, is_checked_later: bool) -> Step:
        """The cells of stacked tables are checked together, so that they end up in one unit."""
        if not isinstance(step, TwoTableStep):
            return step
        try:
            cells = bool(step.steps) or not is_checked_later
            return step.with_prepared(*self.with_repairs(step.other, step.steps, cells))
        except InputError as error:
            raise step_error(number, step.title, step.in_other(error)) from error


def _with(setup: Setup, remedies: Sequence[Remedy]) -> Setup:
    left_out = {name for remedy in remedies for name in remedy.left_out}
    groups = next((remedy.groups for remedy in remedies if remedy.groups), None)
    return replace(setup, predictors=tuple(name for name in setup.predictors if name not in left_out), groups=groups)
