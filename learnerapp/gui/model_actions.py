"""The commands that act on the model list."""

from functools import partial

from learnerapp.common.i18n import _
from learnerapp.common.units import show_seconds
from learnerapp.gui.context import Context
from learnerapp.gui.prompts import ask
from learnerapp.learn.models.catalogue import ALL, QUICK
from learnerapp.plots.specs.catalogue import MAIN_PLOTS
from learnerapp.session import cards, finishing
from learnerapp.session.training import train, training_seconds
from learnerapp.study.study import Card

_WORTH_A_WARNING = 180
"""Seconds of training."""


def selected_card(context: Context) -> Card:
    """For commands that wait for a selection."""
    assert context.session.card is not None
    return context.session.card


def add_models(context: Context, id: str) -> None:
    cards.add_presets(context.session, [id])
    context.open_panel("summary")


add_quick_models, add_all_models = partial(add_models, id=QUICK), partial(add_models, id=ALL)


def train_all(context: Context) -> None:
    _train(context, [card.number for card in context.study.cards])


def train_selected(context: Context) -> None:
    _train(context, [selected_card(context).number])


def _train(context: Context, numbers: list[str]) -> None:
    session = context.session

    def chosen() -> list[Card]:
        return [card for card in session.study.cards if card.number in numbers and card.untrained]

    seconds = training_seconds(session, chosen())
    if seconds < _WORTH_A_WARNING:
        train(session, chosen())
        return
    question = _(
        "Training should take about {time}. The quick models come first, and Stop keeps those that have finished."
    ).format(time=show_seconds(seconds))
    ask(context, question, {_("Train"): lambda: train(session, chosen())})


def stop(context: Context) -> None:
    for activity in context.runner.activities:
        if activity.title:
            activity.cancel()


def star(context: Context) -> None:
    card = selected_card(context)
    context.session.update_card(card.number, starred=not card.starred)


def duplicate(context: Context) -> None:
    cards.duplicate(context.session, selected_card(context))
    context.open_panel("summary")


def delete(context: Context) -> None:
    card = selected_card(context)
    cards.delete(context.session, [card.number])
    context.notify(_("Deleted {model}. Ctrl+Z brings it back.").format(model=card.title))


def undo_delete(context: Context) -> None:
    cards.undo_delete(context.session)


def run_selected_test(context: Context) -> None:
    finishing.run_tests(context.session, [selected_card(context)])
    context.open_panel(f"{MAIN_PLOTS[context.study.task][0]}-test")


def run_all_tests(context: Context) -> None:
    finishing.run_tests(context.session, context.study.cards)
    context.open_panel("results")


def retrain(context: Context) -> None:
    card = selected_card(context)
    context.session.select(card.number)
    done = _("{model} has been retrained on all {rows} rows.")
    finishing.retrain(
        context.session, card, lambda model: context.notify(done.format(model=card.title, rows=model.rows))
    )
