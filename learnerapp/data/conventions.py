"""How a file was written, so that the next file of its kind is read the same way."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from learnerapp.common.records import saved_as
from learnerapp.data.doubts import Answers


@saved_as("conventions")
@dataclass(frozen=True)
class Conventions:
    """Only what the file showed or the user said. A reader turns to it where a new file leaves something open."""

    file: str = ""
    encoding: str = ""
    separator: str = ""
    decimal: str = ""
    month_first: bool | None = None
    answers: Answers = field(default_factory=dict)
    """To the questions of the reading."""
    layout: Mapping[str, str | bool | int] = field(default_factory=dict)
    """The reading options with which the user said where the table lies."""
