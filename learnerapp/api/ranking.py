"""Feature ranking in one call."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from learnerapp.api.inputs import Data, Steps, announce, as_table, choose_columns, require_one_response, tidied
from learnerapp.data.assembly import make_problem
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.learn.ranking import catalogue
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.catalogue import DEFAULT_METHOD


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
    **options: Any,
) -> pd.Series:
    """The predictors' scores, indexed by column and best first.

    Parameters
    ----------
    frame : a pandas DataFrame, or the path of a table file
    response : the column to predict; by default the last usable one
    method : "relieff", "mrmr", "nca", "chi2", "ftest", "anova" or "kruskal"
    task : "classification" or "regression"; by default the one that suits the response
    predictors : the columns to learn from; by default all but identifiers and empty ones
    exclude : columns to leave out
    seed : fixes all that is random
    steps : a list of steps to do first, or the path of a JSON file that holds one
    **options : the method's settings
    """
    table = tidied(as_table(frame), steps, frame).table
    setup, left_out = choose_columns(table, response, task, predictors, exclude)
    require_one_response(setup)
    problem = make_problem(table, replace(setup, scheme=Scheme(Method.RESUBSTITUTION)))
    ranking = catalogue.rank(problem.dataset, method, options, seed)
    announce((*table.notices, *left_out, *problem.notices, *ranking.notices))
    labels = {str(label): label for label in frame.columns} if isinstance(frame, pd.DataFrame) else {}
    return as_series(ranking, [labels.get(name, name) for name in problem.dataset.names])


def as_series(ranking: Ranking, names: Sequence[object]) -> pd.Series:
    return pd.Series(ranking.scores, index=names, name=ranking.method).iloc[ranking.order]
