"""Ranking the predictors, and keeping the best of them."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLayout

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, complete, still_valid
from learnerapp.common.types import FloatArray
from learnerapp.common.units import show_seconds
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.options import apply_options
from learnerapp.gui.dialogs.tune import start_search
from learnerapp.gui.exporting import file_stem, save_table
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.figure import FigureView
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import STRETCH, button, column, holder, label, splitter, tip
from learnerapp.gui.widgets.remark import Remarks
from learnerapp.gui.widgets.side_column import with_side
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.ticks import TickList
from learnerapp.jobs.activity import LONG_WAIT
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.options import TOP
from learnerapp.learn.preprocessing.screening import corrections_of
from learnerapp.learn.ranking.base import Ranker, Ranking
from learnerapp.learn.ranking.catalogue import DEFAULT_METHOD, find_ranker, rankers
from learnerapp.plots.specs.marks import Pick
from learnerapp.plots.specs.ranking import (
    BARS,
    BY_WAVELENGTH,
    ranking_chart,
    ranking_spectrum,
    ranking_table,
    wavelength_options,
)
from learnerapp.session.ranking import ranked, ranking_seconds
from learnerapp.session.tuning import selection_plan, tunable
from learnerapp.study.figures import FigureSpec

_ROW_NUMBERS = 64
"""Their width, with that of the scroll bar."""


class RankingPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        study = context.study
        self._rankers = rankers(study.task)
        first = study.rankings[-1].method if study.rankings else DEFAULT_METHOD
        self._options: dict[str, Settings] = {ranking.method: ranking.settings for ranking in study.rankings}
        self._allowed: object = None
        """The long computation that the user has agreed to."""
        self._rankings: list[Ranking] = []
        self._shown: object = None
        choices = tuple(Choice(ranker.id, ranker.name) for ranker in self._rankers)
        self._method = Parameter(
            "method",
            N_("Method"),
            N_("It sorts the list, and selects the predictors."),
            "choice",
            first,
            choices=choices,
        )
        self.method, self.options, self.counts = ParameterForm(), ParameterForm(), ParameterForm()
        self.method.set([self._method], {})
        spectral = wavelength_options(study)
        self._counts = (TOP, replace(BARS, only_when=(BY_WAVELENGTH.id, (False,))) if spectral else BARS, *spectral)
        self.counts.set(self._counts, {"top": min(10, (len(study.dataset.names) + 1) // 2)})
        self.method.edited.connect(self.refresh)
        self.options.edited.connect(self._set_option)
        self.counts.edited.connect(self._tick_top)
        self.beside = {ranker.id: QCheckBox(_(ranker.name)) for ranker in self._rankers}
        for ranker in self._rankers:
            self.beside[ranker.id].setToolTip(tip(_(ranker.help)))
            self.beside[ranker.id].clicked.connect(self.refresh)
        self.figure, self.list, self.notices = FigureView(context), TickList(_("Feature ranking")), Remarks()
        self.figure.setMinimumWidth(160)
        self.list.setMinimumWidth(230)
        self.figure.picked.connect(self._toggle)
        self.list.model.ticks_changed.connect(self._draw)
        self._splitter = splitter(Qt.Orientation.Horizontal, self.figure, self.list)
        self._columns = 0
        self._splitter.setStretchFactor(0, 1)
        self.stage = Stage(holder(column(self._splitter, self.notices, margin=MARGIN, grow=self._splitter)))
        self._ranking = self.background(self._show, self.stage.show_error)
        self._about = label(role="muted", wrap=True)
        self._steps = holder(self._buttons())
        self._outputs = self.figure.buttons()
        self._outputs.options_height = 500
        side = (self.method, self.options, self._about, self.counts, self._steps, label(_("Compare with"), "section"))
        self.setLayout(
            with_side(
                self.stage, *side, column(*self.beside.values(), gap=3), STRETCH, outputs=self._outputs, width=250
            )
        )

    def refresh(self) -> None:
        study, first = self.session.study, self._ranker
        self.list.model.show_names(study.presentation.names, in_cells=True)
        self.options.set(first.parameters, self._settings(first))
        self._about.setText(_(first.help))
        for id, box in self.beside.items():
            box.setVisible(id != first.id)
        others = [ranker for ranker in self._rankers if ranker is not first and self.beside[ranker.id].isChecked()]
        wanted = [(ranker.id, self._settings(ranker)) for ranker in (first, *others)]
        key = study.problem_or_none, wanted, corrections_of(study.defaults.settings)
        seconds = sum(ranking_seconds(study, *each) for each in wanted)
        if seconds > LONG_WAIT and key != self._allowed:
            self._ranking.forget()
            text = _("Ranking should take about {time}.").format(time=show_seconds(seconds))
            self.stage.show_message(text, _("Run"), lambda: self._allow(key))
        else:
            self._ranking.request(
                key,
                lambda activity: [ranked(self.session, activity, study, *each) for each in wanted],
                _("Ranking predictors"),
            )
            self.stage.show_background(self._ranking, self.refresh)
        self._enable_buttons()
        if self.stage.ready and self._shown != (self._rankings, self.card and self.card.result):
            self._list()

    def state(self) -> dict[str, Any]:
        return self.method.values | self.counts.values | {id: box.isChecked() for id, box in self.beside.items()}

    def restore(self, state: dict[str, Any]) -> None:
        self.method.set([self._method], still_valid([self._method], state))
        self.counts.set(self._counts, still_valid(self._counts, state))
        for id, box in self.beside.items():
            box.setChecked(bool(state.get(id)))

    @property
    def _ranker(self) -> Ranker:
        return find_ranker(self.session.study.task, str(self.method.values["method"]))

    @property
    def _selection(self) -> Settings:
        return {"select": self._ranker.id, "top": self.counts.values["top"]}

    def _settings(self, ranker: Ranker) -> Settings:
        return complete(ranker.parameters, self._options.get(ranker.id, {}))

    def _buttons(self) -> QLayout:
        self.top_button = button(_("Keep the Top N"), self._keep_top, "mdi6.filter-variant", "flat")
        self.top_button.setToolTip(
            tip(_("Ranks the predictors again inside each fold and keeps the best, so the scores stay honest."))
        )
        self.fixed_button = button(_("Keep the Ticked Ones"), self._keep_ticked, "mdi6.checkbox-marked-outline", "flat")
        self.fixed_button.setToolTip(
            tip(_("A fixed list, chosen on the rows that score the models. Their scores are marked as optimistic."))
        )
        self.curve_button = button(_("Score Against N"), self._score_against_count, "mdi6.chart-line", "flat")
        self.curve_button.setToolTip(
            tip(_("Validates the selected model with more and more predictors, to help you choose N."))
        )
        save = button(_("Save the Ranking…"), self._save, "mdi6.table-arrow-right", "flat")
        return column(self.top_button, self.fixed_button, self.curve_button, save, gap=0)

    def _allow(self, key: object) -> None:
        self._allowed = key
        self.refresh()

    def _set_option(self) -> None:
        self._options[self._ranker.id] = self.options.values
        self.refresh()

    def _show(self, rankings: list[Ranking]) -> None:
        same_order = self._rankings[:1] == rankings[:1]
        self._rankings = rankings
        self.notices.set(notice for ranking in rankings for notice in ranking.notices)
        self.stage.show_content()
        self._enable_buttons()
        if not same_order:
            self._tick_top()
        self._list()

    def _enable_buttons(self) -> None:
        for buttons in (self._steps, self._outputs):
            buttons.setEnabled(self.stage.ready)

    def _fold_shares(self) -> FloatArray | None:
        card = self.card
        return card.result.kept if card and card.result and card.recipe.settings["select"] != OFF else None

    def _list(self) -> None:
        self._shown = (self._rankings, self.card and self.card.result)
        self.list.set_table(ranking_table(self.session.study.dataset, self._rankings, self._fold_shares()))
        if (columns := self.list.model.columnCount()) != self._columns:
            # A test's statistic and p, or another method's scores, take their room from the plot.
            self._columns, width = columns, self.list.view.width_needed() + _ROW_NUMBERS
            self._splitter.setSizes([max(1, self.stage.width() - 2 * MARGIN - width), width])
        self._draw()

    def _draw(self) -> None:
        if self.stage.ready:
            counts: Settings = self.counts.values
            dataset, kept = self.session.study.dataset, self.list.model.ticked
            if counts.get(BY_WAVELENGTH.id):
                chart = partial(ranking_spectrum, dataset, self._rankings, counts.get("spectrum"))
            else:
                chart = partial(
                    ranking_chart, dataset, self._rankings, 0, counts["bars"], fold_shares=self._fold_shares()
                )
            first, *others = self._rankings
            options = {id: value for id, value in counts.items() if id != TOP.id} | {"method": first.method}
            spec = FigureSpec(
                "ranking", options={**options, **first.settings, **{each.method: True for each in others}}
            )
            # The ticks are a choice in the making, which paper knows nothing of.
            self.figure.show_figure(chart(kept=kept), spec, chart())

    def _tick_top(self, edited: str = "top") -> None:
        if self.stage.ready and edited == "top":
            names = self.session.study.dataset.names
            self.list.model.set_ticked(names[index] for index in self._rankings[0].order[: self._selection["top"]])
        self._draw()

    def _toggle(self, pick: Pick) -> None:
        self.list.model.tick([str(pick.key)], pick.key not in self.list.model.ticked)

    def _keep_top(self) -> None:
        if self.counts.commit():
            fields = {"predictors": None, "predictors_from_ranking": False}
            apply_options(self.context, self._selection, ranker_settings=self._settings(self._ranker), **fields)

    def _keep_ticked(self) -> None:
        ticked = self.session.study.known_predictors(self.list.model.ticked)
        apply_options(self.context, {"select": OFF}, predictors=ticked, predictors_from_ranking=True)

    def _score_against_count(self) -> None:
        if self.card is None or self.card.recipe.preset_id == BASELINE:
            raise InputError("curve-needs-model", "Select a model other than the baseline first.")
        recipe = tunable(self.card).with_settings(self._selection)
        recipe = replace(
            recipe, ranker_settings=self._settings(self._ranker), predictors=None, predictors_from_ranking=False
        )
        start_search(self.context, recipe, selection_plan(self.session.study, recipe))

    def _save(self) -> None:
        if self.list.model.table:
            save_table(self.context, self.list.model.table, file_stem(self.context, _("Feature ranking")))
