"""Tuning a card: a search whose winner becomes the card's model."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from learnerapp.common.clock import awake_seconds
from learnerapp.common.errors import FitError, InputError, LearnerError
from learnerapp.common.i18n import _
from learnerapp.common.parameters import find_parameter
from learnerapp.jobs.activity import Activity, Cancelled
from learnerapp.jobs.pace import at_own_pace
from learnerapp.learn.forecasts import approximations, fold_shape, forecast_seconds
from learnerapp.learn.grids import (
    MOST_POINTS,
    default_axes,
    grid_points,
    has_effect,
    list_axis,
    range_axis,
    typical_points,
    wide_axes,
)
from learnerapp.learn.metrics.catalogue import choosing_metric
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.results import ValidationResult, result_of
from learnerapp.learn.search import Plan, Search, Strategy, Trial
from learnerapp.learn.validation import FoldScores, join, scores_all_rows
from learnerapp.session.cards import add_cards
from learnerapp.session.scheduler import Validator
from learnerapp.session.searching import Searcher
from learnerapp.session.session import LiveSession
from learnerapp.study.nesting import inner_problem
from learnerapp.study.search_summary import untuned_card
from learnerapp.study.study import Card, CardChanges, Status, Study

_COUNTS_TRIED = 20
_POINTS_FORECAST = 100
_FOLDS_CHECKED = 10
_STORED_SHARE = 0.25
"""Of the workers' memory, the most that a search's held-out predictions may take."""


def tunable(card: Card) -> Recipe:
    """What tuning a card starts from. For a trained blend, that is its heaviest member."""
    recipe = card.recipe
    if card.result and recipe.mixture:
        return replace(recipe.mixture.recipes[0], costs=recipe.costs)
    if recipe.members:
        raise InputError("blend-untunable", "Train the blend first, or select one of its models to tune.")
    return recipe


def default_plan(study: Study, recipe: Recipe, strategy: Strategy = Strategy.GRID) -> Plan:
    """A grid covers the most influential hyperparameters; the other strategies cover them all, over wider ranges."""
    shape = fold_shape(study.problem)
    axes = () if strategy is Strategy.GRID else wide_axes(recipe, shape)
    return Plan(axes or default_axes(recipe, shape), study.metric.id, strategy)


def selection_plan(study: Study, recipe: Recipe) -> Plan:
    """A search of how many of the ranked predictors to keep."""
    most, top = len(study.dataset.predictors), find_parameter(recipe.parameters, "top")
    axis = (
        list_axis(top, range(1, most + 1))
        if most <= _COUNTS_TRIED
        else range_axis(top, 1, most, _COUNTS_TRIED, log=True)
    )
    return Plan((axis,), study.metric.id)


def add_optimizable(session: LiveSession, preset_id: str) -> Card:
    """A draft that runs a Bayesian search of everything that the preset's algorithm offers."""
    recipe = session.study.defaults.for_preset(preset_id)
    return add_search(session, recipe, default_plan(session.study, recipe, Strategy.BAYES))


def forecast(session: LiveSession, recipe: Recipe, plan: Plan) -> tuple[int, float]:
    """The number of fits and roughly the seconds that a plan takes. It must have passed check_plan()."""
    problem = session.study.problem
    folds = problem.split.folds
    if plan.strategy is Strategy.GRID:
        points, rounds = grid_points(recipe, plan.axes), 1.0
    else:
        # A point that is drawn again is not fitted again.
        possible = math.prod(math.inf if axis.range else len(axis.values) for axis in plan.axes)
        count = int(min(plan.iterations, possible))
        points = typical_points(plan.axes, min(count, _POINTS_FORECAST))
        rounds = count / len(points)
    recipes = [recipe.with_settings(point) for point in points]
    seconds = rounds * at_own_pace(forecast_seconds(problem, recipes, session.runner.executor.fitters))
    searches = 1 + folds if plan.nested else 1
    return round(len(points) * rounds) * folds * searches, min(seconds * searches, plan.time_limit or float("inf"))


def checked_forecast(session: LiveSession, recipe: Recipe, plan: Plan) -> tuple[int, float]:
    check_plan(session, recipe, plan)
    return forecast(session, recipe, plan)


def check_plan(session: LiveSession, recipe: Recipe, plan: Plan) -> None:
    problem = session.study.problem
    choosing_metric(recipe.task, plan.metric)
    searched = {axis.parameter: axis.values for axis in plan.axes}
    if not searched:
        raise InputError("nothing-to-tune", "Choose at least one setting to search.")
    if len(searched) < len(plan.axes):
        raise InputError("repeated-axis", "Each setting can be searched only once. Put all its values in one list.")
    for parameter in (find_parameter(recipe.parameters, id) for id in searched):
        if parameter.only_when and not has_effect(parameter, recipe, plan.axes):
            raise InputError(
                "axis-without-effect",
                "Searching {setting} would change nothing, because of the value of {other}.",
                setting=parameter.text,
                other=find_parameter(recipe.parameters, parameter.only_when[0]).text,
            )
    points = len(grid_points(recipe, plan.axes)) if plan.strategy is Strategy.GRID else plan.iterations
    if not 1 <= points <= MOST_POINTS:
        raise InputError("bad-iterations", "A search can try from 1 to {most} points.", most=MOST_POINTS)
    stored = 8 * points * problem.split.held_in.size * max(1, len(problem.dataset.classes))
    stored *= 5 if scores_all_rows(recipe) else 1
    if stored > _STORED_SHARE * session.runner.executor.memory:
        raise InputError(
            "search-too-large",
            "The predictions of {points} points would take {size} GB of memory. Use fewer points.",
            points=points,
            size=round(stored / 1e9, 1),
        )


def add_search(session: LiveSession, recipe: Recipe, plan: Plan, earlier: Search | None = None) -> Card:
    """A draft that runs a search when it is trained, going on from the trials of an `earlier` one."""
    check_plan(session, recipe, plan)
    search = Search(plan, recipe, earlier.trials, earlier.untuned) if earlier else Search(plan, recipe)
    # A search's correction knows nothing of an earlier search that picked its starting point.
    origins = (
        card.origin if card.recipe is recipe else card.chosen_from
        for card in session.study.cards
        if card.recipe is recipe or (card.search and card.search.base is recipe)
    )
    return add_cards(session, [recipe], search=search, chosen_from=next(origins, ""))[0]


def adopt_trial(session: LiveSession, card: Card, trial: Trial) -> Card:
    """A point of a card's search as a model of its own, with the scores that it already has."""
    assert card.search is not None
    recipe = card.search.recipe(trial)
    result = _result(session.study, replace(card, recipe=recipe, threshold=None), trial)
    return add_cards(session, [recipe], chosen_from=card.number, status=Status.TRAINED, result=result)[0]


def run_search(session: LiveSession, card: Card) -> None:
    study = session.study
    assert card.search is not None
    draft = replace(card.search, nested_scores=None, nested_even=None, corrected=None, complete=False)

    def work(activity: Activity) -> tuple[CardChanges, Card | None]:
        activity.expect(forecast(session, draft.base, draft.plan)[1])
        searcher = Searcher(activity, study.problem, draft, study.decision(card))
        stages = 1 + study.problem.split.folds if draft.plan.nested else 1
        last_shown = 0.0

        def show(stage: int, share: float) -> None:
            nonlocal last_shown
            activity.share = (stage + share) / stages
            if time.monotonic() - last_shown > 0.1:
                last_shown = time.monotonic()
                activity.post(partial(session.advance, activity, card.number, activity.share, search=searcher.search))

        if draft.plan.time_limit is not None:
            activity.deadline = awake_seconds() + draft.plan.time_limit
        show(0, 0)
        search = None
        with suppress(Cancelled):
            # A fold that cannot be split again is better found before the search than after it.
            for fold in range(min(stages - 1, _FOLDS_CHECKED)):
                inner_problem(study, fold)
            searcher.run(partial(show, 0))
            nested = _nested_scores(activity, study, card, show) if draft.plan.nested else None
            search = replace(searcher.search, complete=True)
            if nested:
                search = replace(search, nested_scores=nested.held, nested_even=nested.even)
        changes = _ending(study, card, search or searcher.search, activity.cancelled)
        return changes, _untuned(study, replace(card, **changes))

    def end(outcome: tuple[CardChanges, Card | None]) -> None:
        changes, untuned = outcome
        is_ours = session.working.get(card.number) is activity
        session.settle(activity, card.number, **changes)
        if untuned and is_ours:
            _fall_back(session, session.study.card(card.number), untuned)

    activity: Activity = session.start(
        _("Tuning"),
        work,
        end,
        lambda error: session.settle(activity, card.number, status=Status.FAILED, error=error.message),
        cards=[card],
    )


def _ending(study: Study, card: Card, search: Search, stopped: bool) -> CardChanges:
    if search.best is None:
        if stopped:
            return {"status": Status.STOPPED, "search": search}
        return {"status": Status.FAILED, "search": search, "error": _why_no_winner(search).message}
    trial = search.trials[search.best]
    tuned = replace(card, recipe=search.recipe(trial))
    return {
        "status": Status.TRAINED,
        "recipe": tuned.recipe,
        "result": _result(study, tuned, trial),
        "search": search.with_correction(study.problem, study.decision(tuned)),
    }


def _untuned(study: Study, tuned: Card) -> Card | None:
    """The model that a search started from, with the scores that it has there, if the search was in vain."""
    search = tuned.search
    if not (search and search.in_vain and search.untuned):
        return None
    card = Card("", search.base, Status.TRAINED, chosen_from=tuned.chosen_from)
    return replace(card, result=_result(study, card, search.untuned))


def _fall_back(session: LiveSession, tuned: Card, untuned: Card) -> None:
    """List the untuned model, unless it is listed, and select it in place of the tuned one."""
    study = session.study
    listed = untuned_card(study, tuned)
    if listed is None or listed.untrained:
        listed = replace(untuned, number=listed.number if listed else str(session.last_group + 1))
        study = replace(study, cards=tuple({card.number: card for card in (*study.cards, listed)}.values()))
    if session.selected == tuned.number:
        session.selected = listed.number
    session.update(study)


def _why_no_winner(search: Search) -> LearnerError:
    if not search.trials:
        return FitError("no-time", "The time limit ran out before any point of the search had finished.")
    if error := next((trial.error for trial in search.trials if trial.error), None):
        return FitError("all-points-failed", "No point of the search could be scored. {cause}", cause=error)
    return FitError("metric-undefined", "The metric to optimize is undefined at every point. Choose another.")


def _result(study: Study, card: Card, trial: Trial) -> ValidationResult:
    if trial.scored is None:
        raise InputError("failed-point", "That point of the search failed, so it cannot become a model.")
    notices = approximations(fold_shape(study.problem), card.recipe)
    return result_of(study.problem, trial.scored, study.decision(card), notices)


def _nested_scores(activity: Activity, study: Study, card: Card, show: Callable[[int, float], None]) -> FoldScores:
    """Search again within each fold's training rows, and score that search's winner on the fold."""
    assert card.search is not None
    fresh = Search(card.search.plan, card.search.base)
    parts = []
    for fold in range(study.problem.split.folds):
        searcher = Searcher(activity, inner_problem(study, fold), fresh, study.decision(card))
        searcher.run(partial(show, 1 + fold), with_untuned=False)
        inner = searcher.search
        if inner.best is None:
            raise _why_no_winner(inner)
        winner = inner.recipe(inner.trials[inner.best])
        [(_index, scored)] = Validator(activity, study.problem, range(fold, fold + 1)).validate([winner])
        if isinstance(scored, LearnerError):
            raise scored
        parts.append(scored)
    return join(parts)
