"""One model: its scores, what they mean, and its settings."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QTimer

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.parameters import Value
from learnerapp.common.types import FloatArray
from learnerapp.common.units import show_seconds
from learnerapp.gui.context import Context
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.reporting import report_button
from learnerapp.gui.widgets.decision import DecisionForm
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.main_plot import MainPlot
from learnerapp.gui.widgets.metric_chooser import MetricAdvice
from learnerapp.gui.widgets.parts import STRETCH, button, clear, column, holder, label, row, scrolling
from learnerapp.gui.widgets.remark import Remark
from learnerapp.gui.widgets.scores import ScoresView
from learnerapp.gui.widgets.side_column import OutputButtons, with_side
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableView
from learnerapp.jobs.pace import at_own_pace
from learnerapp.learn.forecasts import fold_cost, fold_shape, forecast_seconds
from learnerapp.learn.metrics.predictions import ThresholdRule
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.options import CALIBRATE, offered_parameters, preparation_parameters
from learnerapp.learn.recipe import Recipe
from learnerapp.session import cards
from learnerapp.session.scheduler import obstacle
from learnerapp.session.training import train
from learnerapp.study.automatic import automatic_texts, length_scale_notes
from learnerapp.study.decisions import is_stale
from learnerapp.study.final import describe_final_rows
from learnerapp.study.members import member_grid
from learnerapp.study.report_items import ReportItem
from learnerapp.study.results_table import STATUS_LABELS
from learnerapp.study.scorecard import Grid
from learnerapp.study.study import Card, Status
from learnerapp.study.thresholds import describe_threshold
from learnerapp.study.verdicts import Verdict, judge

_ROOM_FOR_PLOT = 680


class SummaryPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shown: Card | None = None
        self._test_files = context.study.test_files
        self._metric, self.advice = context.study.metric, MetricAdvice(context.session)
        self.title = label(role="heading", wrap=True)
        self._guidance = label(role="muted", wrap=True)
        self._remarks, self._verdicts = column(gap=5), column(gap=5)
        self.train_button = button(_("Train This Model"), self._train, "mdi6.play", "primary")
        self.plot: MainPlot | None = None
        """Made when it is first wanted, since the turn in which a session opens is a long one already."""
        self.scores = ScoresView(self.background, context.report)
        self.report_button = report_button(context, lambda: self.report_item(self.scores.front), "flat")
        self.hyperparameters, self.preparation = ParameterForm(), ParameterForm()
        self.decision = DecisionForm(context)
        for form in (self.hyperparameters, self.preparation):
            form.edited.connect(self._edit)
        self._no_hyperparameters = label(_("This model has none."), "muted")
        self._preparation_heading = label(_("Preparation"), "section")
        self._fixed = label(role="muted", wrap=True)
        self._free = button(_("Use All Predictors"), self._use_all_predictors)
        self._editing = label(_("Changing a setting makes a new draft, and keeps this model."), "muted", wrap=True)
        self._judging = self.background(self._show_verdicts, context.report)
        top = (self.title, self._guidance, self._remarks, self._verdicts, self.advice, row(self.train_button, STRETCH))
        side = (
            *(label(_("Hyperparameters"), "section"), self._no_hyperparameters, self.hyperparameters),
            *(self._preparation_heading, self.preparation, self._fixed, self._free, self.decision),
            *(self._editing, STRETCH),
        )
        self._above = row(texts := column(*top, STRETCH, gap=10), grow=texts)
        main = self._main = scrolling(holder(column(self._above, self.scores, STRETCH, margin=14, gap=10)))
        main.installEventFilter(self)
        self.stage = Stage(holder(with_side(main, *side, outputs=OutputButtons(self.report_button), width=310)))
        # Each new result changes the verdicts, and working them out for every one would slow the training.
        self._judging_pause = QTimer(self, singleShot=True, interval=500)
        self._judging_pause.timeout.connect(self.context.refresh_soon)
        self.setLayout(column(self.stage))

    def refresh(self) -> None:
        card, study = self.card, self.session.study
        if card is None:
            self.stage.show_message(_("Add a model from the Models gallery above."))
            return
        self.stage.show_content()
        self.decision.show_card(card)
        self.advice.refresh()
        self._show_plot()
        if card is not self._shown or study.metric is not self._metric or study.test_files != self._test_files:
            if not self._shown or self._shown.result is not card.result:
                self._show_verdicts(([], []))
                self._judging.forget()
            self._shown, self._metric, self._test_files = card, study.metric, study.test_files
            self._show_card(card)
        if not card.result:
            self._judging.forget()
        elif not (self.session.working and self._judging_pause.isActive()):
            if self.session.working:
                self._judging_pause.start()
            basis = (card.result, study.metric, [other.result for other in study.trained])
            self._judging.request(basis, lambda activity: (judge(study, card), member_grid(study, card)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._show_plot()
        return False

    def _show_plot(self) -> None:
        """Where the words need the room, the plot is left to its own tab."""
        card = self.card
        wanted = card is not None and card.result is not None and self._main.width() >= _ROOM_FOR_PLOT
        if wanted and self.plot is None:
            self.plot = MainPlot(self.context, self.background)
            self._above.addWidget(self.plot)
        if self.plot:
            self.plot.setVisible(wanted)
            self.plot.show_card(card if wanted else None)

    def report_item(self, view: TableView) -> ReportItem:
        assert self.card is not None
        if view is self.scores.classes:
            return ReportItem("classes", self.card.number, {"set": self.scores.set_id})
        return ReportItem("members" if view is self.scores.members else "performance", self.card.number)

    def _show_card(self, card: Card) -> None:
        recipe = card.recipe
        self.title.setText(card.title)
        self._guidance.setText(_(recipe.preset.guidance))
        clear(self._remarks)
        for tone, text in self._remarks_on(card):
            self._remarks.addWidget(Remark(tone, text))
        self.train_button.setVisible(card.untrained)
        self.report_button.setEnabled(card.result is not None)
        self.scores.show_card(self.session.study, card)
        self.hyperparameters.set(recipe.preset.parameters, recipe.settings)
        self.hyperparameters.show_automatic(automatic_texts(self.session.study, card))
        self._no_hyperparameters.setVisible(not recipe.preset.parameters)
        offered = offered_parameters(preparation_parameters(recipe.task), self.session.study.dataset, recipe.settings)
        # A blend is always calibrated, and the models that were picked for one keep their own preparation.
        own = [p for p in offered if not recipe.members and not (recipe.is_blend and p is CALIBRATE)]
        self.preparation.set(own, recipe.settings)
        self._preparation_heading.setVisible(bool(own))
        self._fixed.setText(_("Fixed predictors: {names}").format(names=listing(recipe.predictors or (), 12)))
        for widget in (self._fixed, self._free):
            widget.setVisible(recipe.predictors is not None)
        self._editing.setVisible(not card.untrained)

    def _remarks_on(self, card: Card) -> list[tuple[str, str]]:
        if card.error:
            return [("error", str(card.error))]
        if card.result:
            remarks = [("neutral", str(notice)) for notice in card.result.notices]
            remarks += [("neutral", note) for note in length_scale_notes(self.session.study, card, 12)]
            if card.recipe.settings["drop_redundant"] and card.recipe.settings["select"] == OFF:
                remarks.append(("neutral", self._dropped(card.recipe, card.result.kept)))
            if isinstance(card.threshold, ThresholdRule) and not is_stale(self.session.study, card):
                remarks.append(("neutral", describe_threshold(self.session.study, card)))
            if card.final:
                ready, study = (
                    _("It has been retrained on all the data, and is ready to predict or export."),
                    self.session.study,
                )
                remarks.append(("good", describe_final_rows(study) if study.has_test_rows else ready))
            return remarks
        if card.status is not Status.DRAFT or card.search:
            return [("neutral", _(STATUS_LABELS[card.status]))]
        problem, executor = self.session.study.problem, self.session.runner.executor
        cost = fold_cost(fold_shape(problem), card.recipe)
        if reason := obstacle(cost, executor.memory):
            return [("warning", str(reason))]
        seconds = at_own_pace(forecast_seconds(problem, [card.recipe], executor.fitters))
        forecast = _("A draft. Training should take about {time}.").format(time=show_seconds(seconds))
        quick = _("A draft. Training should take a second or so.")
        return [("neutral", forecast if seconds > 2 else quick), *([("warning", str(cost.note))] if cost.note else [])]

    def _dropped(self, recipe: Recipe, kept: FloatArray) -> str:
        names = self.session.study.dataset.names
        offered = set(recipe.predictors or names)
        dropped = [name for name, share in zip(names, kept.tolist(), strict=True) if not share and name in offered]
        if not dropped:
            return _("No predictor was dropped as redundant in every fold.")
        text = _("Dropped as redundant in every fold ({count}): {names}.")
        return text.format(count=len(dropped), names=listing(dropped, 12))

    def _show_verdicts(self, judged: tuple[list[Verdict], Grid]) -> None:
        verdicts, members = judged
        self.scores.members.set_grid(members)
        clear(self._verdicts)
        for verdict in sorted(verdicts, key=lambda verdict: verdict.tone != "warning"):
            self._verdicts.addWidget(Remark(verdict.tone, str(verdict.message)))

    def _train(self) -> None:
        if self.hyperparameters.commit() and self.preparation.commit() and self.card:
            train(self.session, [self.card])

    def _edit(self, id: str, value: Value) -> None:
        # The card on show, since a click on another card ends the typing only after that one is selected.
        if self._shown and (card := self.session.find(self._shown.number)):
            cards.edit(self.session, card, card.recipe.with_settings({id: value}))
            self._shown = None
            self.context.refresh_now()

    def _use_all_predictors(self) -> None:
        if card := self.card:
            cards.edit(self.session, card, replace(card.recipe, predictors=None, predictors_from_ranking=False))
