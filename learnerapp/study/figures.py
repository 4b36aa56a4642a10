"""Figures as the user has asked for them. They are drawn anew from the study each time, so they never go stale."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from learnerapp.common.display_names import DisplayName
from learnerapp.common.parameters import Settings
from learnerapp.common.records import saved_as
from learnerapp.study.sets import VALIDATION

COMBINED = "combined"
EVERY_FIGURE = ""
"""The key of the edits that all figures start from."""


@saved_as("FigureSpec")
@dataclass(frozen=True)
class FigureSpec:
    """Names one figure: a plot, or several as the panels of one."""

    kind: str
    """The id of a ChartKind, or COMBINED."""
    model: str = ""
    """A card's number; empty for the model at hand, or else the best."""
    set: str = ""
    """The id of a test set; empty for validation."""
    options: Settings = field(default_factory=dict)
    edits: Settings = field(default_factory=dict)
    """Its own, which go over those that the user has made to this kind of plot in the window."""
    response: str = ""
    """Empty for the one at hand."""
    panels: "tuple[FigureSpec, ...]" = ()
    columns: int = 2

    @property
    def key(self) -> str:
        """Under which a study keeps its edits. They hold for every model, and so outlast training."""
        return self.kind if self.set in ("", VALIDATION) else f"{self.kind} {self.set}"


@saved_as("Presentation")
@dataclass(frozen=True)
class Presentation:
    """How a study is shown. No result depends on it."""

    edits: Mapping[str, Settings] = field(default_factory=dict)
    """By FigureSpec.key, or EVERY_FIGURE."""
    names: Mapping[str, DisplayName] = field(default_factory=dict)
    """By column. The same for all responses, as is `combined`."""
    combined: tuple[FigureSpec, ...] = ()

    def edits_of(self, spec: FigureSpec) -> Settings:
        return {**self.edits.get(EVERY_FIGURE, {}), **self.edits.get(spec.key, {}), **spec.edits}
