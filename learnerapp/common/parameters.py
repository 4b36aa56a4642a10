"""A setting is declared once; its form field, checks, parsing and default grid follow from the record."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.messages import listing, message

Value = bool | int | float | str | None
"""None stands for "automatic"."""

Settings = Mapping[str, Any]
"""Values by parameter id, each of its parameter's type."""


class SavedSettings(dict[str, Any]):
    """Settings from a file. They hold, also where today's ranges would no longer let anyone type them."""


AUTOMATIC = "auto"
_SWITCH_WORDS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


@dataclass(frozen=True)
class Shape:
    """What automatic values, search ranges and cost estimates may depend on."""

    rows: int
    features: int
    classes: int = 0
    """0 for regression."""
    spread: float = 1.0
    """IQR / 1.349 of a numeric response, never 0."""
    dummy_share: float = 0.0
    """Of the features, those that are 0/1 columns of a category."""
    gap_share: float = 0.0
    """Of the predictors' cells."""
    log_spread: float = 1.0
    """The spread of the response's log, where it has one."""
    skewed: bool = False
    """The response is positive, with a long upper tail."""
    spectral: bool = False
    """Some of the predictors form a spectrum."""
    folds: int = 5
    predictors: int | None = None
    """How many there are if a category counts as one, where that is fewer than the features."""
    relevant_share: float = 1.0
    """Of the features, those that are linked to the response on their own."""

    @property
    def numbers(self) -> float:
        """The features that are not a category's."""
        return (1 - self.dummy_share) * self.features

    def with_whole_categories(self) -> "Shape":
        return replace(self, features=min(self.features, self.predictors or self.features), dummy_share=0.0)


@dataclass(frozen=True, slots=True)
class Choice:
    id: str
    label: str
    literal: bool = False
    """The label is users' text, such as a class or column name, and is not translated."""

    @property
    def text(self) -> str:
        return self.label if self.literal else _(self.label)


def literal_choices(names: Iterable[str]) -> tuple[Choice, ...]:
    return _literal_choices(tuple(names))


@lru_cache(maxsize=8)
def _literal_choices(names: tuple[str, ...]) -> tuple[Choice, ...]:
    """Shared, since a copy of thousands for every form would make each garbage collection stall the window."""
    return tuple(Choice(name, name, literal=True) for name in names)


def join_several(ids: Iterable[str]) -> str:
    return "\n".join(ids)


def split_several(value: object) -> list[str]:
    return str(value).split("\n") if value else []


@dataclass(frozen=True)
class Parameter:
    id: str
    label: str
    help: str
    type: Literal["integer", "number", "choice", "switch", "several"]
    """The value of "several" is any number of its choices' ids, as join_several() writes them."""
    default: Value
    low: float = -math.inf
    high: float = math.inf
    log: bool = False
    choices: tuple[Choice, ...] = ()
    automatic: Callable[[Shape], Value] | None = None
    """Works out the value from the data where the setting is None."""
    only_when: tuple[str, tuple[Value, ...]] | None = None
    """Another parameter's id, and the values of it under which this one has an effect."""
    search: Callable[[Shape], tuple[float, float]] | None = None
    """The range that random and Bayesian search draw from by default, and that the default grid spans."""
    grid: int | Callable[[Shape], Iterable[Value]] = 0
    """Its axis in the default grid: that many points of `search` (or choices), the points themselves, or none."""
    in_older_files: Value = None
    """The value for files from before the parameter existed, where the default would change their models."""
    literal: bool = False
    """The label is users' text, and is not translated."""
    whole_categories: str | None = None
    """A switch under which the automatic value counts a category as one feature."""

    @property
    def text(self) -> str:
        return self.label if self.literal else _(self.label)

    def applies(self, settings: Settings) -> bool:
        return self.only_when is None or settings[self.only_when[0]] in self.only_when[1]

    def parse(self, value: object) -> Value:
        """Check a value, or text as users type it, and give it this parameter's type."""
        if self.type == "choice":
            return self._parse_choice(str(value))
        if self.type == "several":
            # A model that has been deleted drops out, and the others stay chosen.
            given = split_several(value)
            kept = [choice.id for choice in self.choices if choice.id in given]
            return join_several(kept or map(self._parse_choice, given))
        text = unicodedata.normalize("NFKC", str(value)).strip().lower()
        if self.type == "switch":
            return _SWITCH_WORDS[self._one_of(text, list(_SWITCH_WORDS))]
        if self.automatic and (value is None or text in (AUTOMATIC, _("Auto").lower(), "")):
            return None
        return self._parse_number(text)

    def show(self, value: Value) -> str:
        if value is None:
            return _("Auto")
        if self.type == "switch":
            return _("Yes") if value else _("No")
        if self.type == "choice":
            return next((choice.text for choice in self.choices if choice.id == value), str(value))
        return f"{value:.6g}" if isinstance(value, float) else str(value)

    def _parse_choice(self, text: str) -> str:
        ids = [choice.id for choice in self.choices]
        spellings = {choice.text.lower(): choice.id for choice in self.choices} | {id: id for id in ids}
        return self._one_of(spellings.get(text, spellings.get(text.strip().lower(), text)), ids)

    def _one_of(self, text: str, allowed: list[str]) -> str:
        if text not in allowed:
            raise InputError(
                "bad-choice",
                "{setting} cannot be “{value}”. Choose from: {choices}.",
                setting=message("label", self.label),
                value=text,
                choices=listing(allowed, 60),
            )
        return text

    def _parse_number(self, text: str) -> int | float:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        whole = self.type == "integer"
        if math.isfinite(number) and self.low <= number <= self.high and (number.is_integer() or not whole):
            return int(number) if whole else number
        raise InputError(
            "bad-number",
            "{setting} must be {kind} from {low} to {high}, not “{value}”.",
            setting=message("label", self.label),
            kind=message("whole-number", "a whole number") if whole else message("number", "a number"),
            low=self.low,
            high=self.high,
            value=text,
        )


def find_parameter(parameters: Iterable[Parameter], id: str) -> Parameter:
    known = {parameter.id: parameter for parameter in parameters}
    found = known.get(id.strip().replace("-", "_"))
    if found is None:
        raise InputError(
            "unknown-setting",
            "There is no setting named “{name}” here. Choose from: {choices}.",
            name=id,
            choices=listing(known, 40),
        )
    return found


def complete(parameters: Iterable[Parameter], given: Settings, start: Settings | None = None) -> dict[str, Value]:
    """A value for every parameter: the one given, checked; or else that in `start`, or its default."""
    parameters = tuple(parameters)
    settings = {parameter.id: parameter.default for parameter in parameters} | dict(start or {})
    for id, value in given.items():
        parameter = find_parameter(parameters, id)
        settings[parameter.id] = value if isinstance(given, SavedSettings) else parameter.parse(value)
    return SavedSettings(settings) if isinstance(given, SavedSettings) else settings


def still_valid(parameters: Iterable[Parameter], chosen: Settings) -> dict[str, Value]:
    """A value for every parameter: the one that was chosen earlier if it can still be used, or else its default."""
    values = {}
    for parameter in parameters:
        values[parameter.id] = parameter.default
        with suppress(InputError, KeyError):
            values[parameter.id] = parameter.parse(chosen[parameter.id])
    return values


def resolve(parameters: Iterable[Parameter], settings: Settings, shape: Shape) -> dict[str, Value]:
    """These parameters' values, with each automatic one worked out for the data."""

    def value(p: Parameter) -> Value:
        if p.automatic and settings[p.id] is None:
            whole = p.whole_categories and settings[p.whole_categories]
            return p.automatic(shape.with_whole_categories() if whole else shape)
        return settings[p.id]

    return {p.id: value(p) for p in parameters}
