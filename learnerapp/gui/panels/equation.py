"""A linear model's coefficients and equation, or a tree's rules."""

from PySide6.QtWidgets import QApplication, QPlainTextEdit, QTabWidget, QWidget

from learnerapp.common.i18n import _
from learnerapp.export.definitions import made_columns
from learnerapp.export.equations import ModelDescription, can_describe, describe_model
from learnerapp.export.formulas import FormulaSheet
from learnerapp.export.tables import as_tsv
from learnerapp.export.workbook import write_workbook
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, save_table, write_file
from learnerapp.gui.panels.base import Panel, with_side
from learnerapp.gui.prompts import ask_to_save
from learnerapp.gui.style import GAP, MARGIN
from learnerapp.gui.widgets.parts import STRETCH, button, column, holder, label, row
from learnerapp.gui.widgets.remark import Remarks
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableModel, TableView
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Call, Job, Urgency
from learnerapp.session.finishing import retrain, with_fitted
from learnerapp.study.latest_fit import awaits_retraining, latest_pipeline, latest_problem, which_fit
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


class EquationPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.model = TableModel(digits=5)
        self.table = TableView(_("Coefficients"), self.model)
        self.table.verticalHeader().hide()
        self.copy_button = button(_("Copy"), self._copy_table, "mdi6.content-copy")
        units = label(_("Each term is in the table's own units, unless it names a transform."), "muted", wrap=True)
        tools = row(units, button(_("Save Table…"), self._save, "mdi6.table-arrow-right"), self.copy_button, grow=units)
        self.drawing_button = button(_("Show the Drawing"), lambda: context.open_panel("tree"), "mdi6.sitemap-outline")
        self.text = TextPage(
            context, _("Equation"), _("Each term is in the table's own units, unless it names a transform.")
        )
        self.latex = TextPage(context, "LaTeX", _("It needs the amsmath package, and XeLaTeX for Chinese."))
        self.sheet: FormulaSheet | None = None
        self.excel_button = button(_("Save Workbook…"), self._save_workbook, "mdi6.microsoft-excel")
        about = _("The workbook predicts by formulas. Put your rows under the headings, and fill the formulas down.")
        self.excel = holder(column(label(about, wrap=True), row(self.excel_button, STRETCH), STRETCH, margin=MARGIN))
        about_rules = _("n is the number of training rows that reach a node.")
        self.rules = TextPage(context, _("Rules"), about_rules, self.drawing_button)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(_("Equation or rules"))
        self.tabs.addTab(holder(column(self.table, tools, margin=GAP)), _("Coefficients"))
        for page in (self.text, self.latex, self.rules):
            self.tabs.addTab(page, page.view.accessibleName())
        self.tabs.addTab(self.excel, _("Excel formula"))
        self._title = label(role="heading", wrap=True)
        self.fit = label(wrap=True)
        self.retrain_button = button(_("Retrain on All"), self._retrain, "mdi6.refresh")
        self.notices = Remarks()
        main = holder(column(self._title, self.tabs, margin=MARGIN))
        self.stage = Stage(holder(with_side(main, self.fit, self.retrain_button, self.notices, STRETCH, width=250)))
        self._describing = self.background(self._show, lambda error: self.stage.show_message(str(error)))
        self._copying = self.background(self._copied, context.report)
        self.setLayout(column(self.stage))

    def refresh(self) -> None:
        study, card = self.session.study, self.card
        if card is None or card.result is None:
            self._wait(_("Select a trained model to see its equation or rules."))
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
            self._describing.request(
                (card.result, card.final, study.positive, card.threshold),
                lambda activity: self._describe(activity, study, card),
                _("Equation or rules"),
            )
            self.stage.show_background(self._describing, self.refresh)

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
        self.model.set_table(found.coefficients)
        texts = {self.text: found.text, self.latex: found.latex, self.rules: found.rules}
        for page, text in texts.items():
            page.show_text(text)
        self.sheet, current = found.excel, self.tabs.currentIndex()
        offered = [found.coefficients is not None, *map(bool, texts.values()), found.excel is not None]
        for index, visible in enumerate(offered):
            self.tabs.setTabVisible(index, visible)
        self.tabs.setCurrentIndex(current if offered[current] else offered.index(True))
        self.notices.set(found.notices)
        self.stage.show_content()

    def _retrain(self) -> None:
        if self.card:
            retrain([(self.session, self.card)])

    def _copy_table(self) -> None:
        if table := self.model.table:
            self._copying.request(object(), lambda activity: as_tsv(table))

    def _copied(self, text: str) -> None:
        QApplication.clipboard().setText(text)
        self.context.notify(_("The table has been copied."))

    def _save(self) -> None:
        if self.model.table:
            save_table(self.context, self.model.table, file_stem(self.context, _("Coefficients")))

    def _save_workbook(self) -> None:
        if sheet := self.sheet:
            ask_to_save(
                self.context,
                _("Excel formula"),
                file_stem(self.context, _("Excel formula")),
                {_("Excel workbook"): [".xlsx"]},
                lambda path: write_file(self.context, path, Call(write_workbook, sheet, path)),
            )
