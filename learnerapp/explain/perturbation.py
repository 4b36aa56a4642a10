"""Asking a fitted model what it would say of altered rows, within a budget that does not depend on the machine."""

from dataclasses import replace

import numpy as np

from learnerapp.common.progress import Progress
from learnerapp.common.types import FloatArray
from learnerapp.learn.models.base import Varied
from learnerapp.learn.pipeline import Pipeline

_BUDGET = 3e9
_THOROUGH = 10


def affordable_rows(pipeline: Pipeline, training_rows: int, thorough: bool = False) -> int:
    """About how many rows the model scores in a few seconds, judged by its shape so that results repeat."""
    width = max(len(pipeline.preparation.source), len(pipeline.preparation.used))
    comparisons = training_rows * (width + 20) / 10 if pipeline.fitted.holds_rows else 0
    return int(_BUDGET * (_THOROUGH if thorough else 1) / (3000 + 8 * width + 200 * pipeline.classes + comparisons))


def within(value: float, low: int, high: int) -> int:
    return int(min(max(value, low), high))


class EncodedModel:
    """A pipeline for rows that are encoded once and then altered. It numbers only the predictors that it uses."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._preparation = pipeline, pipeline.preparation.narrowed()
        self.owners = replace(self._preparation, components=None).source
        """The predictor of each encoded column."""
        _predictors, starts, widths = np.unique(self.owners, return_index=True, return_counts=True)
        self.columns = list(map(slice, starts.tolist(), (starts + widths).tolist()))
        """Each predictor's encoded columns."""
        self.encode, self.project = self._preparation.encode, self._preparation.project

    def score(self, encoded: FloatArray) -> FloatArray:
        return self._pipeline.all_classes(self._pipeline.fitted.score(self.project(encoded)))

    def varied(self, encoded: FloatArray) -> Varied:
        """Its columns are those of one predictor."""
        x, components = self.project(encoded), self._preparation.components
        varied = self._pipeline.fitted.varied(x)

        def scores(columns: slice, values: FloatArray) -> FloatArray:
            if components is not None:
                numbers, kept = components.shape
                if columns.start < numbers:
                    columns, values = slice(kept), x[:, :kept] + (values - encoded[:, columns]) @ components[columns]
                else:
                    columns = slice(columns.start - numbers + kept, columns.stop - numbers + kept)
            return self._pipeline.all_classes(varied(columns, values))

        return scores


def influence(model: EncodedModel, x: FloatArray, others: FloatArray, seed: int, progress: Progress) -> FloatArray:
    """For each predictor, how far the scores move when it alone changes between a row's value and another row's."""
    # The rest are blends of the two rows, from all of one to all of the other: a model that is sure of both rows
    # would show nothing at the ends.
    own = np.random.default_rng(seed).random(x.shape) < (np.arange(len(x))[:, None] + 0.5) / len(x)
    rows, traded = model.encode(np.where(own, x, others)), model.encode(np.where(own, others, x))
    varied = model.varied(rows)
    usual = unaltered(varied, rows, model)
    moves = np.zeros(x.shape[1])
    for predictor, columns in enumerate(model.columns):
        moves[predictor] = np.abs(varied(columns, traded[:, columns]) - usual).mean()
        progress((predictor + 1) / len(moves))
    return moves


def unaltered(varied: Varied, encoded: FloatArray, model: EncodedModel) -> FloatArray:
    """The usual scores, rounded exactly as altered ones are, so that a change of nothing measures 0."""
    return varied(model.columns[0], encoded[:, model.columns[0]].copy())
