"""The record that describes a kind of plot. Galleries, panels, reports and the self-test iterate these."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal, cast

from learnerapp.common.tasks import BOTH_TASKS, Task
from learnerapp.plots.specs.conditions import any_model, anywhere

if TYPE_CHECKING:
    from learnerapp.learn.recipe import Recipe
    from learnerapp.plots.specs.base import Drawing
    from learnerapp.study.study import Study


@dataclass(frozen=True, eq=False)
class ChartKind:
    id: str
    name: str
    help: str
    icon: str
    """A Material Design icon as qtawesome names it."""
    tab: Literal["learn", "explain", "explore", "panel"]
    """The toolstrip tab whose gallery offers it; "panel" where only a panel of its own shows it."""
    drawn_by: str
    """Its Drawing, as "module:NAME" in this package. The toolstrip lists plots long before one is drawn."""
    needs: Literal["table", "response", "models", "result", "fitted"] = "result"
    """The least it needs: "models" is any trained card; "result" and "fitted" are those of the view's card."""
    tasks: tuple[Task, ...] = BOTH_TASKS
    for_test: bool = False
    """The Test tab offers it too, on the test rows."""
    suits_data: Callable[["Study"], bool] = anywhere
    suits_model: Callable[["Recipe"], bool] = any_model

    def offered(self, study: "Study") -> bool:
        """Whether the gallery lists it. The study has a response."""
        suited = self.suits_model is any_model or any(self.suits_model(card.recipe) for card in study.cards)
        return suited and self.suits_data(study)

    @property
    def module(self) -> str:
        return f"learnerapp.plots.specs.{self.drawn_by.partition(':')[0]}"

    @cached_property
    def drawing(self) -> "Drawing":
        return cast("Drawing", resolve_name(f"learnerapp.plots.specs.{self.drawn_by}"))
