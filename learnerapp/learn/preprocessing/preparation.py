"""What was learned about the predictors from a model's training rows, and how it is applied to any rows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from learnerapp.common.invariants import require, require_indices
from learnerapp.common.parameters import Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import Dataset, Variable
from learnerapp.data.table import Kind
from learnerapp.learn.preprocessing.base import LinearForm, Transform
from learnerapp.learn.preprocessing.discretization import Discretization
from learnerapp.learn.preprocessing.encoding import Encoding, learn_encoding
from learnerapp.learn.preprocessing.imputation import Imputation
from learnerapp.learn.preprocessing.pca import Projection
from learnerapp.learn.preprocessing.scaling import Scaling

TRANSFORMS: tuple[type[Transform], ...] = (Imputation, Discretization, Scaling, Projection)
"""In the order in which they are learned and applied."""


@saved_as("preparation")
@dataclass(frozen=True, eq=False)
class Preparation:
    """Its output is what the steps make of the numeric predictors, and then each encoding's columns."""

    numeric: IntArray
    steps: tuple[Transform, ...]
    encodings: tuple[Encoding, ...]

    @property
    def used(self) -> IntArray:
        """The predictors that it reads, ascending."""
        return np.sort(np.append(self.numeric, [e.predictor for e in self.encodings]).astype(np.int64))

    @property
    def numeric_width(self) -> int:
        return reduce(lambda width, step: step.width(width), self.steps, len(self.numeric))

    @property
    def mixed(self) -> bool:
        """Whether a numeric column of the output depends on several predictors."""
        return not all(step.by_column for step in self.steps)

    @property
    def source(self) -> IntArray:
        """For each output column, its predictor; those that mix several count down from -1."""
        numeric = -1 - np.arange(self.numeric_width) if self.mixed else self.numeric
        return np.concatenate([numeric, *(np.full(e.width, e.predictor) for e in self.encodings)]).astype(np.int64)

    def transform(self, x: FloatArray) -> FloatArray:
        return self.with_categories(apply_steps(self.steps, x.take(self.numeric, axis=1)), x)

    def with_categories(self, numbers: FloatArray, x: FloatArray) -> FloatArray:
        if not self.encodings:
            return numbers
        start = numbers.shape[1]
        encoded = np.zeros((len(x), start + sum(encoding.width for encoding in self.encodings)))
        encoded[:, :start] = numbers
        for encoding in self.encodings:
            encoded[np.arange(len(x)), start + encoding.columns(x[:, encoding.predictor])] = 1
            start += encoding.width
        return encoded

    def linear_form(self) -> LinearForm:
        """Of the numeric output. Raises InputError where a step cannot be written as an equation."""
        count = len(self.numeric)
        start = LinearForm(np.ones(count), np.zeros(count), np.full(count, np.nan))
        return reduce(lambda form, step: step.written(form), self.steps, start)

    def narrowed(self) -> "Preparation":
        """The same, for rows that hold the used predictors only."""
        used = self.used
        encodings = tuple(replace(e, predictor=int(np.searchsorted(used, e.predictor))) for e in self.encodings)
        return replace(self, numeric=np.searchsorted(used, self.numeric), encodings=encodings)

    def check(self, predictors: tuple[Variable, ...]) -> None:
        """Raise ValueError unless it can be applied to rows of these predictors."""
        require_indices(self.numeric, len(predictors), None)
        require(all(0 <= each.predictor < len(predictors) for each in self.encodings), "an index is out of range")
        require(len(self.used) and np.diff(self.used).all(), "a predictor is used twice")
        require(all(predictors[index].kind is not Kind.CATEGORY for index in self.numeric), "a kind is wrong")
        require(self.steps and isinstance(self.steps[0], Imputation), "gaps are not filled")
        width = len(self.numeric)
        for step in self.steps:
            step.check(width)
            width = step.width(width)
        for encoding in self.encodings:
            encoding.check(predictors[encoding.predictor])


def apply_steps(steps: Iterable[Transform], numbers: FloatArray) -> FloatArray:
    """It may overwrite `numbers`."""
    return reduce(lambda columns, step: step.apply(columns), steps, numbers)


def learn_preparation(dataset: Dataset, used: IntArray, settings: Settings) -> tuple[Preparation, FloatArray]:
    """From training rows alone. It also gives those rows as the preparation transforms them."""
    categorical = np.array([dataset.predictors[index].kind is Kind.CATEGORY for index in used], dtype=bool)
    numeric, steps = used[~categorical], []
    # Indexing lays each column out in one piece, so that its sums are pairwise and lose no digits.
    numbers = dataset.x[:, numeric]
    for kind in TRANSFORMS:
        if step := kind.learn(numbers, settings):
            numbers = step.apply(numbers)
            steps.append(step)
    encodings = tuple(learn_encoding(dataset, int(index)) for index in used[categorical])
    preparation = Preparation(numeric, tuple(steps), encodings)
    return preparation, preparation.with_categories(np.ascontiguousarray(numbers), dataset.x)
