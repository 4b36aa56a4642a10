"""The two kinds of problem."""

from enum import StrEnum


class Task(StrEnum):
    CLASSIFICATION = "classification"
    REGRESSION = "regression"


BOTH_TASKS = (Task.CLASSIFICATION, Task.REGRESSION)
