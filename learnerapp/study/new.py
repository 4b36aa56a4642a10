"""New studies of a table."""

from dataclasses import replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message
from learnerapp.common.progress import Progress, no_progress
from learnerapp.data.assembly import make_problem
from learnerapp.data.checks.examination import Examination
from learnerapp.data.doubts import require_answers
from learnerapp.data.problem import Setup
from learnerapp.data.table import Table
from learnerapp.learn.forecasts import fold_shape
from learnerapp.learn.recipe import default_recipe
from learnerapp.learn.search import Search
from learnerapp.study.study import Card, Study


def new_study(
    table: Table, setup: Setup, left_out: tuple[Message, ...] = (), progress: Progress = no_progress
) -> Study:
    """It starts with the baseline as a draft. The positive class is the rarest; of equals, the last."""
    baseline = default_recipe(setup.task)
    if setup.response is None:
        return Study(table, setup, None, baseline, left_out)
    problem = make_problem(table, setup)
    # It is remembered, and the window's thread would otherwise be the first to ask.
    fold_shape(problem)
    positive = 0
    if problem.dataset.classes:
        counts = np.bincount(problem.dataset.y.astype(np.int64))
        positive = int(np.flatnonzero(counts == counts.min())[-1])
    return Study(table, setup, problem, baseline, left_out, positive, cards=(Card("1", baseline),))


def examined_studies(found: Examination) -> tuple[Study, ...]:
    """One for each response. Raises Unanswered while a question is open."""
    require_answers(found.questions)
    assert found.setup is not None
    studies, source = [], found.source if found.steps else None
    for own in found.setup.each():
        try:
            study = new_study(found.table, own, found.left_out)
        except InputError as error:
            raise about_response(own, error) from error
        studies.append(
            replace(
                study,
                steps=found.steps,
                before_steps=source,
                doubts=found.doubts,
                answers=found.answers,
                ticks=found.ticks,
            )
        )
    return tuple(studies)


def about_response(setup: Setup, error: InputError) -> InputError:
    if not setup.responses:
        return error
    return InputError("for-response", "For “{response}”: {cause}", response=str(setup.response), cause=error.message)


def as_draft(card: Card) -> Card:
    """A card's settings, without anything that was learned or measured."""
    search = Search(card.search.plan, card.search.base) if card.search else None
    recipe = search.base if search else card.recipe.unsettled
    return replace(
        Card(card.number, recipe, starred=card.starred, own_name=card.own_name, search=search),
        chosen_from=card.chosen_from,
    )
