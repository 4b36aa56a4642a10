"""Fitting a model to the logarithm of the response, and bringing its predictions back."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_
from learnerapp.common.invariants import require
from learnerapp.common.parameters import Parameter, Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Dataset

LOG_RESPONSE = Parameter(
    "log_response",
    N_("Fit the log of the response"),
    N_(
        "For a positive response whose errors grow with its size, such as a price or a concentration. Predictions and "
        "scores stay in its own units."
    ),
    "switch",
    False,
)
_LARGEST_LOG = 240.0
"""Far beyond any response. One wild row must not overflow, and so keep all others from being predicted."""


@saved_as("log-response")
@dataclass(frozen=True)
class LogResponse:
    """A prediction is factor * exp(the fitted model's output)."""

    factor: float
    """Duan's smearing estimate. Without it a prediction is a geometric mean, and too low on average."""

    @classmethod
    def learn(cls, residuals: FloatArray) -> Self:
        """From the training rows' logs less the model's outputs."""
        return cls(float(np.exp(residuals.clip(-_LARGEST_LOG, _LARGEST_LOG)).mean()))

    def restore(self, logs: FloatArray) -> FloatArray:
        return np.exp(np.minimum(logs + np.log(self.factor), _LARGEST_LOG))

    def slopes(self, logs: FloatArray, others: FloatArray) -> FloatArray:
        """How much the prediction changes for each unit of log, on average between the two."""
        apart = np.maximum(abs(logs - others), 1e-300)
        return self.restore(np.maximum(logs, others)) * -np.expm1(-apart) / apart

    def check(self) -> None:
        require(0 < self.factor < np.inf, "a factor is absurd")


def fitted_response(dataset: Dataset, settings: Settings) -> FloatArray:
    """What models are fitted to, and predictors are ranked by."""
    if not settings.get(LOG_RESPONSE.id):
        return dataset.y
    if (lowest := float(dataset.y.min())) <= 0:
        raise InputError(
            "response-not-positive",
            "The log of “{name}” cannot be taken, because it goes down to {lowest} and a log needs values above 0. "
            "Turn off “Fit the log of the response”, or add a constant to the column so that every value is above 0.",
            name=dataset.response.name,
            lowest=lowest,
        )
    return np.log(dataset.y)
