"""Where a study's trained models stand: against guessing, against the best, and against their own training scores."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from learnerapp.learn.metrics import formulas
from learnerapp.learn.metrics.catalogue import Metric, find_metric
from learnerapp.learn.metrics.chance import guessing
from learnerapp.learn.metrics.comparison import lead_p_values
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.study.study import Card, Study

_standings: WeakKeyDictionary[Study, "Standing"] = WeakKeyDictionary()


def standing(study: Study) -> "Standing":
    """Of a study with a trained model. Every card's verdicts share it."""
    if study not in _standings:
        _standings[study] = Standing(study.trained, study.best(), study.metric, study.problem.seed)
    return _standings[study]


def held_out_by(card: Card) -> Predictions:
    assert card.result is not None
    return card.result.validation.predictions


@dataclass(frozen=True, eq=False)
class Standing:
    cards: tuple[Card, ...]
    best: Card | None
    metric: Metric
    seed: int

    @cached_property
    def yardstick(self) -> Metric:
        """The metric, or its nearest that guessing cannot game: always saying yes has a perfect recall."""
        if self.metric.loss:
            return self.metric
        ranks = self.metric.id.startswith(("auc", "average_precision"))
        return find_metric(self.metric.task, "auc" if ranks else "balanced_accuracy")

    def guess(self, predictions: Predictions) -> Predictions:
        return guessing(predictions, median=self.yardstick.loss is not formulas.squared_errors)

    def skill(self, predictions: Predictions) -> float:
        """The share of the way from guessing to perfection that a model has come."""
        metric, guess = self.yardstick, self.guess(predictions)
        with np.errstate(all="ignore"):
            own, guessed = (
                metric.loss(p).mean() if metric.loss else 1 - metric.compute(p) for p in (predictions, guess)
            )
            return float(1 - own / guessed) if guessed else 0.0

    def baseline(self, card: Card) -> tuple[float, float]:
        """What always giving the same answer scores, and the p-value of the card's gap to that."""
        costs = card.recipe.costs
        return self._baselines[None if costs is None else costs.tobytes()][card.number]

    @cached_property
    def against_best(self) -> dict[str, float]:
        """By card number, the p-value of its gap to the best."""
        shown = np.array([card.score(self.metric.id) for card in self.cards])
        best = self.cards.index(self.best)
        p_values = lead_p_values([*map(held_out_by, self.cards)], best, self.metric, self.seed, True, shown)
        return dict(zip((card.number for card in self.cards), p_values.tolist(), strict=True))

    @cached_property
    def _baselines(self) -> dict[bytes | None, dict[str, tuple[float, float]]]:
        """By the costs, which decide what the best guess is."""
        metric, found = self.yardstick, {}
        examples = {None if c.recipe.costs is None else c.recipe.costs.tobytes(): c for c in self.cards}
        for costs, example in examples.items():
            guess = self.guess(held_out_by(example))
            shown = np.array([metric.compute(guess), *(card.score(metric.id) for card in self.cards)])
            p_values = lead_p_values([guess, *map(held_out_by, self.cards)], 0, metric, self.seed, False, shown)
            found[costs] = {
                c.number: (float(shown[0]), p) for c, p in zip(self.cards, p_values[1:].tolist(), strict=True)
            }
        return found
