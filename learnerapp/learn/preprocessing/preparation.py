"""What was learned about the predictors from a model's training rows, and how it is applied to any rows."""

from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray


@saved_as("Encoding")
@dataclass(frozen=True, eq=False)
class Encoding:
    """One categorical predictor as 0/1 columns."""

    predictor: int
    slots: IntArray
    """Each level's column; rare levels share one. The last entry serves UNSEEN."""
    gap_slot: int

    @property
    def width(self) -> int:
        return int(self.slots.max()) + 1

    def columns(self, codes: FloatArray) -> IntArray:
        gaps = np.isnan(codes)
        return np.where(gaps, self.gap_slot, self.slots[np.where(gaps, 0, codes).astype(np.int64)])


@saved_as("Preparation")
@dataclass(frozen=True, eq=False)
class Preparation:
    """Its output is the numeric columns, or their components, and then each encoding's columns."""

    numeric: IntArray
    fill: FloatArray
    edges: FloatArray | None
    """Numeric predictors by bin edges, padded with infinity. A value's bin is the number of edges below it."""
    center: FloatArray
    gain: FloatArray
    """A number becomes (number - center) * gain. The gain is 0 where training saw a constant."""
    components: FloatArray | None
    """Numeric predictors by principal components."""
    encodings: tuple[Encoding, ...]

    @property
    def used(self) -> IntArray:
        """The predictors that it reads, ascending."""
        return np.sort(np.append(self.numeric, [e.predictor for e in self.encodings]).astype(np.int64))

    @property
    def numeric_width(self) -> int:
        return len(self.numeric) if self.components is None else self.components.shape[1]

    @property
    def source(self) -> IntArray:
        """For each output column, its predictor; components count down from -1."""
        numeric = self.numeric if self.components is None else -1 - np.arange(self.numeric_width)
        return np.concatenate([numeric, *(np.full(e.width, e.predictor) for e in self.encodings)]).astype(np.int64)

    def transform(self, x: FloatArray) -> FloatArray:
        return self.project(self.encode(x))

    def encode(self, x: FloatArray) -> FloatArray:
        """All that is done to each predictor alone."""
        numbers = filled(x.take(self.numeric, axis=1), self.fill)
        if self.edges is not None:
            numbers = binned(numbers, self.edges)
        numbers -= self.center
        numbers *= self.gain
        if not self.encodings:
            return numbers
        start = len(self.numeric)
        encoded = np.zeros((len(x), start + sum(encoding.width for encoding in self.encodings)))
        encoded[:, :start] = numbers
        for encoding in self.encodings:
            encoded[np.arange(len(x)), start + encoding.columns(x[:, encoding.predictor])] = 1
            start += encoding.width
        return encoded

    def project(self, encoded: FloatArray) -> FloatArray:
        if self.components is None:
            return encoded
        return np.hstack([encoded[:, : len(self.numeric)] @ self.components, encoded[:, len(self.numeric) :]])

    def narrowed(self) -> "Preparation":
        """The same, for rows that hold the used predictors only."""
        used = self.used
        encodings = tuple(replace(e, predictor=int(np.searchsorted(used, e.predictor))) for e in self.encodings)
        return replace(self, numeric=np.searchsorted(used, self.numeric), encodings=encodings)


def filled(numbers: FloatArray, fill: FloatArray) -> FloatArray:
    """Fills the gaps in place."""
    np.copyto(numbers, fill, where=np.isnan(numbers))
    return numbers


def binned(numbers: FloatArray, edges: FloatArray) -> FloatArray:
    """Replaces the numbers with their bins in place."""
    for column, cuts in enumerate(edges):
        numbers[:, column] = np.searchsorted(cuts, numbers[:, column])
    return numbers
