"""A search in figures and words, for the window and for reports."""

import math

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.messages import Message, message
from learnerapp.common.parameters import find_parameter
from learnerapp.data.building import text_column
from learnerapp.data.table import Column, Kind, Table
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.search import Search
from learnerapp.study.metric_choice import named
from learnerapp.study.scorecard import Cell
from learnerapp.study.study import Card, Study


def trials_table(search: Search) -> Table:
    """A row for each trial, in the search's order."""
    metric, trials = find_metric(search.base.task, search.plan.metric), search.trials
    columns = [Column(_(metric.name), Kind.NUMBER, np.array([trial.score for trial in trials], dtype=np.float64))]
    for parameter in (find_parameter(search.base.parameters, axis.parameter) for axis in search.plan.axes):
        applies = [parameter.applies({**search.base.settings, **trial.point}) for trial in trials]
        values = [trial.point[parameter.id] for trial in trials]
        if parameter.type in ("integer", "number") and None not in values:
            columns.append(Column(parameter.text, Kind.NUMBER, np.where(applies, np.array(values, float), np.nan)))
        else:
            texts = [parameter.show(value) if used else "" for value, used in zip(values, applies, strict=True)]
            columns.append(text_column(parameter.text, texts))
    if any(trial.error for trial in trials):
        columns.append(text_column(_("Failed"), [str(trial.error or "") for trial in trials]))
    return Table(_("Search results"), tuple(columns))


def headline(search: Search) -> list[tuple[Cell, str]]:
    """The corrected, the raw and the untuned score, as far as they are known, each under its name."""
    metric = find_metric(search.base.task, search.plan.metric)
    figures = []
    if corrected := search.corrected:
        name = _("Corrected {metric}") if search.nested_scores is None else _("Nested {metric}")
        interval = f"({metric.show(corrected.low)} – {metric.show(corrected.high)})"
        about = _("What to expect on new rows, with its 95% interval.")
        figures.append(
            (Cell(name.format(metric=_(metric.name)), about), f"{metric.show(corrected.values[metric.id])}  {interval}")
        )
    # Beside a corrected score under another threshold or positive class, the other two would mislead.
    if search.outdated:
        return figures
    if search.best is not None:
        about = _("The winner's own validation score, which is a little lucky.")
        figures.append((Cell(_("Uncorrected"), about), metric.show(search.trials[search.best].score)))
    if search.untuned and not math.isnan(search.untuned.score):
        figures.append((Cell(_("Untuned"), _("The model before the search.")), metric.show(search.untuned.score)))
    return figures


def cut_short_note(search: Search) -> str:
    """Why the winner may not be the best point of the plan, if there is a reason."""
    if search.outdated:
        return _("The points were scored before the threshold or the positive class changed.")
    if search.complete or search.corrected is None:
        return ""
    if search.plan.nested:
        return _("The search was cut short; this is the best point so far, corrected by resampling and not by nesting.")
    return _("The search was cut short; this is the best point so far.")


def in_vain_note(search: Search) -> Message | None:
    if not search.in_vain:
        return None
    assert search.untuned is not None
    metric = find_metric(search.base.task, search.plan.metric)
    return message(
        "tuning-in-vain",
        "Tuning did not help: allowing for luck, no point beat the untuned model's {metric} of {score}. Finish with "
        "the untuned model.",
        metric=named(metric),
        score=metric.show(search.untuned.score),
    )


def untuned_card(study: Study, tuned: Card) -> Card | None:
    """The model that a tuned one started from, if it is listed."""
    alike = [card for card in study.cards if _started_from(tuned, card)]
    base = tuned.search and tuned.search.base
    return min(alike, key=lambda card: (card.result is None, card.recipe is not base), default=None)


def latest_search_from(study: Study, card: Card) -> Card | None:
    return next((tuned for tuned in reversed(study.cards) if _started_from(tuned, card)), None)


def _started_from(tuned: Card, card: Card) -> bool:
    if tuned.search is None or (card.search and (card.recipe is not tuned.search.base or not card.result)):
        return False
    first, second = (
        (recipe.preset_id, recipe.settings, recipe.batch_key) for recipe in (tuned.search.base, card.recipe)
    )
    return first == second
