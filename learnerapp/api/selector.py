"""The app's feature ranking as a scikit-learn selector."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_array, check_consistent_length
from sklearn.utils.validation import check_is_fitted, validate_data

from learnerapp.common.errors import InputError, LearnerError
from learnerapp.common.messages import listing
from learnerapp.common.tasks import Task
from learnerapp.common.types import BoolArray
from learnerapp.data.assembly import make_problem
from learnerapp.data.checks.roles import suggest_task
from learnerapp.data.io.frames import from_frame
from learnerapp.data.problem import Problem, Setup
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.learn.ranking.catalogue import DEFAULT_METHOD, rank


class FeatureRanker(SelectorMixin, BaseEstimator):
    """Keeps the best predictors of an array or a DataFrame, which may hold text, dates and gaps.

    Parameters
    ----------
    method : "relieff", "mrmr", "nca", "forest", "lasso", "chi2", "ftest", "anova" or "kruskal"
    n_features_to_select : how many to keep; all of them, if there are fewer
    options : the method's settings, such as {"neighbors": 20}
    task : "classification" or "regression"; by default it is inferred from y, as the app does
    random_state : the seed, a whole number

    Attributes
    ----------
    scores_ : each predictor's score
    ranking_ : each predictor's place, 1 being the best
    task_ : the task that was given or inferred
    notices_ : sentences on what was done to the data, and what to beware of
    """

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        n_features_to_select: int = 10,
        *,
        options: Mapping[str, Any] | None = None,
        task: str | None = None,
        random_state: int = 0,
    ) -> None:
        self.method = method
        self.n_features_to_select = n_features_to_select
        self.options = options
        self.task = task
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Rank the predictors. Bad input raises ValueError, as scikit-learn's tools expect.

        Parameters
        ----------
        X : an array or a DataFrame, with a column for each predictor
        y : the response of each row
        """
        if not isinstance(X, pd.DataFrame):
            X = pd.DataFrame(check_array(X, dtype=None, ensure_all_finite="allow-nan", ensure_min_samples=2))
        validate_data(self, X, y, skip_check_array=True)
        check_consistent_length(X, y)
        try:
            self._check_parameters()
            problem = self._problem(X, y)
            ranking = rank(problem.dataset, self.method, self.options or {}, self.random_state)
        except LearnerError as error:
            raise ValueError(str(error)) from error
        self.scores_ = ranking.scores
        self.ranking_ = np.argsort(ranking.order) + 1
        self.task_ = problem.dataset.task.value
        self.notices_ = [str(notice) for notice in (*problem.notices, *ranking.notices)]
        return self

    def transform(self, X: Any) -> Any:
        """The kept columns. A DataFrame stays one, as no array can hold its mixture of types.

        Parameters
        ----------
        X : rows with the columns that fit() was given
        """
        if not isinstance(X, pd.DataFrame):
            return super().transform(X)
        kept = self.get_support()
        return validate_data(self, X, reset=False, skip_check_array=True).loc[:, kept]

    def _check_parameters(self) -> None:
        for name, least in (("n_features_to_select", 1), ("random_state", 0)):
            value = getattr(self, name)
            if not isinstance(value, Integral) or int(value) < least:
                raise InputError(
                    "bad-count",
                    "{setting} must be a whole number of at least {least}, not “{value}”.",
                    setting=name,
                    least=least,
                    value=str(value),
                )
        if self.task not in (None, *Task):
            raise InputError(
                "unknown-task",
                "There is no task named “{name}”. Choose from: {choices}.",
                name=str(self.task),
                choices=listing(Task),
            )

    def _problem(self, frame: pd.DataFrame, y: Any) -> Problem:
        # Rows are paired by position, whatever the indices say.
        response = pd.DataFrame(y if isinstance(y, pd.Series | pd.DataFrame) else np.asarray(y)).reset_index(drop=True)
        if response.shape[1] != 1:
            raise InputError(
                "several-responses", "The response must be one column, not {count}.", count=response.shape[1]
            )
        table = from_frame(pd.concat([frame.reset_index(drop=True), response.set_axis(["y"], axis=1)], axis=1))
        task = Task(self.task) if self.task else suggest_task(table.columns[-1])
        problem = make_problem(table, Setup(table.names[-1], task, table.names[:-1], Scheme(Method.RESUBSTITUTION)))
        return replace(problem, notices=table.notices + problem.notices)

    def _get_support_mask(self) -> BoolArray:
        check_is_fitted(self)
        return self.ranking_ <= self.n_features_to_select

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
