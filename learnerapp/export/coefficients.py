"""The table of a linear model's coefficients, with their tests where those are valid."""

import numpy as np

from learnerapp.common.errors import FitError
from learnerapp.common.i18n import _
from learnerapp.common.messages import Message, message
from learnerapp.common.types import FloatArray
from learnerapp.data.problem import Problem
from learnerapp.data.table import Column, Kind, Table
from learnerapp.explain.inference import Uncertainty, uncertainty
from learnerapp.explain.original_units import Term, in_original_units
from learnerapp.export.linear_equation import Equation, Meaning
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.recipe import Recipe


def coefficient_table(problem: Problem, recipe: Recipe, pipeline: Pipeline, equation: Equation) -> Table:
    """A row for each term of each sum. Its notices say what the tests assume, or why there are none."""
    polynomial = equation.polynomial
    try:
        found = uncertainty(problem, recipe, pipeline)
    except FitError as reason:
        notice = message("no-errors", "Standard errors and p-values are not given. {reason}", reason=reason.message)
        return _table(equation, polynomial.terms, [], [notice])
    spread = [
        in_original_units(pipeline.preparation, problem.dataset.predictors, root, found.products)
        for root in found.roots
    ]
    # An estimate of exactly 0 is no term of the equation, but has a standard error all the same.
    terms = spread[0].terms
    errors = np.concatenate([np.linalg.norm(each.coefficients, axis=1) for each in spread])
    estimates = _estimates(equation, terms)
    tests = _tests(estimates, errors, found)
    if equation.meaning is Meaning.LOG_ODDS or equation.factor:
        # An intercept is no ratio, and a change of one whole unit can overflow where the values are tiny.
        is_ratio = np.tile([bool(term) for term in terms], len(spread))
        name = _("Multiplier") if equation.factor else _("Odds ratio")
        logs = {
            name: estimates,
            _("{ratio}, lower 95%").format(ratio=name): tests[1].values,
            _("{ratio}, upper 95%").format(ratio=name): tests[2].values,
        }
        tests += (
            Column(heading, Kind.NUMBER, np.exp(np.where(is_ratio & (abs(values) < 700), values, np.nan)))
            for heading, values in logs.items()
        )
    return _table(equation, terms, tests, _assumptions(problem, pipeline, found))


def _estimates(equation: Equation, terms: tuple[Term, ...]) -> FloatArray:
    polynomial = equation.polynomial
    rows = dict(zip(polynomial.terms, polynomial.coefficients[:, equation.shown], strict=True))
    return np.array([rows.get(term, np.zeros(len(equation.shown))) for term in terms]).T.ravel()


def _table(equation: Equation, terms: tuple[Term, ...], tests: list[Column], notices: list[Message]) -> Table:
    names = [equation.polynomial.name(term) or _("(Intercept)") for term in terms]
    columns = [
        _labels(_("Term"), names * len(equation.shown)),
        Column(_("Estimate"), Kind.NUMBER, _estimates(equation, terms)),
        *tests,
    ]
    if equation.meaning is not Meaning.QUANTITY:
        columns.insert(0, _labels(_("Equation"), [equation.names[out] for out in equation.shown for _term in terms]))
    return Table(_("Coefficients"), tuple(columns), tuple(notices))


def _labels(name: str, texts: list[str]) -> Column:
    codes: dict[str, int] = {}
    values = np.array([codes.setdefault(text, len(codes)) for text in texts], np.float64)
    return Column(name, Kind.CATEGORY, values, tuple(codes))


def _tests(estimates: FloatArray, errors: FloatArray, found: Uncertainty) -> list[Column]:
    from scipy.special import ndtr, ndtri, stdtr, stdtrit

    statistics = estimates / errors
    if found.freedom is None:
        name, tails, reach = "z", ndtr(-abs(statistics)), ndtri(0.975)
    else:
        name, tails, reach = "t", stdtr(found.freedom, -abs(statistics)), stdtrit(found.freedom, 0.975)
    numbers = {
        _("Standard error"): errors,
        _("Lower 95%"): estimates - reach * errors,
        _("Upper 95%"): estimates + reach * errors,
        name: statistics,
        _("p-value"): 2 * tails,
    }
    return [Column(heading, Kind.NUMBER, values) for heading, values in numbers.items()]


def _assumptions(problem: Problem, pipeline: Pipeline, found: Uncertainty) -> list[Message]:
    if found.freedom is None:
        notices = [message("wald-tests", "The p-values are from Wald tests, which assume many independent rows.")]
    else:
        notices = [
            message(
                "t-tests",
                "The p-values are from t tests with {freedom} degrees of freedom, which assume independent errors of "
                "one size.",
                freedom=found.freedom,
            )
        ]
    gaps = np.isnan(problem.dataset.x[np.ix_(problem.split.rows, pipeline.preparation.used)]).any(axis=1)
    if gaps.any():
        notices.append(
            message(
                "errors-ignore-gaps",
                "The standard errors treat filled gaps as measured values (rows with a gap: {count}).",
                count=int(gaps.sum()),
            )
        )
    return notices
