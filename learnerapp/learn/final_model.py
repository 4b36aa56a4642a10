"""A finished model: all that prediction needs, and what a reader of its file will want to know."""

from dataclasses import dataclass

from learnerapp.common.messages import Message, message
from learnerapp.common.records import saved_as
from learnerapp.common.types import IntArray
from learnerapp.common.version import VERSION
from learnerapp.data.dataset import Variable
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.recipe import Recipe


@saved_as("Model")
@dataclass(frozen=True, eq=False)
class FinalModel:
    recipe: Recipe
    predictors: tuple[Variable, ...]
    """Those that it uses, and so the columns that a new table needs."""
    response: Variable
    pipeline: Pipeline
    decision: Decision
    validation: dict[str, float]
    """By metric id; corrected, for a tuned model."""
    rows: int
    fingerprints: IntArray
    """One for each distinct training row, so that scoring those rows again is not mistaken for a test."""
    version: str = VERSION


def privacy_notices(model: FinalModel) -> list[Message]:
    if model.pipeline.preparation.holds_rows:
        return [
            message(
                "holds-rows", "This model keeps training rows to fill gaps from, so anyone with its file can read them."
            )
        ]
    if not model.pipeline.fitted.holds_rows:
        return []
    return [message("holds-rows", "This kind of model contains training rows, so anyone with its file can read them.")]
