"""Changing a session's validation."""

from PySide6.QtWidgets import QLineEdit

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import N_, _
from learnerapp.data.doubts import Unanswered
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.steps.session_steps import session_steps
from learnerapp.gui.widgets.parts import STRETCH, label
from learnerapp.gui.widgets.validation import ValidationForm
from learnerapp.study.revision import Change, revised
from learnerapp.study.study import Study


def edit_test_share(context: Context) -> None:
    dialog = ValidationDialog(context)
    context.show(dialog)
    if isinstance(field := dialog.form.fields["test"], QLineEdit):
        field.setFocus()
        field.selectAll()


class ValidationDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, _("Validation"), _("Apply"))
        study = context.study
        self.form = ValidationForm()
        self.form.offer([name for name in study.table.names if name not in study.setup.targets], study.setup)
        self._splitting = self.background(self._show_split, self._refused)
        warning = _(
            "The rows are split anew, so every trained model becomes a draft again. Undo brings the results back."
        )
        self.lay_out(
            self.form,
            self.form.about,
            STRETCH,
            label(warning if study.trained else "", "warning", wrap=True),
            width=500,
            height=360,
        )

    def apply(self) -> bool:
        study = self.context.study
        if not self.form.commit():
            return False
        setup = self.form.applied_to(study.setup)
        if setup != study.setup:
            studies = self.context.project.studies
            self._splitting.request(object(), lambda activity: revised(studies, Change(validation=setup)))
        return setup == study.setup

    def _refused(self, error: LearnerError) -> None:
        if not isinstance(error, Unanswered):
            self.show_error(error)
            return
        change = Change(validation=self.form.applied_to(self.context.study.setup))
        self.accept()
        session_steps(self.context).ask(error.questions, N_("Validation"), change)

    def _show_split(self, fresh: tuple[Study, ...]) -> None:
        self.context.project.adopt(N_("Validation"), fresh)
        self.accept()
