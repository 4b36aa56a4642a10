"""Earlier and later states of a session, for Undo and Redo."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.learn.blending.model import Blend
from learnerapp.study.external_rows import carrying_tests
from learnerapp.study.inputs import tables_of_test_files
from learnerapp.study.revision import same_basis
from learnerapp.study.study import Card, Status, Study

MOST_STATES = 100
MOST_BYTES = 1e9
"""What the states may hold between them beyond the present one. The last change can be undone whatever its size."""


@dataclass(frozen=True, eq=False)
class State:
    studies: tuple[Study, ...]
    current: int
    selected: tuple[str | None, ...]
    change: str = ""
    """What leads from it to the next state, untranslated."""
    size: int = 0

    @property
    def results(self) -> int:
        return sum(len(study.trained) for study in self.studies)


class History:
    def __init__(self) -> None:
        self.past: list[State] = []
        self.future: list[State] = []

    def record(self, before: State, change: str, now: Sequence[Study]) -> None:
        self.future = []
        _push(self.past, before, change, now)

    def travel(self, now: State, forward: bool) -> State:
        """The state to go to, with the results that have come in since for the models that it has too."""
        source, target = (self.future, self.past) if forward else (self.past, self.future)
        state = source.pop()
        studies = tuple(_caught_up(study, now.studies) for study in state.studies)
        _push(target, now, state.change, studies)
        return replace(state, studies=studies)


def _push(states: list[State], state: State, change: str, neighbor: Sequence[Study]) -> None:
    shared = {id(array) for array in _large_arrays(neighbor)}
    own = {id(array): array.nbytes for array in _large_arrays(state.studies) if id(array) not in shared}
    states.append(replace(state, change=change, size=sum(own.values())))
    while len(states) > MOST_STATES or (len(states) > 1 and sum(each.size for each in states) > MOST_BYTES):
        del states[0]


def _large_arrays(studies: Sequence[Study]) -> Iterator[np.ndarray]:
    first = studies[0]
    others = [step.other for step in first.steps if isinstance(step, TwoTableStep)]
    tables = [first.table, *others, *tables_of_test_files(first)]
    yield from (column.values for table in tables for column in table.columns)
    for study in studies:
        yield from (each.source.x for each in (study.sets if study.problem_or_none else ()))
        for card in study.cards:
            yield from [card.result.validation.predictions.scores] if card.result else []
            yield from (trial.scored.held for trial in (card.search.trials if card.search else ()) if trial.scored)
            for pipeline in filter(None, (card.fitted, card.final)):
                for own in pipeline.fitted.members if isinstance(pipeline.fitted, Blend) else [pipeline]:
                    yield from (value for value in vars(own.fitted).values() if isinstance(value, np.ndarray))


def _caught_up(study: Study, now: Sequence[Study]) -> Study:
    current = next((other for other in now if same_basis(study, other)), None)
    latest = {(card.number, _asked(card)): card for card in current.cards} if current else {}

    def caught_up(card: Card) -> Card:
        if current is None or (later := latest.get((card.number, _asked(card)))) is None:
            return replace(card, status=Status.STOPPED) if card.running else card
        if later.status is card.status is Status.DRAFT:
            return card
        if study.test_files != current.test_files:
            later = carrying_tests(current, study)(later)
            later = replace(later, tests={**card.tests, **later.tests}, final=later.final or card.final)
        return replace(later, starred=card.starred, own_name=card.own_name, threshold=card.threshold)

    rankings = current.rankings if current else study.rankings
    return replace(study, cards=tuple(map(caught_up, study.cards)), rankings=rankings)


def _asked(card: Card) -> object:
    """What the user set. A tuned card's own recipe changes when its search ends."""
    return card.search.base if card.search else card.recipe
