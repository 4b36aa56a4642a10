"""What a model's scores mean, in plain words."""

import math
from dataclasses import dataclass
from typing import Literal

from learnerapp.common.i18n import _
from learnerapp.common.messages import Argument, Message, message
from learnerapp.common.units import state_p
from learnerapp.data.splits.split import Method
from learnerapp.learn.metrics.evaluation import TOTALS
from learnerapp.learn.metrics.intervals import interval
from learnerapp.learn.metrics.predictions import CorrectedMetrics
from learnerapp.learn.metrics.resampling import correct
from learnerapp.learn.metrics.tally import distinct
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.study.advice import finishing_advice
from learnerapp.study.members import gain_of_blending
from learnerapp.study.metric_choice import metric_name, named
from learnerapp.study.scorecard import training_is_sampled
from learnerapp.study.search_summary import in_vain_note
from learnerapp.study.standing import held_out_by, standing
from learnerapp.study.study import Card, Study

_SIGNIFICANT = 0.05
_OVERFIT_GAP = 0.15
"""Between training and validation, in the share of the baseline's loss that the model removes."""
_SLIGHT_GAP = 0.05
_POOR, _STRONG = 0.5, 0.8


@dataclass(frozen=True)
class Verdict:
    tone: Literal["good", "neutral", "warning"]
    message: Message


def judge(study: Study, card: Card) -> list[Verdict]:
    """Of a trained card."""
    if card.recipe.preset_id == BASELINE:
        text = message("baseline", "The baseline ignores the predictors. A useful model has to beat it.")
        return [Verdict("neutral", text)]
    if study.problem.split.method is Method.RESUBSTITUTION:
        # Training scores say nothing of how models compare on new rows.
        return score_warnings(study, card)
    drops = _drops_on_tests(study, card)
    return [
        *score_warnings(study, card),
        *_tuning(card),
        *drops,
        *_against_best(study, card),
        *_blending(study, card),
        *(verdict for verdict in _fit(study, card) if not (drops and verdict.tone == "good")),
    ]


def score_warnings(study: Study, card: Card) -> list[Verdict]:
    """The reasons not to take a trained card's score at face value."""
    found = [*_optimism(study, card), *([] if card.recipe.preset_id == BASELINE else _against_baseline(study, card))]
    return [Verdict("warning", caution) for caution in found]


def best_of_all(study: Study) -> CorrectedMetrics | None:
    """What to expect of the best model, given that it was picked from all that were tried, searches included."""
    metric, prediction_sets = study.metric, []
    for card in study.trained:
        searched = card.search.contenders(study.problem, study.decision(card), metric) if card.search else []
        prediction_sets += searched or [held_out_by(card)]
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
        metric=metric_name(study, metric),
        score=metric.show(corrected.values[metric.id]),
        low=metric.show(corrected.low),
        high=metric.show(corrected.high),
    )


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
    if isinstance(card.threshold, float | int):
        found.append(
            message(
                "optimistic-threshold", "Slightly optimistic if the threshold was chosen by looking at these scores."
            )
        )
    return found


def _against_baseline(study: Study, card: Card) -> list[Message]:
    metric, (baseline, p) = standing(study).yardstick, standing(study).baseline(card)
    said: dict[str, Argument] = {"metric": named(metric), "baseline": metric.show(baseline)}
    if math.isnan(baseline) or math.isnan(card.score(metric.id)):
        return []
    if metric.merit(card.score(metric.id)) <= metric.merit(baseline) + 1e-12 * abs(baseline):
        text = message(
            "no-better-than-baseline",
            "It does not beat the baseline: always giving the same answer scores {baseline} in {metric}.",
            **said,
        )
        return [text]
    if p <= _SIGNIFICANT:
        return []
    return [
        message("baseline-within-noise", "Its lead in {metric} over the baseline ({baseline}) is within noise.", **said)
    ]


def _blending(study: Study, card: Card) -> list[Verdict]:
    found = finishing_advice(study, card), gain_of_blending(study, card)
    return [Verdict("neutral", text) for text in found if text]


def _tuning(card: Card) -> list[Verdict]:
    note = card.search and in_vain_note(card.search)
    return [Verdict("warning", note)] if note else []


def _fit(study: Study, card: Card) -> list[Verdict]:
    assert card.result is not None
    stand = standing(study)
    metric, trained, held = stand.yardstick, card.result.training.predictions, held_out_by(card)
    training, validation, name = stand.skill(trained), stand.skill(held), named(metric)
    if math.isnan(training - validation):
        return []
    text = message(
        "flexible",
        "Its {metric} is better on its training rows than on new ones, as is usual for a flexible model. Nothing "
        "suggests that a simpler one would do better.",
        metric=name,
    )
    flexible = Verdict("neutral", text)
    # Among strong models a small gap in skill can still be several times the loss.
    if training - validation > min(_OVERFIT_GAP, max(_SLIGHT_GAP, 1 - training)):
        if not _gap_is_real(study, card):
            text = message(
                "gap-within-noise", "The gap between its training and validation {metric} is within noise.", metric=name
            )
            return [Verdict("neutral", text)]
        if _simpler_might_do(study, card, training, validation):
            text = message(
                "overfits",
                "It overfits: its {metric} is far better on its training rows than on new ones. "
                "Try a simpler model, fewer predictors or more rows.",
                metric=name,
            )
            return [Verdict("warning", text)]
        return [flexible]
    if not held.decision.classes and training - validation > 1 - training and _gap_is_real(study, card):
        # Too slight to warn of, but twice the loss is not "about as good".
        return [] if _simpler_might_do(study, card, training, validation) else [flexible]
    best = study.best() or card
    if stand.skill(held_out_by(best)) - training > _OVERFIT_GAP and stand.against_best[card.number] <= _SIGNIFICANT:
        text = message(
            "underfits",
            "It underfits: even on its training rows, its {metric} is worse than the best model's on new rows. Try a "
            "more flexible model.",
            metric=name,
        )
        return [Verdict("warning", text)]
    if training <= _POOR:
        text = message(
            "weak",
            "Its {metric} is modest even on its training rows. More informative predictors or a more flexible model "
            "may help.",
            metric=name,
        )
        return [Verdict("neutral", text)]
    return [
        Verdict(
            "good", message("fits", "Its {metric} is about as good in validation as on its training rows.", metric=name)
        )
    ]


def _drops_on_tests(study: Study, card: Card) -> list[Verdict]:
    """One for each test set on which the model does markedly worse than in validation."""
    metric, held, seed, found = standing(study).yardstick, held_out_by(card), study.problem.seed, []
    for each, evaluation in study.tests_of(card):
        tested = evaluation.predictions
        scale = distinct(tested.rows) / distinct(held.rows) if metric.id in TOTALS else 1
        expected, score = scale * metric.compute(held), metric.compute(tested)
        if not (drop := metric.merit(expected) - metric.merit(score)) > 0:
            continue
        # How far each interval reaches toward the other score.
        own = metric.merit(expected) - min(metric.merit(scale * limit) for limit in interval(held, metric, seed))
        other = max(map(metric.merit, interval(tested, metric, seed))) - metric.merit(score)
        said: dict[str, Argument] = {
            "metric": named(metric),
            "name": each.name,
            "score": metric.show(score),
            "expected": metric.show(expected),
        }
        if drop > math.hypot(own, other):
            text = message(
                "worse-on-test",
                "Its {metric} is worse on “{name}” ({score}) than in validation ({expected}), by more than chance "
                "explains. Those rows may differ from the training rows.",
                **said,
            )
            found.append(Verdict("warning", text))
        elif drop > own:
            text = message(
                "test-within-noise",
                "Its {metric} is worse on “{name}” ({score}) than in validation ({expected}), but with so few rows "
                "that may be chance.",
                **said,
            )
            found.append(Verdict("neutral", text))
    return found


def _gap_is_real(study: Study, card: Card) -> bool:
    """Whether the training score lies beyond the interval of the validation score."""
    assert card.result is not None
    metric, trained, held = standing(study).yardstick, card.result.training.predictions, held_out_by(card)
    training = [metric.compute(trained)]
    if training_is_sampled(card):
        training += interval(trained, metric, study.problem.seed)
    scale = distinct(held.rows) / distinct(trained.rows) if metric.id in TOTALS else 1
    limits = interval(held, metric, study.problem.seed)
    return not math.isnan(limits[0]) and min(metric.merit(scale * score) for score in training) > max(
        map(metric.merit, limits)
    )


def _simpler_might_do(study: Study, card: Card, training: float, validation: float) -> bool:
    """A model that follows its training rows less closely does better; or none has been tried, and there is room."""
    stand = standing(study)
    metric = stand.yardstick
    simpler = [
        other
        for other in study.trained
        if other.result and stand.skill(other.result.training.predictions) < training - _SLIGHT_GAP / 5
    ]
    if any(metric.merit(other.score(metric.id)) > metric.merit(card.score(metric.id)) for other in simpler):
        return True
    return validation < _STRONG and all(other.recipe.preset_id == BASELINE for other in simpler)


def _against_best(study: Study, card: Card) -> list[Verdict]:
    best, name = study.best(), named(study.metric)
    if best is None or len(study.trained) < 2:
        return []
    if math.isnan(card.score(study.metric.id)):
        cause = message("label", study.metric.why_undefined)
        return [
            Verdict(
                "neutral", message("unranked", "It has no {metric} to be ranked by. {cause}", metric=name, cause=cause)
            )
        ]
    if best.number == card.number:
        return [Verdict("good", message("best", "It has the best validation {metric} of this session.", metric=name))]
    p = standing(study).against_best[card.number]
    if math.isnan(p):
        return []
    if p > _SIGNIFICANT:
        text = message(
            "tied-with-best",
            "Its gap in {metric} to the best model, {number}, is within noise (paired test that allows for the number "
            "of models, p = {p}).",
            metric=name,
            number=best.number,
            p=f"{p:.2f}",
        )
        return [Verdict("good", text)]
    text = message(
        "behind-best",
        "In {metric}, the best model, {number}, is ahead of it by more than noise (paired test that allows for the "
        "number of models, p {p}).",
        metric=name,
        number=best.number,
        p=state_p(p).removeprefix("p "),
    )
    return [Verdict("neutral", text)]
