"""Several responses side by side: the model that stands for each, and how each preset does on each."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from learnerapp.common.i18n import _
from learnerapp.data.table import Table
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, save_table
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.parts import button, column, label, row
from learnerapp.gui.widgets.tables import Index, TableModel, TableView, copy_button
from learnerapp.study.responses import compare_presets, compare_responses

_MOST_ROWS_IN_VIEW = 7


class _Comparison(QWidget):
    def __init__(self, context: Context, title: str, about: str) -> None:
        super().__init__()
        self._context, self._title = context, title
        self._make: Callable[..., Table] | None = None
        self.model = TableModel()
        self.view = TableView(title, self.model)
        self.view.verticalHeader().hide()
        self.copy_button = copy_button(self.view, context.notify)
        self.save_button = button(_("Save…"), self._save, "mdi6.table-arrow-right")
        heading = column(label(title, "section"), label(about, "muted", wrap=True), gap=0)
        self.setLayout(
            column(row(heading, self.copy_button, self.save_button, grow=heading), self.view, grow=self.view)
        )

    def show_table(self, make: Callable[..., Table]) -> None:
        """make(as_numbers=True) gives what is saved."""
        self._make = make
        self.model.set_table(make())

    def _save(self) -> None:
        if self._make:
            save_table(self._context, self._make(as_numbers=True), file_stem(self._context, self._title))


class ResponsesPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._sessions = context.project.sessions
        self._shown: object = None
        about = _(
            "Predictions, the model file and the report use these: each response's selected model, or else its best. "
            "Double-click a row to turn to that response."
        )
        self.models = _Comparison(context, _("The model of each response"), about)
        about = _("Validation scores. The models that rank highest over all the responses come first.")
        self.presets = _Comparison(context, _("Every model on every response"), about)
        view = self.models.view
        view.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        view.doubleClicked.connect(self._turn_to)
        rows = min(len(self._sessions), _MOST_ROWS_IN_VIEW) + 2
        view.setFixedHeight(rows * view.verticalHeader().defaultSectionSize())
        self.setLayout(column(self.models, self.presets, margin=MARGIN, gap=MARGIN, grow=self.presets))

    def refresh(self) -> None:
        chosen = [(session.study, session.chosen) for session in self._sessions]
        state = [(card, study.metric, study.trained) for study, card in chosen]
        self.models.model.show_names(self.session.study.presentation.names, in_cells=True)
        self.presets.model.show_names(self.session.study.presentation.names)
        if state != self._shown:
            self._shown = state
            self.models.show_table(partial(compare_responses, chosen))
            self.presets.show_table(partial(compare_presets, [study for study, _card in chosen]))

    def _turn_to(self, index: Index) -> None:
        self.context.project.select(index.row())
