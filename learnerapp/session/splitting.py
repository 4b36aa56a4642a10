"""Changing how a session's models are judged: the validation scheme, and the test rows."""

from collections.abc import Callable
from dataclasses import replace

from learnerapp.common.errors import InputError, LearnerError
from learnerapp.common.i18n import _
from learnerapp.common.messages import Message
from learnerapp.data.dataset import Dataset
from learnerapp.data.posing import pose
from learnerapp.data.problem import Problem
from learnerapp.data.split import Scheme
from learnerapp.data.table import Table
from learnerapp.session.session import Session
from learnerapp.training.finishing import read_test_rows
from learnerapp.training.starting import as_draft
from learnerapp.training.study import Card


def change_validation(
    session: Session,
    scheme: Scheme,
    test_share: float,
    seed: int,
    on_error: Callable[[LearnerError], object] | None = None,
) -> None:
    """Split the rows anew. Every card keeps its settings and becomes a draft."""
    setup = replace(session.study.setup, scheme=scheme, test_share=test_share, seed=seed)
    table, names = session.study.table, session.study.dataset.names

    def work(activity: object) -> Problem:
        problem = pose(table, setup)
        if problem.dataset.names != names or problem.dataset.response != session.study.dataset.response:
            raise InputError(
                "scheme-changes-data",
                "“{name}” is a predictor in this session. Start a new session to use it for validation.",
                name=scheme.column,
            )
        return problem

    def apply(problem: Problem) -> None:
        session.stop()
        session.release(list(session.working))
        session.deleted = [tuple(map(as_draft, cards)) for cards in session.deleted]
        session.analyses = {}
        study = replace(session.study, setup=setup, posed=problem, rankings=())
        if test_share:
            study = replace(study, test_file=None, test_name="", test_notices=())
        session.update(replace(study, cards=tuple(map(as_draft, study.cards))))

    session.start(_("Splitting the rows"), work, apply, on_error)


def load_test_table(session: Session, table: Table) -> None:
    """Test on another table's rows from now on."""
    problem = session.study.problem
    if len(problem.split.test_rows):
        raise InputError(
            "test-share-set", "This session already sets test rows aside. Set the test share to 0 to use a test file."
        )

    def untested(cards: tuple[Card, ...]) -> tuple[Card, ...]:
        return tuple(replace(card, test=None, final=None) for card in cards)

    def apply(read: tuple[Dataset, tuple[Message, ...]]) -> None:
        study = session.study
        if study.posed is problem:
            session.deleted = [untested(cards) for cards in session.deleted]
            study = replace(study, test_file=read[0], test_name=table.name, test_notices=read[1])
            session.update(replace(study, cards=untested(study.cards)))

    session.start(_("Reading the test rows"), lambda activity: read_test_rows(problem, table), apply)
