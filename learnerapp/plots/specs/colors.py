"""Colors as charts name them. The theme decides what they look like."""

from enum import StrEnum


class Role(StrEnum):
    """A color of the theme, named for what it means."""

    TEXT = "text"
    MUTED = "muted"
    ACCENT = "accent"
    GOOD = "good"
    WARNING = "warning"
    ERROR = "error"


Color = int | Role
"""An index into the series palette, which also decides the symbol and the dashes, or a role."""
