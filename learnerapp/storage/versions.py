"""The version of the file format, and the steps that bring older files up to it."""

from collections.abc import Callable

from learnerapp.storage.codec import Document

MIGRATIONS: tuple[Callable[[Document], Document], ...] = ()
"""The first turns format 1 into format 2, and so on. Any change to a saved record's fields needs one more."""

FORMAT = 1 + len(MIGRATIONS)


def upgraded(document: Document, version: int) -> Document:
    for migrate in MIGRATIONS[version - 1 :]:
        document = migrate(document)
    return document
