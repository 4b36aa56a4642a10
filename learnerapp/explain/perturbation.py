"""Asking a fitted model what it would say of altered rows, within a budget that does not depend on the machine."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, pairwise, takewhile
from typing import Any

import numpy as np

from learnerapp.common.progress import Progress
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.blending.model import Blend
from learnerapp.learn.models.tree.model import Forest
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.neighbor_filling import donor_count
from learnerapp.learn.preprocessing.pca import Projection
from learnerapp.learn.preprocessing.preparation import apply_steps

Varied = Callable[[IntArray, FloatArray], FloatArray]
"""The scores of certain rows, given other values for some of their encoded columns, which ascend."""

_BUDGET = 3e9
_THOROUGH = 10


def affordable_rows(pipeline: Pipeline, training_rows: int, thorough: bool = False) -> int:
    """About how many rows the model scores in a few seconds, judged by its shape so that results repeat."""
    return int(_BUDGET * (_THOROUGH if thorough else 1) / _effort(pipeline, training_rows))


def _effort(pipeline: Pipeline, training_rows: int) -> float:
    """Of scoring one row."""
    fitted, width = pipeline.fitted, max(len(pipeline.preparation.source), len(pipeline.preparation.used))
    if isinstance(fitted, Blend):
        return sum(_effort(member, training_rows) for member in fitted.members)
    compared = training_rows * fitted.holds_rows + donor_count(training_rows, width) * pipeline.preparation.holds_rows
    trees = len(fitted.roots) if isinstance(fitted, Forest) else 0
    return 3000 + 8 * width + 200 * pipeline.classes + compared * (width + 20) / 10 + 10 * trees


def within(value: float, low: int, high: int) -> int:
    return int(min(max(value, low), high))


class EncodedModel:
    """A pipeline for rows that are encoded once and then altered. It numbers only the predictors that it uses.

    Encoding is the filling of gaps and all that happens to each predictor alone, up to the first step that joins
    predictors; mixing is the rest of the preparation.
    """

    def __init__(self, pipeline: Pipeline) -> None:
        whole = pipeline.preparation.narrowed()
        encoding = replace(whole, steps=tuple(takewhile(lambda step: step.by_column, whole.steps)))
        self._pipeline, self._mixing = pipeline, whole.steps[len(encoding.steps) :]
        self._numbers, self._mixed = len(whole.numeric), whole.numeric_width
        self.encode: Callable[[FloatArray], FloatArray] = encoding.transform
        self.outputs = max(pipeline.classes, 1)
        self.owners = encoding.source
        """The predictor of each encoded column."""

    @cached_property
    def columns(self) -> list[IntArray]:
        """Each predictor's encoded columns."""
        return np.split(np.argsort(self.owners, kind="stable"), np.bincount(self.owners).cumsum()[:-1])

    def mix(self, encoded: FloatArray) -> FloatArray:
        if not self._mixing:
            return encoded
        numbers, categories = np.split(encoded, [self._numbers], axis=1)
        return np.hstack([apply_steps(self._mixing, numbers.copy()), categories])

    def before_mixing(self, coefficients: FloatArray, intercepts: FloatArray) -> dict[str, Any]:
        """Those of the same linear model of components, for encoded rows."""
        (step,) = self._mixing
        assert isinstance(step, Projection)
        slopes = step.components @ coefficients[: self._mixed]
        return {
            "coefficients": np.vstack([slopes, coefficients[self._mixed :]]),
            "intercepts": intercepts - step.mean @ slopes,
        }

    def score(self, encoded: FloatArray) -> FloatArray:
        return self._pipeline.all_classes(self._pipeline.fitted.score(self.mix(encoded)))

    def varied(self, encoded: FloatArray) -> Varied:
        x = self.mix(encoded)
        varied, shift = self._pipeline.fitted.varied(x), self._mixed - self._numbers

        def scores(columns: IntArray, values: FloatArray) -> FloatArray:
            count, altered = columns.searchsorted(self._numbers) if self._mixing else 0, columns + shift
            if count:
                numbers = self._mixed_again(encoded, x, columns[:count], values[:, :count])
                altered, values = np.r_[: self._mixed, altered[count:]], np.hstack([numbers, values[:, count:]])
            return self._pipeline.all_classes(varied(altered, values))

        return scores

    def _mixed_again(self, encoded: FloatArray, mixed: FloatArray, columns: IntArray, values: FloatArray) -> FloatArray:
        if isinstance(step := self._mixing[0], Projection) and len(self._mixing) == 1:
            return mixed[:, : self._mixed] + (values - encoded[:, columns]) @ step.components[columns]
        numbers = encoded[:, : self._numbers].copy()
        numbers[:, columns] = values
        return apply_steps(self._mixing, numbers)


class _EncodedBlend(EncodedModel):
    """Its members' encoded columns stand side by side, so that no member prepares an altered row anew."""

    def __init__(self, pipeline: Pipeline, blend: Blend) -> None:
        super().__init__(pipeline)
        self._blend, self._members = blend, [EncodedModel(member) for member in blend.members]
        used = [member.preparation.used for member in blend.members]
        unused = np.setdiff1d(self.owners, np.concatenate(used))
        owners = [*(own[member.owners] for own, member in zip(used, self._members, strict=True)), unused]
        self._spans = [slice(*ends) for ends in pairwise([0, *accumulate(map(len, owners[:-1]))])]
        self.owners = np.concatenate(owners)
        self.encode = lambda x: np.hstack(
            [
                *(member.encode(x.take(own, axis=1)) for own, member in zip(used, self._members, strict=True)),
                x[:, unused],
            ]
        )

    def score(self, encoded: FloatArray) -> FloatArray:
        return self._blend.mixing.apply(
            [member.score(encoded[:, span]) for member, span in zip(self._members, self._spans, strict=True)]
        )

    def varied(self, encoded: FloatArray) -> Varied:
        parts = [np.ascontiguousarray(encoded[:, span]) for span in self._spans]
        varied = [member.varied(x) for member, x in zip(self._members, parts, strict=True)]
        usual = list(map(unaltered, varied, parts, self._members))

        starts = [0, *(span.stop for span in self._spans)]

        def scores(columns: IntArray, values: FloatArray) -> FloatArray:
            each = usual.copy()
            for index, (first, end) in enumerate(pairwise(columns.searchsorted(starts))):
                if first < end:
                    each[index] = varied[index](columns[first:end] - starts[index], values[:, first:end])
            return self._blend.mixing.apply(each)

        return scores


def encoded_model(pipeline: Pipeline) -> EncodedModel:
    return _EncodedBlend(pipeline, pipeline.fitted) if isinstance(pipeline.fitted, Blend) else EncodedModel(pipeline)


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
    return varied(model.columns[0], encoded[:, model.columns[0]])
