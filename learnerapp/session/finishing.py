"""The last steps for trained cards: testing, retraining on all rows, and predicting."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from learnerapp.common.errors import FitError, LearnerError
from learnerapp.common.i18n import _
from learnerapp.data.steps.replay import NewRows
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Call, Job, Urgency, job_progress
from learnerapp.jobs.pace import at_own_pace
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.fitting import fit_dataset
from learnerapp.learn.forecasts import fit_seconds, fold_cost, fold_shape
from learnerapp.learn.metrics.predictions import Evaluation
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.prediction import PredictedTable, predict
from learnerapp.learn.refit import fit_and_test, fit_without_test_rows
from learnerapp.session.session import LiveSession
from learnerapp.study.decisions import is_stale, rescored
from learnerapp.study.final import all_rows, final_adds_rows, finished_models
from learnerapp.study.study import Card, Study


def run_tests(session: LiveSession, cards: Sequence[Card]) -> None:
    """Fit each card on all rows but the test rows, and score it on each test set that it has no score for."""
    study = session.study
    study.require_test_rows()
    untested = [card for card in cards if study.untested(card)]

    def store(card: Card, fitted: Pipeline, tests: dict[str, Evaluation]) -> None:
        if now := session.find(card.number):
            session.update_if_current(study, card, fitted=fitted, tests={**now.tests, **tests})

    def work(activity: Activity) -> None:
        shape, seconds = fold_shape(study.problem), [fit_seconds(study.problem, card.recipe) for card in untested]
        activity.expect(at_own_pace(max([sum(seconds) / activity.executor.workers, *seconds])))
        for card in untested:
            sets = {each.id: each.source if each.file else None for each in study.untested(card)}
            call = Call(fit_and_test, study.problem, card.recipe, card.fitted, sets, study.decision(card))
            activity.submit(Job(call, shares_data=True, bytes=fold_cost(shape, card.recipe).bytes), card)
        failure = None
        for done, event in enumerate((event for event in activity.events() if event.finished), 1):
            activity.report(done / len(untested))
            if isinstance(event.result, LearnerError):
                failure = FitError(
                    "test-failed",
                    "Model {number} could not be tested. {cause}",
                    number=event.tag.number,
                    cause=event.result.message,
                )
            else:
                activity.post(partial(store, event.tag, *event.result))
        if failure:
            raise failure

    session.start(_("Testing"), work)


def retrain(
    chosen: Sequence[tuple[LiveSession, Card]],
    on_done: Callable[[FinalModel], object] = lambda model: None,
    on_error: Callable[[LearnerError], object] | None = None,
) -> Activity:
    """Retrain a card of each response on all rows, unless that has been done, and hand over the finished model."""
    return chosen[0][0].start(_("Retraining on all data"), retraining(chosen), on_done, on_error)


def retraining(chosen: Sequence[tuple[LiveSession, Card]]) -> Callable[[Activity], FinalModel]:
    """The work of retrain(), on the studies as they are now."""
    studies = [session.study for session, _card in chosen]
    for _session, card in chosen:
        card.require_result()

    def work(activity: Activity) -> FinalModel:
        finished = []
        for (session, card), study in zip(chosen, studies, strict=True):
            # The scores may not have caught up with a threshold that was set a moment ago.
            current = rescored(study, card) if is_stale(study, card) else card
            finished.append((study, with_final(session, activity, study, current)))
        return finished_models(finished, lambda call: activity.call(Job(call, Urgency.NOW)))

    return work


def chosen_cards(sessions: Sequence[LiveSession]) -> list[tuple[LiveSession, Card]]:
    """For each response that has a trained model."""
    return [(session, card) for session in sessions if (card := session.chosen)]


def untrained_responses(sessions: Sequence[LiveSession]) -> list[str]:
    return [session.study.dataset.response.name for session in sessions if not session.study.trained]


def describe_chosen(chosen: Sequence[tuple[LiveSession, Card]]) -> str:
    each = (_("{name}: {value}").format(name=s.study.dataset.response.name, value=card.title) for s, card in chosen)
    return "   ·   ".join(each)


def with_fitted(session: LiveSession, activity: Activity, study: Study, card: Card) -> Card:
    """The card with its model of all rows but the test rows. Call it from the activity's thread."""
    if card.fitted is None:
        activity.expect(at_own_pace(fit_seconds(study.problem, card.recipe)))
        job = Job(Call(fit_without_test_rows, study.problem, card.recipe), Urgency.NOW, shares_data=True)
        card = replace(card, fitted=activity.call(job))
        activity.post(partial(session.update_if_current, study, card, fitted=card.fitted))
    return card


def with_final(session: LiveSession, activity: Activity, study: Study, card: Card) -> Card:
    """The card with its model of all rows. Call it from the activity's thread."""
    if card.final is None:
        final: Pipeline | None
        if final_adds_rows(study):
            activity.expect(at_own_pace(fit_seconds(study.problem, card.recipe)))
            final = activity.call(Job(Call(fit_dataset, all_rows(study), card.recipe, study.problem.seed), Urgency.NOW))
        else:
            final = with_fitted(session, activity, study, card).fitted
        card = replace(card, final=final)
        activity.post(partial(session.update_if_current, study, card, final=final))
    return card


def prediction_job(model: FinalModel, rows: NewRows, level: float) -> Job[PredictedTable]:
    return Job(Call(predict, model, rows, job_progress, level), Urgency.NOW, shares_data=True)
