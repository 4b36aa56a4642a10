"""A linear model's equation, as mathematics."""

from collections.abc import Iterator

import numpy as np

from learnerapp.common.display_names import displayed_term
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.explain.linear_equation import Equation, Meaning, equation_of
from learnerapp.explain.original_units import Polynomial, Term
from learnerapp.export.definitions import definitions
from learnerapp.export.reports.document import Block, MathDisplay, MathFraction, MathLine, MathText, Paragraph
from learnerapp.export.reports.parts.model import fitted_on, prepared_columns
from learnerapp.export.reports.tables import the_model
from learnerapp.export.reports.wording import MINUS, fill, prose
from learnerapp.study.latest_fit import latest_pipeline
from learnerapp.study.study import Card, Study

_MOST_TERMS = 120
_TOLERANCE = 0.002
"""Rounding moves the printed equation by at most this share of the response's range, or this much in a class's sum."""
_OPEN, _CLOSE, _TIMES = (MathText(sign, "operator") for sign in "()×")


def equation(study: Study, card: Card) -> Iterator[Block]:
    dataset, pipeline = study.problem.dataset, latest_pipeline(card)
    found = equation_of(dataset, pipeline, study.decision(card))
    if len(found.polynomial.terms) * len(found.shown) > _MOST_TERMS:
        # Part of an equation would mislead.
        raise InputError(
            "equation-too-long", "The equation is too long to print. Copy it from the Equation or rules tab."
        )
    text = _("With unstandardized predictors, the equation of {model} was:")
    yield Paragraph(fill(text, model=the_model(study, card)))
    classes = [dataset.classes[index] for index in pipeline.seen]
    digits = _digits(found)
    for output in found.shown:
        yield MathDisplay(_terms(found, output, _left(found, output, classes), digits))
    defined = definitions(found.polynomial.used, pipeline.preparation, dataset)
    yield Paragraph(prose([fitted_on(study), prepared_columns(study, card), *defined]), minor=True)


def _digits(equation: Equation) -> int:
    """As few as will do. The terms of a year and its square are huge and nearly cancel, and so need many."""
    sizes, exact = equation.polynomial.sizes, equation.polynomial.coefficients[:, equation.shown]
    for digits in range(4, 15):
        rounded = np.array([[float(f"{value:.{digits}g}") for value in row] for row in exact])
        if (sizes @ abs(rounded - exact)).max() <= _TOLERANCE * equation.reach:
            return digits
    return 15


def _left(equation: Equation, output: int, classes: list[str]) -> MathLine:
    if equation.meaning is not Meaning.LOG_ODDS:
        return [MathText(displayed_term(equation.names[output]), "name")]
    base = next(index for index in range(len(classes)) if index not in equation.shown)
    top, bottom = ([MathText("P", "variable"), _OPEN, MathText(classes[i], "name"), _CLOSE] for i in (output, base))
    return [MathText("ln\u2009", "name"), MathFraction(top, bottom)]


def _terms(equation: Equation, output: int, left: MathLine, digits: int) -> list[MathLine]:
    polynomial = equation.polynomial
    lines: list[MathLine] = [[*left, MathText("=", "operator")]]
    if equation.factor:
        lines.append([*_number(equation.factor, digits), _TIMES, MathText("exp", "name"), _OPEN])
    for term, value in zip(polynomial.terms, polynomial.coefficients[:, output].tolist(), strict=True):
        if not term:
            lines.append(_number(value, digits))
        elif value:
            lines.append(
                [
                    MathText(MINUS if value < 0 else "+", "operator"),
                    *_number(abs(value), digits),
                    *_factors(polynomial, term),
                ]
            )
    if equation.factor:
        lines[-1] = [*lines[-1], _CLOSE]
    return lines


def _number(value: float, digits: int) -> list[MathText]:
    mantissa, _e, exponent = f"{value:z.{digits}g}".partition("e")
    power = [_TIMES, MathText("10", "number", str(int(exponent)).replace("-", MINUS))] if exponent else []
    return [MathText(mantissa.replace("-", MINUS), "number"), *power]


def _factors(polynomial: Polynomial, term: Term) -> list[MathText]:
    names = [displayed_term(polynomial.factors[index].name) for index in term]
    if len(term) == 2 and term[0] == term[1]:
        return [_TIMES, MathText(names[0], "name", "2")]
    return [part for name in names for part in (_TIMES, MathText(name, "name"))]
