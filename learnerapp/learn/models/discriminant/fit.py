"""Linear and quadratic discriminants.

Columns are measured in pooled within-class standard deviations, and shrinkage pulls covariances towards the identity
in those units. A covariance is kept as its axes plus one variance for all other directions, so wide tables are cheap.
"""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.parameters import Settings
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.learn.models.base import Fitted, TrainingSet
from learnerapp.learn.models.discriminant.model import Gaussian, Quadratic
from learnerapp.learn.models.linear.model import Linear, Link
from learnerapp.learn.models.moments import Moments, class_moments, floored, principal_axes, standard_deviations
from learnerapp.learn.models.response import log_priors

_LEAST_VARIANCE = 1e-6
"""Given to directions in which no class varies, such as the sum of a category's columns."""
_LEAST_CLASS_VARIANCE = 0.01
"""The least variance that one class is given by default along a level, or a direction in which it does not vary."""


def fit(data: TrainingSet, batch: Sequence[Settings]) -> list[Fitted]:
    classes, everything = Classes(data), np.arange(data.x.shape[1])
    return [
        classes.linear(everything, 1.0 if settings["covariance"] == "diagonal" else settings["shrinkage"])
        if settings["boundary"] == "linear"
        else classes.quadratic(settings["covariance"] == "diagonal", settings["shrinkage"])
        for settings in batch
    ]


class Classes:
    """What every discriminant on the same rows starts from."""

    def __init__(self, data: TrainingSet) -> None:
        overall = Moments.of(data.x, data.weights).spreads
        self._clouds, self._log_priors, self._varies = class_moments(data), log_priors(data), overall > 0
        self._means = np.array([cloud.mean for cloud in self._clouds])
        self._freedom, self._rank = sum(cloud.freedom for cloud in self._clouds), len(data.y) - data.classes
        self._deviations = np.concatenate([cloud.deviations for cloud in self._clouds])
        pooled = floored(standard_deviations(self._deviations, self._freedom), overall)
        self._scales = np.divide(1, pooled, out=np.zeros_like(pooled), where=self._varies)
        self._deviations *= self._scales
        # In its own tiny spread, a rare level that one class lacks would outweigh every other predictor.
        self._quadratic_scales, self._dummy = np.where(data.dummy & self._varies, 1, self._scales), data.dummy

    def linear(self, columns: IntArray, shrinkage: float) -> Linear:
        """The linear discriminant of these columns alone."""
        scales, means = self._scales[columns], self._means[:, columns]
        center = means.mean(axis=0)
        offsets = ((means - center) * scales).T
        solved = offsets
        if shrinkage < 1:
            variances, axes = principal_axes(self._deviations[:, columns], self._freedom)
            dimensions = int(np.count_nonzero(scales))
            if dimensions > self._rank:
                shrinkage = shrinkage or _needed_shrinkage(variances, dimensions, self._rank)
            along = axes.T @ offsets
            solved = axes @ (along / ((1 - shrinkage) * variances + shrinkage)[:, None])
            if len(variances) < dimensions:
                solved += (offsets - axes @ along) / max(shrinkage, _LEAST_VARIANCE)
        coefficients = np.ascontiguousarray(solved * scales[:, None])
        intercepts = self._log_priors - (offsets * solved).sum(axis=0) / 2 - center @ coefficients
        return Linear(coefficients, intercepts, Link.SOFTMAX)

    def quadratic(self, diagonal: bool, shrinkage: float) -> Quadratic:
        estimate = self._diagonal if diagonal else self._full
        classes = zip(self._clouds, self._log_priors, strict=True)
        return Quadratic(tuple(estimate(cloud, float(log_prior), shrinkage) for cloud, log_prior in classes))

    def _diagonal(self, cloud: Moments, log_prior: float, shrinkage: float) -> Gaussian:
        ones = np.ones(len(self._quadratic_scales))
        own = (
            np.where(self._varies, floored(cloud.spreads * self._quadratic_scales, ones), 1) if cloud.freedom else ones
        )
        spreads = np.sqrt(np.maximum((1 - shrinkage) * own**2 + shrinkage, _LEAST_CLASS_VARIANCE * self._dummy))
        height = log_prior - float(np.log(spreads).sum())
        return Gaussian(
            cloud.mean, self._quadratic_scales / spreads, np.zeros((len(ones), 0)), np.zeros(0), 1.0, height
        )

    def _full(self, cloud: Moments, log_prior: float, shrinkage: float) -> Gaussian:
        variances, axes = principal_axes(cloud.deviations * self._quadratic_scales, cloud.freedom)
        dimensions = int(np.count_nonzero(self._varies))
        missing = dimensions - len(variances)
        least = _LEAST_VARIANCE if missing else 0.0
        if missing and not shrinkage:
            shrinkage = _needed_shrinkage(variances, dimensions, len(cloud.deviations) - 1)
            least = _LEAST_CLASS_VARIANCE
        variances = np.maximum((1 - shrinkage) * variances + shrinkage, least)
        rest = 1 / max(shrinkage, least) if missing else 0.0
        log_determinant = np.log(variances).sum() - (missing * np.log(rest) if missing else 0)
        height = log_prior - float(log_determinant) / 2
        return Gaussian(
            cloud.mean, self._quadratic_scales, np.ascontiguousarray(axes), 1 / variances - rest, rest, height
        )


def _needed_shrinkage(variances: FloatArray, dimensions: int, samples: int) -> float:
    """The oracle approximating shrinkage of Chen, Wiesel, Eldar and Hero (2010), for a singular covariance."""
    squares, trace = float(variances @ variances), float(variances.sum())
    excess = (samples + 1) * (squares - trace**2 / dimensions)
    return min(1.0, (squares + trace**2) / excess) if excess > 0 else 1.0
