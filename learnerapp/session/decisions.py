"""Keeping stored metrics in step with the positive class and a card's threshold, without retraining."""

from dataclasses import replace
from typing import Any

from learnerapp.learn.results import decided_anew
from learnerapp.study.study import Card, Study


def is_stale(study: Study, card: Card) -> bool:
    for evaluation in (card.result.validation, card.test) if card.result else ():
        used = evaluation and evaluation.predictions.decision
        if used and (used.positive != study.positive or used.threshold != card.threshold):
            return True
    return False


def redecided(study: Study, card: Card) -> dict[str, Any]:
    """The card's fields that change."""
    assert card.result is not None
    decision = study.decision(card)
    validation = decided_anew(card.result.validation, decision)
    training = decided_anew(card.result.training, decision, with_spread=False)
    return {
        "result": replace(card.result, validation=validation, training=training),
        "test": card.test and decided_anew(card.test, decision),
        "search": card.search and card.search.with_correction(study.problem, decision),
    }
