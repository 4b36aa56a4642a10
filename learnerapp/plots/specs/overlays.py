"""The curves that a plot of one class against the rest holds: for which models, sets of rows and classes."""

import math
from dataclasses import dataclass

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import listing
from learnerapp.common.parameters import Choice, Parameter, Settings, join_several, literal_choices, split_several
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.metrics.predictions import Evaluation, Predictions
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.plots.specs import sources
from learnerapp.plots.specs.base import View
from learnerapp.study.intervals import class_evaluation, score_intervals
from learnerapp.study.results_table import ranked
from learnerapp.study.sets import VALIDATION, RowSet
from learnerapp.study.study import Card

_AUTOMATIC = Choice(":auto", N_("Auto"))
_EVERY = Choice(":all", N_("All classes"))
_USUAL_MODELS = 5
_MOST_CLASSES = 50
"""More curves than this cannot be told apart, and drawing them stalls the window."""


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    color: int
    card: Card
    rows: RowSet
    index: int
    """Of the class."""
    evaluation: Evaluation
    """With that class as the positive one of two."""

    @property
    def predictions(self) -> Predictions:
        return self.evaluation.predictions


@dataclass(frozen=True, eq=False)
class Overlay:
    view: View
    entries: list[Entry]
    subtitle: str
    advice: str

    def score(self, entry: Entry, id: str, with_interval: bool = True) -> str:
        study = self.view.study
        metric = find_metric(study.task, id)
        value = metric.compute(entry.predictions)
        if math.isnan(value) or not with_interval:
            return metric.show(value)
        return metric.show_with(value, score_intervals(study, entry.card, [metric], entry.evaluation)[id])

    @property
    def tuning_note(self) -> str:
        validated = {entry.card for entry in self.entries if entry.rows.id == VALIDATION}
        if not any(card.search or card.chosen_from for card in validated):
            return ""
        if len({entry.card for entry in self.entries}) > 1 or len({entry.rows.id for entry in self.entries}) > 1:
            return _("The validation curves of tuned models are not corrected for tuning.")
        return sources.tuning_note(self.view)


def overlay_options(view: View, needs_probabilities: bool = False) -> tuple[Parameter, ...]:
    study = view.study
    classes = (_AUTOMATIC, _EVERY, *literal_choices(study.dataset.classes))
    class_help = N_("The class that is set against the rest. Auto is each of 3 to 50 classes, or else just one.")
    cards = [card for card in study.trained if card.recipe.probabilities or not needs_probabilities]
    best = [card for card in ranked(study) if card in cards and card.recipe.preset_id != BASELINE]
    usual = (
        [card for card in cards if card.starred] or [card for card in cards if card in best[:_USUAL_MODELS]] or cards
    )
    models = Parameter(
        "models",
        N_("Models"),
        N_("At first the starred models, or else the five best."),
        "several",
        join_several(card.number for card in usual),
        choices=tuple(Choice(card.number, card.title, literal=True) for card in cards),
        only_when=("overlay", (True,)),
    )
    others = sources.set_choices(each for each in study.sets if each.id != view.set_id)
    sets = Parameter(
        "sets", N_("Also show"), N_("Other sets of rows, in the same plot."), "several", "", choices=others
    )
    return (
        Parameter("class", N_("Class"), class_help, "choice", _AUTOMATIC.id, choices=classes),
        Parameter("overlay", N_("Compare models"), N_("Draw a curve for each model that you tick."), "switch", False),
        models,
        *([sets] if others else []),
    )


def overlay_of(view: View, options: Settings) -> Overlay:
    study, names = view.study, view.study.dataset.classes
    sets = [each for each in study.sets if each.id in (view.set_id, *split_several(options.get("sets", "")))]
    if options["overlay"]:
        cards = [study.card(number) for number in split_several(options["models"])]
    else:
        sources.evaluation_of(view)
        cards = [sources.trained_card(view)]
    if not cards:
        raise InputError("chart-needs-ticks", "Tick at least one model.")
    indices = _classes(view, options["class"], alone=not options["overlay"] and len(sets) == 1)
    entries: list[Entry] = []
    for card, rows, index in ((card, rows, index) for card in cards for rows in sets for index in indices):
        if evaluation := card.evaluation(rows.id):
            parts = [card.title] * options["overlay"] + [rows.name] * (len(sets) > 1)
            name = " · ".join(parts + [names[index]] * (len(indices) > 1)) or names[index]
            entries.append(Entry(name, len(entries), card, rows, index, class_evaluation(evaluation, index)))
    untested = [card.number for card in cards if not all(card.evaluation(rows.id) for rows in sets)]
    advice = _("Press Test All for the missing curves of: {numbers}.").format(numbers=listing(untested, 8))
    if not entries:
        raise InputError("chart-needs-tests", "Test some models to see this plot.")
    subtitle = [] if options["overlay"] else [cards[0].title]
    if len(indices) == 1 and (options["overlay"] or len(sets) > 1 or len(names) > _MOST_CLASSES):
        text = _("Positive class: {name}") if len(names) == 2 else _("“{name}” against the rest")
        subtitle.append(text.format(name=names[indices[0]]))
    subtitle += [sources.rows_name(view)] * (len(sets) == 1)
    return Overlay(view, entries, " · ".join(subtitle), advice if untested else "")


def _classes(view: View, choice: str, alone: bool) -> list[int]:
    classes = view.study.dataset.classes
    if choice in classes:
        return [classes.index(choice)]
    if choice == _AUTOMATIC.id and not (alone and 2 < len(classes) <= _MOST_CLASSES):
        return [view.study.positive]
    return list(range(len(classes)))
