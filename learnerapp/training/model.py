"""A finished model: all that prediction needs, and what a reader of its file will want to know."""

from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.types import FloatArray, IntArray
from learnerapp.common.version import VERSION
from learnerapp.data.dataset import UNSEEN, Dataset, Variable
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
        x=np.concatenate([dataset.x, extra.x]),
        y=np.concatenate([dataset.y, extra.y]),
        table_rows=np.concatenate([dataset.table_rows, extra.table_rows]),
    )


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
        np.unique(fingerprints(dataset.x[:, used], dataset.y)),
    )


def fingerprints(x: FloatArray, y: FloatArray) -> IntArray:
    """A hash of each row that survives a trip through a text file."""
    hashes = np.zeros(len(y), dtype=np.uint64)
    for column in (*x.T, y):
        with np.errstate(over="ignore"):
            bits = np.nan_to_num(column + 0.0, nan=-np.pi).astype(np.float32).view(np.uint32)
        hashes = (hashes ^ (hashes >> np.uint64(29)) ^ bits) * np.uint64(0x9E3779B97F4A7C15)
    return hashes.view(np.int64)
