"""A linear model's coefficients and equation, or a tree's rules."""

from functools import partial

from PySide6.QtWidgets import QApplication, QPlainTextEdit, QTabWidget, QWidget

from learnerapp.common.i18n import _
from learnerapp.data.table import Table
from learnerapp.export.definitions import made_columns
from learnerapp.export.equations import ModelDescription, can_describe, describe_model
from learnerapp.export.formulas import FormulaSheet
from learnerapp.export.tables import as_tsv
from learnerapp.export.workbook import write_workbook
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, save_table, write_file
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.prompts import ask_to_save
from learnerapp.gui.reporting import report_button
from learnerapp.gui.style import GAP, MARGIN
from learnerapp.gui.widgets.parts import STRETCH, button, column, holder, label, row
from learnerapp.gui.widgets.remark import Remarks
from learnerapp.gui.widgets.side_column import OutputButtons, with_side
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableModel, TableView
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Call, Job, Urgency
from learnerapp.plots.specs.catalogue import find_chart
from learnerapp.session.finishing import retrain, with_fitted
from learnerapp.study.latest_fit import awaits_retraining, latest_pipeline, latest_problem, which_fit
from learnerapp.study.report_items import ReportItem
from learnerapp.study.study import Card, Study

_MOST_CHARACTERS = 10_000
"""More would take too long to lay out."""


class TextPage(QWidget):
    """Text to copy, which is shown in part if it is long."""

    def __init__(self, context: Context, name: str, hint: str, *tools: QWidget) -> None:
        super().__init__()
        self.text, self._context = "", context
        self.view = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.view.setAccessibleName(name)
        self.copy_button = button(_("Copy"), self._copy, "mdi6.content-copy")
        self._cut = label(_("Only the beginning is shown. Copy takes all of it."), "warning", wrap=True)
        about = label(hint, "muted", wrap=True)
        self.setLayout(column(self.view, self._cut, row(about, *tools, self.copy_button, grow=about), margin=GAP))

    def show_text(self, text: str) -> None:
        self.text = text
        self.view.setPlainText(text[:_MOST_CHARACTERS])
        self._cut.setVisible(len(text) > _MOST_CHARACTERS)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.text)
        self._context.notify(_("The text has been copied."))


class TablePage(QWidget):
    """A table to copy or save."""

    def __init__(self, panel: Panel, name: str, hint: str = "") -> None:
        """Without a hint, the table's notices stand under it."""
        super().__init__()
        self._context, self._hint, self.model = panel.context, hint, TableModel(digits=5)
        self.view = TableView(name, self.model)
        self.view.verticalHeader().hide()
        self.copy_button = button(_("Copy"), self._copy, "mdi6.content-copy")
        self._copying = panel.background(self._copied, panel.context.report)
        self._about = label(role="muted", wrap=True)
        save = button(_("Save Table…"), self._save, "mdi6.table-arrow-right")
        buttons = row(STRETCH, save, self.copy_button)
        self.setLayout(column(self.view, self._about, buttons, margin=GAP, grow=self.view))

    def show_table(self, table: Table | None) -> None:
        self.model.set_table(table)
        about = self._hint or " ".join(map(str, table.notices if table else ()))
        # A column that names the same equation in every row would push the numbers out of view.
        first = table.columns[0] if table else None
        only = first.levels[0] if first and first.name == _("Equation") and len(first.levels) == 1 else ""
        self.view.setColumnHidden(0, bool(only))
        self._about.setText("\n".join(filter(None, (only, about))))

    def _copy(self) -> None:
        if table := self.model.table:
            self._copying.request(object(), lambda activity: as_tsv(table))

    def _copied(self, text: str) -> None:
        QApplication.clipboard().setText(text)
        self._context.notify(_("The table has been copied."))

    def _save(self) -> None:
        if table := self.model.table:
            save_table(self._context, table, file_stem(self._context, table.name))


class EquationPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.plot_buttons = {
            kind: button(_(kind.name), partial(context.open_panel, kind.id), kind.icon, "flat")
            for kind in map(find_chart, ("forest", "nomogram", "spectral-coefficients", "vip"))
        }
        units = _("Each term is in the table's own units, unless it names a transform.")
        self.coefficients = TablePage(self, _("Coefficients"), units)
        self.statistics, self.inflation = TablePage(self, _("Model fit")), TablePage(self, _("Collinearity (VIF)"))
        self.drawing_button = button(_("Show the Drawing"), lambda: context.open_panel("tree"), "mdi6.sitemap-outline")
        self.text = TextPage(context, _("Equation"), units)
        self.latex = TextPage(context, "LaTeX", _("It needs the amsmath package, and XeLaTeX for Chinese."))
        self.sheet: FormulaSheet | None = None
        self.excel_button = button(_("Save Workbook…"), self._save_workbook, "mdi6.microsoft-excel")
        about = _("The workbook predicts by formulas. Put your rows under the headings, and fill the formulas down.")
        self.excel = holder(column(label(about, wrap=True), row(self.excel_button, STRETCH), STRETCH, margin=MARGIN))
        about_rules = _("n is the number of training rows that reach a node.")
        self.rules = TextPage(context, _("Rules"), about_rules, self.drawing_button)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(_("Equation or rules"))
        for page in (self.coefficients, self.statistics, self.inflation, self.text, self.latex, self.rules):
            self.tabs.addTab(page, page.view.accessibleName())
        self.tabs.addTab(self.excel, _("Excel formula"))
        self._title = label(role="heading", wrap=True)
        self.fit = label(wrap=True)
        self.retrain_button = button(_("Retrain on All"), self._retrain, "mdi6.refresh")
        self.notices = Remarks()
        self.report_button = report_button(context, self.report_item, "flat")
        side = self.fit, self.retrain_button, column(*self.plot_buttons.values(), gap=0), self.notices, STRETCH
        main = holder(column(self._title, self.tabs, margin=MARGIN))
        self.stage = Stage(holder(with_side(main, *side, outputs=OutputButtons(self.report_button), width=250)))
        self._describing = self.background(self._show, self.stage.show_error)
        self.setLayout(column(self.stage))

    def refresh(self) -> None:
        study, card = self.session.study, self.card
        for page in (self.coefficients, self.inflation):
            page.model.show_names(study.presentation.names, in_cells=True)
        if card is None or card.result is None:
            self._wait(_("Select a trained model to see its equation or rules."))
        elif card.recipe.blended and not card.recipe.is_blend:
            self._wait(_("A calibrated model has no equation. Turn “Calibrate probabilities” off to see one."))
        elif not can_describe(card.recipe):
            text = _(
                "{model} has no equation. Linear and logistic regression, linear discriminants and linear SVMs have "
                "one, and single trees have rules. The Explain tab shows how any model behaves."
            )
            self._wait(text.format(model=card.title))
        else:
            self._title.setText(card.title)
            self.fit.setText(str(which_fit(study, card)))
            self.retrain_button.setVisible(awaits_retraining(study, card))
            for kind, plot_button in self.plot_buttons.items():
                plot_button.setVisible(kind.suits_model(card.recipe) and kind.suits_data(study))
            self._describing.request(
                (card.result, card.final, study.positive, card.threshold),
                lambda activity: self._describe(activity, study, card),
                _("Equation or rules"),
            )
            self.stage.show_background(self._describing, self.refresh)

    def report_item(self, view: TableView | None = None) -> ReportItem:
        """Whichever form is in front."""
        assert self.card is not None
        parts = {self.coefficients: "coefficients", self.statistics: "fit", self.inflation: "vif", self.rules: "rules"}
        return ReportItem(parts.get(self.tabs.currentWidget(), "equation"), self.card.number)

    def _wait(self, text: str) -> None:
        self._describing.forget()
        self.stage.show_message(text)

    def _describe(self, activity: Activity, study: Study, card: Card) -> ModelDescription:
        card = card if card.final else with_fitted(self.session, activity, study, card)
        arguments = (latest_problem(study, card), card.recipe, latest_pipeline(card), study.decision(card))
        return activity.call(
            Job(Call(describe_model, *arguments, made=made_columns(study.steps)), Urgency.NOW, shares_data=True)
        )

    def _show(self, found: ModelDescription) -> None:
        tables = {
            self.coefficients: found.coefficients,
            self.statistics: found.statistics,
            self.inflation: found.inflation,
        }
        for table_page, table in tables.items():
            table_page.show_table(table)
        texts = {self.text: found.text, self.latex: found.latex, self.rules: found.rules}
        for page, text in texts.items():
            page.show_text(text)
        self.sheet, current = found.excel, self.tabs.currentIndex()
        offered = [
            *(table is not None for table in tables.values()),
            *map(bool, texts.values()),
            found.excel is not None,
        ]
        for index, visible in enumerate(offered):
            self.tabs.setTabVisible(index, visible)
        self.tabs.setCurrentIndex(current if offered[current] else offered.index(True))
        self.notices.set(found.notices)
        self.stage.show_content()

    def _retrain(self) -> None:
        if self.card:
            retrain([(self.session, self.card)])

    def _save_workbook(self) -> None:
        if sheet := self.sheet:
            ask_to_save(
                self.context,
                _("Excel formula"),
                file_stem(self.context, _("Excel formula")),
                {_("Excel workbook"): [".xlsx"]},
                lambda path: write_file(self.context, path, Call(write_workbook, sheet, path)),
            )
