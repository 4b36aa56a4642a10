"""The commands that act on the model list."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.units import show_seconds
from learnerapp.gui import conditions
from learnerapp.gui.context import Context
from learnerapp.gui.prompts import ask
from learnerapp.learn.models.catalogue import ALL, QUICK
from learnerapp.plots.specs.catalogue import MAIN_PLOTS
from learnerapp.session import cards, finishing
from learnerapp.session.session import LiveSession
from learnerapp.session.training import train, training_seconds
from learnerapp.study.final import describe_final_rows
from learnerapp.study.study import Card

_WORTH_A_WARNING = 180
"""Seconds of training."""


def selected_card(context: Context) -> Card:
    """For commands that wait for a selection."""
    assert context.session.card is not None
    return context.session.card


@contextmanager
def keeping_other_choices(context: Context) -> Iterator[None]:
    """Cards that are added to responses out of sight do not take the place of the models that stand for those."""
    others = [(s, s.selected, s.follows_best) for s in context.project.sessions if s is not context.session]
    yield
    for session, selected, follows_best in others:
        session.selected, session.follows_best = selected, follows_best


def with_chosen(context: Context, proceed: Callable[[list[tuple[LiveSession, Card]]], object]) -> None:
    """Go on with the model of each response. If one has none, the user is asked first."""
    sessions = context.project.sessions
    go_on = partial(proceed, finishing.chosen_cards(sessions))
    if not (missing := finishing.untrained_responses(sessions)):
        go_on()
        return
    question = _("These responses have no trained model, and would be left out: {names}.")
    training = {} if conditions.drafts(context) else {_("Train All"): partial(train_all, context)}
    ask(context, question.format(names=listing(missing, 20)), {**training, _("Leave Them Out"): go_on})


def add_models(context: Context, id: str) -> None:
    with keeping_other_choices(context):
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
    if context.revising and context.revising.busy:
        # The last change is the one that is still being made.
        context.revising.withdraw()
        return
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

    def start(chosen: list[tuple[LiveSession, Card]]) -> None:
        several = _("Retrained on all rows: {models}") if len(context.project.sessions) > 1 else ""
        text, models = several or _("{model} has been retrained on all {rows} rows."), finishing.describe_chosen(chosen)
        if context.study.test_files and not several:
            text, models = "{models}", describe_final_rows(context.study)
        finishing.retrain(
            chosen, lambda model: context.notify(text.format(model=card.title, rows=model.rows, models=models))
        )

    with_chosen(context, start)
