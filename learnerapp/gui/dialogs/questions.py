"""The questions that a change to a running session has raised."""

from collections.abc import Callable, Sequence

from learnerapp.common.i18n import _
from learnerapp.data.doubts import Answers, Doubt
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.widgets.findings import Findings
from learnerapp.gui.widgets.parts import STRETCH, column, holder, label, scrolling


class QuestionsDialog(Dialog):
    def __init__(self, context: Context, questions: Sequence[Doubt], then: Callable[[Answers], object]) -> None:
        super().__init__(context, _("Questions"), _("Apply"))
        self._questions, self._then, self._answers = questions, then, dict[str, str]()
        self.findings = Findings()
        self.findings.answered.connect(self._answer)
        self._show()
        shown = scrolling(holder(column(self.findings, STRETCH)))
        about = label(_("The change is made once these are answered."), "muted", wrap=True)
        self.lay_out(shown, about, width=620, height=min(150 + 130 * len(questions), 520), grow=shown)

    def apply(self) -> bool:
        self._then(self._answers)
        return True

    def _answer(self, id: str, choice: str) -> None:
        self._answers[id] = choice
        self._show()

    def _show(self) -> None:
        questions = [doubt.answered(self._answers) for doubt in self._questions]
        self.findings.set(questions, (), self.context.study.table)
        self.ok.setEnabled(all(doubt.chosen for doubt in questions))
