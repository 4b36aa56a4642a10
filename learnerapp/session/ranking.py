"""Ranking the session's predictors. The test rows take no part."""

from dataclasses import replace

from learnerapp.common.i18n import _
from learnerapp.common.parameters import Settings, complete
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Job, Urgency
from learnerapp.ranking.base import Ranking
from learnerapp.ranking.catalogue import find_ranker
from learnerapp.session.session import Session
from learnerapp.training.validation import rank_without_test_rows


def rank_predictors(session: Session, method: str, settings: Settings) -> Activity:
    problem = session.study.problem
    settings = complete(find_ranker(session.study.task, method).parameters, settings)
    job = Job(rank_without_test_rows, (method, settings), problem, Urgency.NOW)

    def store(ranking: Ranking) -> None:
        study = session.study
        if study.posed is problem:
            others = tuple(other for other in study.rankings if other.method != method)
            session.update(replace(study, rankings=(*others, ranking)))

    return session.start(_("Ranking predictors"), lambda activity: activity.call(job), store)
