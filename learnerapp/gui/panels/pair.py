"""Two models set against each other, with a test for each metric."""

from typing import Any

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Value, still_valid
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import file_stem, save_table
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.reporting import report_button
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import STRETCH, button, column, holder, label, row, scrolling
from learnerapp.gui.widgets.scores import GridView
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableView, copy_button
from learnerapp.plots.specs.sources import sentences, set_choices
from learnerapp.study.metric_choice import shown_metrics
from learnerapp.study.pairs import compare_cards, pair_grid, pair_notes
from learnerapp.study.report_items import ReportItem
from learnerapp.study.results_table import ranked
from learnerapp.study.scorecard import Grid, grid_table
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Study


class PairPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._grid: Grid = []
        self.form = ParameterForm()
        self.form.setMaximumWidth(440)
        self.form.edited.connect(self.choose)
        self.view, self.notes = GridView(_("Compare two models")), label(role="muted", wrap=True)
        copy = copy_button(self.view, context.notify)
        save = button(_("Save…"), self._save, "mdi6.table-arrow-right")
        add = report_button(context, lambda: self.report_item(self.view))
        self.stage = Stage(scrolling(holder(column(self.notes, self.view, row(copy, save, add, STRETCH), STRETCH))))
        self._comparing = self.background(self._show, self.stage.show_error)
        self.setLayout(column(self.form, self.stage, margin=14, grow=self.stage))

    def refresh(self) -> None:
        study = self.session.study
        if len(study.trained) < 2:
            self._comparing.forget()
            self.form.set((), {})
            self.stage.show_message(_("Train at least two models to compare them."))
            return
        parameters = _parameters(study)
        chosen = still_valid(parameters, self.chosen)
        self.form.set(parameters, chosen)
        first, second = (study.card(str(chosen[id])) for id in ("first", "second"))
        set_id = str(chosen.get("set", VALIDATION))

        def work(activity: object) -> tuple[Grid, list[str]]:
            found = compare_cards(study, first, second, set_id, shown_metrics(study) if chosen["everything"] else None)
            return pair_grid(study, first, second, found), pair_notes(study, first, second, set_id, found)

        self._comparing.request(
            (chosen, study.metric, [(c.title, c.evaluation(set_id)) for c in (first, second)]), work
        )

    def receive(self, argument: Any) -> None:
        """The numbers of one model, or of two."""
        self.chosen.pop("second", None)
        self.chosen |= dict(zip(("first", "second"), argument, strict=False))
        if len(argument) == 1 and len(self.session.study.trained) > 1:
            others = (card for card in ranked(self.session.study) if card.result and card.number != argument[0])
            self.chosen["second"] = next(others).number

    def report_item(self, view: TableView) -> ReportItem:
        options = dict(self.form.values)
        return ReportItem("pair", str(options.pop("first")), options)

    def choose(self, id: str, value: Value) -> None:
        self.chosen = dict(self.form.values)
        self.refresh()

    def _show(self, found: tuple[Grid, list[str]]) -> None:
        self._grid, notes = found
        self.view.set_grid(self._grid)
        self.notes.setText(sentences(*notes))
        self.stage.show_content()

    def _save(self) -> None:
        name = _("Compare two models")
        save_table(self.context, grid_table(name, self._grid), file_stem(self.context, name))


def _parameters(study: Study) -> list[Parameter]:
    models = tuple(Choice(card.number, card.title, literal=True) for card in study.trained)
    best, next_best, *_others = (card.number for card in ranked(study) if card.result)
    help = N_("The first model's score minus the second's.")
    rows = Parameter(
        "set",
        N_("Data set"),
        N_("Both models are scored on these."),
        "choice",
        VALIDATION,
        choices=set_choices(study.sets),
    )
    return [
        Parameter("first", N_("First model"), help, "choice", best, choices=models),
        Parameter("second", N_("Second model"), help, "choice", next_best, choices=models),
        *([rows] if study.has_test_rows else []),
        Parameter("everything", N_("All metrics"), N_("Not only those that a paper usually shows."), "switch", False),
    ]
