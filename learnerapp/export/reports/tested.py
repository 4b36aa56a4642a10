"""The fits that a paper shows: those that were scored on the test sets, and never learned from them."""

from dataclasses import replace

from learnerapp.learn.refit import fit_and_test, fit_without_test_rows
from learnerapp.study.latest_fit import includes_test_rows
from learnerapp.study.study import Card, Study


def before_retraining(study: Study) -> Study:
    cards = (replace(card, final=None) if includes_test_rows(study, card) else card for card in study.cards)
    return replace(study, cards=tuple(cards))


def with_tests(study: Study, card: Card) -> tuple[Study, Card]:
    """With the card scored on every test set."""
    if not (sets := {each.id: each.source if each.file else None for each in study.untested(card)}):
        return study, card
    fitted, tests = fit_and_test(study.problem, card.recipe, card.fitted, sets, study.decision(card))
    return _holding(study, replace(card, fitted=fitted, tests={**card.tests, **tests}))


def with_fit(study: Study, card: Card) -> tuple[Study, Card]:
    if card.fitted or (card.final and not includes_test_rows(study, card)):
        return study, card
    return _holding(study, replace(card, fitted=fit_without_test_rows(study.problem, card.recipe)))


def _holding(study: Study, card: Card) -> tuple[Study, Card]:
    return replace(study, cards=tuple(card if old.number == card.number else old for old in study.cards)), card
