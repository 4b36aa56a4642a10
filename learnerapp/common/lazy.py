"""Naming heavy code without importing it, so that the window and the command line start fast."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Lazy:
    """A function given as "package.module:name", imported when first called."""

    name: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return resolve_name(self.name)(*args, **kwargs)
