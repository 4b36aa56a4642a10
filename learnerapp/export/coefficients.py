"""The tables of a linear model: its coefficients and their tests, its fit, and the inflation of its variances."""

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import Message, listing, message
from learnerapp.data.building import text_column
from learnerapp.data.problem import Problem
from learnerapp.data.table import Column, Kind, Table
from learnerapp.explain.coefficients import Coefficients, WaldTests
from learnerapp.explain.fit_statistics import Inflation
from learnerapp.explain.linear_equation import Meaning
from learnerapp.learn.pipeline import Pipeline

STATISTICS = {
    "rows": N_("Observations"),
    "r2": "R²",
    "adjusted_r2": N_("Adjusted R²"),
    "residual_sd": N_("Residual standard error"),
    "f": "F",
    "likelihood_ratio": N_("Likelihood-ratio χ²"),
    "df": N_("Model degrees of freedom"),
    "residual_df": N_("Residual degrees of freedom"),
    "p": N_("p-value"),
    "mcfadden_r2": "McFadden R²",
    "cox_snell_r2": "Cox-Snell R²",
    "nagelkerke_r2": "Nagelkerke R²",
    "log_likelihood": N_("Log likelihood"),
    "aic": "AIC",
    "bic": "BIC",
}


def coefficient_table(problem: Problem, pipeline: Pipeline, found: Coefficients) -> Table:
    """A row for each term of each sum. Its notices say what the tests assume, or why there are none."""
    equation, tests = found.equation, found.tests
    names = [equation.polynomial.name(term) or _("(Intercept)") for term in found.terms]
    columns = [text_column(_("Term"), names * len(equation.shown))]
    if equation.meaning is not Meaning.QUANTITY:
        columns.insert(
            0, text_column(_("Equation"), [equation.names[out] for out in equation.shown for _name in names])
        )
    numbers = {_("Estimate"): found.estimates}
    if isinstance(tests, WaldTests):
        numbers |= {
            _("Standard error"): tests.errors,
            _("Lower 95%"): tests.low,
            _("Upper 95%"): tests.high,
            "z" if tests.freedom is None else "t": found.estimates / tests.errors,
            _("p-value"): tests.p,
        }
        if found.are_logs:
            name = _("Multiplier") if equation.factor else _("Odds ratio")
            headings = name, _("{ratio}, lower 95%").format(ratio=name), _("{ratio}, upper 95%").format(ratio=name)
            numbers |= zip(headings, map(found.ratios, (found.estimates, tests.low, tests.high)), strict=True)
    columns += (Column(heading, Kind.NUMBER, values.ravel()) for heading, values in numbers.items())
    return Table(_("Coefficients"), tuple(columns), tuple(inference_notices(problem, pipeline, found)))


def statistics_table(statistics: dict[str, float]) -> Table:
    # A p that is too small for a float is not 0.
    values = [max(value, 1e-300) if id == "p" else value for id, value in statistics.items()]
    columns = (
        text_column(_("Statistic"), [_(STATISTICS[id]) for id in statistics]),
        Column(_("Value"), Kind.NUMBER, np.array(values)),
    )
    notice = message("own-fit", "These describe the fit to the training rows, and are not validation scores.")
    return Table(_("Model fit"), columns, (notice,))


def inflation_table(found: Inflation) -> Table:
    bounded, general = np.isfinite(found.factors), bool((found.freedom > 1).any())
    numbers = {"GVIF" if general else "VIF": np.where(bounded, found.factors, np.nan)}
    notices = [message("vif", "A variance inflation factor (VIF) is 1 / (1 − R²) of one predictor on all the others.")]
    if general:
        numbers |= {_("df"): found.freedom, "GVIF^(1/(2 df))": np.where(bounded, found.adjusted, np.nan)}
        notices.append(
            message(
                "gvif",
                "The generalized VIF (GVIF) takes a category's levels together, and equals the VIF where df is 1. The "
                "square of the last column is on the scale of a VIF.",
            )
        )
    if not bounded.all():
        names = listing(np.array(found.names)[~bounded], 20)
        notices.append(
            message("vif-infinite", "It is infinite for these, which others determine: {names}.", names=names)
        )
    columns = [Column(heading, Kind.NUMBER, values) for heading, values in numbers.items()]
    return Table(_("Collinearity"), (text_column(_("Predictor"), found.names), *columns), tuple(notices))


def inference_notices(problem: Problem, pipeline: Pipeline, coefficients: Coefficients) -> list[Message]:
    """What the tests assume, or why there are none."""
    found = coefficients.tests
    if not isinstance(found, WaldTests):
        return [message("no-errors", "Standard errors and p-values are not given. {reason}", reason=found)]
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
    notices += filter(None, [coefficients.unbounded_notice])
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
