"""A linear model's coefficients, the statistics of its fit, and its variance inflation factors."""

import math
from collections.abc import Iterator

from learnerapp.common.display_names import displayed_term
from learnerapp.common.i18n import _
from learnerapp.common.units import state_p
from learnerapp.explain.coefficients import Coefficients, WaldTests, coefficients_of
from learnerapp.explain.fit_statistics import fit_statistics
from learnerapp.export.coefficients import STATISTICS, inference_notices
from learnerapp.export.equations import equation_notices
from learnerapp.export.reports.document import Block, Grid, Point, Procedure
from learnerapp.export.reports.items import not_offered
from learnerapp.export.reports.parts.model import description, fitted_on, prepared_columns
from learnerapp.export.reports.tables import check_length, table_grid, the_model
from learnerapp.export.reports.wording import fill, number, p_value, prose, span, typeset_numbers
from learnerapp.study.latest_fit import latest_pipeline
from learnerapp.study.study import Card, Study

_EXPLAINING = (
    "corrected-channels",
    "equation-fills",
    "errors-ignore-gaps",
    "idle-predictors",
    "log-coefficients",
    "margins",
    "unbounded-terms",
)
"""The ids of the notices that a reader of the coefficients needs."""


def coefficients(study: Study, card: Card) -> Iterator[Block]:
    found, statistics = _fit(study, card)
    equation, tests, estimates = found.equation, found.tests, found.estimates.ravel()
    check_length(len(estimates))
    # A coefficient means nothing without its predictor's unit.
    labels = {variable.name: variable.label for variable in study.dataset.predictors}
    terms = [labels.get(name) or _term(name) or _("Intercept") for name in map(equation.polynomial.name, found.terms)]
    columns = [[_("Term"), *terms * len(equation.shown)]]
    if len(equation.shown) > 1:
        names = (equation.names[out] if not place else "" for out in equation.shown for place in range(len(terms)))
        columns.insert(0, [_("Equation"), *names])
    texts = len(columns)
    columns.append([_("Coefficient"), *map(_rounded, estimates)])
    if isinstance(tests, WaldTests):
        columns.append([_("Standard error"), *map(_rounded, tests.errors.ravel())])
        if found.are_logs:
            ratios = (found.ratios(logs).ravel() for logs in (found.estimates, tests.low, tests.high))
            heading = fill(_("{metric} (95% CI)"), metric=_("Multiplier") if equation.factor else _("Odds ratio"))
            columns.append([heading, *map(_ratio, *ratios)])
        else:
            ends = (map(_rounded, each.ravel()) for each in (tests.low, tests.high))
            columns.append([_("95% CI"), *map(span, *ends)])
        columns.append([_("p-value"), *map(p_value, tests.p.ravel())])
        yield Procedure(
            _("Coefficients were tested by two-sided Wald tests, with no adjustment for multiple testing.")
            if tests.freedom is None
            else _("Coefficients were tested by two-sided t tests, with no adjustment for multiple testing.")
        )
    problem, pipeline = study.problem, latest_pipeline(card)
    notices = [*inference_notices(problem, pipeline, found), *equation_notices(problem.dataset, pipeline, equation)]
    yield from (Point(str(notice)) for notice in notices if notice.id == "no-errors")
    references = (notice.arguments["levels"] for notice in notices if notice.id == "reference-levels")
    notes = [
        fitted_on(study),
        _("Coefficients are unstandardized."),
        prepared_columns(study, card),
        *(fill(_("Reference levels: {levels}."), levels=displayed_term(str(levels))) for levels in references),
        *(str(notice) for notice in notices if notice.id in _EXPLAINING),
        _whole_model(statistics),
    ]
    caption = fill(_("Coefficients of {model}"), model=the_model(study, card))
    yield Grid(list(zip(*columns, strict=True)), texts, caption=caption, note=prose(notes))


def fit(study: Study, card: Card) -> Iterator[Block]:
    if not (statistics := _fit(study, card)[1]):
        raise not_offered(card)
    rows = [(_(STATISTICS[id]), p_value(value) if id == "p" else number(value)) for id, value in statistics.items()]
    caption = fill(_("Fit of {model} to its training data"), model=the_model(study, card))
    yield Grid([(_("Statistic"), _("Value")), *rows], caption=caption, note=fitted_on(study))


def collinearity(study: Study, card: Card) -> Iterator[Block]:
    if (table := description(study, card).inflation) is None:
        raise not_offered(card)
    caption = fill(_("Variance inflation factors of {model}"), model=the_model(study, card))
    yield table_grid(table, caption, prose(map(str, table.notices)))


def _fit(study: Study, card: Card) -> tuple[Coefficients, dict[str, float]]:
    fitted = study.problem, card.recipe, latest_pipeline(card)
    found = coefficients_of(*fitted, study.decision(card))
    return found, fit_statistics(*fitted, found)


def _whole_model(statistics: dict[str, float]) -> str:
    if "p" not in statistics:
        return ""
    is_f = "f" in statistics
    return fill(
        _("Overall, F({df}, {residual_df}) = {statistic}, p {p}; adjusted R² = {r2}.")
        if is_f
        else _("Overall, likelihood-ratio χ²({df}) = {statistic}, p {p}; Nagelkerke R² = {r2}."),
        df=f"{statistics['df']:.0f}",
        residual_df=f"{statistics.get('residual_df', 0):.0f}",
        statistic=number(statistics["f" if is_f else "likelihood_ratio"]),
        p=state_p(statistics["p"]).removeprefix("p "),
        r2=typeset_numbers(f"{statistics['adjusted_r2' if is_f else 'nagelkerke_r2']:z.3f}"),
    )


def _term(text: str) -> str:
    """A level needs no brackets where it stands alone."""
    alone = text.startswith("[") and text.endswith("]") and " × " not in text
    return displayed_term(text[1:-1] if alone else text)


def _rounded(value: float) -> str:
    """To three digits, with the trailing zeros that are among them."""
    if math.isnan(value):
        return ""
    return number(value, 3) if abs(value) >= 100 or not value else typeset_numbers(f"{value:#.3g}")


def _ratio(value: float, low: float, high: float) -> str:
    """With enough decimals to tell the three apart, as a ratio near 1 needs."""
    if math.isnan(value + low + high):
        return "" if math.isnan(value) else _rounded(value)
    places = next((count for count in range(2, 8) if high - low >= 5 * 10.0**-count), 8)
    texts = [f"{each:.{places}f}" if 0.1 <= each < 100 else _rounded(each) for each in (value, low, high)]
    return f"{texts[0]} ({span(*texts[1:])})"
