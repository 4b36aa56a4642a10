"""The training rows themselves, of which the nearest vote."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import numpy as np

from learnerapp.common.invariants import require, require_finite
from learnerapp.common.records import saved_as
from learnerapp.common.types import Columns, FloatArray
from learnerapp.learn.models.base import Fitted, Varied
from learnerapp.learn.models.neighbors import altered


class Distance(StrEnum):
    EUCLIDEAN = "euclidean"
    CITY_BLOCK = "city-block"
    CHEBYSHEV = "chebyshev"
    CUBIC = "cubic"
    COSINE = "cosine"
    CORRELATION = "correlation"
    SPEARMAN = "spearman"
    MAHALANOBIS = "mahalanobis"
    HAMMING = "hamming"


_ANGULAR = (Distance.COSINE, Distance.CORRELATION, Distance.SPEARMAN)
_EXPONENTS = {Distance.CITY_BLOCK: 1, Distance.COSINE: 1, Distance.EUCLIDEAN: 2, Distance.CUBIC: 3}
_WIDE, _KEPT_PAIRS = 200, 1_000_000
"""With fewer columns, a new search is as quick as correcting the distances."""


@saved_as("neighbors")
@dataclass(frozen=True, eq=False)
class Neighbors(Fitted):
    x: FloatArray
    y: FloatArray
    """Responses, or class indices."""
    weights: FloatArray
    outputs: int
    neighbors: int
    power: int
    """A neighbor's vote is divided by its distance to this power."""
    distance: Distance
    whitening: FloatArray | None = None
    """Multiplies rows so that the Mahalanobis distance becomes the Euclidean."""

    @property
    def holds_rows(self) -> bool:
        return True

    def score(self, x: FloatArray) -> FloatArray:
        return self.score_batch([self], x)[0]

    @classmethod
    def score_batch(cls, models: Sequence[Self], x: FloatArray) -> list[FloatArray]:
        """The models differ only in their neighbors and power, so one search serves them all."""
        from learnerapp.learn.kernels import distance_bounds, nearest

        widest = max(models, key=lambda model: model.neighbors)
        measure = {
            Distance.CITY_BLOCK: distance_bounds.ABSOLUTE,
            Distance.CHEBYSHEV: distance_bounds.LARGEST,
            Distance.CUBIC: distance_bounds.CUBES,
            Distance.HAMMING: distance_bounds.UNEQUAL,
        }.get(widest.distance, distance_bounds.SQUARES)
        powers = {model.power for model in models}
        counts = {power: sorted({model.neighbors for model in models if model.power == power}) for power in powers}
        scores = {power: np.empty((len(counts[power]), len(x), widest.outputs)) for power in powers}
        y, weights = (np.require(array, np.float64, ["C", "W"]) for array in (widest.y, widest.weights))
        found = nearest.search(widest._embed(widest.x), widest._embed(x), widest.neighbors, measure)
        for block, distances, indices in found:
            if widest.distance in _ANGULAR:
                distances = distances**2 / 2
            for power in powers:
                shares = np.empty_like(scores[power][:, block], order="C")
                nearest.vote(
                    distances, indices, y, weights, power, np.array(counts[power]), np.empty(widest.outputs), shares
                )
                scores[power][:, block] = shares
        return [scores[model.power][counts[model.power].index(model.neighbors)] for model in models]

    def varied(self, x: FloatArray) -> Varied:
        from learnerapp.learn.kernels.nearest import vote

        rescored, exponent = super().varied(x), _EXPONENTS.get(self.distance)
        if exponent is None or x.shape[1] < _WIDE or len(x) * len(self.x) > _KEPT_PAIRS:
            return rescored
        is_cosine = self.distance is Distance.COSINE
        distances = altered.cosine(self.x, x) if is_cosine else altered.minkowski(self.x, x, exponent)
        y, weights = (np.require(array, np.float64, ["C", "W"]) for array in (self.y, self.weights))

        def scores(columns: Columns, values: FloatArray) -> FloatArray:
            if (totals := distances(columns, values)) is None:
                return rescored(columns, values)
            near, places = altered.smallest(totals, self.neighbors)
            shares, counts = np.empty((1, len(x), self.outputs)), np.array([self.neighbors])
            vote(near ** (1 / exponent), places, y, weights, self.power, counts, np.empty(self.outputs), shares)
            return shares[0]

        return scores

    def _embed(self, x: FloatArray) -> FloatArray:
        """Rows in the space where the search takes place."""
        if self.whitening is not None:
            return x @ self.whitening
        if self.distance not in _ANGULAR:
            return x
        if self.distance is Distance.SPEARMAN:
            from scipy.stats import rankdata

            x = rankdata(x, axis=1)
        if self.distance is not Distance.COSINE:
            x = x - x[:, :1]
            x -= x.mean(axis=1, keepdims=True)
        # A row with no direction gets one of its own, at right angles to all the others.
        lengths = np.sqrt(np.einsum("ij,ij->i", x, x))[:, None]
        return np.hstack([x / np.where(lengths > 0, lengths, 1), lengths == 0])

    def check(self, features: int, outputs: int) -> None:
        require_finite(self.x, None, features)
        require_finite(self.y, len(self.x))
        require_finite(self.weights, len(self.x))
        require((self.weights > 0).all(), "a weight is not positive")
        require(self.outputs == outputs, "sizes disagree")
        require(outputs == 1 or np.isin(self.y, np.arange(outputs)).all(), "a class is out of range")
        require(1 <= self.neighbors <= len(self.x) and 0 <= self.power <= 2, "a setting is out of range")
        if self.whitening is not None:
            require_finite(self.whitening, features, None)
            require(self.whitening.size, "sizes disagree")
