"""What scikit-learn's tools hand to an estimator, as the core's records."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import validate_data

from learnerapp.common.errors import InputError, LearnerError
from learnerapp.common.tasks import Task
from learnerapp.data.assembly import make_problem
from learnerapp.data.checks.roles import suggest_task
from learnerapp.data.io.frames import from_frame
from learnerapp.data.problem import Problem, Setup
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.data.table import Table


@contextmanager
def as_value_errors() -> Iterator[None]:
    """scikit-learn's tools expect them of bad input."""
    try:
        yield
    except LearnerError as error:
        raise ValueError(str(error)) from error


def checked_frame(estimator: BaseEstimator, X: Any, y: Any = "no_validation", fitting: bool = True) -> pd.DataFrame:
    """Fitting notes the columns' number and names on the estimator, and any later call must have the same."""
    if not isinstance(X, pd.DataFrame):
        # As one array, a list's numbers and gaps would turn into text beside its labels.
        kept = object if isinstance(X, list | tuple) else None
        X = pd.DataFrame(check_array(X, dtype=kept, ensure_all_finite="allow-nan", ensure_min_samples=1 + fitting))
    validate_data(estimator, X, y, reset=fitting, skip_check_array=True)
    return X


def table_of(frame: pd.DataFrame, y: Any) -> Table:
    """With the response last. Rows are paired by position, whatever the indices say."""
    response = pd.DataFrame(y if isinstance(y, pd.Series | pd.DataFrame) else np.asarray(y)).reset_index(drop=True)
    if response.shape[1] != 1:
        raise InputError("several-responses", "The response must be one column, not {count}.", count=response.shape[1])
    return from_frame(pd.concat([frame.reset_index(drop=True), response.set_axis(["y"], axis=1)], axis=1))


def problem_of(table: Table, task: Task | None) -> Problem:
    """Every other column is a predictor of the last, and no row is held out."""
    task = task or suggest_task(table.columns[-1])
    problem = make_problem(table, Setup(table.names[-1], task, table.names[:-1], Scheme(Method.RESUBSTITUTION)))
    return replace(problem, notices=table.notices + problem.notices)


def seed_of(random_state: Any) -> int:
    """A whole number is the seed itself, as in the app. None and a RandomState give another seed each time."""
    generator = check_random_state(random_state)
    return int(random_state if isinstance(random_state, Integral) else generator.randint(2**31 - 1))
