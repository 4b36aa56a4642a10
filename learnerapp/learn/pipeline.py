"""A preparation and the model fitted after it. Validation, testing and prediction all score through it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import FitError
from learnerapp.common.parameters import Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.models.base import Fitted
from learnerapp.learn.preprocessing.log_response import LogResponse
from learnerapp.learn.preprocessing.preparation import Preparation

_BLOCK_CELLS = 4_000_000

Span = tuple[float, float]
"""The least and the greatest value of a setting, over folds or predictors."""


@saved_as("Pipeline")
@dataclass(frozen=True, eq=False)
class Pipeline:
    preparation: Preparation
    fitted: Fitted
    hyperparameters: Settings
    """As they were used, with automatic values worked out."""
    classes: int
    """Of the response; 0 for regression."""
    seen: IntArray
    """The classes that training saw, which are the fitted model's outputs."""
    probabilities: bool
    log_response: LogResponse | None = None
    """Where the model was fitted to the log of the response."""

    def score(self, x: FloatArray) -> FloatArray:
        """Rows, coded as in Dataset.x, by classes; for regression, one column of predictions."""
        return score_together([self], x)[0]

    def automatic_values(self, settings: Settings) -> dict[str, Span]:
        """What became of those of a recipe's settings that are automatic.

        One that the fit chose anew for each column is also given for each source, as "id:source".
        """
        used = {id: value for id, value in self.hyperparameters.items() if settings[id] is None}
        used = {id: self.fitted.chosen.get(id) if value is None else value for id, value in used.items()}
        for id, values in self.fitted.chosen.items():
            if isinstance(values, np.ndarray) and np.ptp(values):
                source = self.preparation.source
                used |= {f"{id}:{own}": values[source == own] for own in np.unique(source).tolist()}
        return {id: (float(np.min(value)), float(np.max(value))) for id, value in used.items() if value is not None}

    def all_classes(self, scores: FloatArray) -> FloatArray:
        """The fitted model's scores, checked: in the response's own units, or with a column for every class."""
        if not np.isfinite(scores).all():
            raise FitError(
                "not-finite", "The model's scores overflowed. Look for extreme values in the data, or use scaling."
            )
        if self.log_response:
            return self.log_response.restore(scores)
        # A negated loss of 0 would be shown as -0.
        scores += 0.0
        if len(self.seen) == self.classes:
            return scores
        widened = np.zeros((len(scores), self.classes))
        if not self.probabilities:
            widened += scores.min(axis=1, keepdims=True) - 1
        widened[:, self.seen] = scores
        return widened


def score_together(pipelines: Sequence[Pipeline], x: FloatArray) -> list[FloatArray]:
    """The scores of pipelines that were fitted as one batch, which share the work of scoring too."""
    preparation = pipelines[0].preparation
    fitted = [pipeline.fitted for pipeline in pipelines]
    kinds = {type(model) for model in fitted}
    score_batch = kinds.pop().score_batch if len(kinds) == 1 else Fitted.score_batch
    step = max(1, _BLOCK_CELLS // len(preparation.source))
    blocks = [score_batch(fitted, preparation.transform(x[start : start + step])) for start in range(0, len(x), step)]
    return [
        pipeline.all_classes(np.concatenate(parts, dtype=np.float64))
        for pipeline, parts in zip(pipelines, zip(*blocks, strict=True), strict=True)
    ]
