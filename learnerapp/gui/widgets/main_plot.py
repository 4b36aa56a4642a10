"""A trained model's main plot, small, for its summary."""

from PySide6.QtGui import QWheelEvent

from learnerapp.gui.context import Context
from learnerapp.gui.widgets.background import Backgrounds
from learnerapp.gui.widgets.figure import FigureView
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.catalogue import MAIN_PLOTS, find_chart
from learnerapp.plots.specs.marks import Pick
from learnerapp.session.drawing import draw
from learnerapp.session.figures import pinned
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Card

_SIZE = (310, 260)


class MainPlot(FigureView):
    def __init__(self, context: Context, background: Backgrounds) -> None:
        super().__init__(context)
        self.setFixedSize(*_SIZE)
        self._drawing = background(lambda drawn: self.show_figure(*drawn), context.report)
        self.picked.connect(self._show_rows)
        self._card: Card | None = None

    def show_card(self, card: Card | None) -> None:
        session, study, self._card = self._session, self._session.study, card
        if card is None:
            self._drawing.forget()
            return
        kind = find_chart(MAIN_PLOTS[study.task][0])
        self._drawing.request(
            (card.result, card.title, study.positive, study.presentation.names),
            lambda activity: (
                draw(session, activity, kind, View(study, card)),
                pinned(study, kind, card, VALIDATION, {}),
            ),
        )

    def _show_rows(self, pick: Pick) -> None:
        if len(pick.rows):
            self._context.open_panel("rows", (pick, self._card, ""))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the page that it stands on."""
        event.ignore()
