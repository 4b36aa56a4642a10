"""Editing the model list. A trained card never changes its recipe: editing it makes a new draft."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Unpack

from learnerapp.common.errors import InputError
from learnerapp.common.parameters import Settings, find_parameter
from learnerapp.learn.models.catalogue import BASELINE, QUICK, find_group
from learnerapp.learn.preprocessing.options import check_options, preparation_parameters
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.search import Search
from learnerapp.session.session import LiveSession
from learnerapp.study.study import Card, CardChanges, Status


def sort_key(number: str) -> tuple[int, ...]:
    return tuple(int(part) for part in number.split("."))


def add_cards(session: LiveSession, recipes: Sequence[Recipe], **fields: Unpack[CardChanges]) -> list[Card]:
    """Add drafts under one number, and select the first."""
    known = [*session.study.cards, *(card for cards in session.deleted for card in cards)]
    group = 1 + max((sort_key(card.number)[0] for card in known), default=0)
    numbers = [f"{group}.{place + 1}" for place in range(len(recipes))] if len(recipes) > 1 else [str(group)]
    cards = [replace(Card(number, recipe), **fields) for number, recipe in zip(numbers, recipes, strict=True)]
    session.selected, session.follows_best = cards[0].number, False
    session.update(replace(session.study, cards=(*session.study.cards, *cards)))
    return cards


def add_presets(session: LiveSession, ids: Iterable[str], settings: Settings | None = None) -> list[Card]:
    """The cards for these presets or groups. Neither the baseline nor a group's waiting drafts are listed twice."""
    study = session.study
    presets = dict.fromkeys(preset.id for id in ids for preset in find_group(study.task, id))
    if not presets:
        raise InputError("no-models", "Name at least one model.")
    recipes = {
        id: study.defaults.for_preset(id).with_settings({} if id == BASELINE else settings or {}) for id in presets
    }
    listed = {
        card.recipe.preset_id: card
        for card in study.cards
        if (recipe := recipes.get(card.recipe.preset_id))
        and (recipe.preset_id == BASELINE or (len(recipes) > 1 and _is_draft_of(card, recipe)))
    }
    wanted = [recipe for id, recipe in recipes.items() if id not in listed]
    if not wanted:
        session.select(next(iter(listed.values())).number)
    return [*listed.values(), *(add_cards(session, wanted) if wanted else ())]


def add_quick(session: LiveSession) -> list[Card]:
    return add_presets(session, [QUICK])


def _is_draft_of(card: Card, recipe: Recipe) -> bool:
    same = (card.recipe.settings, card.recipe.batch_key) == (recipe.settings, recipe.batch_key)
    return same and card.status is Status.DRAFT and card.search is None


def duplicate(session: LiveSession, card: Card) -> Card:
    return add_cards(session, [card.recipe], chosen_from=card.origin)[0]


def edit(session: LiveSession, card: Card, recipe: Recipe) -> None:
    if not card.untrained or card.search:
        card = duplicate(session, card)
    session.update_card(card.number, recipe=recipe, status=Status.DRAFT, error=None)


def delete(session: LiveSession, numbers: Sequence[str]) -> None:
    session.release(numbers)
    cards = session.study.cards
    gone = tuple(card for card in cards if card.number in numbers)
    kept = tuple(card for card in cards if card.number not in numbers)
    # Workers' memory is returned as models go, so only the last few deletions are held for undoing.
    session.deleted = [*session.deleted[-9:], gone]
    session.update(replace(session.study, cards=kept))


def undo_delete(session: LiveSession) -> None:
    restored = session.deleted.pop()
    cards = sorted([*session.study.cards, *restored], key=lambda card: sort_key(card.number))
    session.selected, session.follows_best = restored[0].number, False
    session.update(replace(session.study, cards=tuple(cards)))


def set_options(session: LiveSession, settings: Settings, **fields: Any) -> None:
    """Change preparation settings, or other fields of Recipe, for the drafts and for models yet to be added."""

    for id in settings:
        find_parameter(preparation_parameters(session.study.task), id)

    def changed(recipe: Recipe) -> Recipe:
        return replace(recipe.with_settings(settings), **fields).checked(len(study.dataset.classes))

    def with_options(card: Card) -> Card:
        # A search that has tried points keeps the options that they were fitted with.
        if not card.untrained or (card.search and any(trial.scored for trial in card.search.trials)):
            return card
        recipe = changed(card.recipe)
        return replace(card, recipe=recipe, search=card.search and Search(card.search.plan, recipe))

    study = session.study
    if settings:
        check_options(study.dataset, changed(study.defaults).settings)
    cards = tuple(map(with_options, study.cards))
    session.update(replace(study, defaults=changed(study.defaults), cards=cards))


def set_positive_class(session: LiveSession, name: str) -> None:
    study = session.study
    positive = study.class_index(name)
    if positive != study.positive:
        # A threshold is a score of the positive class, so it means nothing for another.
        session.deleted = [tuple(replace(card, threshold=None) for card in cards) for cards in session.deleted]
        cards = tuple(replace(card, threshold=None) for card in study.cards)
        session.update(replace(study, positive=positive, cards=cards))


def set_threshold(session: LiveSession, card: Card, threshold: float | None) -> None:
    if threshold is not None and len(session.study.dataset.classes) != 2:
        raise InputError("threshold-needs-two-classes", "A decision threshold needs exactly two classes.")
    session.update_card(card.number, threshold=threshold)
