"""The axis of a search, as users type it. Three numbers with colons can mean two things, so each has a spelling."""

import math
import re
import unicodedata
from contextlib import suppress
from decimal import Decimal

from learnerapp.common.errors import InputError
from learnerapp.common.messages import listing, message
from learnerapp.common.parameters import Parameter
from learnerapp.learn.grids import MOST_POINTS, list_axis, range_axis
from learnerapp.learn.search import SearchAxis


def parse_axis(parameter: Parameter, text: str, as_matlab: bool = False) -> SearchAxis:
    """A list such as "1, 2, 5"; LOW:HIGH:POINTS with :lin or :log after it; or MATLAB's FIRST:STEP:LAST with :step.

    With nothing after it, a range is read as MATLAB does if `as_matlab`, and else in the one way that makes sense.
    """
    text = re.sub(r"\s*:\s*", ":", unicodedata.normalize("NFKC", text).strip(" []"))
    if ends := re.fullmatch(r"([^:\s,;]+):([^:]+):(\d+)(?::(lin|log))?", text):
        low, high, count, scale = ends.groups()
        if scale or not as_matlab:
            return _spaced(parameter, text, low, high, int(count), scale)
    parts = [part for part in re.split(r"[,;、]" if parameter.type == "choice" else r"[,;、\s]", text) if part.strip()]
    return list_axis(
        parameter, [value for part in parts for value in (_steps(parameter, part) if ":" in part else [part])]
    )


def _spaced(parameter: Parameter, text: str, low: str, high: str, count: int, scale: str | None) -> SearchAxis:
    stepped = None
    with suppress(InputError):
        stepped = None if scale else list_axis(parameter, _steps(parameter, text))
    if stepped is None or len(stepped.values) < 2:
        return range_axis(parameter, low, high, count, scale == "log")
    try:
        range_axis(parameter, low, high, count, log=False)
    except InputError:
        return stepped
    raise InputError(
        "ambiguous-range",
        "“{text}” can be read in two ways. Write {text}:step for {values}, as in MATLAB, or {text}:lin for {count} "
        "points from {low} to {high}.",
        text=text,
        values=listing(map(parameter.show, stepped.values), 6),
        count=count,
        low=low,
        high=high,
    )


def _steps(parameter: Parameter, text: str) -> list[Decimal]:
    """In decimals, so that 0.1:0.1:0.3 reaches its end."""
    with suppress(ArithmeticError, ValueError):
        first, *middle, last = map(Decimal, text.removesuffix(":step").split(":"))
        [step] = middle or [Decimal(1)]
        if 0 <= (reach := (last - first) / step) < MOST_POINTS:
            return [first + index * step for index in range(math.floor(reach) + 1)]
    raise InputError(
        "bad-steps",
        "“{text}” is no range of {setting}. Write FIRST:STEP:LAST, with steps that lead from the first value to the "
        "last in at most {most} points.",
        text=text,
        setting=message("label", parameter.label),
        most=MOST_POINTS,
    )
