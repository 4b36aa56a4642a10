"""Which predictors new models use: those ticked by hand, and of those the highest-ranked."""

from learnerapp.common.i18n import _
from learnerapp.data.building import text_column
from learnerapp.data.table import Table
from learnerapp.data.types.kinds import KIND_LABELS
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.dialogs.options import apply_options, scope_note
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import label
from learnerapp.gui.widgets.ticks import TickList
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.options import selection_parameters
from learnerapp.learn.ranking.catalogue import find_ranker


class FeaturesDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, _("Feature selection"), _("Apply"))
        self._study = study = context.study
        dataset, defaults = study.dataset, study.defaults
        self.form, self.ranker = ParameterForm(), ParameterForm()
        self.form.set(selection_parameters(study.task), defaults.settings)
        self.form.edited.connect(self._show_ranker)
        self.list = TickList(_("Predictors"))
        self.list.model.ticked = set(defaults.predictors or dataset.names)
        kinds = [_(KIND_LABELS[variable.kind]) for variable in dataset.predictors]
        self.list.set_table(Table("", (text_column(_("Predictor"), dataset.names), text_column(_("Type"), kinds))))
        self._show_ranker()
        self.lay_out(
            self.list,
            self.form,
            self.ranker,
            label(scope_note(), "muted", wrap=True),
            width=560,
            height=600,
            grow=self.list,
        )

    def apply(self) -> bool:
        if not (self.form.commit() and self.ranker.commit()):
            return False
        ticked, defaults = self._study.known_predictors(self.list.model.ticked), self._study.defaults
        fixed = None if ticked == self._study.dataset.names else ticked
        apply_options(
            self.context,
            self.form.values,
            ranker_settings=self.ranker.values,
            predictors=fixed,
            # A list that is ticked after seeing a ranking has seen the validation rows too.
            predictors_from_ranking=fixed is not None
            and (defaults.predictors_from_ranking or bool(self._study.rankings)),
        )
        return True

    def _show_ranker(self) -> None:
        method, defaults = str(self.form.values["select"]), self._study.defaults
        parameters = () if method == OFF else find_ranker(self._study.task, method).parameters
        self.ranker.set(
            parameters,
            self.ranker.values or (defaults.ranker_settings if method == defaults.settings["select"] else {}),
        )
