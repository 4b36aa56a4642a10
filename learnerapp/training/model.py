"""A finished model: all that prediction needs, and what a reader of its file will want to know."""

from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.messages import Message, message
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.common.version import VERSION
from learnerapp.data.dataset import UNSEEN, Dataset, Variable
from learnerapp.data.fingerprints import fingerprints
from learnerapp.data.table import Kind
from learnerapp.metrics.outcome import Decision
from learnerapp.training.pipeline import Pipeline
from learnerapp.training.recipe import Recipe
from learnerapp.training.study import Card, Study


@dataclass(frozen=True, eq=False)
class Model:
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


def all_rows(study: Study) -> Dataset:
    """Every row with a known response: the dataset, with its test share, and the test file."""
    dataset, extra = study.dataset, study.test_file
    if extra is None:
        return dataset
    if dataset.classes:
        extra = extra.take(np.flatnonzero(extra.y != UNSEEN))
    return replace(
        dataset,
        predictors=tuple(map(_widened, dataset.predictors, extra.x.T)),
        x=np.concatenate([dataset.x, extra.x]),
        y=np.concatenate([dataset.y, extra.y]),
        table_rows=np.concatenate([dataset.table_rows, extra.table_rows]),
    )


def _widened(variable: Variable, more: FloatArray) -> Variable:
    if variable.kind is Kind.CATEGORY:
        return variable
    low, high = np.fmin.reduce(more, initial=variable.low), np.fmax.reduce(more, initial=variable.high)
    return replace(variable, low=float(low), high=float(high))


def finished_model(study: Study, card: Card) -> Model:
    """The model of a card that has been retrained on all rows."""
    assert card.final is not None
    dataset = all_rows(study)
    used = card.final.preparation.used
    return Model(
        card.recipe,
        tuple(dataset.predictors[index] for index in used),
        dataset.response,
        replace(card.final, preparation=card.final.preparation.narrowed()),
        study.decision(card),
        card.scores,
        len(dataset),
        np.unique(fingerprints(np.column_stack([dataset.x[:, used], dataset.y]))),
    )


def privacy_notices(model: Model) -> list[Message]:
    if not model.pipeline.fitted.holds_rows:
        return []
    return [message("holds-rows", "This kind of model contains training rows, so anyone with its file can read them.")]
