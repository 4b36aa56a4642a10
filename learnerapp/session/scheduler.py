"""Spreading the validation of many recipes over the workers, with all work that they can share done once."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from itertools import pairwise

from learnerapp.common.errors import FitError, LearnerError
from learnerapp.common.types import IntArray
from learnerapp.data.problem import Problem
from learnerapp.jobs.activity import Activity, Event
from learnerapp.jobs.job import Call, Job
from learnerapp.learn.forecasts import batch_cost, fold_cost, fold_shape
from learnerapp.learn.models.base import Cost
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.validation import FoldScores, join, rank_folds, validate_folds

_MOST_JOBS_A_RECIPE = 20
_BATCH_BYTES = 200e6
_BATCH_SECONDS = 20
"""What the models of a batch may add to it, a fold. A longer one would show no progress, and Stop would lose it all."""
_HURRIED_SECONDS, _LEAST_SEARCH_SECONDS, _SEARCH_BATCHES = 0.06, 0.5, 16
"""The same for a search: for its first points, and for the others, which come in about so many batches."""
_QUICK_SECONDS = 0.1
"""Of all folds together. They then go as one job, since sending each would take about as long as fitting it."""
_SLOW_SECONDS = 5
_LARGE_TABLE_BYTES, _FEW_WORKERS, _PATIENCE = 25e6, 3, 30
"""A worker holds about ten times its table. So a large one goes to a few, or to as many as need so many seconds."""
_LONGEST_FIT = 3600
_SHORTEST_TIME_LIMIT = 600
_HUNG_AFTER = 30
"""Times the forecast."""


class _Wave(IntEnum):
    """The order in which jobs start."""

    RANKING = auto()
    """Models wait for these."""
    HURRIED = auto()
    """The first points of a search, in their order."""
    UNCOMPILED = auto()
    """Quick models that need no kernels, whose scores appear at once even on the first run after installing."""
    QUICK = auto()
    """Shortest first, so that scores appear at once."""
    ORDINARY = auto()
    """Longest first, so that all cores finish together."""
    SLOW = auto()
    """Shortest first, so that Stop leaves the most behind."""
    MEMBERS = auto()
    """Those of a blend, one after another, so that Stop leaves some of them whole."""


@dataclass(frozen=True)
class Piece:
    """The tag of a job."""

    members: tuple[int, ...]
    folds: range
    names: tuple[str, ...]
    ranking: bool = False


def obstacle(cost: Cost, memory: float) -> FitError | None:
    """Why a model is skipped without being tried, if it is."""
    if cost.bytes > memory:
        return FitError(
            "too-large",
            "Skipped: it would need about {needed} GB of memory on this table, and {memory} GB can be used.",
            needed=round(cost.bytes / 1e9, 1),
            memory=round(memory / 1e9, 1),
        )
    if cost.seconds > _LONGEST_FIT:
        return FitError(
            "too-slow",
            "Skipped: each fit would take about {hours} h on this table. Use fewer rows or predictors.",
            hours=round(cost.seconds / 3600, 1),
        )
    return None


class Validator:
    """Validates recipes on one problem, from an activity's thread. It remembers each fold's rankings."""

    def __init__(
        self, activity: Activity, problem: Problem, folds: range | None = None, as_members: bool = False
    ) -> None:
        self._activity, self._problem, self._as_members = activity, problem, as_members
        self.shape = fold_shape(problem)
        folds = self._folds = range(problem.split.folds) if folds is None else folds
        cuts = [*folds[:: math.ceil(len(folds) / _MOST_JOBS_A_RECIPE)], folds.stop]
        self._chunks = [range(start, stop) for start, stop in pairwise(cuts)]
        self._orders: dict[tuple[Hashable, range], list[IntArray]] = {}

    def validate(
        self,
        recipes: Sequence[Recipe],
        on_progress: Callable[[int, float], None] = lambda index, share: None,
        names: Sequence[str] = (),
        hurried: int = 0,
    ) -> Iterator[tuple[int, FoldScores | LearnerError]]:
        """Each recipe's index and its scores, or why it failed, as they finish. `names` go into the jobs' tags.

        The first `hurried` recipes go first, in their order and in small batches, so that some finish soon.
        """
        self._recipes, self._names, self._hurried = recipes, names, hurried
        self._costs = [fold_cost(self.shape, recipe) for recipe in recipes]
        self._parts: dict[int, dict[range, FoldScores]] = {}
        """Of the recipes that are still being validated."""
        self._waiting: dict[tuple[Hashable, range], list[Piece]] = defaultdict(list)
        batches: dict[Hashable, list[int]] = defaultdict(list)
        for index, recipe in enumerate(recipes):
            if reason := obstacle(self._costs[index], self._activity.executor.memory):
                yield index, reason
            else:
                self._parts[index] = {}
                batches[recipe.batch_key].append(index)
        share = sum(cost.more_seconds for cost in self._costs) / _SEARCH_BATCHES
        self._batch_seconds = max(_LEAST_SEARCH_SECONDS, share) if hurried else _BATCH_SECONDS
        # Submitted in their order, since the first to arrive start at once.
        parts = sorted((part for batch in batches.values() for part in self._divide(batch)), key=self._order)
        self._most_workers = self._workers_worth_having(len(self._folds) * sum(map(self._fold_seconds, parts)))
        plenty = len(parts) > self._activity.executor.fitters
        for members in parts:
            whole = plenty and self._is_quick(members) and recipes[members[0]].ranking_key is None
            for folds in [self._folds] if whole else self._chunks:
                self._submit(self._piece(members, folds))
        for event in self._activity.events():
            yield from self._on_ranking(event) if event.tag.ranking else self._on_fitting(event, on_progress)

    def _workers_worth_having(self, seconds: float) -> float:
        is_large = self._problem.dataset.x.nbytes > _LARGE_TABLE_BYTES
        return max(_FEW_WORKERS, seconds / _PATIENCE) if is_large else math.inf

    def _divide(self, batch: list[int]) -> list[list[int]]:
        first, rest = [i for i in batch if i < self._hurried], [i for i in batch if i >= self._hurried]
        if first and rest and sum(self._costs[index].more_seconds for index in batch) > self._most_added(first[0]):
            return self._divide(first) + self._divide(rest)
        parts: list[list[int]] = [[]]
        seconds = size = 0.0
        for index in batch:
            cost = self._costs[index]
            seconds, size = seconds + cost.more_seconds, size + cost.more_bytes
            if parts[-1] and (seconds > self._most_added(parts[-1][0]) or size > _BATCH_BYTES):
                parts.append([])
                seconds, size = cost.more_seconds, cost.more_bytes
            parts[-1].append(index)
        return parts

    def _most_added(self, first: int) -> float:
        """The seconds that a batch may add. Cutting one that adds less than its shared work would only repeat that."""
        wanted = _HURRIED_SECONDS if first < self._hurried else self._batch_seconds
        shared = self._costs[first].seconds - self._costs[first].more_seconds
        return min(max(wanted, shared), _BATCH_SECONDS)

    def _piece(self, members: Sequence[int], folds: range) -> Piece:
        return Piece(tuple(members), folds, tuple(self._names[index] for index in members if self._names))

    def _fold_seconds(self, members: Sequence[int]) -> float:
        return batch_cost([self._costs[index] for index in members]).seconds

    def _is_quick(self, members: Sequence[int]) -> bool:
        return len(self._folds) * self._fold_seconds(members) < _QUICK_SECONDS

    def _order(self, members: Sequence[int]) -> tuple[_Wave, float]:
        if self._as_members:
            return _Wave.MEMBERS, members[0]
        if members[0] < self._hurried:
            return _Wave.HURRIED, members[0]
        seconds = self._fold_seconds(members)
        if self._is_quick(members):
            return _Wave.QUICK if self._recipes[members[0]].preset.algorithm.compiled else _Wave.UNCOMPILED, seconds
        return (_Wave.SLOW, seconds) if seconds > _SLOW_SECONDS else (_Wave.ORDINARY, -seconds)

    def _submit(self, piece: Piece) -> None:
        recipe = self._recipes[piece.members[0]]
        key = (recipe.ranking_key, piece.folds)
        if recipe.ranking_key is not None and key not in self._orders:
            if key not in self._waiting:
                call = Call(rank_folds, self._problem, recipe, piece.folds)
                size = self._costs[piece.members[0]].bytes
                job = Job(call, shares_data=True, order=(_Wave.RANKING,), bytes=size, portable=True)
                self._activity.submit(job, replace(piece, names=(), ranking=True))
            self._waiting[key].append(piece)
            return
        costs = [self._costs[index] for index in piece.members]
        recipes = [self._recipes[index] for index in piece.members]
        fitting = Job(
            Call(validate_folds, self._problem, recipes, piece.folds, self._orders.get(key), self._as_members),
            shares_data=True,
            order=self._order(piece.members),
            bytes=batch_cost(costs).bytes,
            time_limit=max(_SHORTEST_TIME_LIMIT, _HUNG_AFTER * len(piece.folds) * sum(cost.seconds for cost in costs)),
            most_workers=self._most_workers,
            portable=True,
            library=recipe.preset.algorithm.library,
            seconds=len(piece.folds) * batch_cost(costs).seconds,
        )
        self._activity.submit(fitting, piece)

    def _on_ranking(self, event: Event) -> Iterator[tuple[int, LearnerError]]:
        if not event.finished:
            return
        key = (self._recipes[event.tag.members[0]].ranking_key, event.tag.folds)
        for piece in self._waiting.pop(key):
            if isinstance(event.result, LearnerError):
                yield from self._fail(piece, event.result)
            else:
                self._orders[key] = event.result
                self._submit(piece)

    def _on_fitting(
        self, event: Event, on_progress: Callable[[int, float], None]
    ) -> Iterator[tuple[int, FoldScores | LearnerError]]:
        piece: Piece = event.tag
        if isinstance(event.result, LearnerError):
            if len(piece.members) == 1 or event.result.message.id == "stopped":
                yield from self._fail(piece, event.result)
            else:
                # One bad setting must not take the rest of its batch with it.
                for index in self._parts.keys() & piece.members:
                    self._submit(self._piece([index], piece.folds))
            return
        for position, index in enumerate(piece.members):
            parts = self._parts.get(index)
            if parts is None:
                continue
            if event.finished:
                parts[piece.folds] = event.result[position]
            done = sum(map(len, parts)) / len(self._folds)
            if done == 1:
                del self._parts[index]
                yield index, join([parts[folds] for folds in sorted(parts, key=min)])
            elif event.finished or not done:
                on_progress(index, done)

    def _fail(self, piece: Piece, error: LearnerError) -> Iterator[tuple[int, LearnerError]]:
        failed = sorted(self._parts.keys() & piece.members)
        for index in failed:
            del self._parts[index]
        if failed:
            self._activity.cancel_jobs(lambda tag: not tag.ranking and self._parts.keys().isdisjoint(tag.members))
        yield from ((index, error) for index in failed)
