"""The names under which records stand in session and model files."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

Record = TypeVar("Record", bound=type)


@dataclass(frozen=True)
class SavedNames:
    tag: str
    fields: dict[str, str]
    """By attribute, its name in files, where the two differ."""


SAVED_NAMES: dict[type, SavedNames] = {}


def saved_as(tag: str, /, **fields: str) -> Callable[[Record], Record]:
    """Lets a frozen dataclass be saved. The tag never changes, so the class is free to be renamed or moved.

    After renaming a field, pass `new_name="name in files"`.
    """

    def register(record: Record) -> Record:
        SAVED_NAMES[record] = SavedNames(tag, fields)
        return record

    return register
