"""Sentences that travel between processes and into files, and are translated where they are shown."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from learnerapp.common.display_names import displayed, displayed_names
from learnerapp.common.i18n import _, joined
from learnerapp.common.records import saved_as

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@saved_as("Message")
@dataclass(frozen=True)
class Message:
    """A notice or the cause of an error. Make one with message(), which the string extractor knows.

    The arguments {column}, {columns} and {response} are shown by the display names that are in force.
    """

    id: str
    template: str
    arguments: Mapping[str, "str | int | float | Message"]

    def __str__(self) -> str:
        # Not str.format: templates also come from session files, and format() can reach into objects.
        pieces = _PLACEHOLDER.split(_(self.template))
        pieces[1::2] = [_show(name, self.arguments.get(name, f"{{{name}}}")) for name in pieces[1::2]]
        return joined(pieces)


Argument = str | int | float | Message


def message(id: str, template: str, /, **arguments: Argument) -> Message:
    """A message with a stable kebab-case id and an English template whose {names} the arguments fill."""
    return Message(id, template, arguments)


def listing(items: Iterable[object], most: int = 5) -> str:
    """Users' names or values for use in a sentence: the first few, then an ellipsis."""
    texts = [str(item) for item in items]
    return ", ".join(texts[:most]) + (", …" if len(texts) > most else "")


def _show(name: str, argument: Argument) -> str:
    if isinstance(argument, float):
        return f"{argument:.6g}".replace("inf", "∞")
    text = str(argument)
    if name in ("column", "columns", "response") and (shown := displayed(text).name) != text:
        return shown
    return ", ".join(displayed_names(text.split(", "))) if name == "columns" else text
