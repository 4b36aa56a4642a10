"""The commands that act on the model list."""

from functools import partial

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.units import show_seconds
from learnerapp.gui.context import Context
from learnerapp.gui.prompts import ask
from learnerapp.learn.models.catalogue import ALL, QUICK
from learnerapp.plots.specs.catalogue import MAIN_PLOTS
from learnerapp.session import cards, finishing
from learnerapp.session.session import LiveSession
from learnerapp.session.training import train, training_seconds
from learnerapp.study.study import Card

_WORTH_A_WARNING = 180
"""Seconds of training."""


def selected_card(context: Context) -> Card:
    """For commands that wait for a selection."""
    assert context.session.card is not None
    return context.session.card


def add_models(context: Context, id: str) -> None:
    cards.add_to_each(context.project.sessions, [id])
    context.open_panel("summary")


add_quick_models, add_all_models = partial(add_models, id=QUICK), partial(add_models, id=ALL)


def train_all(context: Context) -> None:
    _train(context, {session: [card.number for card in session.study.cards] for session in context.project.sessions})


def train_selected(context: Context) -> None:
    _train(context, {context.session: [selected_card(context).number]})


def _train(context: Context, numbers: dict[LiveSession, list[str]]) -> None:
    def chosen(session: LiveSession) -> list[Card]:
        return [card for card in session.study.cards if card.number in numbers[session] and card.untrained]

    def start() -> None:
        for session in numbers:
            train(session, chosen(session))

    seconds = sum(training_seconds(session, chosen(session)) for session in numbers)
    if seconds < _WORTH_A_WARNING:
        start()
        return
    question = _(
        "Training should take about {time}. The quick models come first, and Stop keeps those that have finished."
    ).format(time=show_seconds(seconds))
    ask(context, question, {_("Train"): start})


def stop(context: Context) -> None:
    for activity in context.runner.activities:
        if activity.title:
            activity.cancel()


def star(context: Context) -> None:
    cards.toggle_star(context.session, selected_card(context))


def duplicate(context: Context) -> None:
    cards.duplicate(context.session, selected_card(context))
    context.open_panel("summary")


def delete(context: Context) -> None:
    card = selected_card(context)
    cards.delete(context.session, [card.number])
    context.notify(_("Deleted {model}. Ctrl+Z brings it back.").format(model=card.title))


def undo(context: Context) -> None:
    change = context.project.history.past[-1].change
    context.project.undo()
    context.notify(_("Undone: {change}").format(change=_(change)))


def redo(context: Context) -> None:
    change = context.project.history.future[-1].change
    context.project.redo()
    context.notify(_("Done again: {change}").format(change=_(change)))


def run_selected_test(context: Context) -> None:
    finishing.run_tests(context.session, [selected_card(context)])
    context.open_panel(f"{MAIN_PLOTS[context.study.task][0]}-test")


def run_all_tests(context: Context) -> None:
    for session in context.project.sessions:
        if session.study.has_test_rows:
            finishing.run_tests(session, session.study.cards)
    context.open_panel("results")


def retrain(context: Context) -> None:
    card = selected_card(context)
    context.session.select(card.number)
    chosen = finishing.chosen_cards(context.project.sessions)
    done, titles = _("{model} has been retrained on all {rows} rows."), listing(card.title for _session, card in chosen)
    finishing.retrain(chosen, lambda model: context.notify(done.format(model=titles, rows=model.rows)))
