"""Errors that users are shown as one plain sentence, never as a traceback."""

from typing import Any, Self

from learnerapp.common.messages import Argument, Message


class LearnerError(Exception):
    def __init__(self, id: str, template: str, /, **arguments: Argument) -> None:
        super().__init__(id)
        self.message = Message(id, template, arguments)

    @classmethod
    def of(cls, message: Message) -> Self:
        return cls(message.id, message.template, **message.arguments)

    def __str__(self) -> str:
        return str(self.message)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).of, (self.message,)


class InputError(LearnerError):
    """A table, a setting or a request that cannot be used as given."""


class FileError(LearnerError):
    """A file that cannot be read or written."""


class FitError(LearnerError):
    """A model or an analysis that could not be computed."""
