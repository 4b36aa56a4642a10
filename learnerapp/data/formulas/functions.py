"""The functions that a formula can call."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np

from learnerapp.common.i18n import N_
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.arrays import ranked, zero_filled
from learnerapp.data.formulas.operators import arithmetic
from learnerapp.data.formulas.values import Values, each_distinct, numbers, texts
from learnerapp.data.table import Kind

ANY = 10**9
_ONE = numbers(1)
_CACHED_ROWS = 16_384
"""So many stay in the processor's cache through a long calculation."""
# A minus between digits or after a letter is a dash: 10-20, S-3.
_NUMBER = re.compile(
    r"(?:(?<![A-Za-z\d.%])[-−])?(?:(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![^\s=<>~(-])\.\d+)(?:[eE][-+]?\d+)?"
)


@dataclass(frozen=True)
class Function:
    usage: str
    help: str
    compute: Callable[..., Values]
    fewest: int = 1
    most: int = 1
    """With ANY, it takes runs of columns too."""


def _of_numbers(compute: Callable[..., Any]) -> Callable[..., Values]:
    return lambda *arguments: numbers(compute(*(each.as_numbers() for each in arguments)))


def _round(x: FloatArray, digits: Any = 0) -> FloatArray:
    """Halves go away from 0, and 2.675 counts as one although it is stored a little below."""
    scale, finer = 10.0 ** np.abs(np.trunc(digits)), np.asarray(digits) >= 0
    scaled = np.where(finer, np.abs(x) * scale, np.abs(x) / scale)
    whole = np.floor(scaled * (1 + 4e-16) + 0.5)
    return np.where(scaled >= 1e15, x, np.sign(x) * np.where(finer, whole / scale, whole * scale))


def _count(*parts: Values) -> IntArray:
    return sum((~np.isnan(part.as_numbers()) for part in parts), np.zeros(1, np.int64))


def _total(*parts: Values) -> FloatArray:
    """With each rounding error carried along, so that shares which make 100 do not make 99.99999999999999."""
    columns = np.broadcast_arrays(*(part.as_numbers() for part in parts))
    totals = np.empty(len(columns[0]))
    for start in range(0, len(totals), _CACHED_ROWS):
        first, *others = (column[start : start + _CACHED_ROWS] for column in columns)
        total, lost, blank = zero_filled(first), np.zeros(1), np.isnan(first)
        for values in others:
            blank &= np.isnan(values)
            more = total + (values := zero_filled(values))
            added = more - total
            total, lost = more, lost + ((total - (more - added)) + (values - added))
        totals[start : start + _CACHED_ROWS] = np.where(blank, np.nan, total + lost)
    return totals


def _deviation(*parts: Values) -> Values:
    count = _count(*parts)
    mean = _total(*parts) / count
    return numbers(np.sqrt(_total(*(numbers((part.as_numbers() - mean) ** 2) for part in parts)) / (count - 1)))


def _extreme(extreme: np.ufunc, *parts: Values) -> Values:
    kind = Kind.DATE if all(part.kind is Kind.DATE for part in parts) else Kind.NUMBER
    return numbers(reduce(extreme, (part.as_numbers() for part in parts)), kind)


def _settled_by(decisive: int, *parts: Values) -> Values:
    """AND is settled by one false part and OR by one true part, even beside a blank."""
    truths = [part.as_truth() for part in parts]
    settled = reduce(np.logical_or, (truth == decisive for truth in truths))
    return numbers(np.where(settled, decisive, reduce(np.minimum, truths)))


def _if(condition: Values, then: Values, otherwise: Values | None = None) -> Values:
    truth, otherwise = condition.as_truth(), otherwise or numbers(0)
    kinds = {side.kind for side in (then, otherwise) if not side.is_empty_text}
    if len(kinds) == 1 and (kind := kinds.pop()) is not Kind.CATEGORY:
        chosen = np.where(truth == 1, then.column.values, otherwise.column.values)
        np.copyto(chosen, np.nan, where=np.isnan(truth))
        return numbers(chosen, kind)
    (first, labels), (second, more) = then.as_texts(), otherwise.as_texts()
    return texts(
        np.where(truth == 1, first, np.where(truth == 0, second + len(labels), len(labels) - 1)), labels + more
    )


def _part_of_text(cut: Callable[..., str], text: Values, *counts: Values) -> Values:
    def part(cell: str, *whole: float) -> str:
        return cut(cell, *map(int, whole)) if all(number >= 0 for number in whole) else ""

    return texts(*each_distinct(part, [text], counts or [_ONE]))


def _from_text(measure: Callable[..., float], texts_taken: int = 1) -> Callable[..., Values]:
    def compute(*arguments: Values) -> Values:
        codes, results = each_distinct(measure, arguments[:texts_taken], arguments[texts_taken:])
        return numbers(np.array(results, np.float64)[codes])

    return compute


def _number_in(text: str, place: float = 1) -> float:
    found = _NUMBER.findall(unicodedata.normalize("NFKC", re.sub("[²³¹]", " ", text).replace("，", " ")))
    return float(found[int(place) - 1].replace(",", "").replace("−", "-")) if 1 <= place < len(found) + 1 else np.nan


def _of_date(unit: str, within: str, first: int, date: Values) -> Values:
    """Which unit of the larger one it is, counting from `first`."""
    # Calendars are slow to convert, and many rows share an hour or a day.
    length = 3_600_000 if unit == "h" else 86_400_000
    ticks, codes = ranked(np.floor(np.round(date.as_dates() * 86_400_000) / length))
    moments = (zero_filled(ticks) * length).astype("datetime64[ms]").astype(f"datetime64[{unit}]")
    start = moments.astype(f"datetime64[{within}]").astype(moments.dtype).astype(np.int64) if within else 0
    return numbers(np.where(np.isnan(ticks), np.nan, moments.astype(np.int64) - start + first).take(codes))


def _weekday(date: Values, style: Values = _ONE) -> Values:
    from_monday, styles = (np.floor(date.as_dates()) + 3) % 7, style.as_numbers()
    return numbers(
        np.select(
            [styles == 1, styles == 2, styles == 3], [(from_monday + 1) % 7 + 1, from_monday + 1, from_monday], np.nan
        )
    )


_FUNCTIONS = (
    Function("LN(x)", N_("The natural logarithm."), _of_numbers(np.log)),
    Function("LOG10(x)", N_("The logarithm to base 10."), _of_numbers(np.log10)),
    Function("LOG2(x)", N_("The logarithm to base 2."), _of_numbers(np.log2)),
    Function("EXP(x)", N_("e to the power of x."), _of_numbers(np.exp)),
    Function("SQRT(x)", N_("The square root."), _of_numbers(np.sqrt)),
    Function("POWER(x, y)", N_("x to the power of y."), partial(arithmetic, "POWER"), 2, 2),
    Function("ABS(x)", N_("The value without its sign."), _of_numbers(np.abs)),
    Function("ROUND(x, n)", N_("Rounded to n decimals."), _of_numbers(_round), 1, 2),
    Function("INT(x)", N_("Rounded down to a whole number."), _of_numbers(np.floor)),
    Function("MOD(x, y)", N_("The remainder of x divided by y."), _of_numbers(np.mod), 2, 2),
    Function("SIN(x)", N_("The sine of an angle in radians."), _of_numbers(np.sin)),
    Function("COS(x)", N_("The cosine of an angle in radians."), _of_numbers(np.cos)),
    Function("TAN(x)", N_("The tangent of an angle in radians."), _of_numbers(np.tan)),
    Function("PI()", N_("The number π."), lambda: numbers(np.pi), 0, 0),
    Function("SUM(x, …)", N_("The sum, passing over blanks."), lambda *parts: numbers(_total(*parts)), 1, ANY),
    Function(
        "AVERAGE(x, …)",
        N_("The mean, passing over blanks."),
        lambda *parts: numbers(_total(*parts) / _count(*parts)),
        1,
        ANY,
    ),
    Function("MIN(x, …)", N_("The smallest, passing over blanks."), partial(_extreme, np.fmin), 1, ANY),
    Function("MAX(x, …)", N_("The largest, passing over blanks."), partial(_extreme, np.fmax), 1, ANY),
    Function("STDEV(x, …)", N_("The standard deviation, passing over blanks."), _deviation, 1, ANY),
    Function("COUNT(x, …)", N_("How many are not blank."), lambda *parts: numbers(_count(*parts)), 1, ANY),
    Function("IF(c, x, y)", N_("x where the condition c is true, and y where it is false."), _if, 2, 3),
    Function("AND(c, …)", N_("True where all conditions are."), partial(_settled_by, 0), 1, ANY),
    Function("OR(c, …)", N_("True where any condition is."), partial(_settled_by, 1), 1, ANY),
    Function("NOT(c)", N_("True where the condition is false."), lambda part: numbers(1 - part.as_truth())),
    Function("ISBLANK(x)", N_("True where there is a gap."), lambda part: numbers(np.isnan(part.column.values))),
    Function("NUMBER(t, k)", N_("The k-th number in a text: 11w+6 holds 11 and 6."), _from_text(_number_in), 1, 2),
    Function(
        "LEFT(t, n)",
        N_("The first n characters of a text."),
        partial(_part_of_text, lambda cell, count: cell[:count]),
        1,
        2,
    ),
    Function(
        "RIGHT(t, n)",
        N_("The last n characters of a text."),
        partial(_part_of_text, lambda cell, count: cell[max(len(cell) - count, 0) :]),
        1,
        2,
    ),
    Function(
        "MID(t, k, n)",
        N_("n characters of a text, from the k-th."),
        partial(_part_of_text, lambda cell, start, count: cell[start - 1 :][:count] if start else ""),
        3,
        3,
    ),
    Function("LEN(t)", N_("How many characters a text has."), _from_text(len)),
    Function("CONTAINS(t, u)", N_("True where the text t holds the text u."), _from_text(str.__contains__, 2), 2, 2),
    Function("YEAR(d)", N_("The year of a date."), partial(_of_date, "Y", "", 1970)),
    Function("MONTH(d)", N_("The month of a date, from 1 to 12."), partial(_of_date, "M", "Y", 1)),
    Function("DAY(d)", N_("The day of the month."), partial(_of_date, "D", "M", 1)),
    Function("HOUR(d)", N_("The hour of the day, from 0 to 23."), partial(_of_date, "h", "D", 0)),
    Function("WEEKDAY(d)", N_("1 for Sunday to 7 for Saturday; with WEEKDAY(d, 2), 1 is Monday."), _weekday, 1, 2),
)
FUNCTIONS = {function.usage.partition("(")[0]: function for function in _FUNCTIONS}
