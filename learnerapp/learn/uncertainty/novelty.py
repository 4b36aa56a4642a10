"""Telling rows that are unlike the training rows, though each of their cells may be in range. It keeps no row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

import numpy as np

from learnerapp.common.invariants import require, require_finite, require_indices
from learnerapp.common.records import saved_as
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import Variable
from learnerapp.data.table import Kind
from learnerapp.learn.uncertainty.cloud import Cloud, fit_cloud

FEWEST_ROWS = 20
_FOLDS = 5
_BLOCK_CELLS, _FEWEST_BLOCK_ROWS = 50_000, 64
"""A block stays in the processor's cache."""
_ROWS_A_LEVEL, _MOST_LEVELS = 5, 50
_ORDINARY, _MARGIN = 0.99, 1.15
"""A limit lies this far beyond the distance that so many held-out rows stay within."""
_MOST_BEYOND_BULK = 5.0
"""Times the distance of nine rows in ten, so that a few spoiled training rows do not excuse all others."""
_CHANCE = 1e-3
"""No limit is tighter than what Gaussian rows pass this often."""
_EXPECTED_PAIRS, _PAIRED_COLUMNS, _MOST_PAIRS = 8.0, 40, 500
_NEAR = 0.9
_CHANCE_PAIRS = 0.005
_FARTHEST = 1e6
_LONG_TAIL = 3.0
"""How much farther a column reaches above its median than below it."""


@saved_as("level-shift")
@dataclass(frozen=True, eq=False)
class LevelShift:
    """How a category moves the numbers, in their standard deviations."""

    column: int
    shifts: FloatArray
    """Levels by numbers. NaN for a level with too few rows to tell, and a last row for gaps."""

    def of(self, x: FloatArray) -> FloatArray:
        codes = x[:, self.column]
        shifts = self.shifts[np.where(codes >= 0, codes, -1).astype(np.int64)]
        shifts[codes < 0] = np.nan
        return shifts


@dataclass(frozen=True, eq=False)
class Oddities:
    strangeness: FloatArray
    """By row: 1 is the limit of what is ordinary."""
    cells: IntArray
    """By row, the column that fits the others least."""
    pairs: IntArray
    """By row, the first two columns whose values never met in training, or -1."""


@saved_as("novelty-detector")
@dataclass(frozen=True, eq=False)
class NoveltyDetector:
    numeric: IntArray
    means: FloatArray
    spreads: FloatArray
    shifts: tuple[LevelShift, ...]
    cloud: Cloud | None
    """None where there are no numbers."""
    limits: FloatArray
    """Of the cloud's distances: the row's, that to a clump, and then each cell's."""
    pair_columns: IntArray
    pair_values: FloatArray
    """Pairs of labels that no training row has together, though by chance many would."""
    knees: FloatArray | None = None
    """For each number, where it starts and from how far on it is taken on a log scale: 0 unless it has a long tail."""
    near_limits: FloatArray | None = None
    """Tighter ones: a row that is not worth a note may still be farther out than a search should go."""

    def for_search(self) -> "NoveltyDetector":
        """With the tighter limits, and judging every row: a level that is hardly known counts as an average one."""
        shifts = tuple(replace(each, shifts=np.nan_to_num(each.shifts)) for each in self.shifts)
        return replace(self, shifts=shifts, limits=self.limits if self.near_limits is None else self.near_limits)

    def examine(self, x: FloatArray) -> Oddities:
        strangeness, cells, pairs = np.zeros(len(x)), np.zeros(len(x), np.int64), np.full((len(x), 2), -1)
        step = max(_BLOCK_CELLS // x.shape[1], _FEWEST_BLOCK_ROWS)
        for rows in (slice(start, start + step) for start in range(0, len(x) if self.cloud else 0, step)):
            whole, clump, each = self._distances(x[rows])
            each /= self.limits[2:]
            worst = each.argmax(axis=1)
            ratios = whole / self.limits[0], clump / self.limits[1], each[np.arange(len(each)), worst]
            strangeness[rows], cells[rows] = np.max(ratios, axis=0), self.numeric[worst]
        holds = cache(lambda column, value: x[:, column] == value)
        for (first, second), (one, other) in zip(self.pair_columns[::-1], self.pair_values[::-1], strict=True):
            pairs[holds(first, one) & holds(second, other)] = first, second
        return Oddities(np.where(pairs[:, 0] < 0, strangeness, np.maximum(strangeness, 2)), cells, pairs)

    def distances(self, x: FloatArray) -> FloatArray:
        """0 for a row that cannot be judged: most of its numbers are gaps, or a level of it is hardly known."""
        return np.column_stack(self._distances(x))

    def _distances(self, x: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        assert self.cloud is not None
        z = self.standardized(x)
        gaps = np.isnan(z)
        unjudged = np.flatnonzero(gaps.mean(axis=1) > 0.5 if gaps.any() else [])
        z[unjudged] = 0
        found = self.cloud.distances(z)
        for each in found:
            each[unjudged] = 0
        return found

    def standardized(self, x: FloatArray) -> FloatArray:
        with np.errstate(over="ignore"):
            z = _bent(x.take(self.numeric, axis=1), self.knees)
            z -= self.means
            z /= self.spreads
        z.clip(-_FARTHEST, _FARTHEST, out=z)
        for each in self.shifts:
            z -= each.of(x)
        return z

    def with_usual_numbers(self, x: FloatArray, random: np.random.Generator) -> FloatArray:
        """The rows with their numbers drawn anew, as training might have had them with these categories."""
        x = x.copy()
        if self.cloud:
            z = self.cloud.draw(len(x), random) + sum(np.nan_to_num(each.of(x)) for each in self.shifts)
            x[:, self.numeric] = _bent(self.means + self.spreads * z, self.knees, np.sinh)
        return x

    def check(self, variables: Sequence[Variable]) -> None:
        require_indices(self.numeric, len(variables), None)
        count = len(self.numeric)
        for each in (self.means, self.spreads):
            require_finite(each, count)
        if self.knees is not None:
            require_finite(self.knees, 2, count)
        for each in (self.limits, self.for_search().limits):
            require_finite(each, 2 + count)
            require((self.spreads > 0).all() and (each > 0).all(), "a spread is wrong")
        for shift in self.shifts:
            levels = variables[shift.column].levels if 0 <= shift.column < len(variables) else ()
            require(levels, "an index is out of range")
            require_finite(np.nan_to_num(shift.shifts, posinf=np.inf, neginf=np.inf), len(levels) + 1, count)
        if self.cloud:
            require(count, "sizes disagree")
            self.cloud.check(count)
        require_indices(self.pair_columns, len(variables), None, 2)
        require_finite(self.pair_values, len(self.pair_columns), 2)


def fit_novelty(x: FloatArray, variables: Sequence[Variable], units: IntArray) -> NoveltyDetector | None:
    """The limits come from held-out units, since new rows lie farther out than those that were fitted."""
    from scipy.stats import chi2

    if len(x) < FEWEST_ROWS:
        return None
    lows, highs = np.fmin.reduce(x), np.fmax.reduce(x)
    # New rows are mostly later ones, so dates say nothing.
    varying = (highs > lows) & [variable.kind is Kind.NUMBER for variable in variables]
    flags = varying & ((x == lows) | (x == highs) | np.isnan(x)).all(axis=0)
    labels = [index for index, variable in enumerate(variables) if variable.levels or flags[index]]
    numeric, units = np.flatnonzero(varying), np.unique(units, return_inverse=True)[1]
    knees = _knees(x[:, numeric])
    means, spreads = (each(_bent(x[:, numeric], knees), axis=0) for each in (np.nanmean, np.nanstd))
    pairs = _absent_pairs(x, labels[:_PAIRED_COLUMNS], (units.max() + 1) / len(x))
    usable = (spreads > 0) & np.isfinite(spreads)
    numeric, means, spreads, knees = (each.compress(usable, axis=-1) for each in (numeric, means, spreads, knees))
    blank = NoveltyDetector(numeric, means, spreads, (), None, np.ones(2 + len(numeric)), *pairs, knees)
    if not len(numeric) or not (whole := _with_cloud(blank, x, variables)).cloud:
        return blank
    units = units if units.max() + 1 >= _FOLDS else np.arange(len(x))
    parts = np.random.default_rng(0).permutation(units.max() + 1)[units] % _FOLDS
    folds = ((_with_cloud(blank, x[parts != part], variables), x[parts == part]) for part in range(_FOLDS))
    held = np.vstack([np.zeros((0, len(blank.limits))), *(own.distances(rows) for own, rows in folds if own.cloud)])
    held = held[held[:, 0] > 0]
    if len(held) < FEWEST_ROWS:
        return blank
    # Each cell has its own yardstick, so that one column with long tails does not blunt the others.
    cells = np.maximum(np.quantile(held[:, 2:], _ORDINARY, axis=0), np.sqrt(chi2.ppf(_ORDINARY, 1)))
    least_cell = np.sqrt(chi2.isf(_CHANCE / len(numeric), 1) / chi2.ppf(_ORDINARY, 1))
    rows = np.column_stack([held[:, :2], (held[:, 2:] / cells).max(axis=1)])
    least = [*np.sqrt(chi2.isf(_CHANCE, [len(numeric), max(whole.cloud.clump_centers.shape[1], 1)])), least_cell]
    wide = np.maximum([_limit(own) for own in rows.T], least)
    near = np.quantile(rows, _NEAR, axis=0).clip(least, wide)
    limits, near_limits = (np.append(own[:2], own[2] * cells) for own in (wide, near))
    return replace(whole, limits=limits, near_limits=near_limits)


def _knees(numbers: FloatArray) -> FloatArray:
    low, quartile, middle, upper, high = np.nanquantile(numbers, [0, 0.25, 0.5, 0.75, 0.99], axis=0).reshape(
        5, numbers.shape[1]
    )
    return np.array(
        [low, np.where((high - middle > _LONG_TAIL * (middle - low)) & (upper > quartile), (upper - low) / 2, 0)]
    )


def _bent(numbers: FloatArray, knees: FloatArray | None, curve: np.ufunc = np.arcsinh) -> FloatArray:
    if knees is not None:
        which = knees[1] > 0
        low, knee = knees[:, which]
        numbers[:, which] = low + knee * curve((numbers[:, which] - low) / knee)
    return numbers


def _limit(distances: FloatArray) -> float:
    level = min(_ORDINARY * (1 + 1 / len(distances)), 1)
    return float(min(_MARGIN * np.quantile(distances, level), _MOST_BEYOND_BULK * np.quantile(distances, 0.9)))


def _with_cloud(blank: NoveltyDetector, x: FloatArray, variables: Sequence[Variable]) -> NoveltyDetector:
    """The cloud is of what the categories leave unexplained."""
    from sklearn.linear_model import Ridge

    codes, common = dict[int, IntArray](), dict[int, BoolArray]()
    for index, variable in enumerate(variables):
        if 1 < len(variable.levels) <= _MOST_LEVELS:
            own = np.where(x[:, index] >= 0, x[:, index], len(variable.levels)).astype(np.int64)
            enough = np.bincount(own, minlength=len(variable.levels) + 1) >= _ROWS_A_LEVEL
            if enough[own].mean() >= 0.9 and sum(map(len, common.values())) + len(enough) <= len(x) / _ROWS_A_LEVEL:
                codes[index], common[index] = own, enough
    if codes:
        dummies = np.hstack([np.eye(len(common[index]))[own] for index, own in codes.items()])
        slopes = Ridge().fit(dummies, np.nan_to_num(blank.standardized(x))).coef_.reshape(-1, dummies.shape[1]).T
        slopes = np.where(np.concatenate([*common.values()])[:, None], slopes, np.nan)
        parts = np.split(np.ascontiguousarray(slopes), np.cumsum([*map(len, common.values())])[:-1])
        blank = replace(blank, shifts=tuple(map(LevelShift, codes, parts)))
    z = blank.standardized(x)
    z = z[np.isnan(z).mean(axis=1) <= 0.5]
    return replace(blank, cloud=fit_cloud(z) if len(z) >= FEWEST_ROWS / 2 else None)


def _absent_pairs(x: FloatArray, columns: Sequence[int], independent: float) -> tuple[IntArray, FloatArray]:
    """`independent` is the number of units for each row."""
    coded, found = {column: np.unique(x[~np.isnan(x[:, column]), column]) for column in columns}, []
    dummies = {c: (x[:, c, None] == values).astype(float) for c, values in coded.items() if len(values) <= _MOST_LEVELS}
    met_once = [_EXPECTED_PAIRS] * (allowed := 1 + int(_CHANCE_PAIRS * len(x)))
    for first, second in combinations(dummies, 2):
        together = dummies[first].T @ dummies[second]
        expected = np.outer(together.sum(axis=1), together.sum(axis=0)) / max(together.sum(), 1) * independent
        met_once += expected[together == 1].tolist()
        for one, other in np.argwhere((together == 0) & (expected >= _EXPECTED_PAIRS)):
            found.append((expected[one, other], first, second, coded[first][one], coded[second][other]))
    table = np.array(sorted(found, reverse=True)[:_MOST_PAIRS], np.float64).reshape(-1, 5)
    # Pairs that met just once show how often a new row will bring an unseen one.
    table = table[table[:, 0] >= sorted(met_once)[-allowed]]
    return table[:, 1:3].astype(np.int64), np.ascontiguousarray(table[:, 3:])
