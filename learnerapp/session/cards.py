"""Editing the model list. A trained card never changes its recipe: editing it makes a new draft."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from itertools import chain
from typing import Any, Concatenate, ParamSpec, TypeVar, Unpack

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Settings, find_parameter
from learnerapp.common.tasks import Task
from learnerapp.learn.metrics.predictions import ThresholdRule
from learnerapp.learn.models.blends import AUTO, BLEND
from learnerapp.learn.models.catalogue import BASELINE, find_group
from learnerapp.learn.preprocessing.options import check_options, preparation_parameters
from learnerapp.learn.recipe import Recipe, default_recipe
from learnerapp.learn.search import Search
from learnerapp.session.session import LiveSession
from learnerapp.study.metric_choice import BETA, with_metric
from learnerapp.study.new import about_response
from learnerapp.study.results_table import ranked
from learnerapp.study.study import Card, CardChanges, Status, Study

P = ParamSpec("P")
T = TypeVar("T")
_Edit = Callable[Concatenate[LiveSession, P], T]


def _undoable(change: str) -> Callable[[_Edit[P, T]], _Edit[P, T]]:
    def decorate(edit: _Edit[P, T]) -> _Edit[P, T]:
        @wraps(edit)
        def recorded(session: LiveSession, /, *arguments: P.args, **keywords: P.kwargs) -> T:
            with session.undoable(change, None):
                return edit(session, *arguments, **keywords)

        return recorded

    return decorate


def sort_key(number: str) -> tuple[int, ...]:
    return tuple(int(part) for part in number.split("."))


@_undoable(N_("Add Models"))
def add_cards(session: LiveSession, recipes: Sequence[Recipe], **fields: Unpack[CardChanges]) -> list[Card]:
    """Add drafts under one number, and select the first."""
    group = session.last_group + 1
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


def add_to_each(
    sessions: Sequence[LiveSession], ids: Sequence[str], settings: Settings | None = None
) -> list[list[Card]]:
    """add_presets() for several responses. Each gets those that are for its task; one that suits none is refused."""
    suited = [[id for id in ids if _is_offered(session.study.task, id)] for session in sessions]
    for id in ids:
        if not any(id in own for own in suited):
            find_group(sessions[0].study.task, id)
    with sessions[0].undoable(N_("Add Models"), None):
        return [
            add_presets(s, own, settings) if own or not ids else [] for s, own in zip(sessions, suited, strict=True)
        ]


def usual_members(study: Study) -> list[Card]:
    """The best trained model of each family: models that differ make the best blend."""
    single = [card for card in ranked(study) if card.result and card.recipe.preset_id not in (BASELINE, AUTO, BLEND)]
    return list({card.recipe.preset.family: card for card in reversed(single)}.values())


def add_blend(session: LiveSession, picked: Sequence[Card]) -> Card:
    study = session.study
    for card in picked:
        card.require_result()
    picked = sorted(set(picked), key=lambda card: sort_key(card.number))
    members = tuple(dict.fromkeys(own for card in picked for own in card.recipe.members or [card.recipe]))
    if len(members) < 2:
        raise InputError("too-few-members", "A blend needs at least two trained models.")
    recipe = replace(
        default_recipe(study.task, BLEND),
        members=tuple(member.unsettled for member in members),
        costs=study.defaults.costs,
        predictors_from_ranking=any(member.predictors_from_ranking for member in members),
    )
    return add_cards(session, [recipe], chosen_from=next((card.origin for card in picked if card.origin), ""))[0]


def _is_offered(task: Task, id: str) -> bool:
    with suppress(InputError):
        return bool(find_group(task, id))
    return False


def _is_draft_of(card: Card, recipe: Recipe) -> bool:
    same = (card.recipe.settings, card.recipe.batch_key) == (recipe.settings, recipe.batch_key)
    return same and card.status is Status.DRAFT and card.search is None


def duplicate(session: LiveSession, card: Card) -> Card:
    return add_cards(session, [card.recipe], chosen_from=card.origin)[0]


@_undoable(N_("Change Settings"))
def edit(session: LiveSession, card: Card, recipe: Recipe) -> None:
    if not card.untrained or card.search:
        card = duplicate(session, card)
    session.update_card(card.number, recipe=recipe, status=Status.DRAFT, error=None)


@_undoable(N_("Star"))
def toggle_star(session: LiveSession, card: Card) -> None:
    session.update_card(card.number, starred=not card.starred)


@_undoable(N_("Delete"))
def delete(session: LiveSession, numbers: Sequence[str]) -> None:
    session.release(numbers)
    kept = tuple(card for card in session.study.cards if card.number not in numbers)
    session.update(replace(session.study, cards=kept))


@_undoable(N_("Change Options"))
def set_options(session: LiveSession, settings: Settings, **fields: Any) -> None:
    """Change preparation settings, or other fields of Recipe, for the drafts and for models yet to be added."""
    session.update(study_with_options(session.study, settings, **fields))


def study_with_options(study: Study, settings: Settings, **fields: Any) -> Study:
    for id in settings:
        find_parameter(preparation_parameters(study.task), id)

    def changed(recipe: Recipe) -> Recipe:
        members = tuple(map(changed, recipe.members))
        return replace(recipe.with_settings(settings), members=members, **fields).checked(len(study.dataset.classes))

    def with_options(card: Card) -> Card:
        # A search that has tried points keeps the options that they were fitted with.
        if not card.untrained or (card.search and any(trial.scored for trial in card.search.trials)):
            return card
        recipe = changed(card.recipe)
        return replace(card, recipe=recipe, search=card.search and Search(card.search.plan, recipe))

    if settings:
        check_options(study.dataset, changed(study.defaults).settings)
    cards = tuple(map(with_options, study.cards))
    return replace(study, defaults=changed(study.defaults), cards=cards)


def set_options_of_each(sessions: Sequence[LiveSession], settings: Settings, **fields: Any) -> None:
    """set_options() for several responses. Each takes the settings that its task has. If one refuses, none changes."""
    known = [preparation_parameters(session.study.task) for session in sessions]
    settings = {find_parameter(chain(*known), id).id: value for id, value in settings.items()}
    studies = []
    for session, parameters in zip(sessions, known, strict=True):
        own = {p.id: settings[p.id] for p in parameters if p.id in settings}
        try:
            studies.append(study_with_options(session.study, own, **fields))
        except InputError as error:
            raise about_response(session.study.setup, error) from error
    with sessions[0].undoable(N_("Change Options"), None):
        for session, study in zip(sessions, studies, strict=True):
            session.update(study)


@_undoable(N_("Change the Metric"))
def set_metric(session: LiveSession, id: str) -> None:
    """Searches that have not run follow it, unless they were given a metric of their own."""
    old, study = session.study.metric, with_metric(session.study, id)

    def following(card: Card) -> Card:
        search = card.search
        if search is None or card.status is not Status.DRAFT or search.plan.metric != old.id:
            return card
        return replace(card, search=replace(search, plan=replace(search.plan, metric=study.metric.id)))

    if study.metric is not old:
        session.update(replace(study, cards=tuple(map(following, study.cards))))


@_undoable(N_("Beta of F-beta"))
def set_beta(session: LiveSession, beta: object) -> None:
    session.update(replace(session.study, beta=float(str(BETA.parse(beta)))))


@_undoable(N_("Positive class"))
def set_positive_class(session: LiveSession, name: str) -> None:
    study = session.study
    positive = study.class_index(name)
    if positive != study.positive:
        # A threshold is a score of the positive class, so it means nothing for another. A rule chooses anew.
        cards = tuple(c if isinstance(c.threshold, ThresholdRule) else replace(c, threshold=None) for c in study.cards)
        session.update(replace(study, positive=positive, cards=cards))


def set_threshold(session: LiveSession, card: Card, threshold: float | ThresholdRule | None) -> None:
    if threshold is not None and len(session.study.dataset.classes) != 2:
        raise InputError("threshold-needs-two-classes", "A decision threshold needs exactly two classes.")
    with session.undoable(N_("Threshold"), (card.number, "threshold")):
        session.update_card(card.number, threshold=threshold)


@_undoable(N_("Threshold"))
def set_thresholds(session: LiveSession, threshold: float | ThresholdRule | None) -> None:
    """Of every model but the baseline, which has no scores to choose from."""
    for card in session.study.cards:
        if card.recipe.preset_id != BASELINE:
            set_threshold(session, card, threshold)
