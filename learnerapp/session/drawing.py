"""Getting a chart's data, with whatever fitting and analysis it needs done by the workers first."""

from dataclasses import replace
from functools import partial
from typing import Any

from learnerapp.common.display_names import displaying
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.parameters import complete
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Job, Urgency
from learnerapp.jobs.pace import at_own_pace
from learnerapp.learn.forecasts import fit_seconds
from learnerapp.learn.models.catalogue import presets
from learnerapp.learn.recipe import Recipe
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.kind import ChartKind
from learnerapp.plots.specs.marks import Chart
from learnerapp.session.finishing import with_fitted
from learnerapp.session.session import LiveSession
from learnerapp.study.study import Study

_ANALYSES_KEPT = 12


def check_needs(kind: ChartKind, view: View) -> None:
    """Raises InputError with what the chart is waiting for."""
    study, card = view.study, view.card
    if kind.needs != "table" and study.problem_or_none is None:
        raise InputError("needs-response", "This plot needs a response. Choose one on the Data tab.")
    if kind.needs == "models" and not study.trained:
        raise InputError("needs-models", "Train some models to see this plot.")
    if kind.needs in ("result", "fitted") and (card is None or card.result is None):
        raise InputError("needs-result", "Select a trained model to see this plot.")
    if card and not kind.suits_model(card.recipe):
        if kind.suits_model(_uncalibrated(card.recipe)):
            raise InputError(
                "needs-uncalibrated",
                "A calibrated model has no such plot. Turn “Calibrate probabilities” off to see it.",
            )
        raise InputError(
            "needs-other-model",
            "This plot is not for {model}. It needs one of these: {others}.",
            model=card.title,
            others=listing(
                [other.title for other in study.trained if kind.suits_model(other.recipe)] or _suited(kind, study)
            ),
        )
    if view.on_test:
        tested = study.row_set(view.set_id).id
        cards = study.cards if kind.needs == "models" else [card]
        if not any(each and tested in each.tests for each in cards):
            raise InputError("needs-test", "Press Test Selected or Test All to see this plot.")


def _suited(kind: ChartKind, study: Study) -> list[str]:
    defaults = _uncalibrated(study.defaults)
    return [_(each.name) for each in presets(study.task) if kind.suits_model(defaults.for_preset(each.id))]


def _uncalibrated(recipe: Recipe) -> Recipe:
    return recipe.with_settings({"calibrate": False}) if recipe.settings.get("calibrate") else recipe


def draw(session: LiveSession, activity: Activity, kind: ChartKind, view: View) -> Chart:
    """Call it from the activity's thread. Options that the view does not give take their defaults."""
    return built(kind, analyzed(session, activity, kind, view))


def built(kind: ChartKind, view: View) -> Chart:
    """From a view that has all that the chart needs."""
    with displaying(view.study.presentation.names):
        return replace(kind.drawing.build(view), row_numbers=view.row_numbers)


def analyzed(session: LiveSession, activity: Activity, kind: ChartKind, view: View) -> View:
    """The view with all that the chart's build() needs."""
    check_needs(kind, view)
    view = replace(view, options=complete(kind.drawing.options(view), view.options))
    if kind.needs == "fitted" and view.card:
        view = replace(view, card=with_fitted(session, activity, view.study, view.card))
    if kind.drawing.request is None:
        return view
    request = kind.drawing.request(view)
    model = (view.card.recipe, view.card.threshold) if view.card and kind.needs in ("result", "fitted") else None
    key = (request.call.function, request.key, request.call.arguments[0], model, view.study.positive, view.study.beta)
    analysis = session.analyses.get(key)
    if analysis is None:
        if request.fits and view.card:
            activity.expect(at_own_pace(request.fits * fit_seconds(view.study.problem, view.card.recipe.unsettled)))
        analysis = activity.call(Job(request.call, Urgency.NOW, shares_data=True))
        activity.post(partial(_remember, session, key, analysis))
    return replace(view, analysis=analysis)


def _remember(session: LiveSession, key: Any, analysis: Any) -> None:
    session.analyses = dict([*session.analyses.items(), (key, analysis)][-_ANALYSES_KEPT:])
