"""Differential evolution, run again and again, each time kept away from the candidates found so far."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import listing, message
from learnerapp.common.progress import Progress, part_of
from learnerapp.common.types import BoolArray, FloatArray
from learnerapp.learn.optimization.problem import Assessment, InputProblem

_TOO_CLOSE, _TOO_STRANGE, _INFEASIBLE = 1000.0, 2000.0, 3000.0
"""Costs start from these, so that any point is better than one with a graver fault."""
_NEAR = 0.9
"""Of the limit of strangeness, which leaves room for rounding."""
_TIE_BREAK = 1e-4
"""Of equally good points, the one that is most like the training rows wins."""
_DISTANCES = (0.3, 0.2, 0.2, 0.1)
"""How far the second, third and later candidates lie from the others, as a share of the range of some input."""
_MATTERS = 0.1
"""An input sets candidates apart only if it moves the loss by this share of what the strongest one does."""
_FIRST_GENERATIONS, _LATER_GENERATIONS, _PROBES = 300, 100, 60
_FEWEST_RUNS = 3
"""Later runs also catch a higher hill that the first one missed."""
_SCANNED = 41


@dataclass(frozen=True, eq=False)
class _Best:
    cost: float
    point: FloatArray
    place: FloatArray
    """Where it lies once equations and rounding have moved it."""


class CandidateSearch:
    def __init__(self, problem: InputProblem) -> None:
        self._problem, self._allowed = problem, _NEAR if problem.goal.near_data else np.inf
        self._points, self._starts = problem.starts, problem.assess(problem.starts)
        self._middle = float(np.median(self._starts.losses))
        usual = self._starts.losses[self._starts.strangeness <= max(1, np.quantile(self._starts.strangeness, 0.1))]
        self.spread = float(np.diff(np.quantile(usual, [0.1, 0.9]))[0] or np.ptp(self._starts.losses))
        """Of the loss; 0 where it was the same at every start."""
        self.effects = self._effects()
        """By free input, how much it moves the loss."""
        self._is_label = np.array([bool(problem.bounds[at].codes) for at in problem.free])

    def candidates(self, progress: Progress) -> Assessment:
        """Best first. Raises InputError where nothing meets the constraints."""
        count = max(self._problem.goal.count, _FEWEST_RUNS)
        first_share = 3 / (2 + count)
        found, shrink = [self._first(part_of(progress, 0, first_share))], 1.0
        for run in range(2 * count):
            if len(found) >= count:
                break
            share = first_share + (1 - first_share) * np.array([run, run + 1]) / max(count - 1, run + 2)
            distance = max(shrink * _DISTANCES[min(len(found), len(_DISTANCES)) - 1], _DISTANCES[-1])
            best = self._evolve(found, distance, _LATER_GENERATIONS, part_of(progress, *share))
            if best.cost >= _TOO_CLOSE:
                if distance <= _DISTANCES[-1]:
                    break
                shrink = 0
                continue
            if best.cost < found[0].cost - 1e-3:
                # A higher hill, whose top may lie in the ground that was ruled out.
                best = self._evolve([], 0, _FIRST_GENERATIONS, lambda share: None, best)
                found = [each for each in found if self._distances(each.place[None], [best])[0] >= _DISTANCES[-1]]
            found = sorted([*found, best], key=lambda each: each.cost)
        return self._finished(np.array([each.point for each in found[: self._problem.goal.count]]))

    def is_held_back(self, found: Assessment) -> bool:
        return self._allowed == _NEAR and found.strangeness[0] > 0.98 * _NEAR

    def _first(self, progress: Progress) -> _Best:
        problem, best = self._problem, self._evolve([], 0, _FIRST_GENERATIONS, progress)
        there = problem.assess(best.point[None])
        if best.cost >= _INFEASIBLE:
            unmet = [each.text for each, miss in zip(problem.constraints, there.misses[0], strict=False) if miss]
            if not unmet:
                raise InputError("no-value-anywhere", "A formula step gives no value for any inputs within the ranges.")
            raise InputError(
                "nothing-feasible",
                "No inputs within the ranges were found that meet all the conditions. The closest still breaks: "
                "{conditions}. Loosen a condition, widen a range, or let whole numbers take fractions.",
                conditions=listing(unmet),
            )
        if best.cost < _TOO_STRANGE:
            return best
        self._allowed = 1.1 * float(there.strangeness[0])
        if there.strangeness[0] <= 1:
            self._allowed = min(self._allowed, 1)
        else:
            problem.notices.append(
                message(
                    "not-near-data",
                    "Nothing that meets the conditions is like the training rows. These candidates are as near to them "
                    "as the conditions allow, and their predictions are doubtful.",
                )
            )
        return self._evolve([], 0, _FIRST_GENERATIONS, lambda share: None, best)

    def _evolve(
        self, others: list[_Best], distance: float, generations: int, progress: Progress, known: _Best | None = None
    ) -> _Best:
        from scipy.optimize import OptimizeResult, differential_evolution

        problem, free = self._problem, len(self._problem.free)
        size = int(np.clip(15 * free, 40, 120))
        order = np.argsort(self._costs(self._starts, others, distance), kind="stable")
        # The best starts, and some fair ones for breadth.
        fair = problem.random.choice(order[size // 2 : len(order) // 3], size - size // 2, replace=False)
        population = self._points[np.append(order[: size // 2], fair)]
        if known:
            population[-1] = known.point

        def report(intermediate_result: OptimizeResult) -> None:
            progress(intermediate_result.nit / generations)

        result = differential_evolution(
            lambda points: self._costs(problem.assess(points.T), others, distance),
            problem.search_box,
            strategy="randtobest1bin",
            maxiter=generations,
            init=population,
            # Crossing points coordinate by coordinate would break the ties between many correlated inputs.
            recombination=0.9 if free <= 20 else 1.0,
            tol=0,
            atol=1e-6,
            rng=problem.random,
            callback=report,
            polish=False,
            updating="deferred",
            vectorized=True,
        )
        point = self._centered(result.x, others, distance) if result.fun < _TOO_CLOSE else result.x
        return _Best(float(result.fun), point, problem.points_of(problem.assess(point[None]).x)[0])

    def _centered(self, point: FloatArray, others: list[_Best], distance: float) -> FloatArray:
        """Trees predict the same over a whole stretch, and are least sure of where it ends. So go to its middle."""
        for place in np.flatnonzero((self.effects > 0) & ~self._is_label):
            points = np.tile(point, (_SCANNED + 1, 1))
            points[1:, place] = np.linspace(0, 1, _SCANNED)
            found, order = self._problem.assess(points), np.argsort(points[:, place], kind="stable")
            level = (found.losses == found.losses[0])[order]
            allowed = level & (self._costs(found, others, distance) < _TOO_CLOSE)[order]
            stretches = np.cumsum(~allowed)
            stretch = order[allowed & (stretches == stretches[order == 0])]
            if len(stretch) > 3 and not level.all():
                point = points[stretch[len(stretch) // 2]]
        return point

    def _costs(self, found: Assessment, others: list[_Best], distance: float) -> FloatArray:
        costs = np.arcsinh((found.losses - self._middle) / (self.spread or 1))
        costs += _TIE_BREAK * np.minimum(found.strangeness, 2)
        crowding = distance - self._distances(self._problem.points_of(found.x), others)
        faults = (crowding, found.strangeness - self._allowed, found.misses.sum(axis=1))
        for start, fault in zip((_TOO_CLOSE, _TOO_STRANGE, _INFEASIBLE), faults, strict=True):
            costs = np.where(fault > 0, start + np.arcsinh(fault.clip(0)), costs)
        return np.asarray(costs)

    def _distances(self, places: FloatArray, others: list[_Best]) -> FloatArray:
        """To the nearest of the others, in the input that differs most."""
        matters: BoolArray = self.effects >= _MATTERS * self.effects.max()
        apart = abs(places[:, None] - np.array([each.place for each in others]).reshape(-1, places.shape[1]))
        return np.asarray(np.where(self._is_label, apart > 0, apart)[:, :, matters].max(axis=2).min(axis=1, initial=1))

    def _effects(self) -> FloatArray:
        probes, free = self._points[:_PROBES], len(self._problem.free)
        changed = np.tile(probes, (free, 1, 1))
        changed[np.arange(free), :, np.arange(free)] = self._points[_PROBES : 2 * _PROBES].T
        losses = self._problem.assess(changed.reshape(-1, free)).losses.reshape(free, -1)
        return np.asarray(abs(losses - self._starts.losses[:_PROBES]).mean(axis=1))

    def _finished(self, points: FloatArray) -> Assessment:
        """With short numbers, where that costs next to nothing."""
        exact, tidy = self._problem.assess(points), self._problem.assess(points, tidy=True)
        as_good = ~tidy.misses.any(axis=1) & (tidy.losses <= exact.losses + 2e-3 * self.spread)
        as_good &= tidy.strangeness <= 1.03 * self._allowed
        order = np.argsort(np.where(as_good, tidy.losses, exact.losses), kind="stable")
        parts = zip(vars(tidy).values(), vars(exact).values(), strict=True)
        return Assessment(*(np.where(as_good, own.T, other.T).T[order] for own, other in parts))
