"""How records stand in session and model files."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

Record = TypeVar("Record", bound=type)


@dataclass(frozen=True)
class SavedForm:
    tag: str
    derived: tuple[str, ...]
    renamed: dict[str, str]
    """By attribute, its name in files."""


SAVED_FORMS: dict[type, SavedForm] = {}


def saved_as(tag: str, /, derived: tuple[str, ...] = (), **renamed: str) -> Callable[[Record], Record]:
    """Lets a frozen dataclass be saved. The tag never changes, so the class is free to be renamed or moved.

    A field that a file lacks takes its default, which must therefore give the behavior from before it was added.
    `derived` fields are not saved, but worked out again on opening. After renaming a field, pass `new="old"`.
    """

    def register(record: Record) -> Record:
        SAVED_FORMS[record] = SavedForm(tag, derived, renamed)
        return record

    return register
