"""Dealing rows into validation folds and a test set."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.tasks import Task
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.arrays import order_of, ranked
from learnerapp.data.dataset import Dataset
from learnerapp.data.splits.schemes import check_scheme
from learnerapp.data.splits.split import Method, Scheme, Split

_FEWEST_TRAINING_ROWS = 2
_MOST_GROUPS_BALANCED = 5_000


@dataclass(frozen=True, eq=False)
class SharedRows:
    """The rows of several responses. They are dealt together, so that a row has one fold for all."""

    strata: IntArray
    own: IntArray
    """The places of one dataset's rows among them."""


def make_split(
    dataset: Dataset,
    scheme: Scheme,
    test_share: float = 0.0,
    seed: int = 0,
    key: FloatArray | IntArray | None = None,
    pool: SharedRows | None = None,
) -> Split:
    """`key` gives each row's group or time, without gaps. There are fewer folds where the rows allow no more."""
    check_scheme(scheme, test_share)
    if seed < 0:
        raise InputError("bad-seed", "The seed must be a whole number from 0 up, not {seed}.", seed=seed)
    classified = dataset.task is Task.CLASSIFICATION
    classes = dataset.y.astype(np.int64) if classified else np.zeros(len(dataset), np.int64)
    pool = pool or SharedRows(classes, np.arange(len(dataset)))
    ranks = np.arange(len(pool.strata)) if key is None else ranked(key)[1]
    grouped = key is not None and scheme.method is not Method.TIME
    in_test, held_in = _deal(scheme, test_share, pool.strata, ranks, grouped, np.random.default_rng(seed))
    rows = np.flatnonzero(~in_test[pool.own])
    held_in = held_in[:, pool.own[rows]]
    units = ranked(ranks[pool.own])[1] if grouped else np.arange(len(dataset))
    if classified and len(rows) and scheme.method not in (Method.TIME, Method.RESUBSTITUTION):
        for repeat in held_in:
            _keep_two_classes(repeat, classes[rows], units[rows])
    split = Split(scheme.method, rows, np.flatnonzero(in_test[pool.own]), _renumber(held_in), units)
    _check_usable(split, classes, classified, test_share, grouped)
    return split


def _deal(
    scheme: Scheme, test_share: float, strata: IntArray, ranks: IntArray, grouped: bool, random: np.random.Generator
) -> tuple[BoolArray, IntArray]:
    """Which rows are for testing; and by repeat, the fold of each other row."""
    if not test_share:
        in_test = np.zeros(len(strata), dtype=bool)
    elif scheme.method is Method.TIME:
        in_test = _latest(ranks, test_share)
    elif grouped:
        in_test = _some_groups(ranks, strata, test_share, random)
    else:
        in_test = _some_rows(strata, test_share, random)
    folds = _assign(scheme, strata[~in_test], ranks[~in_test], grouped, bool(strata.any()), random)
    held_in = np.full((len(folds), len(strata)), -1)
    held_in[:, ~in_test] = folds
    return in_test, held_in


def _assign(
    scheme: Scheme, strata: IntArray, ranks: IntArray, grouped: bool, classified: bool, random: np.random.Generator
) -> IntArray:
    folds = min(scheme.folds, len(strata))
    groups = ranked(ranks)[1] if grouped else np.arange(len(strata))
    match scheme.method:
        case Method.KFOLD | Method.REPEATED | Method.GROUPED:
            repeats = scheme.repeats if scheme.method is Method.REPEATED else 1
            if grouped:
                return np.array([_group_folds(groups, strata, folds, random) for _repeat in range(repeats)])
            return np.array([_places(strata, random) % folds for _repeat in range(repeats)])
        case Method.HOLDOUT:
            held = (
                _some_groups(groups, strata, scheme.share, random)
                if grouped
                else _some_rows(strata, scheme.share, random)
            )
            held_in = np.where(held, 0, -1)
        case Method.LEAVE_ONE_OUT:
            held_in = groups
        case Method.TIME:
            held_in = _time_folds(ranks, strata if classified else None, folds)
        case Method.RESUBSTITUTION:
            held_in = np.zeros_like(strata)
    return held_in[np.newaxis]


def _places(strata: IntArray, random: np.random.Generator) -> IntArray:
    """Each row's place in a queue that is ordered by class and shuffled within it."""
    shuffled = random.permutation(len(strata))
    places = np.empty_like(shuffled)
    places[shuffled[order_of(strata[shuffled])]] = np.arange(len(strata))
    return places


def _some_rows(strata: IntArray, share: float, random: np.random.Generator) -> BoolArray:
    """That share of each class, but never its last row."""
    sizes = np.bincount(strata)
    spare = np.maximum(sizes - 1, 0)
    quotas = np.minimum(np.floor(sizes * share).astype(np.int64), spare)
    by_claim = np.argsort(quotas - sizes * share, kind="stable")
    owed = max(1, round(len(strata) * share)) - quotas.sum()
    quotas[by_claim[(quotas < spare)[by_claim]][:owed]] += 1
    return _places(strata, random) - (np.cumsum(sizes) - sizes)[strata] < quotas[strata]


def _some_groups(groups: IntArray, strata: IntArray, share: float, random: np.random.Generator) -> BoolArray:
    """That share of the groups, spread over the classes that they mostly hold."""
    return _some_rows(_main_classes(groups, strata), share, random)[groups]


def _main_classes(groups: IntArray, strata: IntArray) -> IntArray:
    """Each group's commonest class; of equals, the first."""
    pairs, counts = np.unique(groups * (strata.max() + 1) + strata, return_counts=True)
    owners, classes = np.divmod(pairs, strata.max() + 1)
    return classes[np.lexsort((-counts, owners))][np.flatnonzero(np.diff(owners, prepend=-1))]


def _group_folds(groups: IntArray, strata: IntArray, folds: int, random: np.random.Generator) -> IntArray:
    if groups.max() >= _MOST_GROUPS_BALANCED:
        return (_places(_main_classes(groups, strata), random) % folds)[groups]
    classes = strata.max() + 1
    counts = np.bincount(groups * classes + strata, minlength=(groups.max() + 1) * classes).reshape(-1, classes)
    # The largest groups first, each to the fold that has least of its classes.
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    shuffled = random.permutation(len(counts))
    loads = np.zeros((min(folds, len(counts)), counts.shape[1]))
    fold_of = np.empty(len(counts), dtype=np.int64)
    for group in shuffled[np.argsort(-counts.sum(axis=1)[shuffled], kind="stable")]:
        fold_of[group] = np.lexsort((loads.sum(axis=1), (loads @ shares[group]).round(12)))[0]
        loads[fold_of[group]] += shares[group]
    return fold_of[groups]


def _latest(times: IntArray, share: float) -> BoolArray:
    """The latest rows, cut between two times as near to that share as they allow."""
    later = len(times) - np.cumsum(np.bincount(times))[:-1]
    return times > (np.abs(later - share * len(times)).argmin() if len(later) else 0)


def _time_folds(ranks: IntArray, classes: IntArray | None, folds: int) -> IntArray:
    """Blocks of about equal size. The first only ever trains, and grows until it has something to learn from."""
    ordered = np.sort(ranks)
    start = ordered[min(max(len(ranks) // (folds + 1), _FEWEST_TRAINING_ROWS), len(ranks)) - 1]
    if classes is not None:
        others = ranks[classes != classes[ranks.argmin()]]
        start = max(start, others.min(initial=ordered[-1]))
    later = ordered[ordered > start]
    return np.where(ranks > start, np.searchsorted(later, ranks) * folds // max(len(later), 1), -1)


def _keep_two_classes(held_in: IntArray, classes: IntArray, units: IntArray) -> None:
    """Where holding a fold out would leave one class, the unit with the rarest other class is never held out."""
    sizes = np.bincount(classes)
    present = np.flatnonzero(sizes)
    homes = [held_in[classes == label] for label in present]
    confined = np.array([home[0] if (home == home[0]).all() else -1 for home in homes])
    for fold in np.unique(confined[confined >= 0]):
        lost = present[confined == fold]
        for label in lost[np.argsort(sizes[lost], kind="stable")]:
            if len(np.unique(classes[held_in != fold])) < 2:
                held_in[units == units[np.argmax(classes == label)]] = -1


def _renumber(held_in: IntArray) -> IntArray:
    """Without empty folds, and numbered on through the repeats."""
    repeats = np.arange(len(held_in))[:, np.newaxis]
    held = held_in >= 0
    numbered = np.full_like(held_in, -1)
    numbered[held] = ranked((held_in + repeats * (held_in.max(initial=0) + 1))[held])[1]
    return numbered


def _check_usable(split: Split, strata: IntArray, classified: bool, test_share: float, grouped: bool) -> None:
    usable = len(split.rows) > 0 and split.folds > 0 and (len(split.test_rows) > 0 or not test_share)
    if usable:
        largest = 0 if split.method is Method.TIME else int(np.bincount(split.held_in[0] + 1)[1:].argmax())
        training = split.fold(largest)[0]
        usable = len(training) >= _FEWEST_TRAINING_ROWS and (not classified or int(np.ptp(strata[training])) > 0)
    if usable:
        return
    if split.method is Method.GROUPED:
        raise InputError(
            "too-few-groups",
            "There are too few groups to hold some out and still learn from the rest. Choose another group column, "
            "a smaller test share or another validation scheme.",
        )
    if grouped:
        raise InputError(
            "too-few-independent",
            "Rows that are not independent stay together, which leaves too few groups to learn from. Hold out a "
            "smaller share.",
        )
    if split.method is Method.TIME:
        raise InputError(
            "too-few-times",
            "The earlier rows give too little to learn from, or no later rows are left to score. Choose another time "
            "column, a smaller test share or another validation scheme.",
        )
    raise InputError(
        "too-few-to-split", "Too few rows are left to learn from. Hold out a smaller share, or use more rows."
    )
