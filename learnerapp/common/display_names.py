"""What columns are called in plots, tables and reports. Files and programs keep to their real names.

Like the language, the names are in force for all that is written inside displaying(), so no plot has to know of them.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from learnerapp.common.records import saved_as

_JOINTS = re.compile(r"(“[^”]*”|\s[=≠<>≤≥×]\s|: |[\[\]\n]|²$|(?<=\w)\((?=[^()]*\)$)|(?<=[^()])\)$)")


@saved_as("DisplayName")
@dataclass(frozen=True)
class DisplayName:
    name: str
    unit: str
    """Only a label: no value is converted."""


DisplayNames = Mapping[str, DisplayName]
"""By the column's real name."""

_in_force: ContextVar[DisplayNames | None] = ContextVar("display_names", default=None)


@contextmanager
def displaying(names: DisplayNames) -> Iterator[None]:
    token = _in_force.set(names)
    try:
        yield
    finally:
        _in_force.reset(token)


def displayed(name: str, unit: str = "") -> DisplayName:
    """For the column with this real name and unit."""
    return (_in_force.get() or {}).get(name) or DisplayName(name, unit)


def displayed_names(names: Iterable[str]) -> list[str]:
    return [displayed(name).name for name in names]


def displayed_term(text: str) -> str:
    """For a column's name, or a term made of such names: [sex = f], age × dose, ln(age) or age < 50."""
    names = _in_force.get() or {}
    if not names or text in names:
        return displayed(text).name
    parts = _JOINTS.split(text)
    # What follows an equals sign is a category.
    for index, part in enumerate(parts):
        if (name := part.strip("“”")) in names and "".join(parts[:index]).strip()[-1:] not in ("=", "≠", ":"):
            parts[index] = names[name].name
    return "".join(parts)
