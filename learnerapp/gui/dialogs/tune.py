"""Setting up a search. The default grid is filled in, so Run is enough."""

from PySide6.QtWidgets import QGridLayout

from learnerapp.common.errors import InputError, LearnerError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, still_valid
from learnerapp.common.units import show_seconds
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.model_actions import selected_card
from learnerapp.gui.widgets.axis_editor import AxisEditor
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import STRETCH, column, holder, label, scrolling
from learnerapp.learn.forecasts import fold_shape
from learnerapp.learn.grids import MOST_POINTS, default_axis, wide_axis
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.options import offered_parameters
from learnerapp.learn.preprocessing.spectrum import SPECTRA, WINDOW
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.search import Plan, Search, Strategy
from learnerapp.session import cards, tuning
from learnerapp.session.training import train
from learnerapp.study.metric_choice import offered_metrics
from learnerapp.study.study import Card, Status, Study

_STRATEGIES = (
    Choice("grid", N_("Grid search")),
    Choice("random", N_("Random search")),
    Choice("bayes", N_("Bayesian search")),
)


def tune_selected(context: Context) -> None:
    card = selected_card(context)
    if card.recipe.preset_id == BASELINE:
        raise InputError("baseline-untunable", "The baseline has nothing to tune. Select another model.")
    context.show(TuneDialog(context, card))


def start_search(context: Context, recipe: Recipe, plan: Plan, earlier: Search | None = None) -> None:
    train(context.session, [tuning.add_search(context.session, recipe, plan, earlier)])
    context.open_panel("search")


def _settings(study: Study) -> tuple[Parameter, ...]:
    offered = tuple(Choice(metric.id, metric.name) for metric in offered_metrics(study))
    return (
        Parameter(
            "strategy",
            N_("Method"),
            N_("A grid tries every combination. The others draw points, Bayesian search near the best so far."),
            "choice",
            "grid",
            choices=_STRATEGIES,
        ),
        Parameter(
            "iterations",
            N_("Iterations"),
            N_("Points of a random or Bayesian search."),
            "integer",
            30,
            1,
            MOST_POINTS,
            only_when=("strategy", ("random", "bayes")),
        ),
        Parameter(
            "metric",
            N_("Metric to optimize"),
            N_("The validation score that picks the winner."),
            "choice",
            study.metric.id,
            choices=offered,
        ),
        Parameter(
            "minutes",
            N_("Time limit (min)"),
            N_("Keep the best so far after this long."),
            "number",
            None,
            0,
            1e5,
            automatic=lambda shape: None,
        ),
        Parameter(
            "nested",
            N_("Nested cross-validation"),
            N_("Corrects the score by searching again inside each fold, not by resampling. Several times slower."),
            "switch",
            False,
        ),
    )


class TuneDialog(Dialog):
    def __init__(self, context: Context, card: Card) -> None:
        recipe = card.search.base if card.search else tuning.tunable(card)
        member = _("{model}, the leading member of {blend}").format(model=_(recipe.preset.name), blend=card.title)
        name = card.title if recipe.preset_id == card.recipe.preset_id else member
        super().__init__(context, _("Tune {model}").format(model=name), _("Run"))
        study = context.study
        self._card, self._shape = card, fold_shape(study.problem)
        self._recipe = recipe
        plan = card.search.plan if card.search else tuning.default_plan(study, recipe)
        self._filling = False
        self._forecasting = self.background(self._show_forecast, self._refuse)
        self.forecast = label(role="step")
        self.form = ParameterForm()
        parameters = _settings(study)
        minutes = plan.time_limit and plan.time_limit / 60
        self.form.set(parameters, still_valid(parameters, vars(plan) | {"minutes": minutes}))
        self.form.show_automatic({"minutes": _("no limit")})
        self.form.edited.connect(self._edit)
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        planned = {axis.parameter for axis in plan.axes}
        spectral = offered_parameters((SPECTRA, WINDOW), study.dataset, recipe.settings)
        prepared = (
            p
            for p in recipe.parameters[len(recipe.preset.parameters) :]
            if p.id in planned or p in spectral or (p.search and p.applies(recipe.settings))
        )
        self.editors = {p.id: AxisEditor(grid, p) for p in (*recipe.preset.parameters, *prepared)}
        axes = scrolling(holder(column(grid, STRETCH)))
        hint = _("To search the number of predictors too, turn on feature selection under Features.")
        notes = [label(hint, "muted", wrap=True)] if recipe.settings["select"] == OFF else []
        height = 330 + 36 * len(self.editors)
        self.lay_out(
            label(_("Settings to search"), "section"),
            axes,
            *notes,
            self.form,
            self.forecast,
            width=820,
            height=height,
            grow=axes,
        )
        self._fill(plan)
        for editor in self.editors.values():
            editor.edited.connect(self._forecast)

    def plan(self) -> Plan:
        values: Settings = self.form.values
        axes = tuple(editor.axis() for editor in self.editors.values() if editor.searched.isChecked())
        limit = 60 * (values["minutes"] or 0) or None
        return Plan(axes, values["metric"], Strategy(values["strategy"]), values["iterations"], limit, values["nested"])

    def apply(self) -> bool:
        if self.form.commit():
            start_search(self.context, self._recipe, self.plan())
            card = self.context.session.find(self._card.number)
            if card and card.search and card.status is Status.DRAFT:
                # The new search takes the place of the draft that it was edited from.
                cards.delete(self.context.session, [card.number])
        return self.form.valid

    def _fill(self, plan: Plan) -> None:
        self._filling, drawn = True, plan.strategy is not Strategy.GRID
        planned = {axis.parameter: axis for axis in plan.axes}
        for id, editor in self.editors.items():
            axis = planned.get(id) or (wide_axis if drawn else default_axis)(
                editor.parameter, self._recipe, self._shape
            )
            editor.set_axis(axis, id in planned, as_range=drawn)
        self._filling, self._filled = False, plan.axes
        self._forecast()

    def _edit(self, id: str) -> None:
        """Axes that have not been touched follow the method."""
        try:
            plan = self.plan()
        except InputError:
            plan = None
        if id == "strategy" and plan and set(plan.axes) == set(self._filled):
            self._fill(tuning.default_plan(self.context.study, self._recipe, plan.strategy))
        self._forecast()

    def _forecast(self) -> None:
        if self._filling:
            return
        try:
            session, recipe, plan = self.context.session, self._recipe, self.plan()
            self._forecasting.request(plan, lambda activity: tuning.checked_forecast(session, recipe, plan))
        except InputError as error:
            self._forecasting.forget()
            self._refuse(error)

    def _show_forecast(self, forecast: tuple[int, float]) -> None:
        fits, seconds = forecast
        self.forecast.setText(
            _("Fits: {fits}. Expected time: about {time}.").format(fits=f"{fits:,}", time=show_seconds(max(1, seconds)))
        )
        self.show_error(None)

    def _refuse(self, error: LearnerError) -> None:
        self.forecast.setText("")
        self.show_error(error)
