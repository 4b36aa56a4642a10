"""Training a blend: its members in turn, across the workers, and then their mixing."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from learnerapp.common.errors import FitError, LearnerError
from learnerapp.common.messages import message
from learnerapp.jobs.activity import Activity, Cancelled
from learnerapp.learn.blending.inner_folds import inner_folds_of
from learnerapp.learn.blending.validating import validate_blend
from learnerapp.learn.forecasts import fold_cost, planned_members
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.results import result_of
from learnerapp.learn.validation import FoldScores
from learnerapp.session.scheduler import Validator
from learnerapp.study.study import Card, CardChanges, Status, Study


def train_blend(activity: Activity, study: Study, card: Card, on_progress: Callable[[float], None]) -> CardChanges:
    """From the activity's thread. If that is cancelled, the blend is of the members that have finished."""
    problem = study.problem
    folds = range(problem.split.folds + len(inner_folds_of(problem)))
    validator = Validator(activity, problem, folds, as_members=True)
    members = planned_members(validator.shape, card.recipe)
    recipes = list(chain(*members))
    seconds, shares = [fold_cost(validator.shape, recipe).seconds for recipe in recipes], [0.0] * len(recipes)

    def advance(index: int, share: float) -> None:
        shares[index] = share
        on_progress(sum(part * own for part, own in zip(shares, seconds, strict=True)) / sum(seconds))

    scores: dict[Recipe, FoldScores] = {}
    failure: LearnerError = FitError("no-members", "None of the blend's models has a predictor left.")
    with suppress(Cancelled):
        for index, scored in validator.validate(recipes, advance, [card.number] * len(recipes)):
            advance(index, 1.0)
            if isinstance(scored, LearnerError):
                failure = scored
            else:
                scores[recipes[index]] = scored
    finished = [kept for member in members if (kept := [(own, scores[own]) for own in member if own in scores])]
    if not finished:
        return {"status": Status.STOPPED} if activity.cancelled else {"status": Status.FAILED, "error": failure.message}
    blend = validate_blend(problem, finished)
    partial = message(
        "blend-incomplete",
        "It blends the {count} of its {total} models that finished.",
        count=len(finished),
        total=len(members),
    )
    result = result_of(problem, blend.scores, study.decision(card), (partial,) * (len(finished) < len(members)))
    return {
        "status": Status.TRAINED,
        "recipe": replace(card.recipe, mixture=blend.mixture),
        "result": replace(result, member_scores=blend.alone),
    }
