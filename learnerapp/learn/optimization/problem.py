"""A goal, checked against a model and turned into one cost for a search to lower."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.types import FloatArray
from learnerapp.data.formulas.syntax import quoted
from learnerapp.data.table import Kind, Table
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.optimization.bounds import OVERSHOOT, bounds_of, by_known_name, label_codes, number_of
from learnerapp.learn.optimization.constraints import Constraint, formula_constraints, range_constraint
from learnerapp.learn.optimization.equations import TOLERANCE, Equations
from learnerapp.learn.optimization.goal import Aim, Goal
from learnerapp.learn.optimization.landscape import Landscape

_MOST_FREE, _STARTS = 300, 1500
_PREDICTED_TOLERANCE = 2e-3
"""An equation about a prediction is met this nearly, in units of its usual size."""
_NO_VALUE = 1e3


@dataclass(frozen=True, eq=False)
class Assessment:
    x: FloatArray
    losses: FloatArray
    """Lower is better."""
    misses: FloatArray
    """Rows by constraints, and then the predictors without a value. 0 is met."""
    strangeness: FloatArray


class InputProblem:
    """A point has, for each free input, its share of the way through its range."""

    def __init__(self, model: FinalModel, goal: Goal) -> None:
        self.goal, self.landscape, self.notices = goal, Landscape(model), list[Message]()
        space, self._responses = self.landscape.space, [own.response.name for own in model.each]
        [name] = by_known_name({goal.response or model.response.name: None}, self._responses)
        self.own = model.each[self._responses.index(name)]
        self._loss = _loss_of(self.own, goal)
        others = (*self.landscape.derived, *model.needs.responses)
        inputs, kinds = [v.name for v in space.variables], {v.name: v.kind for v in (*space.variables, *others)}
        allowed, whole = by_known_name(goal.ranges, [*kinds]), by_known_name(goal.whole, inputs)
        for name, text in by_known_name(goal.fixed, [*kinds]).items():
            if name in allowed or not text.strip():
                raise InputError("fixed-and-range", "Give “{column}” either one value or one range.", column=name)
            allowed[name] = (text,) if kinds[name] is Kind.CATEGORY else (text, text)
        self.bounds = [
            bounds_of(v, allowed.get(v.name), whole.get(v.name), v.name in space.whole) for v in space.variables
        ]
        self.free = [index for index, own in enumerate(self.bounds) if own.is_free]
        if not 0 < len(self.free) <= _MOST_FREE:
            raise InputError(
                "free-inputs",
                "From 1 to {most} inputs must be free to vary, not {count}.",
                most=_MOST_FREE,
                count=len(self.free),
            )
        self.random = np.random.default_rng(goal.seed)
        self.starts = self._starts()
        x = self._values(self.starts)
        table = self.landscape.table(self.landscape.trials(x), self._responses)
        self.constraints = [range_constraint(v, allowed[v.name]) for v in others if v.name in allowed]
        self.constraints += (part for text in goal.constraints for part in formula_constraints(text, table))
        self.constraints += self._mixture(table)
        self._sizes = np.array([_usual_size(each.miss(table)) for each in self.constraints])
        self._predicted = {name for each in self.constraints for name in each.reads}.intersection(self._responses)
        self._exact = [
            at for at, c in enumerate(self.constraints) if c.is_equation and self._predicted.isdisjoint(c.reads)
        ]
        self._equations = Equations(self._equation_misses, self.bounds, self._moving_equations(x[:50]))

    @property
    def search_box(self) -> list[tuple[float, float]]:
        return [(0, 1) if self.bounds[at].codes else (-OVERSHOOT, 1 + OVERSHOOT) for at in self.free]

    def assess(self, points: FloatArray, tidy: bool = False) -> Assessment:
        x = self._values(points)
        x = self._equations.solved(x, tidy) if self._exact else x
        trials = self.landscape.trials(x)
        misses = abs(self._misses(self.landscape.table(trials, self._predicted), range(len(self.constraints))))
        for at, each in enumerate(self.constraints):
            misses[:, at] -= each.is_equation * (TOLERANCE if at in self._exact else _PREDICTED_TOLERANCE)
        misses = np.column_stack([np.nan_to_num(misses, nan=_NO_VALUE).clip(0), self.landscape.gaps(trials)])
        scores = self.own.pipeline.score(trials.x(self.own.predictors))
        return Assessment(x, self._loss(scores), misses, self.landscape.strangeness(x, trials, self.own, scores))

    def points_of(self, x: FloatArray) -> FloatArray:
        return np.column_stack([self.bounds[at].share_of(x[:, at]) for at in self.free])

    def _values(self, points: FloatArray) -> FloatArray:
        x = np.tile([float(own.codes[0] if own.codes else own.low) for own in self.bounds], (len(points), 1))
        for at, shares in zip(self.free, points.T, strict=True):
            x[:, at] = self.bounds[at].at(shares)
        return x

    def _starts(self) -> FloatArray:
        """Some spread evenly over the ranges, and as many like the training rows, which may fill little of them."""
        from scipy.stats.qmc import LatinHypercube

        points, novelty = LatinHypercube(len(self.free), rng=self.random).random(_STARTS), self.landscape.space.novelty
        if novelty:
            points[::2] = self.points_of(novelty.with_usual_numbers(self._values(points[::2]), self.random))
        return np.asarray(points)

    def _mixture(self, table: Table) -> list[Constraint]:
        """Parts that always had one total keep it, unless the user has said what they add up to."""
        space = self.landscape.space
        parts = set(space.mixture)
        if (
            not self.goal.near_data
            or parts.isdisjoint(self.bounds[at].variable.name for at in self.free)
            or any(each.is_equation and parts <= set(each.reads) for each in self.constraints)
        ):
            return []
        text = f"{' + '.join(map(quoted, space.mixture))} = {space.total:.15g}"
        self.notices.append(message("mixture-kept", "As in the training rows, {equation}.", equation=text))
        return [replace(own, text=text) for own in formula_constraints(text, table)]

    def _misses(self, table: Table, which: Sequence[int]) -> FloatArray:
        misses = [self.constraints[at].miss(table) / self._sizes[at] for at in which]
        return np.array(misses).reshape(len(which), len(table)).T

    def _equation_misses(self, x: FloatArray) -> FloatArray:
        table = self.landscape.rows(x).table
        if not all(name in table for at in self._exact for name in self.constraints[at].reads):
            table = self.landscape.table(self.landscape.trials(x))
        return self._misses(table, self._exact)

    def _moving_equations(self, x: FloatArray) -> list[int]:
        """Found by trial, since an equation may reach an input through any number of steps."""

        def moves(at: int) -> bool:
            other = x.copy()
            other[:, at] = x[::-1, at]
            return not np.array_equal(self._equation_misses(x), self._equation_misses(other), equal_nan=True)

        return [at for at in self.free if self._exact and not self.bounds[at].codes and moves(at)]


def _usual_size(misses: FloatArray) -> float:
    sizes = abs(misses[np.isfinite(misses) & (misses != 0)])
    # Where the inputs are fixed, all that an equation misses by may be rounding.
    return float(np.median(sizes)) if len(sizes) and np.ptp(misses[np.isfinite(misses)]) > 0 else 1.0


def _loss_of(model: FinalModel, goal: Goal) -> Callable[[FloatArray], FloatArray]:
    response, sign = model.response, 1 if goal.aim is Aim.MINIMIZE else -1
    if not response.levels:
        if goal.aim is Aim.TARGET:
            target = number_of(response, goal.target)
            return lambda scores: abs(scores[:, 0] - target)
        if goal.target:
            raise InputError("no-classes", "“{column}” is a number, and has no classes.", column=response.name)
        return lambda scores: sign * scores[:, 0]
    index = wanted_class(model, goal)
    if model.decision.probabilities:
        return lambda scores: sign * scores[:, index]
    return lambda scores: sign * (scores[:, index] - np.delete(scores, index, axis=1).max(axis=1))


def wanted_class(model: FinalModel, goal: Goal) -> int:
    response = model.response
    if not goal.target and len(response.levels) > 2:
        raise InputError(
            "class-needed",
            "Say which class is wanted. The classes are: {classes}.",
            classes=listing(response.levels, 20),
        )
    return label_codes(response, [goal.target])[0] if goal.target else model.decision.positive
