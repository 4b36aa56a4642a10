"""All models side by side."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import QCheckBox

from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, save_table
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.reporting import report_button
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.column_chooser import ColumnChooser
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.interval_table import IntervalTable
from learnerapp.gui.widgets.metric_chooser import MetricAdvice, MetricBox
from learnerapp.gui.widgets.parts import STRETCH, button, column, label, row, tip
from learnerapp.gui.widgets.results_model import LEADING, CellIntervals, ResultsModel
from learnerapp.gui.widgets.tables import Index, TableView, copy_button
from learnerapp.jobs.activity import Activity
from learnerapp.session.cards import set_beta, set_metric, sort_key
from learnerapp.study.breakdown import class_measures, with_spreads
from learnerapp.study.column_choices import chosen_measures, offer_groups
from learnerapp.study.metric_choice import BETA, offered_metrics
from learnerapp.study.report_items import ReportItem
from learnerapp.study.results_table import (
    Measure,
    column_intervals,
    place,
    results_table,
)
from learnerapp.study.study import Study
from learnerapp.study.verdicts import best_of_all, describe_best_of_all, score_warnings


class ResultsPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: object = None
        self._marked: str | None = None
        self._choices: dict[str, bool] = {}
        """The columns that the user has turned on or off."""
        self._sorted_by, self._reversed = context.study.metric.id, False
        self._metric = context.study.metric
        self.best_by, self.advice = MetricBox(), MetricAdvice(context.session)
        self.best_by.activated.connect(self._set_metric)
        self.model = ResultsModel()
        self.view = IntervalTable(_("Results table"), self.model)
        self.view.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.view.verticalHeader().hide()
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.horizontalHeader().setSortIndicatorShown(True)
        self.view.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.view.clicked.connect(self._select)
        self.view.activated.connect(self._select)
        self.chooser = ColumnChooser(self)
        self.chooser.ticked.connect(self._choose)
        self.chooser.form.edited.connect(self._set_beta)
        self.columns = button(_("Columns"), self._open_chooser, "mdi6.view-column-outline")
        self.intervals = QCheckBox(_("95% intervals"))
        self.intervals.setChecked(True)
        self.intervals.clicked.connect(self.refresh)
        self._bounding = self.background(self._show_intervals, context.report)
        self._saving = self.background(
            lambda table: save_table(context, table, file_stem(context, _("Results"))), context.report
        )
        self.compare = button(_("Compare Two"), self._compare, "mdi6.compare-horizontal")
        self.compare.setToolTip(tip(_("Test the difference between two models. Ctrl+click chooses the second row.")))
        self.spreads = QCheckBox(_("SD across folds"))
        self.spreads.setToolTip(tip(_("How much the score varies from fold to fold.")))
        self.spreads.clicked.connect(self.refresh)
        self.classes = ComboBox(_("Class"))
        self.classes.addItems([_("All classes"), *context.study.dataset.classes])
        self.classes.setToolTip(tip(_("Choose a class to compare the models on that class alone.")))
        self.classes.activated.connect(self.refresh)
        self._of_class: list[Measure] = []
        self._breaking_down = self.background(self._show_class, context.report)
        self.corrected = label(role="muted", wrap=True)
        self._judging = self.background(self._show_judgment, context.report)
        self.report_button = report_button(context, lambda: self.report_item(self.view))
        copy = copy_button(self.view, context.notify)
        save = button(_("Save…"), self._save, "mdi6.table-arrow-right")
        tools = row(self.classes, self.columns, self.intervals, self.spreads, STRETCH, self.compare)
        outcome = row(label(_("Best by")), self.best_by, STRETCH, self.report_button, copy, save)
        self.setLayout(column(tools, self.advice, self.view, self.corrected, outcome, margin=MARGIN, grow=self.view))
        self.classes.setVisible(bool(context.study.dataset.classes))

    def refresh(self) -> None:
        study, index = self.session.study, self.classes.currentIndex() - 1
        if study.metric is not self._metric:
            self._metric, self._sorted_by, self._reversed = study.metric, study.metric.id, False
            self._choices.pop(study.metric.id, None)
        self.best_by.show_metrics(study, offered_metrics(study), study.metric)
        self.advice.refresh()
        if index < 0:
            self._breaking_down.forget()
            self._of_class = []
        else:
            results = [card.result for card in study.cards]
            self._breaking_down.request((index, results), lambda activity: class_measures(study, index))
        for control in (self.columns, self.spreads):
            control.setVisible(index < 0)
        shown = (
            [(c.number, c.recipe, c.status, c.result, c.tests) for c in study.cards],
            study.test_files,
            dict(self._choices),
            self.spreads.isChecked(),
            self.intervals.isChecked(),
            study.beta,
            self._of_class,
            study.metric,
            self._sorted_by,
            self._reversed,
        )
        if shown != self._shown:
            self._shown = shown
            self._fill(study)
        self._mark_selected()
        self._ask_for_intervals()
        if self.session.working:
            self._judging.forget()
            self.corrected.setText(_("Scores appear as each model finishes."))
        else:
            self._judging.request(
                (study.metric, [card.result for card in study.cards]), lambda activity: _judgment(study)
            )

    def state(self) -> dict[str, Any]:
        return self._choices | {"spreads": self.spreads.isChecked(), "intervals": self.intervals.isChecked()}

    def restore(self, state: dict[str, Any]) -> None:
        self._choices = {id: bool(shown) for id, shown in state.items()}
        self.spreads.setChecked(self._choices.pop("spreads", False))
        self.intervals.setChecked(self._choices.pop("intervals", True))

    def _fill(self, study: Study) -> None:
        self.view.stack(self.intervals.isChecked())
        if not self.intervals.isChecked():
            self.model.limits = {}
        columns = chosen_measures(study, self._choices)
        columns = self._of_class or (with_spreads(study, columns) if self.spreads.isChecked() else columns)
        ids = ["number", "name", *(measure.id for measure in columns)]
        section = ids.index(self._sorted_by) if self._sorted_by in ids else 0
        measure = columns[section - LEADING] if section >= LEADING else None
        cards = sorted(
            study.cards,
            key=lambda card: card.name if section == 1 else sort_key(card.number),
            reverse=self._reversed and not measure,
        )
        if measure:
            cards.sort(key=lambda card: place(measure, card, self._reversed))
        self._marked = None
        scrolled = self.view.verticalScrollBar().value()
        self.model.set(cards, columns)
        self.view.verticalScrollBar().setValue(scrolled)
        descending = self._reversed != bool(measure and measure.higher_is_better)
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.view.horizontalHeader().setSortIndicator(section, order)

    def _mark_selected(self) -> None:
        numbers, selected = [card.number for card in self.model.cards], self.session.selected
        if selected != self._marked and selected in numbers:
            self._marked = selected
            flags = QItemSelectionModel.SelectionFlag
            if numbers.index(selected) not in self.view.selected_rows():
                first = self.model.index(numbers.index(selected), 0)
                self.view.selectionModel().select(first, flags.ClearAndSelect | flags.Rows)

    def _set_metric(self) -> None:
        try:
            set_metric(self.session, self.best_by.currentData())
        finally:
            self.refresh()

    def _show_class(self, columns: list[Measure]) -> None:
        self._of_class = columns
        self.refresh()

    def _sort_by(self, section: int) -> None:
        measure = self.model.measure(section)
        id = measure.id if measure else "name" if section == 1 else "number"
        self._sorted_by, self._reversed = id, id == self._sorted_by and not self._reversed
        self.refresh()

    def _select(self, index: Index) -> None:
        if card := self.session.find(self.model.cards[index.row()].number):
            self.session.select(card.number)

    def _open_chooser(self) -> None:
        study = self.session.study
        self.chooser.form.set([BETA] if study.dataset.classes else [], {BETA.id: study.beta})
        self.chooser.show_groups(offer_groups(study, self._choices))
        self.chooser.open_below(self.columns)

    def _set_beta(self, _id: str, beta: object) -> None:
        """Whoever sets it wants to see it."""
        set_beta(self.session, beta)
        self._choose("f_beta", True)
        self.chooser.show_groups(offer_groups(self.session.study, self._choices))

    def _compare(self) -> None:
        cards = (self.model.cards[row] for row in self.view.selected_rows())
        self.context.open_panel("pair", [card.number for card in cards if card.result][:2])

    def _ask_for_intervals(self) -> None:
        """Not during training, which needs the processor more."""
        cards, columns = self.model.cards, self.model.columns
        if not self.intervals.isChecked() or self.session.working:
            self._bounding.forget()
            return

        def work(activity: Activity) -> CellIntervals:
            found: CellIntervals = {}
            for card in cards:
                activity.give_way()
                limits = column_intervals([card], columns)
                found |= {
                    (card.number, m.label): (m.value(card), limits[card.number, m.id])
                    for m in columns
                    if (card.number, m.id) in limits
                }
            return found

        self._bounding.request(self._shown, work)

    def _show_intervals(self, found: CellIntervals) -> None:
        self.model.limits = found
        self.view.fit_columns()
        self.view.viewport().update()

    def _choose(self, id: str, shown: bool) -> None:
        self._choices[id] = shown
        self.refresh()

    def _show_judgment(self, judgment: tuple[str, dict[str, list[str]]]) -> None:
        text, self.model.warnings = judgment
        self.corrected.setText(text)
        self.view.viewport().update()

    def report_item(self, view: TableView) -> ReportItem:
        if self._of_class:
            return replace(super().report_item(view), name=f"{view.accessibleName()} · {self.classes.currentText()}")
        return ReportItem("comparison", options={measure.id: True for measure in self.model.columns})

    def _save(self) -> None:
        cards, columns, with_intervals = self.model.cards, self.model.columns, self.intervals.isChecked()
        self._saving.request(object(), lambda activity: results_table(cards, columns, with_intervals))


def _judgment(study: Study) -> tuple[str, dict[str, list[str]]]:
    corrected = best_of_all(study)
    found = {card.number: [str(caution.message) for caution in score_warnings(study, card)] for card in study.trained}
    if corrected:
        return describe_best_of_all(study, corrected), found
    return "" if found else _("Press Train All to fill this table."), found
