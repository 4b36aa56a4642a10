"""Ranking the session's predictors. The test rows take no part."""

from dataclasses import replace
from functools import partial

from learnerapp.common.parameters import Settings, complete
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Job, Urgency
from learnerapp.ranking.base import Ranking
from learnerapp.ranking.catalogue import find_ranker
from learnerapp.session.session import Session
from learnerapp.training.shapes import ranking_shape
from learnerapp.training.study import Study
from learnerapp.training.validation import rank_without_test_rows


def known_ranking(study: Study, method: str, settings: Settings) -> Ranking | None:
    return next((known for known in study.rankings if (known.method, known.settings) == (method, settings)), None)


def ranking_seconds(study: Study, method: str, settings: Settings) -> float:
    if known_ranking(study, method, settings):
        return 0.0
    return find_ranker(study.task, method).seconds(
        ranking_shape(study.problem, len(study.problem.split.rows)), settings
    )


def ranked(session: Session, activity: Activity, study: Study, method: str, settings: Settings) -> Ranking:
    """The ranking, which the session then keeps. Call it from the activity's thread."""
    settings = complete(find_ranker(study.task, method).parameters, settings)
    if known := known_ranking(study, method, settings):
        return known
    activity.expect(ranking_seconds(study, method, settings))
    ranking: Ranking = activity.call(Job(rank_without_test_rows, (method, settings), study.problem, Urgency.NOW))
    activity.post(partial(_keep, session, study, ranking))
    return ranking


def _keep(session: Session, basis: Study, ranking: Ranking) -> None:
    study = session.study
    if study.posed is basis.posed:
        others = tuple(other for other in study.rankings if other.method != ranking.method)
        session.update(replace(study, rankings=(*others, ranking)))
