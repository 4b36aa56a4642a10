"""Replacing numeric predictors with their principal components."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.invariants import require, require_finite
from learnerapp.common.parameters import Choice, Parameter, Settings
from learnerapp.common.records import saved_as
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.preprocessing.base import OFF, OFF_CHOICE, LearnedTransform, LinearForm

PCA_PARAMETERS = (
    Parameter(
        "pca",
        N_("PCA"),
        N_("Replaces the numeric predictors with their principal components. Categories pass through."),
        "choice",
        OFF,
        choices=(OFF_CHOICE, Choice("variance", N_("By explained variance")), Choice("count", N_("By number"))),
    ),
    Parameter(
        "pca_variance",
        N_("Explained variance (%)"),
        N_("Keeps just enough components to explain this much of the variance."),
        "number",
        95.0,
        low=1,
        high=100,
        only_when=("pca", ("variance",)),
        search=lambda shape: (50, 100),
    ),
    Parameter(
        "pca_components",
        N_("Number of principal components"),
        N_("Keeps this many components, or all that exist."),
        "integer",
        2,
        low=1,
        high=100_000,
        log=True,
        only_when=("pca", ("count",)),
        search=lambda shape: (1, min(shape.rows, shape.features)),
    ),
)


@saved_as("projection")
@dataclass(frozen=True, eq=False)
class Projection(LearnedTransform):
    name = PCA_PARAMETERS[0].label
    by_column = False

    mean: FloatArray
    components: FloatArray
    """Columns by principal components."""

    @classmethod
    def learn(cls, numbers: FloatArray, settings: Settings) -> Self | None:
        if settings["pca"] == OFF or not np.ptp(numbers, axis=0).any():
            return None
        mean = numbers.mean(axis=0)
        return cls(mean, _principal_components(numbers - mean, settings))

    def apply(self, numbers: FloatArray) -> FloatArray:
        numbers -= self.mean
        return numbers @ self.components

    def check(self, width: int) -> None:
        require_finite(self.mean, width)
        require_finite(self.components, width, None)
        require(1 <= self.components.shape[1] <= width, "sizes disagree")

    def sources(self, given: IntArray) -> IntArray:
        return -1 - np.arange(self.components.shape[1])

    def written(self, form: LinearForm) -> LinearForm:
        weights = form.weights @ self.components if form.mixed else form.weights[:, None] * self.components
        return replace(form, weights=weights, offset=(form.offset - self.mean) @ self.components)


def _principal_components(centered: FloatArray, settings: Settings) -> FloatArray:
    _, singular, directions = np.linalg.svd(centered, full_matrices=False)
    variance = singular[singular > singular[0] * 1e-10] ** 2 / (len(centered) - 1)
    count = settings["pca_components"]
    if settings["pca"] == "variance":
        count = np.searchsorted(np.cumsum(variance), variance.sum() * settings["pca_variance"] / 100) + 1
    variance = variance[:count]
    components = directions[: len(variance)].T
    # LAPACK's signs differ between systems.
    components = components * np.sign(components[abs(components).argmax(axis=0), np.arange(len(variance))])
    # One factor for all keeps the geometry, and gives the unit variance that automatic kernel scales expect.
    return components / np.sqrt(variance.mean()) if settings["scaling"] == "zscore" else components
