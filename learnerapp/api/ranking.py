"""Feature ranking in one call."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from learnerapp.api.inputs import (
    Data,
    Steps,
    announce,
    as_names,
    as_source,
    choose_columns,
    require_one_response,
)
from learnerapp.common.limits import usable_cores
from learnerapp.common.threads import using_threads
from learnerapp.data.checks.roles import Roles
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.data.table import Table
from learnerapp.learn.ranking import catalogue
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.catalogue import DEFAULT_METHOD
from learnerapp.study.new import examined_studies


def rank(
    frame: Data,
    response: object = None,
    method: str = DEFAULT_METHOD,
    *,
    task: str | None = None,
    predictors: Iterable[object] | None = None,
    exclude: Iterable[object] = (),
    seed: int = 0,
    steps: Steps = None,
    answers: Mapping[str, str] | None = None,
    **options: Any,
) -> pd.Series:
    """The predictors' scores, indexed by column and best first.

    Parameters
    ----------
    frame : a pandas DataFrame, or the path of a table file
    response : the column to predict; by default the last usable one
    method : "relieff", "mrmr", "nca", "forest", "lasso", "chi2", "ftest", "anova" or "kruskal"
    task : "classification" or "regression"; by default the one that suits the response
    predictors : the columns to learn from; by default all but identifiers and empty ones
    exclude : columns to leave out
    seed : fixes all that is random
    steps : a list of steps to do first, or the path of a JSON file that holds one
    answers : by id, the answers to questions about the table; "off" turns a repair off
    **options : the method's settings
    """

    def choose(table: Table) -> Roles:
        return replace(choose_columns(table, response, task, predictors, exclude), scheme=Scheme(Method.RESUBSTITUTION))

    predictors, exclude = None if predictors is None else as_names(predictors), as_names(exclude)
    study = examined_studies(as_source(frame, steps, answers).examine(choose))[0]
    require_one_response(study.setup)
    problem = study.problem
    with using_threads(usable_cores()):
        ranking = catalogue.rank(problem.dataset, method, options, seed)
    announce((*study.notices, *ranking.notices))
    labels = {str(label): label for label in frame.columns} if isinstance(frame, pd.DataFrame) else {}
    return as_series(ranking, [labels.get(name, name) for name in problem.dataset.names])


def as_series(ranking: Ranking, names: Sequence[object]) -> pd.Series:
    return pd.Series(ranking.scores, index=names, name=ranking.method).iloc[ranking.order]
