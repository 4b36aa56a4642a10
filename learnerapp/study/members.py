"""The members of a trained blend: their weights, how each does alone, and what blending gained."""

import math
from dataclasses import dataclass, replace

from learnerapp.common.i18n import _
from learnerapp.common.messages import Argument, Message, message
from learnerapp.learn.metrics.comparison import lead_p_values
from learnerapp.learn.metrics.pairs import compare_pair
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.learn.models.discriminant import presets as discriminant
from learnerapp.learn.models.linear import presets as linear
from learnerapp.learn.models.naive_bayes import presets as naive_bayes
from learnerapp.learn.models.tree import presets as tree
from learnerapp.learn.recipe import Recipe
from learnerapp.study.metric_choice import metric_name, named
from learnerapp.study.results_table import describe_settings
from learnerapp.study.scorecard import Cell, Grid
from learnerapp.study.standing import held_out_by, standing
from learnerapp.study.study import Card, Study

_SIMPLE = (linear.FAMILY, tree.FAMILY, discriminant.FAMILY, naive_bayes.FAMILY)
_SIGNIFICANT = 0.05
_AS_GOOD = 1.05
"""A simple model may lose this many times what the blend does. On few rows, far more than that is within noise."""
_TELLING = ("spectra", "log_response", "max_splits", "transform")
"""The settings that best tell two members of one kind apart."""


@dataclass(frozen=True, eq=False)
class MemberResult:
    name: str
    recipe: Recipe
    weight: float
    alone: Predictions
    """Its held-out predictions, were it given all the weight."""


def member_results(card: Card) -> list[MemberResult]:
    """The heaviest first. Empty unless the card is a trained blend."""
    mixture, scores = card.recipe.mixture, card.result.member_scores if card.result else None
    if mixture is None or scores is None:
        return []
    return [
        MemberResult(
            _name(own, mixture.recipes), own, weight, replace(held_out_by(card), scores=alone, even_scores=None)
        )
        for own, weight, alone in zip(mixture.recipes, mixture.mixing.weights.tolist(), scores, strict=True)
    ]


def _name(recipe: Recipe, members: tuple[Recipe, ...]) -> str:
    namesakes = [own for own in members if own.preset_id == recipe.preset_id and own is not recipe]
    by_telling = sorted(recipe.parameters, key=lambda p: (*_TELLING, p.id).index(p.id))
    apart = (next((p for p in by_telling if own.settings[p.id] != recipe.settings[p.id]), None) for own in namesakes)
    details = [(p, recipe.settings[p.id]) for p in dict.fromkeys(filter(None, apart))]
    shown = [
        _("{name}: {value}").format(name=p.text, value=p.show(value)) for p, value in details if value != p.default
    ]
    name = _(recipe.preset.name)
    return _("{name} ({details})").format(name=name, details="; ".join(shown)) if shown else name


def member_grid(study: Study, card: Card) -> Grid:
    metric, members = study.metric, member_results(card)
    about = _("Its validation score with all the weight.")
    headings = [
        Cell(_("Member")),
        Cell(_("Weight")),
        Cell(_("{metric} alone").format(metric=metric_name(study, metric)), about),
    ]
    rows = [
        [
            Cell(own.name, describe_settings(own.recipe)),
            Cell(f"{own.weight:.0%}"),
            Cell(metric.show(metric.compute(own.alone))),
        ]
        for own in members
    ]
    return [headings, *rows] if rows else []


def member_records(study: Study, card: Card) -> list[dict[str, object]]:
    """For programs."""
    return [
        {
            "preset": own.recipe.preset_id,
            "weight": own.weight,
            study.metric.id: study.metric.compute(own.alone),
            "settings": dict(own.recipe.settings),
        }
        for own in member_results(card)
    ]


def gain_of_blending(study: Study, card: Card) -> Message | None:
    metric, members = study.metric, member_results(card)
    if len(members) < 2 or math.isnan(card.score(metric.id)):
        return None
    best = max(members, key=lambda member: metric.merit(metric.compute(member.alone)))
    blended, alone = card.score(metric.id), metric.compute(best.alone)
    said: dict[str, Argument] = {
        "metric": named(metric),
        "member": best.name,
        "alone": metric.show(alone),
        "blended": metric.show(blended),
    }
    if metric.merit(blended) > metric.merit(alone) and said["alone"] != said["blended"]:
        return message(
            "blending-gained", "Blending took {metric} from {alone}, for {member} alone, to {blended}.", **said
        )
    return None


def member_ahead(study: Study, card: Card) -> MemberResult | None:
    """The best of the members that beat their blend by more than the best of so many would by luck."""
    metric, members, held = study.metric, member_results(card), held_out_by(card)
    merits = [metric.merit(metric.compute(own.alone)) for own in members]
    ahead = [at for at, merit in enumerate(merits) if merit > metric.merit(card.score(metric.id))]
    if not ahead:
        return None
    p_values = lead_p_values([held, *(own.alone for own in members)], 0, metric, study.problem.seed, chosen=False)[1:]
    best = max((at for at in ahead if p_values[at] <= _SIGNIFICANT), key=merits.__getitem__, default=None)
    return None if best is None else members[best]


def simple_alternative(study: Study, card: Card) -> str | None:
    """Of a trained blend: the best simple model, among the session's and its own members, if that is as good."""
    stand, held = standing(study), held_out_by(card)
    simple = {own.name: own.alone for own in member_results(card) if own.recipe.preset.family in _SIMPLE}
    cards = {
        own.title: held_out_by(own)
        for own in study.trained
        if own.recipe.preset.family in _SIMPLE and not (own.origin or own.recipe.predictors_from_ranking)
    }
    for offered in (cards, simple):
        skills = {name: skill for name, own in offered.items() if not math.isnan(skill := stand.skill(own))}
        name = max(skills, key=skills.__getitem__, default=None)
        if name is None or 1 - skills[name] > _AS_GOOD * (1 - stand.skill(held)):
            continue
        behind = skills[name] < stand.skill(held)
        if not (behind and compare_pair(held, offered[name], stand.yardstick, study.problem.seed).p <= _SIGNIFICANT):
            return name
    return None
