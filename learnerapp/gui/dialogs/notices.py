"""What was asked, repaired and found in the session's data. Any answer can be changed here."""

from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.steps.session_steps import session_steps
from learnerapp.gui.widgets.findings import Findings
from learnerapp.gui.widgets.parts import STRETCH, column, holder, scrolling
from learnerapp.study.responses import all_remarks


class NoticesDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, _("Notices"), _("Close"))
        self.cancel.hide()
        self.findings = Findings()
        self.findings.answered.connect(self._answer)
        context.changed.connect(self._refresh)
        self._refresh()
        shown = scrolling(holder(column(self.findings, STRETCH, margin=4)))
        self.lay_out(shown, width=680, height=min(120 + self.findings.heightForWidth(620), 560), grow=shown)

    def _refresh(self) -> None:
        studies = self.context.project.studies
        self.findings.set(studies[0].doubts, all_remarks(studies), studies[0].table)

    def _answer(self, id: str, choice: str) -> None:
        session_steps(self.context).answer(id, choice)
