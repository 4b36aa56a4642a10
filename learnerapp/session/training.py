"""Training cards: validating their recipes on the session's one split."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import N_, _
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.pace import at_own_pace
from learnerapp.learn.forecasts import approximations, forecast_seconds
from learnerapp.learn.results import result_of
from learnerapp.session.blending import train_blend
from learnerapp.session.cards import add_cards
from learnerapp.session.scheduler import Validator
from learnerapp.session.session import LiveSession
from learnerapp.session.tuning import forecast, run_search
from learnerapp.study.study import Card, Status


def train(session: LiveSession, cards: Sequence[Card]) -> None:
    """Train those of the cards that are not trained or training; a card with a search runs it."""
    untrained = [card for card in cards if card.untrained]
    if plain := [card for card in untrained if card.search is None]:
        _validate(session, plain)
    for card in untrained:
        if card.search:
            run_search(session, card)
    if len(untrained) > 1:
        session.follows_best = True


def train_without(chosen: Sequence[tuple[LiveSession, Card]], names: Collection[str]) -> None:
    """Train and select a copy of each card that lacks these predictors. It is one step of Undo."""
    copies = []
    for session, card in chosen:
        dataset = session.study.dataset
        used = card.recipe.predictors or dataset.names
        if (kept := tuple(name for name in used if name not in names)) != used:
            copies.append((session, card, replace(card.recipe, predictors=kept).checked(len(dataset.classes))))
    with chosen[0][0].undoable(N_("Retrain Without Predictors"), None):
        for session, card, recipe in copies:
            train(session, add_cards(session, [recipe], chosen_from=card.origin, threshold=card.threshold))


def training_seconds(session: LiveSession, cards: Sequence[Card]) -> float:
    """Roughly how long train() takes on these."""
    plain = [card.recipe for card in cards if card.search is None]
    searches = [forecast(session, card.search.base, card.search.plan)[1] for card in cards if card.search]
    return at_own_pace(forecast_seconds(session.study.problem, plain, session.runner.executor.fitters)) + sum(searches)


def _validate(session: LiveSession, cards: Sequence[Card]) -> None:
    """Blends come last, so that the quick models' scores appear at once."""
    study, problem = session.study, session.study.problem
    cards = sorted(cards, key=lambda card: card.recipe.is_blend)
    single = [card for card in cards if not card.recipe.is_blend]

    def work(activity: Activity) -> None:
        activity.expect(training_seconds(session, cards))
        # A blend is the work of many models.
        shares, sizes = [0.0] * len(cards), [len(single) or 1 if card.recipe.is_blend else 1 for card in cards]

        def on_progress(index: int, share: float) -> None:
            shares[index] = share
            activity.share = sum(own * size for own, size in zip(shares, sizes, strict=True)) / sum(sizes)
            activity.post(partial(session.advance, activity, cards[index].number, share))

        validator = Validator(activity, problem)
        for index, scored in validator.validate([c.recipe for c in single], on_progress, [c.number for c in single]):
            activity.give_way()
            card = cards[index]
            on_progress(index, 1.0)
            settle = partial(session.settle, activity, card.number)
            if isinstance(scored, LearnerError):
                activity.post(partial(settle, status=Status.FAILED, error=scored.message))
            else:
                result = result_of(problem, scored, study.decision(card), approximations(validator.shape, card.recipe))
                activity.post(partial(settle, status=Status.TRAINED, result=result))
        for index, card in enumerate(cards):
            if card.recipe.is_blend and session.find(card.number) and not activity.cancelled:
                changes = train_blend(activity, study, card, partial(on_progress, index))
                activity.post(partial(session.settle, activity, card.number, **changes))

    session.start(_("Training models"), work, cards=cards)
