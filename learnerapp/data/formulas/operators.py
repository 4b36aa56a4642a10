"""Arithmetic, comparing and joining. A blank gives a blank, and never counts as 0."""

import operator
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np

from learnerapp.data.formulas.values import Values, each_distinct, numbers, texts, truths
from learnerapp.data.table import Kind

_ARITHMETIC: dict[str, np.ufunc] = {
    "PLUS": np.add,
    "MINUS": np.subtract,
    "TIMES": np.multiply,
    "DIVIDE": np.divide,
    "POWER": np.power,
}
_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys(("=", "=="), operator.eq),
    **dict.fromkeys(("<>", "!=", "≠"), operator.ne),
    **dict.fromkeys(("<=", "≤"), operator.le),
    **dict.fromkeys((">=", "≥"), operator.ge),
    "<": operator.lt,
    ">": operator.gt,
}
_SAME_SHARE = 2e-15
"""Numbers this close are equal, so that 0.1 + 0.2 = 0.3 as in a spreadsheet."""


def arithmetic(name: str, left: Values, right: Values) -> Values:
    dated = left.kind is Kind.DATE, right.kind is Kind.DATE
    if name == "MINUS" and any(dated) and Kind.CATEGORY in (left.kind, right.kind):
        return numbers(left.as_dates() - right.as_dates())
    first, second = left.as_numbers(), right.as_numbers()
    result = _ARITHMETIC[name](first, second)
    if name == "POWER":
        result = np.where(np.isnan(first + second), np.nan, result)
    is_date = (name, *dated) in (("PLUS", True, False), ("PLUS", False, True), ("MINUS", True, False))
    return numbers(result, Kind.DATE if is_date else Kind.NUMBER)


def joined(*parts: Values) -> Values:
    return texts(*each_distinct(lambda *cells: "".join(cells), parts))


def compare(sign: str, left: Values, right: Values) -> Values:
    """A blank is unequal to every value. Any other comparison of a blank number is blank."""
    test = _COMPARISONS[unicodedata.normalize("NFKC", sign)]
    is_equality, kinds = test in (operator.eq, operator.ne), {left.kind, right.kind}
    as_typed = any(side.kind is Kind.CATEGORY and np.isnan(side.read_as(_kind(kinds))).all() for side in (left, right))
    if is_equality and (left.is_empty_text or right.is_empty_text):
        return numbers(test(np.isnan(left.column.values), np.isnan(right.column.values)))
    if (kinds == {Kind.CATEGORY} and (is_equality or as_typed)) or (
        is_equality and as_typed and not _is_truth(left, right)
    ):
        codes, results = each_distinct(lambda a, b: test(a, b) if is_equality or (a and b) else np.nan, (left, right))
        return numbers(np.array(results, np.float64)[codes])
    if Kind.DATE in kinds:
        first, second = left.as_dates(), right.as_dates()
    else:
        first, second = (side.as_truth() if _is_truth(side) else side.as_numbers() for side in (left, right))
    difference = first - second
    blank = np.isnan(left.column.values + right.column.values if is_equality else difference)
    difference[np.flatnonzero(np.abs(difference) <= _SAME_SHARE * np.abs(second))] = 0
    return truths(test(difference, 0), blank & (test is not operator.ne))


def _kind(kinds: set[Kind]) -> Kind:
    return Kind.DATE if Kind.DATE in kinds else Kind.NUMBER


def _is_truth(*sides: Values) -> bool:
    """Whether one of them holds TRUE and FALSE as labels."""
    levels = ({level.lower() for level in side.column.levels[:3]} for side in sides)
    return any(own and own <= {"true", "false"} for own in levels)
