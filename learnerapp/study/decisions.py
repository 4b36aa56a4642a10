"""Keeping stored metrics in step with the positive class and a card's threshold, without retraining."""

from dataclasses import replace

from learnerapp.learn.metrics.evaluation import evaluate, evaluate_training
from learnerapp.learn.metrics.thresholds import validated
from learnerapp.study.study import Card, Study


def is_stale(study: Study, card: Card) -> bool:
    for evaluation in (card.result.validation, *card.tests.values()) if card.result else ():
        used = evaluation.predictions.decision
        if (used.positive, used.beta, used.rule or used.threshold) != (study.positive, study.beta, card.threshold):
            return True
    return False


def rescored(study: Study, card: Card) -> Card:
    """The card with all its metrics worked out again from its stored predictions."""
    if card.result is None:
        return card
    validation = evaluate(validated(card.result.validation.predictions, study.decision(card)))
    decision = validation.predictions.decision
    training = evaluate_training(replace(card.result.training.predictions, decision=decision))
    return replace(
        card,
        result=replace(card.result, validation=validation, training=training),
        tests={id: evaluate(replace(test.predictions, decision=decision)) for id, test in card.tests.items()},
        search=card.search and card.search.with_correction(study.problem, decision),
    )
