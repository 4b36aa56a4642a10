"""Works out a row of Excel formulas by Excel's rules, for the few functions that the exports use."""

import operator
from functools import cache

import numpy as np
from openpyxl.formula import Tokenizer
from openpyxl.formula.tokenizer import Token
from openpyxl.utils import range_boundaries

_OPERATORS = {
    ">": (1, operator.gt),
    ">=": (1, operator.ge),
    "&": (2, operator.add),
    "+": (3, lambda left, right: 1.0 * left + right),
    "-": (3, lambda left, right: 1.0 * left - right),
    "*": (4, lambda left, right: 1.0 * left * right),
    "/": (4, operator.truediv),
}


def _text(value):
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else value or ""


_FUNCTIONS = {
    "CHAR": lambda code: chr(int(code)),
    "CHOOSE": lambda index, *values: values[index - 1],
    "EXACT": operator.eq,
    "EXP": np.exp,
    "ISNUMBER": lambda value: isinstance(value, float),
    "LN": np.log,
    "NA": lambda: np.nan,
    "POWER": operator.pow,
    "MATCH": lambda value, cells, exact: list(cells).index(value) + 1,
    "MAX": lambda *values: np.hstack(values).max(),
    "MIN": lambda *values: np.hstack(values).min(),
    "NOT": operator.not_,
    "OR": lambda *values: any(values),
    "SUMPRODUCT": np.sum,
    "TRIM": lambda value: " ".join(filter(None, _text(value).split(" "))),
}


def calculated(inputs, formulas):
    """The row's values. An input is a float, a text, a truth value, or None for an empty cell."""
    row = list(inputs)
    for formula in formulas:
        row.append(_compiled(formula)(row))
    return row


@cache
def _compiled(formula):
    assert formula.startswith("=") and len(formula) <= 8192
    tokens = Tokenizer(formula).items[::-1]
    whole = _expression(tokens, 0)
    assert not tokens
    return whole


def _expression(tokens, above):
    first, rest = _operand(tokens), []
    while tokens and tokens[-1].type == Token.OP_IN and _OPERATORS[tokens[-1].value][0] > above:
        rank, function = _OPERATORS[tokens.pop().value]
        rest.append((function, _expression(tokens, rank)))

    def value(row):
        result = first(row)
        for function, operand in rest:
            result = function(result, operand(row))
        return result

    return value


def _operand(tokens):
    token = tokens.pop()
    if token.type == Token.OP_PRE:
        inner, sign = _operand(tokens), float(token.value + "1")
        return lambda row: sign * inner(row)
    if token.subtype == Token.OPEN:
        parts = [] if tokens[-1].subtype == Token.CLOSE else [_expression(tokens, 0)]
        while tokens.pop().type == Token.SEP:
            parts.append(_expression(tokens, 0))
        assert len(parts) <= 255
        if token.value == "IF(":
            return lambda row: parts[1 if parts[0](row) else 2](row)
        return parts[0] if token.value == "(" else lambda row: _FUNCTIONS[token.value[:-1]](*(p(row) for p in parts))
    if token.subtype == Token.RANGE:
        first, top, last, bottom = range_boundaries(token.value)
        assert top == bottom == 2
        return lambda row: np.array(row[first - 1 : last]) if ":" in token.value else row[first - 1]
    if token.subtype == Token.TEXT:
        assert len(token.value) <= 257
        return lambda row: token.value[1:-1].replace('""', '"')
    return lambda row: token.value == "TRUE" if token.subtype == Token.LOGICAL else float(token.value)
