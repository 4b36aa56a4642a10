"""What a model's scores mean, in plain words."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.messages import Message, message
from learnerapp.data.splits.split import Method
from learnerapp.learn.metrics.predictions import CorrectedMetrics, Decision, Predictions
from learnerapp.learn.metrics.resampling import compare, correct
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.study.study import Card, Study

_SIGNIFICANT = 0.05
_OVERFIT_GAP = 0.15
"""Between training and validation, in the share of the baseline's loss that the model removes."""
_SLIGHT_GAP = 0.05
_POOR = 0.5


@dataclass(frozen=True)
class Verdict:
    tone: Literal["good", "neutral", "warning"]
    message: Message


def judge(study: Study, card: Card) -> list[Verdict]:
    """Of a trained card."""
    if card.recipe.preset_id == BASELINE:
        text = message("baseline", "The baseline ignores the predictors. A useful model has to beat it.")
        return [Verdict("neutral", text)]
    return [*score_warnings(study, card), *_fit(study, card), *_against_best(study, card)]


def score_warnings(study: Study, card: Card) -> list[Verdict]:
    """The reasons not to take a trained card's score at face value."""
    found = [*_optimism(study, card), *([] if card.recipe.preset_id == BASELINE else _against_baseline(study, card))]
    return [Verdict("warning", caution) for caution in found]


def best_of_all(study: Study) -> CorrectedMetrics | None:
    """What to expect of the best model, given that it was picked from all that were tried, searches included."""
    metric, prediction_sets = study.metric, []
    for card in study.trained:
        searched = card.search.contenders(study.problem, study.decision(card), metric) if card.search else []
        prediction_sets += searched or [_held_out(card)]
    # No resampling can tell from training scores what new rows would give.
    if len(prediction_sets) < 2 or study.problem.split.method is Method.RESUBSTITUTION:
        return None
    return correct(prediction_sets, metric, study.problem.seed)


def describe_best_of_all(study: Study, corrected: CorrectedMetrics) -> str:
    metric = study.metric
    return _(
        "The best of many scores is a little lucky. Corrected for that, expect {metric} {score} "
        "(95% interval {low} to {high}) from the best model."
    ).format(
        metric=_(metric.name),
        score=metric.show(corrected.values[metric.id]),
        low=metric.show(corrected.low),
        high=metric.show(corrected.high),
    )


def _held_out(card: Card) -> Predictions:
    assert card.result is not None
    return card.result.validation.predictions


def _guessing(predictions: Predictions) -> Predictions:
    """The same rows, all predicted as their commonest class or their mean."""
    classes = predictions.decision.classes
    guess = np.bincount(predictions.truth.astype(np.int64), minlength=classes) if classes else predictions.truth.mean()
    scores = np.broadcast_to(guess, predictions.scores.shape).astype(np.float64)
    return replace(predictions, scores=scores, decision=Decision(classes))


def _optimism(study: Study, card: Card) -> list[Message]:
    found = []
    if study.problem.split.method is Method.RESUBSTITUTION:
        found.append(
            message("optimistic-resubstitution", "Optimistic: the model is scored on the rows it learned from.")
        )
    if card.recipe.predictors_from_ranking:
        found.append(
            message(
                "optimistic-selection",
                "Optimistic: its fixed list of predictors was chosen on the same rows that score it.",
            )
        )
    if card.chosen_from:
        found.append(
            message(
                "optimistic-point",
                "Optimistic: its settings were picked from a search. Model {number} has the corrected score.",
                number=card.chosen_from,
            )
        )
    if card.threshold is not None:
        found.append(
            message(
                "optimistic-threshold", "Slightly optimistic if the threshold was chosen by looking at these scores."
            )
        )
    return found


def _against_baseline(study: Study, card: Card) -> list[Message]:
    metric, predictions = study.metric, _held_out(card)
    guessing = _guessing(predictions)
    score, baseline = card.score(metric.id), metric.compute(guessing)
    if metric.merit(score) <= metric.merit(baseline) + 1e-12 * abs(baseline):
        return [
            message(
                "no-better-than-baseline",
                "It does not beat the baseline: always giving the same answer scores {baseline}.",
                baseline=metric.show(baseline),
            )
        ]
    # The interval is that of the metric which the search optimized.
    corrected = card.search.corrected if card.search and card.search.plan.metric == metric.id else None
    within_interval = corrected is not None and corrected.low <= baseline <= corrected.high
    if within_interval or compare(predictions, guessing, metric, study.problem.seed) > _SIGNIFICANT:
        return [
            message(
                "baseline-within-noise",
                "Its lead over the baseline ({baseline}) is within noise.",
                baseline=metric.show(baseline),
            )
        ]
    return []


def _skill(predictions: Predictions) -> float:
    """The share of the baseline's mistakes, or of its squared error, that the model removes."""

    def loss(of: Predictions) -> float:
        return float(np.mean(of.predicted != of.truth if of.decision.classes else (of.predicted - of.truth) ** 2))

    baseline = loss(_guessing(predictions))
    return 1 - loss(predictions) / baseline if baseline else 0.0


def _fit(study: Study, card: Card) -> list[Verdict]:
    assert card.result is not None
    if study.problem.split.method is Method.RESUBSTITUTION:
        return []
    training, validation = _skill(card.result.training.predictions), _skill(_held_out(card))
    # Among strong models a small gap in skill can still be several times the loss.
    allowed = min(_OVERFIT_GAP, max(_SLIGHT_GAP, 1 - training))
    if training - validation > allowed and training > _POOR:
        text = message(
            "overfits",
            "It overfits: it scores far better on its training rows than on new ones. "
            "Try a simpler model, fewer predictors or more rows.",
        )
        return [Verdict("warning", text)]
    if training <= _POOR or _skill(_held_out(study.best() or card)) - training > _OVERFIT_GAP:
        text = message(
            "underfits",
            "It underfits: it scores poorly even on its training rows. "
            "Try a more flexible model, or more informative predictors.",
        )
        return [Verdict("warning", text)]
    return [Verdict("good", message("fits", "It scores about as well on new rows as on its training rows."))]


def _against_best(study: Study, card: Card) -> list[Verdict]:
    best = study.best()
    if best is None or len(study.trained) < 2:
        return []
    if best.number == card.number:
        return [Verdict("good", message("best", "It has the best validation score of this session."))]
    p = compare(_held_out(card), _held_out(best), study.metric, study.problem.seed)
    if p > _SIGNIFICANT:
        text = message(
            "tied-with-best",
            "Its gap to the best model, {number}, is within noise (paired test, p = {p}).",
            number=best.number,
            p=f"{p:.2f}",
        )
        return [Verdict("good", text)]
    text = message(
        "behind-best",
        "The best model, {number}, is ahead of it by more than noise (paired test, p {p}).",
        number=best.number,
        p="< 0.001" if p < 0.001 else f"= {p:.3f}",
    )
    return [Verdict("neutral", text)]
