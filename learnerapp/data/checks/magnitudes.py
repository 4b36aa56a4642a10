"""Refusing numbers whose squares and products a computer cannot hold, before they turn into wrong scores."""

from learnerapp.common.errors import InputError
from learnerapp.data.dataset import Dataset

_LARGEST = 1e70
"""The spread of squared errors, and of products of predictors, takes fourth powers."""


def check_magnitudes(dataset: Dataset) -> None:
    for variable in (*dataset.predictors, dataset.response):
        largest = max(variable.low, variable.high, key=abs)
        if abs(largest) > _LARGEST or 0 < variable.high - variable.low < 1 / _LARGEST:
            raise InputError(
                "extreme-values",
                "The numbers in “{column}”, such as {value}, are too large or too small to compute with. Change their "
                "unit or take their logarithm, so that they lie between {least} and {most} in size.",
                column=variable.name,
                value=largest,
                least=1 / _LARGEST,
                most=_LARGEST,
            )
