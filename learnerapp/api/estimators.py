"""Every preset as a scikit-learn estimator."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from learnerapp.api.inputs import new_rows
from learnerapp.api.sklearn_inputs import as_value_errors, checked_frame, problem_of, seed_of, table_of
from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray
from learnerapp.data.doubts import require_answers
from learnerapp.data.matching import align
from learnerapp.data.steps.replay import Needs, Replay
from learnerapp.learn.fitting import fit_dataset
from learnerapp.learn.models.catalogue import BASELINE, find_group
from learnerapp.learn.recipe import Recipe, default_recipe


class _PresetEstimator(BaseEstimator):
    _task: ClassVar[Task]

    def __init__(
        self,
        model: str = "auto",
        settings: Mapping[str, Any] | None = None,
        *,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.model = model
        self.settings = settings
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Learn the preparation and the model, in this process. Bad input raises ValueError.

        Parameters
        ----------
        X : an array or a DataFrame, which may hold text, dates and gaps
        y : the response of each row
        """
        frame = checked_frame(self, X, y)
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(frame, y)
        with as_value_errors():
            recipe, table = self._recipe(), table_of(frame, self._coded(y))
            require_answers(tuple(doubt for doubt in table.doubts if not doubt.chosen))
            problem = problem_of(table, self._task)
            dataset = problem.dataset
            self.pipeline_ = fit_dataset(dataset, recipe.checked(len(dataset.classes)), seed_of(self.random_state))
        self._needs = Needs(Replay(conventions=table.conventions), dataset.predictors, (dataset.response,))
        self.notices_ = [str(notice) for notice in (*problem.notices, *self.pipeline_.fitted.notices)]
        return self

    def _coded(self, y: np.ndarray) -> np.ndarray:
        return y.astype(np.float64)

    def _recipe(self) -> Recipe:
        with as_value_errors():
            # This refuses a blend of nothing.
            find_group(self._task, self.model)
            return default_recipe(self._task, self.model).with_settings(dict(self.settings or {}))

    def _scores(self, X: Any) -> FloatArray:
        check_is_fitted(self, "pipeline_")
        needs = self._needs
        frame = checked_frame(self, X, fitting=False).set_axis([each.name for each in needs.predictors], axis=1)
        with as_value_errors():
            return self.pipeline_.score(align(new_rows(frame, needs).table, needs.predictors, needs.responses[0]).x)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def _has_probabilities(estimator: "Classifier") -> bool:
    if hasattr(estimator, "pipeline_"):
        return estimator.pipeline_.probabilities
    try:
        return estimator._recipe().probabilities
    except (ValueError, TypeError):
        # It is for fit() to say what is wrong.
        return False


class Classifier(ClassifierMixin, _PresetEstimator):
    """A classification preset with its preparation, as the app would train it on the same rows.

    Parameters
    ----------
    model : a preset's id, such as "auto" or "medium-gaussian-svm"
    settings : its hyperparameters and preparation options, such as {"box": 10, "pca": "variance"}
    random_state : the seed, a RandomState or None

    Attributes
    ----------
    classes_ : the labels, in the order of the scores
    notices_ : sentences on what was done to the data, and what to beware of
    """

    _task = Task.CLASSIFICATION

    def predict(self, X: Any) -> np.ndarray:
        """The class with the highest score.

        Parameters
        ----------
        X : rows with the columns that fit() was given
        """
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    @available_if(_has_probabilities)
    def predict_proba(self, X: Any) -> FloatArray:
        """Rows by classes. Only a model whose scores are probabilities has it.

        Parameters
        ----------
        X : rows with the columns that fit() was given
        """
        return self._scores(X)

    @available_if(lambda estimator: not _has_probabilities(estimator))
    def decision_function(self, X: Any) -> FloatArray:
        """Scores that are not probabilities: rows by classes, or for two classes one that is positive for the second.

        Parameters
        ----------
        X : rows with the columns that fit() was given
        """
        scores = self._scores(X)
        return (scores[:, 1] - scores[:, 0]) / 2 if len(self.classes_) == 2 else scores

    def _coded(self, y: np.ndarray) -> np.ndarray:
        """As numbers, so that no label is trimmed, merged or taken for a gap."""
        if pd.isna(y).any():
            raise ValueError("Input y contains NaN.")
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) == 1:
            raise ValueError(f"y holds one class only: {self.classes_[0]}.")
        return codes

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = self.model == BASELINE
        return tags


class Regressor(RegressorMixin, _PresetEstimator):
    """A regression preset with its preparation, as the app would train it on the same rows.

    Parameters
    ----------
    model : a preset's id, such as "auto" or "random-forest"
    settings : its hyperparameters and preparation options, such as {"log_response": True}
    random_state : the seed, a RandomState or None

    Attributes
    ----------
    notices_ : sentences on what was done to the data, and what to beware of
    """

    _task = Task.REGRESSION

    def predict(self, X: Any) -> FloatArray:
        """The response, in its own units.

        Parameters
        ----------
        X : rows with the columns that fit() was given
        """
        return self._scores(X)[:, 0]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = self.model == BASELINE
        return tags
