"""A linear model's coefficients in the table's units, with their intervals and tests where those are valid."""

from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.errors import FitError
from learnerapp.common.i18n import _
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.data.problem import Problem
from learnerapp.explain.inference import separated, uncertainty
from learnerapp.explain.linear_equation import Equation, Meaning, equation_of
from learnerapp.explain.original_units import Term, in_original_units
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.pca import Projection
from learnerapp.learn.preprocessing.scaling import Scaling
from learnerapp.learn.recipe import Recipe

_ROUNDING = 1e-4


@dataclass(frozen=True, eq=False)
class WaldTests:
    """Each array is shaped as the estimates. The intervals are of 95%.

    All are NaN for a logistic term without a finite estimate, such as a level whose rows are all of one class.
    """

    errors: FloatArray
    low: FloatArray
    high: FloatArray
    p: FloatArray
    freedom: int | None
    """Of the t statistics; None where they are z statistics."""


@dataclass(frozen=True, eq=False)
class Coefficients:
    equation: Equation
    terms: tuple[Term, ...]
    estimates: FloatArray
    """The equation's shown sums by terms."""
    tests: WaldTests | Message
    """Or the reason why there are none."""

    @property
    def are_logs(self) -> bool:
        """Whether their exponentials are odds ratios or multipliers."""
        return self.equation.meaning is Meaning.LOG_ODDS or self.equation.factor is not None

    @property
    def unbounded(self) -> BoolArray:
        """Shaped as the estimates: those whose size only shows where the fit stopped."""
        return (
            np.isnan(self.tests.errors) if isinstance(self.tests, WaldTests) else np.zeros(self.estimates.shape, bool)
        )

    @property
    def unbounded_notice(self) -> Message | None:
        terms = [self.terms[index] for index in np.flatnonzero(self.unbounded.any(axis=0))]
        names = [self.equation.polynomial.name(term) or _("(Intercept)") for term in terms]
        text = message(
            "unbounded-terms",
            "These terms separate some rows of a class perfectly, so they have no finite odds ratio and no test: "
            "{terms}. The other terms rest on the remaining rows.",
            terms=listing(names, 10),
        )
        return text if names else None

    def ratios(self, logs: FloatArray) -> FloatArray:
        """Of the estimates or their limits. NaN for an intercept, and where there is none that a float holds."""
        has_ratio = np.array([bool(term) for term in self.terms]) & (abs(logs) < 700) & ~self.unbounded
        return np.exp(np.where(has_ratio, logs, np.nan))


def coefficients_of(problem: Problem, recipe: Recipe, pipeline: Pipeline, decision: Decision) -> Coefficients:
    """Of a model fitted on the problem's split.rows."""
    from scipy import stats

    equation = equation_of(problem.dataset, pipeline, decision)
    polynomial = equation.polynomial
    values = polynomial.coefficients[:, equation.shown]
    try:
        found = uncertainty(problem, recipe, pipeline)
    except FitError as reason:
        return Coefficients(equation, polynomial.terms, values.T, reason.message)
    spread = [
        in_original_units(pipeline.preparation, problem.dataset.predictors, root, found.products)
        for root in found.roots
    ]
    # An estimate of exactly 0 is no term of the equation, but has a standard error all the same.
    terms, rows = spread[0].terms, dict(zip(polynomial.terms, values, strict=True))
    estimates = np.array([rows.get(term, np.zeros(len(equation.shown))) for term in terms]).T
    roots = np.array([each.coefficients for each in spread])
    drifts, errors = (np.linalg.norm(part, axis=2) for part in np.split(roots, [found.unbounded], axis=2))
    errors[drifts > _ROUNDING * errors] = np.nan
    if found.unbounded and np.isnan(errors[:, 1:]).all():
        return Coefficients(equation, polynomial.terms, values.T, separated().message)
    law = stats.norm() if found.freedom is None else stats.t(found.freedom)
    reach, p = law.ppf(0.975) * errors, 2 * law.sf(abs(estimates / errors))
    return Coefficients(
        equation, terms, estimates, WaldTests(errors, estimates - reach, estimates + reach, p, found.freedom)
    )


def quantity_values(problem: Problem, pipeline: Pipeline) -> FloatArray:
    """The training rows by an equation's quantities, which are its first factors."""
    steps = tuple(step for step in pipeline.preparation.steps if not isinstance(step, Scaling | Projection))
    return replace(pipeline.preparation, steps=steps, encodings=()).transform(problem.dataset.x[problem.split.rows])
