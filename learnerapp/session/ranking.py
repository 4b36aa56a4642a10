"""Ranking the session's predictors. The test rows take no part."""

from dataclasses import replace
from functools import partial

from learnerapp.common.parameters import Settings, complete
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Call, Job, Urgency, job_progress
from learnerapp.jobs.pace import at_own_pace
from learnerapp.learn.factors import ranker_seconds
from learnerapp.learn.forecasts import ranking_shape
from learnerapp.learn.preprocessing.screening import corrections_of
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.catalogue import find_ranker
from learnerapp.learn.validation import rank_without_test_rows
from learnerapp.session.session import LiveSession
from learnerapp.study.rankings import known_ranking
from learnerapp.study.study import Study


def ranking_seconds(study: Study, method: str, settings: Settings) -> float:
    if known_ranking(study, method, settings):
        return 0.0
    shape = ranking_shape(study.problem, len(study.problem.split.rows))
    return at_own_pace(ranker_seconds(study.task, find_ranker(study.task, method), shape, settings))


def ranked(session: LiveSession, activity: Activity, study: Study, method: str, settings: Settings) -> Ranking:
    """The ranking, which the session then keeps. Call it from the activity's thread."""
    settings = complete(find_ranker(study.task, method).parameters, settings)
    if known := known_ranking(study, method, settings):
        return known
    activity.expect(ranking_seconds(study, method, settings))
    corrections, cores = corrections_of(study.defaults.settings), activity.executor.workers
    call = Call(rank_without_test_rows, study.problem, method, settings, corrections, job_progress, cores)
    ranking = activity.call(Job(call, Urgency.NOW, shares_data=True))
    activity.post(partial(_keep, session, study, ranking))
    return ranking


def _keep(session: LiveSession, basis: Study, ranking: Ranking) -> None:
    study = session.study
    if study.problem_or_none is basis.problem_or_none:
        others = tuple(other for other in study.rankings if other.method != ranking.method)
        session.update(replace(study, rankings=(*others, ranking)))
