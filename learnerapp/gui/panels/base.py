"""What all tabs of the workspace have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from learnerapp.common.lazy import Lazy
from learnerapp.common.parameters import Value
from learnerapp.common.tasks import BOTH_TASKS, Task
from learnerapp.gui.context import Context
from learnerapp.gui.widgets.background import Backgrounds
from learnerapp.gui.widgets.parts import new_menu
from learnerapp.gui.widgets.side_column import SideColumn

if TYPE_CHECKING:
    from learnerapp.gui import reporting
    from learnerapp.gui.widgets.tables import TableView
    from learnerapp.study.report_items import ReportItem
    from learnerapp.study.study import Card, Study
else:
    reporting = Lazy("learnerapp.gui.reporting")


class Panel(QWidget):
    """Lives as long as its session at most. refresh() is called when it is in view and something may have changed."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.session = context.session
        self.pinned: str | None = None
        """The number of the card that it stays on; otherwise it follows the selection."""
        self.chosen: dict[str, Value] = {}
        """The values of its options that the user has set."""
        self.background = Backgrounds(context.runner)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setProperty("ground", "surface")

    @property
    def card(self) -> "Card | None":
        return self.session.find(self.pinned or self.session.selected)

    @property
    def side(self) -> SideColumn | None:
        """Its column of options."""
        return self.findChild(SideColumn)

    def refresh(self) -> None:
        """It runs many times a second during training, so it must be cheap when nothing that it shows has changed."""

    def receive(self, argument: Any) -> None:
        """Take the argument of Context.open_panel()."""

    def state(self) -> dict[str, Any]:
        """What to save of it with the session, as JSON values."""
        return dict(self.chosen)

    def restore(self, state: dict[str, Any]) -> None:
        """The state comes from a file, so it may hold anything."""
        self.chosen.update(state)

    def choose(self, id: str, value: Value) -> None:
        self.chosen[id] = value
        self.context.refresh_now()

    def dispose(self) -> None:
        """Drop its work. Whoever holds it then deletes it."""
        self.background.close()

    def report_item(self, view: "TableView") -> "ReportItem":
        """What Add to Report adds for one of its tables."""
        return reporting.copied_table(view)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """For the tables that have no menu of their own."""
        from learnerapp.gui.widgets.tables import TableView

        tables = (view for view in self.findChildren(TableView) if view.isVisible())
        if view := next((v for v in tables if v.rect().contains(v.mapFromGlobal(event.globalPos()))), None):
            reporting.offer_report(menu := new_menu(view), self.context, lambda: self.report_item(view))
            menu.popup(event.globalPos())

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()


@dataclass(frozen=True)
class PanelKind:
    id: str
    name: str
    help: str
    icon: str
    create: Callable[[Context], Panel]
    gallery: str = ""
    """The toolstrip tab whose gallery of plots offers it."""
    tasks: tuple[Task, ...] = BOTH_TASKS
    of_one_model: bool = False
    """It follows the selected model, and can be pinned to one."""
    needs_response: bool = True
    on_test: bool = False
    shares_options: bool = False
    """With the others of its gallery, so that they show the same analysis."""
    needs_several: bool = False
    """It is offered only where the session has several responses."""
    offered: Callable[["Study"], bool] = lambda study: True
    """Whether the gallery of plots lists it, where it applies."""
