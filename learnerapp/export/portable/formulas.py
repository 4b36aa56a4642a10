"""A formula as a graph. Its numbers, conditions and dates can be written; what cuts or joins texts cannot."""

import math
import operator
import unicodedata
from collections.abc import Callable, Collection
from functools import partial, reduce

import numpy as np

from learnerapp.data.formulas.evaluation import Node
from learnerapp.data.formulas.operators import _COMPARISONS, _SAME_SHARE, compare
from learnerapp.data.formulas.syntax import parse
from learnerapp.data.formulas.values import Values, texts
from learnerapp.data.steps.formula import Formula
from learnerapp.data.table import Kind
from learnerapp.export.portable import graph as g
from learnerapp.export.portable.arithmetic import filled, total
from learnerapp.export.portable.cells import Cells, Labels, Quantities, finite
from learnerapp.export.portable.graph import Operand, Value
from learnerapp.export.portable.refusal import refusal_of_step

TEXT_FUNCTIONS = ("NUMBER", "LEFT", "RIGHT", "MID", "LEN", "CONTAINS")
"""These are refused."""


def literals(step: Formula) -> list[str]:
    return [_unquoted(str(node.children[0])) for node in parse(step.formula).find_data("text")]


def _unquoted(token: str) -> str:
    return token[1:-1].replace('""', '"')


def _numbers(values: Operand, kind: Kind = Kind.NUMBER) -> Quantities:
    return Quantities(g.cast(g.constant(values), g.Type.NUMBER), kind)


def _of_numbers(compute: Callable[..., Operand]) -> Callable[..., Cells]:
    return lambda *parts: _numbers(finite(g.constant(compute(*(part.read_as() for part in parts)))))


def _of_date(compute: Callable[..., Value]) -> Callable[..., Cells]:
    return lambda date, *more: _numbers(compute(date.read_as(Kind.DATE), *(part.read_as() for part in more)))


def _not_negative(x: Value) -> Value:
    return g.where(x < 0, np.nan, x)


def _power(x: Value, y: Value) -> Value:
    is_real = (x >= 0) | g.equal(y, g.floor(y))
    return g.where(is_real & ~g.is_nan(x + y), g.where(is_real, x, 1) ** y, np.nan)


def _logarithm(base: int, x: Value) -> Value:
    """Exact for the base's own powers, as INT(LOG10(1000)) needs."""
    rough = g.log(_not_negative(x)) / math.log(base)
    whole = g.floor(rough + 0.5)
    return g.where(g.equal(base**whole, x), whole, rough)


def _mod(x: Value, y: Value) -> Value:
    rest = g.mod(x, y)
    return g.where(rest * y < 0, rest + y, rest)


def _round(x: Value, digits: Operand = 0) -> Value:
    finer, scale = g.constant(digits) >= 0, 10 ** g.floor(abs(g.constant(digits)))
    finer_or_whole = finer | g.equal(scale, 1)
    scaled = g.where(finer_or_whole, abs(x) * scale, abs(x) / scale)
    whole = g.floor(scaled * (1 + 4e-16) + 0.5)
    return g.where(scaled >= 1e15, x, g.where(x < 0, -1, 1) * g.where(finer_or_whole, whole / scale, whole * scale))


def _count(*parts: Value) -> Value:
    return (~g.is_nan(g.join(parts))).sum()


def _sum(*parts: Value) -> Value:
    """With the same care as in the app, so that a sum that is compared or rounded comes out the same."""
    values = filled(g.join(parts), 0)

    def add(state: Value, place: Value) -> Value:
        sums, value = state[0], values[place]
        more = sums + value
        return g.join([more, state[1] + g.where(abs(sums) >= abs(value), sums - more + value, value - more + sums)])

    return g.where(_count(*parts) > 0, g.repeat(values.width, values[0] * np.zeros(2), add).sum(), np.nan)


def _deviation(*parts: Value) -> Value:
    apart = g.join(parts) - _sum(*parts) / _count(*parts)
    return g.sqrt(_sum(apart * apart) / (_count(*parts) - 1))


def _extreme(sign: int, *parts: Cells) -> Cells:
    kind = Kind.DATE if all(part.kind is Kind.DATE for part in parts) else Kind.NUMBER
    return _numbers(finite(filled(g.join(part.read_as() for part in parts) * sign, -np.inf).max() * sign), kind)


def _truth(x: Value) -> Value:
    return g.where(g.is_nan(x), np.nan, ~g.equal(x, 0))


def _settled_by(decisive: int, *parts: Value) -> Value:
    settled = reduce(operator.or_, (g.equal(_truth(part), decisive) for part in parts))
    return g.where(settled, decisive, total(parts) * 0 + (1 - decisive))


def _milliseconds(days: Value) -> Value:
    return g.floor(days * 86_400_000 + 0.5)


def _calendar(part: int, days: Value) -> Value:
    """The year, month or day. Years are counted from March here, so that a leap day is the last of its year."""
    days = g.floor(_milliseconds(days) / 86_400_000) + 719_468
    centuries = g.floor((4 * days + 3) / 146_097)
    days -= g.floor(146_097 * centuries / 4)
    years = g.floor((4 * days + 3) / 1461)
    days -= g.floor(1461 * years / 4)
    months = g.floor((5 * days + 2) / 153)
    day = days - g.floor((153 * months + 2) / 5) + 1
    return (100 * centuries + years + (months >= 10), months + 3 - 12 * (months >= 10), day)[part]


def _weekday(days: Value, style: Operand = 1) -> Value:
    from_monday = _mod(g.floor(days) + 3, g.constant(7))
    others = g.where(g.equal(style, 2), from_monday + 1, g.where(g.equal(style, 3), from_monday, np.nan))
    return g.where(g.equal(style, 1), g.mod(from_monday + 1, 7) + 1, others)


_ARITHMETIC: dict[str, Callable[[Value, Value], Value]] = {
    "PLUS": operator.add,
    "MINUS": operator.sub,
    "TIMES": operator.mul,
    "DIVIDE": operator.truediv,
    "POWER": _power,
}
FUNCTIONS: dict[str, Callable[..., Cells]] = {
    "LN": _of_numbers(lambda x: g.log(_not_negative(x))),
    "LOG10": _of_numbers(partial(_logarithm, 10)),
    "LOG2": _of_numbers(partial(_logarithm, 2)),
    "EXP": _of_numbers(g.exp),
    "SQRT": _of_numbers(lambda x: g.sqrt(_not_negative(x))),
    "POWER": _of_numbers(_power),
    "ABS": _of_numbers(abs),
    "ROUND": _of_numbers(_round),
    "INT": _of_numbers(g.floor),
    "MOD": _of_numbers(_mod),
    "SIN": _of_numbers(g.sin),
    "COS": _of_numbers(g.cos),
    "TAN": _of_numbers(lambda x: g.sin(x) / g.cos(x)),
    "PI": lambda: _numbers(math.pi),
    "SUM": _of_numbers(_sum),
    "AVERAGE": _of_numbers(lambda *parts: _sum(*parts) / _count(*parts)),
    "MIN": partial(_extreme, -1),
    "MAX": partial(_extreme, 1),
    "STDEV": _of_numbers(_deviation),
    "COUNT": _of_numbers(_count),
    "AND": _of_numbers(partial(_settled_by, 0)),
    "OR": _of_numbers(partial(_settled_by, 1)),
    "NOT": _of_numbers(lambda x: 1 - _truth(x)),
    "ISBLANK": lambda part: _numbers(part.blank),
    "YEAR": _of_date(partial(_calendar, 0)),
    "MONTH": _of_date(partial(_calendar, 1)),
    "DAY": _of_date(partial(_calendar, 2)),
    "HOUR": _of_date(lambda days: _mod(g.floor(_milliseconds(days) / 3_600_000), g.constant(24))),
    "WEEKDAY": _of_date(_weekday),
}


class FormulaGraph:
    """A method for each rule of the grammar. The formula has been worked out on the training table, so it is sound."""

    def __init__(self, step: Formula, column: Callable[[str], Cells], known: Collection[str]) -> None:
        self._step, self._named, self._known = step, column, known

    def result(self) -> Cells:
        return self._value(parse(self._step.formula))

    def _value(self, node: Node) -> Cells:
        found: Cells = getattr(self, f"_{node.data}")(*node.children)
        return found

    def _number(self, token: str) -> Cells:
        return _numbers(float(unicodedata.normalize("NFKC", token).replace("。", ".")))

    def _text(self, token: str) -> Cells:
        return Labels(g.constant(0), texts(np.zeros(1, np.int64), [_unquoted(token)]).column)

    def _columns(self, *tokens: str) -> list[Cells]:
        return list(map(self._named, self._step.references[":".join(tokens)]))

    def _column(self, token: str) -> Cells:
        return self._columns(token)[0]

    def _word(self, word: str) -> Cells:
        return _numbers(word.upper() == "TRUE")

    _bracket = _value

    def _percent(self, number: Node, sign: str) -> Cells:
        return _numbers(self._value(number).read_as() / 100)

    def _signed(self, *parts: Node) -> Cells:
        return _numbers(self._value(parts[-1]).read_as() * (-1) ** sum(sign.type == "MINUS" for sign in parts[:-1]))

    def _sum(self, first: Node, *rest: Node) -> Cells:
        left = self._value(first)
        for sign, right in zip(rest[::2], map(self._value, rest[1::2]), strict=True):
            dated = left.kind is Kind.DATE, right.kind is Kind.DATE
            read = Kind.DATE if sign.type == "MINUS" and any(dated) else Kind.NUMBER
            is_date = (sign.type == "PLUS" and sum(dated) == 1) or (dated[0] and right.kind is Kind.NUMBER)
            result = finite(_ARITHMETIC[sign.type](left.read_as(read), right.read_as(read)))
            left = _numbers(result, Kind.DATE if is_date and sign.type in ("PLUS", "MINUS") else Kind.NUMBER)
        return left

    _product = _power = _sum

    def _joining(self, *parts: Node) -> Cells:
        raise refusal_of_step(self._step.describe(), "&")

    def _comparison(self, first: Node, sign: str, second: Node) -> Cells:
        left, right, test = self._value(first), self._value(second), _COMPARISONS[unicodedata.normalize("NFKC", sign)]
        kind = Kind.DATE if Kind.DATE in (left.kind, right.kind) else Kind.NUMBER
        is_equality = test in (operator.eq, operator.ne)
        words = any(isinstance(side, Labels) and np.isnan(side.readings(kind)).all() for side in (left, right))
        if isinstance(left, Labels) and isinstance(right, Labels):
            if (left.is_open and right.is_open) or (words and not is_equality and (left.is_open or right.is_open)):
                raise refusal_of_step(self._step.describe(), sign)
            if is_equality or words:
                ours, theirs = np.indices((len(left.column.values), len(right.column.values)))
                pairs = Values(left.column.take(ours.ravel())), Values(right.column.take(theirs.ravel()))
                return _numbers(
                    g.look_up(compare(sign, *pairs).column.values, left.index * ours.shape[1] + right.index)
                )
        if is_equality and words:
            same = left.blank & right.blank
            return _numbers(same if test is operator.eq else ~same)
        x, y = left.read_as(kind), right.read_as(kind)
        x = g.where(abs(x - y) <= _SAME_SHARE * abs(y), y, x)
        if test is operator.ne:
            return _numbers(~g.equal(x, y))
        blank = left.blank | right.blank if is_equality else g.is_nan(x - y)
        return _numbers(g.where(blank, np.nan, g.equal(x, y) if is_equality else test(x, y)))

    def _call(self, word: str, *nodes: Node) -> Cells:
        name = unicodedata.normalize("NFKC", word).upper()
        if name in TEXT_FUNCTIONS:
            raise refusal_of_step(self._step.describe(), name)
        parts = (self._columns(*node.children) if node.data == "run" else [self._value(node)] for node in nodes)
        function: Callable[..., Cells] = self._if if name == "IF" else FUNCTIONS[name]
        return function(*(each for part in parts for each in part))

    def _if(self, condition: Cells, then: Cells, otherwise: Cells | None = None) -> Cells:
        truth, sides = _truth(condition.read_as()), (then, otherwise or _numbers(0))

        def choose(first: Operand, second: Operand, neither: float) -> Value:
            return g.where(g.equal(truth, 1), first, g.where(g.equal(truth, 0), second, neither))

        kinds = {side.kind for side in sides if isinstance(side, Quantities) or side.column.levels}
        if len(kinds) == 1 and (kind := kinds.pop()) is not Kind.CATEGORY:
            return _numbers(choose(sides[0].read_as(), sides[1].read_as(), np.nan), kind)
        first, second = (side.as_labels(self._known) for side in sides)
        cells = [*first.texts, *second.texts, ""]
        return Labels(
            choose(first.index, second.index + len(first.texts), len(cells) - 1),
            texts(np.arange(len(cells)), cells).column,
            first.is_open or second.is_open,
            choose(first.others or np.nan, second.others or np.nan, np.nan),
            first.numeric_input or second.numeric_input,
        )
