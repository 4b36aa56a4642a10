"""Naming a module's functions in a catalogue without importing it, so that the window starts fast."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Lazy:
    """Stands in for a module, which is imported when one of its functions is first called.

    Import the real module under TYPE_CHECKING, so that mypy checks every use. Elsewhere, import locally.
    """

    _name: str

    def __getattr__(self, attribute: str) -> "Lazy":
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        return Lazy(f"{self._name}.{attribute}")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return resolve_name(self._name)(*args, **kwargs)
