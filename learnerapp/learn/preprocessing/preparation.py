"""What was learned about the predictors from a model's training rows, and how it is applied to any rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from learnerapp.common.invariants import require, require_indices
from learnerapp.common.parameters import Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import Dataset, Variable
from learnerapp.data.table import Kind
from learnerapp.learn.preprocessing.base import OFF, Curve, LearnedTransform, LinearForm, Transform
from learnerapp.learn.preprocessing.clipping import Clipping
from learnerapp.learn.preprocessing.discretization import Discretization
from learnerapp.learn.preprocessing.encoding import Encoding, learn_encoding, learn_gap_marks
from learnerapp.learn.preprocessing.imputation import Imputation
from learnerapp.learn.preprocessing.level_summaries import has_many_levels, learn_level_summary
from learnerapp.learn.preprocessing.log_response import fitted_response
from learnerapp.learn.preprocessing.neighbor_filling import NeighborFilling
from learnerapp.learn.preprocessing.pca import Projection
from learnerapp.learn.preprocessing.power import Power
from learnerapp.learn.preprocessing.quantiles import Quantiles
from learnerapp.learn.preprocessing.scaling import Scaling
from learnerapp.learn.preprocessing.screening import LearnedSpectrum
from learnerapp.learn.preprocessing.spectrum import Spectrum
from learnerapp.learn.preprocessing.subset import Subset
from learnerapp.learn.ranking.columns import MANY_GAPS

TRANSFORMS: tuple[type[LearnedTransform], ...] = (
    NeighborFilling,
    Imputation,
    Discretization,
    Power,
    Quantiles,
    Clipping,
    Scaling,
    Projection,
)
"""In the order in which they are learned and applied, after any spectra have been corrected."""
_FEWEST_GAPS = 3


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
        return np.unique(np.append(self.numeric, [e.predictor for e in self.encodings]).astype(np.int64))

    @property
    def chosen(self) -> IntArray:
        """Those that selection kept. A spectrum's other channels are read only to correct the kept ones."""
        return replace(self, numeric=self.chosen_numeric).used

    @property
    def chosen_numeric(self) -> IntArray:
        return _sources((step for step in self.steps if isinstance(step, Subset)), self.numeric)

    @property
    def blank_levels(self) -> set[int]:
        """The categories in which a blank is a level of its own."""
        return {each.predictor for each in self.encodings if each.marks_gaps and not each.of_number}

    @property
    def numeric_width(self) -> int:
        return len(_sources(self.steps, self.numeric))

    @property
    def holds_rows(self) -> bool:
        return any(step.holds_rows for step in self.steps)

    @property
    def mixed(self) -> bool:
        """Whether the numeric columns of the output are components, which stand for no one predictor."""
        return bool((_sources(self.steps, self.numeric) < 0).any())

    @property
    def source(self) -> IntArray:
        """For each output column, its predictor; components count down from -1."""
        numeric = _sources(self.steps, self.numeric)
        return np.concatenate([numeric, *(np.full(e.width, e.predictor) for e in self.encodings)]).astype(np.int64)

    @property
    def groups(self) -> IntArray:
        """As `source`, except that the columns which mark a number's gaps count as a category of their own."""
        groups, after = self.source, int(self.used[-1]) + 1
        marks = np.repeat([e.of_number for e in self.encodings], [e.width for e in self.encodings])
        groups[len(groups) - len(marks) :] += after * marks.astype(np.int64)
        return groups

    @property
    def dummies(self) -> BoolArray:
        """For each output column, whether it is one of a category's 0/1 columns."""
        plain = np.repeat([e.table is None for e in self.encodings], [e.width for e in self.encodings])
        return np.append(np.zeros(self.numeric_width, bool), plain.astype(bool))

    def transform(self, x: FloatArray) -> FloatArray:
        return self.with_categories(apply_steps(self.steps, x.take(self.numeric, axis=1)), x)

    def with_categories(self, numbers: FloatArray, x: FloatArray) -> FloatArray:
        if not self.encodings:
            return numbers
        start = numbers.shape[1]
        encoded = np.zeros((len(x), start + sum(encoding.width for encoding in self.encodings)))
        encoded[:, :start] = numbers
        for encoding in self.encodings:
            encoding.write(x[:, encoding.predictor], encoded[:, start : start + encoding.width])
            start += encoding.width
        return encoded

    def linear_form(self) -> LinearForm:
        """Of the numeric output. Raises InputError where a step cannot be written as an equation."""
        count = len(self.numeric)
        start = LinearForm(np.ones(count), np.zeros(count), np.full(count, np.nan), np.arange(count))
        return reduce(lambda form, step: step.written(form), self.steps, start)

    def narrowed(self, used: IntArray | None = None) -> "Preparation":
        """The same, for rows that hold only these predictors: by default those that it uses."""
        used = self.used if used is None else used
        encodings = tuple(replace(e, predictor=int(np.searchsorted(used, e.predictor))) for e in self.encodings)
        return replace(self, numeric=np.searchsorted(used, self.numeric), encodings=encodings)

    def check(self, predictors: tuple[Variable, ...]) -> None:
        """Raise ValueError unless it can be applied to rows of these predictors."""
        require_indices(self.numeric, len(predictors), None)
        require(all(0 <= each.predictor < len(predictors) for each in self.encodings), "an index is out of range")
        marked = [each.predictor for each in self.encodings if each.of_number]
        require(
            0 < len(self.used) == len(self.numeric) + len(self.encodings) - len(marked), "a predictor is used twice"
        )
        require(np.isin(marked, self.chosen_numeric).all() if marked else True, "an index is out of range")
        require(all(predictors[index].kind is not Kind.CATEGORY for index in self.numeric), "a kind is wrong")
        later = [step for step in self.steps if not isinstance(step, Spectrum | Subset | NeighborFilling)]
        require(later and isinstance(later[0], Imputation), "gaps are not filled")
        columns = self.numeric
        for step in self.steps:
            step.check(len(columns))
            columns = step.sources(columns)
        for encoding in self.encodings:
            encoding.check(predictors[encoding.predictor])


def _sources(steps: Iterable[Transform], predictors: IntArray) -> IntArray:
    return reduce(lambda columns, step: step.sources(columns), steps, predictors)


def apply_steps(steps: Iterable[Transform], numbers: FloatArray) -> FloatArray:
    """It may overwrite `numbers`."""
    return reduce(lambda columns, step: step.apply(columns), steps, numbers)


def learn_preparation(
    dataset: Dataset,
    used: IntArray,
    settings: Settings,
    spectra: Sequence[LearnedSpectrum] = (),
    mark_numbers: bool = True,
    native: bool = False,
) -> tuple[Preparation, FloatArray]:
    """From training rows alone. It also gives those rows as the preparation transforms them.

    `native` is as Algorithm.native_categories.
    """
    categorical = np.array([dataset.predictors[index].kind is Kind.CATEGORY for index in used], dtype=bool)
    numeric, steps = _reading(used[~categorical], spectra)
    # Indexing lays each column out in one piece, so that its sums are pairwise and lose no digits.
    numbers = apply_steps(steps, dataset.x[:, numeric])
    for kind in TRANSFORMS:
        # Bins take a curve into their edges.
        binned = issubclass(kind, Curve) and settings["binning"] != OFF
        if not binned and (step := kind.learn(numbers, settings)):
            numbers = step.apply(numbers)
            steps.append(step)
    categories, y = used[categorical].tolist(), fitted_response(dataset, settings)
    many = [index for index in categories if native and has_many_levels(dataset, index)]
    summaries = {index: learn_level_summary(dataset, index, y) for index in many}
    encodings = [
        summaries[index][0] if index in summaries else learn_encoding(dataset, index, settings["mark_gaps"])
        for index in categories
    ]
    if settings["mark_gaps"] and mark_numbers:
        channels = [index for spectrum in spectra for index in spectrum.predictors]
        least = min(_FEWEST_GAPS / len(y), MANY_GAPS) if native else MANY_GAPS
        encodings += learn_gap_marks(dataset, np.setdiff1d(used[~categorical], channels), least)
    preparation = Preparation(numeric, tuple(steps), tuple(encodings))
    x = preparation.with_categories(np.ascontiguousarray(numbers), dataset.x)
    for index, (_encoding, columns) in summaries.items():
        x[:, preparation.source == index] = columns
    return preparation, x


def _reading(wanted: IntArray, spectra: Sequence[LearnedSpectrum]) -> tuple[IntArray, list[Transform]]:
    """The predictors to read, and the steps that make the wanted ones of them. A spectrum is corrected whole."""
    needed = [spectrum for spectrum in spectra if np.isin(spectrum.predictors, wanted).any()]
    read = reduce(np.union1d, (spectrum.predictors for spectrum in needed), wanted)
    steps: list[Transform] = [replace(own.step, start=int(read.searchsorted(own.predictors[0]))) for own in needed]
    if len(read) > len(wanted):
        steps.append(Subset(read.searchsorted(wanted)))
    return read, steps
