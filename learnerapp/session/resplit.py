"""Changing how a session's models are judged: the validation scheme, and the test rows."""

from dataclasses import replace

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message
from learnerapp.data.assembly import make_problem
from learnerapp.data.dataset import Dataset
from learnerapp.data.problem import Problem, Setup
from learnerapp.learn.recipe import Recipe
from learnerapp.session.session import LiveSession
from learnerapp.study.new import as_draft
from learnerapp.study.study import Card, Study


def split_anew(study: Study, setup: Setup) -> Problem:
    problem = make_problem(study.table, setup)
    if problem.dataset.classes != study.dataset.classes:
        raise InputError(
            "scheme-loses-class",
            "Under this scheme the classes would differ, because of blank cells. Start a new session to use it.",
        )
    return problem


def use_split(session: LiveSession, setup: Setup, problem: Problem) -> None:
    """Every card keeps its settings and becomes a draft."""
    before, after = session.study.dataset, problem.dataset

    def draft(card: Card) -> Card:
        card = as_draft(card)
        recipe = _within(card.recipe, after)
        return replace(card, recipe=recipe, search=card.search and replace(card.search, base=recipe))

    session.stop()
    session.release(list(session.working))
    session.analyses = {}
    session.deleted = [tuple(map(draft, cards)) for cards in session.deleted]
    study = replace(session.study, setup=setup, problem_or_none=problem, rankings=())
    # A test file's rows are coded for the predictors that it was read against.
    if setup.test_share or before.predictors != after.predictors:
        study = replace(study, test_file=None, test_name="", test_notices=())
    session.update(replace(study, defaults=_within(study.defaults, after), cards=tuple(map(draft, study.cards))))


def check_no_test_share(problem: Problem) -> None:
    if len(problem.split.test_rows):
        raise InputError(
            "test-share-set", "This session already sets test rows aside. Set the test share to 0 to use a test file."
        )


def use_test_rows(session: LiveSession, name: str, rows: Dataset, notices: tuple[Message, ...]) -> None:
    """Test on another table's rows from now on."""

    def untested(cards: tuple[Card, ...]) -> tuple[Card, ...]:
        return tuple(replace(card, test=None, final=None) for card in cards)

    check_no_test_share(session.study.problem)
    session.deleted = [untested(cards) for cards in session.deleted]
    study = replace(session.study, test_file=rows, test_name=name, test_notices=notices)
    session.update(replace(study, cards=untested(study.cards)))


def _within(recipe: Recipe, dataset: Dataset) -> Recipe:
    """A column that now gives the groups leaves any fixed list of predictors."""
    if recipe.predictors is None:
        return recipe
    return replace(recipe, predictors=tuple(name for name in recipe.predictors if name in dataset.names) or None)
