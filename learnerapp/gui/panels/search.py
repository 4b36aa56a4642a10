"""A tuned model's search, live: its scores, its points, and where to look next."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from learnerapp.common.i18n import _
from learnerapp.common.parameters import still_valid
from learnerapp.data.table import Table
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.tune import start_search, tune_selected
from learnerapp.gui.exporting import file_stem, save_table
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.figure import FigureView
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import (
    STRETCH,
    ElidedLabel,
    button,
    clear,
    column,
    fill_page,
    holder,
    label,
    row,
    scrolling,
    splitter,
    tip,
)
from learnerapp.gui.widgets.side_column import with_side
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableModel, TableView
from learnerapp.learn.grids import extended, refined
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.search import Plan, Search
from learnerapp.plots.specs.marks import Chart, Pick
from learnerapp.plots.specs.search import search_chart, search_options
from learnerapp.session.training import train
from learnerapp.session.tuning import adopt_trial
from learnerapp.study.figures import FigureSpec
from learnerapp.study.report_items import ReportItem
from learnerapp.study.search_summary import cut_short_note, headline, in_vain_note, latest_search_from, trials_table
from learnerapp.study.study import Card

_LEAST_HEIGHT = 360
"""Of the plot and the table. A lower panel scrolls."""


class SearchPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._search: Search | None = None
        """The one on show."""
        self._sorted_by, self._reversed = 0, False
        self.figure, self.form, self.points = FigureView(context), ParameterForm(stacked=True), TableModel(digits=4)
        self.figure.picked.connect(self._pick)
        self.form.edited.connect(self.choose)
        self.view = TableView(_("Points of the search"), self.points)
        self.view.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.view.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.view.selectionModel().selectionChanged.connect(self._enable_buttons)
        self._headline, self.note = row(gap=24), label(role="warning", wrap=True)
        self.adopt_button = button(_("Use Selected Point"), self._adopt, "mdi6.plus-box-outline", "flat")
        self.adopt_button.setToolTip(tip(_("Select a point in the plot or the table to make it a model of its own.")))
        self.extend_button = button(
            _("Extend the Grid"), lambda: self._go_on(extended), "mdi6.arrow-expand-all", "flat"
        )
        self.extend_button.setToolTip(tip(_("When the winner lies on an edge, search beyond it.")))
        self.refine_button = button(
            _("Refine Around Best"), lambda: self._go_on(refined), "mdi6.magnify-plus-outline", "flat"
        )
        self.refine_button.setToolTip(tip(_("Search a finer grid between the winner's neighbors.")))
        save = button(_("Save All Points…"), self._save, "mdi6.table-arrow-right", "flat")
        both = splitter(Qt.Orientation.Vertical, self.figure, self.view)
        both.setSizes([3000, 1000])
        fill_page(both, _LEAST_HEIGHT)
        main = scrolling(holder(column(self._headline, self.note, both, margin=MARGIN, gap=4, grow=both)))
        steps = column(self.adopt_button, self.extend_button, self.refine_button, save, gap=0)
        self.stage = Stage(holder(with_side(main, self.form, steps, STRETCH, outputs=self.figure.buttons())))
        self._drawing = self.background(self._show, self.stage.show_error)
        self.setLayout(column(self.stage))

    @property
    def card(self) -> Card | None:
        """After a search in vain the untuned model is selected, and its search stays on show."""
        card = super().card
        return card if card is None or card.search else latest_search_from(self.session.study, card) or card

    def refresh(self) -> None:
        card = self.card
        if card and card.search and card.search.best is not None:
            search, options = card.search, still_valid(search_options(card.search), self.chosen)
            self.form.set(search_options(search), options)
            # While the search runs, a picture that is being drawn is finished first.
            if not (self._drawing.activity and card.number in self.session.working):
                spec = FigureSpec("search", card.number, options=options)
                self._drawing.request(
                    (search, options, card.title),
                    lambda activity: (search, search_chart(card, options), spec, trials_table(search)),
                )
            self._enable_buttons()
            return
        self._drawing.forget()
        if card is None or card.search is None:
            self.stage.show_message(
                _("Select a tuned model, or press Search to tune this one."),
                _("Search") if card and not self.pinned else "",
                partial(tune_selected, self.context),
            )
        elif card.untrained:
            text = str(card.error or _("This search has not run yet. Press Search to change what it tries."))
            self.stage.show_message(text, _("Run"), lambda: train(self.session, [self.card] if self.card else []))
        elif activity := self.session.working.get(card.number):
            self.stage.show_activity(activity)

    def _show(self, drawn: tuple[Search, Chart, FigureSpec, Table]) -> None:
        search, chart, spec, table = drawn
        self.figure.show_figure(chart, spec)
        if search is not self._search:
            self._search = search
            self._list(table)
            clear(self._headline)
            for name, text in headline(search):
                title, figure = ElidedLabel("muted"), ElidedLabel("heading")
                title.setText(name.text)
                figure.setText(text)
                figure.setToolTip(tip(name.help))
                self._headline.addLayout(column(title, figure, gap=0))
            self._headline.addStretch()
            self._next = {make: search.corrected and make(search) for make in (extended, refined)}
            edge = _("The winner lies on an edge of the grid, so a better point may lie beyond it.")
            notes = in_vain_note(search), cut_short_note(search) or (edge if self._next[extended] else "")
            self.note.setText("\n".join(str(note) for note in notes if note))
            self.note.setVisible(bool(self.note.text()))
        self.stage.show_content()
        self._enable_buttons()

    def _list(self, table: Table) -> None:
        assert self._search is not None
        section = self._sorted_by if self._sorted_by < len(table.columns) else 0
        metric = find_metric(self._search.base.task, self._search.plan.metric)
        descending = self._reversed != (section == 0 and metric.higher_is_better)
        values = table.columns[section].values
        self.points.set_table(table, np.argsort(-values if descending else values, kind="stable"))

    def _sort_by(self, section: int) -> None:
        self._sorted_by, self._reversed = section, section == self._sorted_by and not self._reversed
        if self.points.table:
            self._list(self.points.table)

    def _enable_buttons(self) -> None:
        current = bool(self.card and self._search and self.card.search is self._search)
        self.adopt_button.setEnabled(current and self.view.selectionModel().hasSelection())
        for widget, make in ((self.extend_button, extended), (self.refine_button, refined)):
            widget.setEnabled(current and bool(self._next[make]))

    def _pick(self, pick: Pick) -> None:
        rows = [row for row in range(self.points.rowCount()) if self.points.table_row(row) == pick.key]
        if rows:
            self.view.selectRow(rows[0])

    def _adopt(self) -> None:
        if self.card and self._search and self.card.search is self._search and (rows := self.view.selected_rows()):
            adopt_trial(self.session, self.card, self._search.trials[self.points.table_row(rows[0])])
            self.context.open_panel("summary")

    def _go_on(self, make: Callable[[Search], Plan | None]) -> None:
        if self.card and self._search and self.card.search is self._search and (plan := make(self._search)):
            start_search(self.context, self._search.base, plan, self._search)

    def report_item(self, view: TableView) -> ReportItem:
        assert self.card is not None
        return ReportItem("trials", self.card.number)

    def _save(self) -> None:
        if self.points.table:
            save_table(self.context, self.points.table, file_stem(self.context, _("Search results")))
