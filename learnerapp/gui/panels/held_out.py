"""A model's prediction for each row that it did not learn from: in its fold, or in a test set."""

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Parameter, still_valid
from learnerapp.data.table import Table
from learnerapp.gui.context import Context
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import STRETCH, label
from learnerapp.gui.widgets.side_column import with_side
from learnerapp.gui.widgets.titled_table import TitledTable
from learnerapp.jobs.activity import Activity
from learnerapp.plots.specs.sources import sentences, set_choices
from learnerapp.study.held_out import held_out_notes, held_out_table
from learnerapp.study.sets import VALIDATION


class HeldOutPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._sessions = context.project.sessions
        self.table, self.form = TitledTable(context, _("Held-out predictions")), ParameterForm(stacked=True)
        self.form.edited.connect(self.choose)
        self._making = self.background(lambda made: self.table.show_table(*made), self.table.show_error)
        about = label(_("Every score of the model can be worked out again from this table."), "muted", wrap=True)
        self.setLayout(with_side(self.table, self.form, about, STRETCH, outputs=self.table.buttons))

    def refresh(self) -> None:
        study, card = self.session.study, self.card
        help, choices = N_("Validation's held-out rows, or a test set."), set_choices(study.sets)
        offered = [Parameter("set", N_("Data set"), help, "choice", VALIDATION, choices=choices)] * study.has_test_rows
        self.form.set(offered, still_valid(offered, self.chosen))
        shown = study.row_set(str(self.form.values.get("set", VALIDATION)))
        if card is None or card.evaluation(shown.id) is None:
            self._making.forget()
            untested = _("Press Test Selected or Test All to see its predictions for this set.")
            self.table.show_message(untested if card and card.result else _("Select a trained model first."))
            return
        response = study.dataset.response.name
        chosen = [(each.study, card if each is self.session else each.chosen) for each in self._sessions]

        def work(activity: Activity) -> tuple[Table, str, str, list[str]]:
            table, added = held_out_table(chosen, shown.id)
            leading = [*[response] * (response in table), *table.names[-added:]]
            return table, f"{card.title} · {shown.name}", sentences(*held_out_notes(study, card, shown.id)), leading

        self._making.request((shown.id, [own and own.evaluation(shown.id) for _study, own in chosen]), work)
