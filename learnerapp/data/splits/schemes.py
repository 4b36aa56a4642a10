"""Dealing rows into validation folds and a test set."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.tasks import Task
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.dataset import Dataset
from learnerapp.data.splits.split import Method, Scheme, Split

MOST_REPEATS = 100
LARGEST_SHARE = 0.9
_FEWEST_TRAINING_ROWS = 2
_MOST_GROUPS_BALANCED = 5_000


@dataclass(frozen=True)
class MethodEntry:
    method: Method
    label: str
    help: str
    fields: tuple[str, ...]
    """The fields of Scheme that it uses."""


METHODS = (
    MethodEntry(
        Method.KFOLD,
        N_("Cross-validation"),
        N_("Every row is predicted once by a model that has not seen it. Right for most tables."),
        ("folds",),
    ),
    MethodEntry(
        Method.REPEATED,
        N_("Repeated cross-validation"),
        N_("Cross-validation several times over, for steadier scores on small tables."),
        ("folds", "repeats"),
    ),
    MethodEntry(
        Method.HOLDOUT,
        N_("Holdout validation"),
        N_("One share of the rows is held out. Quick, and good enough for large tables."),
        ("share",),
    ),
    MethodEntry(
        Method.LEAVE_ONE_OUT,
        N_("Leave-one-out validation"),
        N_("One model is trained for each row. Only for very small tables."),
        (),
    ),
    MethodEntry(
        Method.GROUPED,
        N_("Grouped cross-validation"),
        N_("Rows of one subject, batch or site stay together. Use it for repeated measurements."),
        ("folds", "column"),
    ),
    MethodEntry(
        Method.TIME,
        N_("Time-ordered validation"),
        N_("Models learn from earlier rows and are scored on later ones. Use it for forecasts."),
        ("folds", "column"),
    ),
    MethodEntry(
        Method.RESUBSTITUTION,
        N_("Resubstitution (no validation)"),
        N_("Models are scored on the rows they learned from, so the scores are too good."),
        (),
    ),
)


def parse_scheme(text: str) -> Scheme:
    """From the command line's form, such as "kfold:5", "repeated:5x3" or "group:Subject"."""
    name, _colon, detail = text.strip().partition(":")
    try:
        method = Method(name.strip().lower())
        if not detail:
            scheme = Scheme(method)
        elif method in (Method.GROUPED, Method.TIME):
            scheme = Scheme(method, column=detail.strip())
        elif method is Method.HOLDOUT:
            scheme = Scheme(method, share=float(detail[:-1]) / 100 if detail.endswith("%") else float(detail))
        elif method is Method.REPEATED:
            folds, _times, repeats = detail.lower().replace("×", "x").partition("x")
            scheme = Scheme(method, int(folds), int(repeats or Scheme.repeats))
        elif method is Method.KFOLD:
            scheme = Scheme(method, int(detail))
        else:
            raise ValueError(detail)
    except ValueError as error:
        raise InputError(
            "bad-validation",
            "“{text}” is not a validation scheme. Write kfold:5, repeated:5x3, holdout:0.25, loo, group:COLUMN, time, "
            "time:COLUMN or none.",
            text=text,
        ) from error
    check_scheme(scheme)
    return scheme


def describe_scheme(scheme: Scheme) -> str:
    templates = {
        Method.KFOLD: _("{folds}-fold cross-validation"),
        Method.REPEATED: _("{folds}-fold cross-validation, repeated {repeats} times"),
        Method.HOLDOUT: _("Holdout validation on {percent}% of the rows"),
        Method.LEAVE_ONE_OUT: _("Leave-one-out validation"),
        Method.GROUPED: _("{folds}-fold cross-validation, grouped by {column}"),
        Method.TIME: _("{folds}-fold time-ordered validation, by {column}")
        if scheme.column
        else _("{folds}-fold time-ordered validation, by row order"),
        Method.RESUBSTITUTION: _("Resubstitution (no validation)"),
    }
    return templates[scheme.method].format(
        folds=scheme.folds, repeats=scheme.repeats, percent=f"{scheme.share * 100:.3g}", column=scheme.column
    )


def check_scheme(scheme: Scheme, test_share: float = 0.0) -> None:
    if scheme.folds < 2:
        raise InputError("bad-folds", "Validation needs at least 2 folds, not {folds}.", folds=scheme.folds)
    if not 1 <= scheme.repeats <= MOST_REPEATS:
        raise InputError("bad-repeats", "The number of repeats must be from 1 to {most}.", most=MOST_REPEATS)
    if not 0 < scheme.share <= LARGEST_SHARE:
        raise InputError(
            "bad-holdout", "The share held out must be above 0 and at most 0.9, not {share}.", share=scheme.share
        )
    if not 0 <= test_share <= LARGEST_SHARE:
        raise InputError("bad-test-share", "The test share must be from 0 to 0.9, not {share}.", share=test_share)
    if scheme.method is Method.GROUPED and not scheme.column:
        raise InputError("no-group-column", "Grouped validation needs the column that names each row's group.")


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
    key: FloatArray | None = None,
    pool: SharedRows | None = None,
) -> Split:
    """`key` gives each row's group or time, without gaps. There are fewer folds where the rows allow no more."""
    check_scheme(scheme, test_share)
    if seed < 0:
        raise InputError("bad-seed", "The seed must be a whole number from 0 up, not {seed}.", seed=seed)
    classified = dataset.task is Task.CLASSIFICATION
    classes = dataset.y.astype(np.int64) if classified else np.zeros(len(dataset), np.int64)
    pool = pool or SharedRows(classes, np.arange(len(dataset)))
    ranks = np.arange(len(pool.strata)) if key is None else np.unique(key, return_inverse=True)[1]
    in_test, held_in = _deal(scheme, test_share, pool.strata, ranks, np.random.default_rng(seed))
    rows = np.flatnonzero(~in_test[pool.own])
    held_in = held_in[:, pool.own[rows]]
    grouped = scheme.method is Method.GROUPED
    units = np.unique(ranks[pool.own], return_inverse=True)[1] if grouped else np.arange(len(dataset))
    if classified and len(rows) and scheme.method not in (Method.TIME, Method.RESUBSTITUTION):
        for repeat in held_in:
            _keep_two_classes(repeat, classes[rows], units[rows])
    split = Split(scheme.method, rows, np.flatnonzero(in_test[pool.own]), _renumber(held_in), units)
    _check_usable(split, classes, classified, test_share)
    return split


def _deal(
    scheme: Scheme, test_share: float, strata: IntArray, ranks: IntArray, random: np.random.Generator
) -> tuple[BoolArray, IntArray]:
    """Which rows are for testing; and by repeat, the fold of each other row."""
    if not test_share:
        in_test = np.zeros(len(strata), dtype=bool)
    elif scheme.method is Method.TIME:
        in_test = _latest(ranks, test_share)
    elif scheme.method is Method.GROUPED:
        in_test = _some_groups(ranks, strata, test_share, random)
    else:
        in_test = _some_rows(strata, test_share, random)
    folds = _assign(scheme, strata[~in_test], ranks[~in_test], bool(strata.any()), random)
    held_in = np.full((len(folds), len(strata)), -1)
    held_in[:, ~in_test] = folds
    return in_test, held_in


def _assign(
    scheme: Scheme, strata: IntArray, ranks: IntArray, classified: bool, random: np.random.Generator
) -> IntArray:
    folds = min(scheme.folds, len(strata))
    match scheme.method:
        case Method.KFOLD | Method.REPEATED:
            repeats = scheme.repeats if scheme.method is Method.REPEATED else 1
            return np.array([_places(strata, random) % folds for _repeat in range(repeats)])
        case Method.HOLDOUT:
            held_in = np.where(_some_rows(strata, scheme.share, random), 0, -1)
        case Method.LEAVE_ONE_OUT:
            held_in = np.arange(len(strata))
        case Method.GROUPED:
            held_in = _group_folds(ranks, strata, folds, random)
        case Method.TIME:
            held_in = _time_folds(ranks, strata if classified else None, folds)
        case Method.RESUBSTITUTION:
            held_in = np.zeros_like(strata)
    return held_in[np.newaxis]


def _places(strata: IntArray, random: np.random.Generator) -> IntArray:
    """Each row's place in a queue that is ordered by class and shuffled within it."""
    shuffled = random.permutation(len(strata))
    places = np.empty_like(shuffled)
    places[shuffled[np.argsort(strata[shuffled], kind="stable")]] = np.arange(len(strata))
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
    return _some_rows(_class_counts(groups, strata).argmax(axis=1), share, random)[groups]


def _class_counts(groups: IntArray, strata: IntArray) -> IntArray:
    classes = strata.max() + 1
    return np.bincount(groups * classes + strata, minlength=(groups.max() + 1) * classes).reshape(-1, classes)


def _group_folds(ranks: IntArray, strata: IntArray, folds: int, random: np.random.Generator) -> IntArray:
    groups = np.unique(ranks, return_inverse=True)[1]
    counts = _class_counts(groups, strata)
    if len(counts) > _MOST_GROUPS_BALANCED:
        return (_places(counts.argmax(axis=1), random) % folds)[groups]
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
    numbered[held] = np.unique((held_in + repeats * (held_in.max(initial=0) + 1))[held], return_inverse=True)[1]
    return numbered


def _check_usable(split: Split, strata: IntArray, classified: bool, test_share: float) -> None:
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
    if split.method is Method.TIME:
        raise InputError(
            "too-few-times",
            "The earlier rows give too little to learn from, or no later rows are left to score. Choose another time "
            "column, a smaller test share or another validation scheme.",
        )
    raise InputError(
        "too-few-to-split", "Too few rows are left to learn from. Hold out a smaller share, or use more rows."
    )
