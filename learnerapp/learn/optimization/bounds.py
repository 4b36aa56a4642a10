"""The values that each input may take, and reading them from what the user typed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import listing
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Variable
from learnerapp.data.table import Kind, show_value
from learnerapp.data.types.editing import value_as
from learnerapp.data.types.keys import match_labels, unique_by
from learnerapp.data.types.labels import fold

T = TypeVar("T")

OVERSHOOT = 0.1
"""The search may step this far past the ends of a range, which counts as the end: so the end itself is easily hit."""
_DIGITS, _LARGEST = 4, 1e100


@dataclass(frozen=True)
class Bounds:
    variable: Variable
    low: float
    high: float
    whole: bool = False
    codes: tuple[int, ...] = ()
    """Of a category, whose `low` and `high` mean nothing."""

    @property
    def is_free(self) -> bool:
        return len(self.codes) > 1 if self.codes else self.high > self.low

    def at(self, shares: FloatArray) -> FloatArray:
        """The values at these shares of the way from the lowest to the highest."""
        if self.codes:
            return np.array(self.codes, np.float64)[(shares * len(self.codes)).astype(int).clip(0, len(self.codes) - 1)]
        return self.rounded(self.low + shares * (self.high - self.low))

    def share_of(self, values: FloatArray) -> FloatArray:
        if self.codes:
            return (np.searchsorted(self.codes, values) + 0.5) / len(self.codes)
        return ((values - self.low) / (self.high - self.low)).clip(0, 1)

    def rounded(self, values: FloatArray) -> FloatArray:
        """To what can be written down, so that the values shown are those that were tried."""
        decimals = 0 if self.whole else _DIGITS - math.ceil(math.log10(self.high - self.low))
        return np.round(values, min(max(decimals, 0), 300)).clip(self.low, self.high) + 0.0


def bounds_of(variable: Variable, allowed: Sequence[str] | None, whole: bool | None, usually_whole: bool) -> Bounds:
    """`allowed` is as in Goal.ranges."""
    if variable.kind is Kind.CATEGORY:
        if not variable.levels and not allowed:
            raise InputError(
                "no-labels", "Fix “{column}”: the model keeps no list of its labels.", column=variable.name
            )
        if whole is not None:
            raise InputError("whole-category", "“{column}” is a category, not a number.", column=variable.name)
        return Bounds(variable, 0, 0, codes=label_codes(variable, allowed or variable.levels))
    low, high = ends_of(variable, allowed or ("", ""), variable.low, variable.high)
    has_whole = math.ceil(low) <= math.floor(high)
    if whole and not has_whole:
        raise InputError(
            "no-whole-number",
            "“{column}” is to be a whole number, but there is none from {low} to {high}.",
            column=variable.name,
            low=low,
            high=high,
        )
    if whole or (whole is None and usually_whole and math.ceil(low) < math.floor(high)):
        return Bounds(variable, float(math.ceil(low)), float(math.floor(high)), True)
    return Bounds(variable, low, high)


def ends_of(variable: Variable, texts: Sequence[str], low: float, high: float) -> tuple[float, float]:
    """An empty text leaves its end where it is."""
    if len(texts) != 2:
        raise InputError("bad-range", "The range of “{column}” needs two ends, as in 10:20.", column=variable.name)
    low, high = (
        number_of(variable, text) if text.strip() else end for text, end in zip(texts, (low, high), strict=True)
    )
    if low > high:
        raise InputError(
            "empty-range",
            "The lowest value of “{column}”, {low}, is above its highest, {high}.",
            column=variable.name,
            low=show_value(low, variable.kind, ()),
            high=show_value(high, variable.kind, ()),
        )
    return low, high


def number_of(variable: Variable, text: str) -> float:
    value = value_as(variable.kind, text.strip())
    if not abs(value) < _LARGEST:
        raise InputError("bad-input-value", "“{column}” cannot be “{text}”.", column=variable.name, text=text)
    return value


def label_codes(variable: Variable, labels: Sequence[str]) -> tuple[int, ...]:
    codes = match_labels([label.strip() for label in labels], variable.levels)
    if (codes < 0).any():
        raise InputError(
            "unknown-label",
            "“{column}” was never “{text}” in training. Choose from: {choices}.",
            column=variable.name,
            text=labels[int(codes.argmin())],
            choices=listing(variable.levels, 20),
        )
    return tuple(np.unique(codes).tolist())


def by_known_name(given: Mapping[str, T], names: Sequence[str]) -> dict[str, T]:
    """Under the names as the model spells them."""
    folded, found = unique_by(fold, names), {}
    for name, value in given.items():
        if name not in names and fold(name) not in folded:
            raise InputError(
                "unknown-input",
                "The model does not use a column “{name}” here. Choose from: {choices}.",
                name=name,
                choices=listing(names, 20),
            )
        found[name if name in names else folded[fold(name)]] = value
    return found
