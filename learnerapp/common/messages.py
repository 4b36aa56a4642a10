"""Sentences that travel between processes and into files, and are translated where they are shown."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from learnerapp.common.i18n import _, joined
from learnerapp.common.records import saved_as

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@saved_as("Message")
@dataclass(frozen=True)
class Message:
    """A notice or the cause of an error. Make one with message(), which the string extractor knows."""

    id: str
    template: str
    arguments: Mapping[str, "str | int | float | Message"]

    def __str__(self) -> str:
        # Not str.format: templates also come from session files, and format() can reach into objects.
        pieces = _PLACEHOLDER.split(_(self.template))
        pieces[1::2] = [_show(self.arguments.get(name, f"{{{name}}}")) for name in pieces[1::2]]
        return joined(pieces)


Argument = str | int | float | Message


def message(id: str, template: str, /, **arguments: Argument) -> Message:
    """A message with a stable kebab-case id and an English template whose {names} the arguments fill."""
    return Message(id, template, arguments)


def listing(items: Iterable[object], most: int = 5) -> str:
    """Users' names or values for use in a sentence: the first few, then an ellipsis."""
    texts = [str(item) for item in items]
    return ", ".join(texts[:most]) + (", …" if len(texts) > most else "")


def _show(argument: Argument) -> str:
    return f"{argument:.6g}" if isinstance(argument, float) else str(argument)
