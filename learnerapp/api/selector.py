"""The app's feature ranking as a scikit-learn selector."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_consistent_length
from sklearn.utils.validation import check_is_fitted, validate_data

from learnerapp.api.sklearn_inputs import as_value_errors, checked_frame, problem_of, seed_of, table_of
from learnerapp.common.errors import InputError
from learnerapp.common.messages import listing
from learnerapp.common.tasks import Task
from learnerapp.common.types import BoolArray
from learnerapp.learn.ranking.catalogue import DEFAULT_METHOD, rank


class FeatureRanker(SelectorMixin, BaseEstimator):
    """Keeps the best predictors of an array or a DataFrame, which may hold text, dates and gaps.

    Parameters
    ----------
    method : "relieff", "mrmr", "nca", "forest", "lasso", "chi2", "ftest", "anova" or "kruskal"
    n_features_to_select : how many to keep; all of them, if there are fewer
    options : the method's settings, such as {"neighbors": 20}
    task : "classification" or "regression"; by default it is inferred from y, as the app does
    random_state : the seed, a RandomState or None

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
        random_state: int | np.random.RandomState | None = 0,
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
        frame = checked_frame(self, X, y)
        check_consistent_length(frame, y)
        with as_value_errors():
            self._check_parameters()
            problem = problem_of(table_of(frame, y), Task(self.task) if self.task else None)
            ranking = rank(problem.dataset, self.method, self.options or {}, seed_of(self.random_state))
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
        chosen = validate_data(self, X, reset=False, skip_check_array=True).loc[:, kept]
        # Names that fit() did not see give way to those of get_feature_names_out().
        is_named = all(isinstance(name, str) for name in X.columns)
        return chosen.set_axis(self.get_feature_names_out(), axis=1) if is_named else chosen

    def _check_parameters(self) -> None:
        if not isinstance(self.n_features_to_select, Integral) or self.n_features_to_select < 1:
            raise InputError(
                "bad-count",
                "{setting} must be a whole number of at least {least}, not “{value}”.",
                setting="n_features_to_select",
                least=1,
                value=str(self.n_features_to_select),
            )
        if self.task not in (None, *Task):
            raise InputError(
                "unknown-task",
                "There is no task named “{name}”. Choose from: {choices}.",
                name=str(self.task),
                choices=listing(Task),
            )

    def _get_support_mask(self) -> BoolArray:
        check_is_fitted(self)
        return self.ranking_ <= self.n_features_to_select

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
