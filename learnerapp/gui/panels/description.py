"""A paper's first table: the data by class or by set, with the usual tests."""

from learnerapp.common.i18n import _
from learnerapp.common.parameters import still_valid
from learnerapp.explore.description import ColumnSummary, description_options, summaries
from learnerapp.explore.description_text import Description, describe
from learnerapp.explore.groups import BY_SET, GroupedRows
from learnerapp.gui.context import Context
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.reporting import report_button
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import STRETCH, label
from learnerapp.gui.widgets.side_column import with_side
from learnerapp.gui.widgets.tables import TableView
from learnerapp.gui.widgets.titled_table import TitledTable
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Call, Job, Urgency, job_progress
from learnerapp.study.report_items import ReportItem


class DescriptionPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._offered_for: object = None
        self.report_button = report_button(context, lambda: self.report_item(self.table.view), "flat")
        self.table: TitledTable = TitledTable(context, _("Descriptive statistics"), self.report_button)
        self.form = ParameterForm(stacked=True)
        self.form.edited.connect(self.choose)
        self._method = label(role="muted", wrap=True)
        self._describing = self.background(self._show, self.table.show_error)
        self.setLayout(with_side(self.table, self.form, self._method, STRETCH, outputs=self.table.buttons))

    def refresh(self) -> None:
        study = self.session.study
        data = study.problem_or_none, study.test_files, study.defaults, study.presentation.names
        if (basis := (data, [card.result for card in study.trained], dict(self.chosen))) != self._offered_for:
            self._offered_for, offered = basis, description_options(study)
            self.form.set(offered, still_valid(offered, self.chosen))
        options = self.form.values

        def work(activity: Activity) -> Description:
            def summarize(rows: GroupedRows, summary: str) -> list[ColumnSummary]:
                return activity.call(Job(Call(summaries, rows, summary, job_progress), Urgency.NOW))

            return describe(study, options, summarize)

        self._describing.request((data, options), work, _("Descriptive statistics"))
        self.table.show_background(self._describing, self.refresh)

    def report_item(self, view: TableView) -> ReportItem:
        if self.session.study.problem_or_none is None:
            return super().report_item(view)
        options = dict(self.form.values)
        return ReportItem("description-by-set" if options.get("by") == BY_SET.id else "description", options=options)

    def _show(self, found: Description) -> None:
        self.table.show_table(found.table, found.table.name, found.note)
        self._method.setText(found.method)
