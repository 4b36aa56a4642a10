"""What a user should know about a dataset before trusting any score."""

import math
from collections.abc import Iterator

import numpy as np

from learnerapp.common.messages import Message, listing, message
from learnerapp.common.tasks import Task
from learnerapp.common.types import BoolArray, FloatArray, IntArray
from learnerapp.data.arrays import distinct_count
from learnerapp.data.checks.copies import exact_copies
from learnerapp.data.dataset import Dataset
from learnerapp.data.fingerprints import fingerprints
from learnerapp.data.spectra import spectrum_notices
from learnerapp.data.splits.split import Method, Scheme, Split
from learnerapp.data.table import Kind
from learnerapp.data.types.labels import twin_notices

_LEAK_SAMPLE = 2_000
_MANY_LEVELS = 100
_LOPSIDED = 0.85


def dataset_notices(dataset: Dataset, scheme: Scheme, split: Split) -> Iterator[Message]:
    hashes = fingerprints(dataset.x, exact=True) * 3 + fingerprints(dataset.y[:, np.newaxis], exact=True)
    has_copies = distinct_count(hashes) < len(hashes)
    distinct = np.unique(hashes, return_index=True)[1] if has_copies else np.arange(len(hashes))
    yield from _leaks(dataset, distinct)
    if dataset.task is Task.CLASSIFICATION:
        yield from _about_classes(dataset, split)
    if has_copies and _copies_are_parted(dataset, split, hashes):
        yield message(
            "duplicate-rows",
            "Some rows repeat an earlier row exactly ({count} of {total}). If they are copies, they make validation "
            "scores look better than they are.",
            count=len(dataset) - len(distinct),
            total=len(dataset),
        )
    yield from _about_predictors(dataset)
    yield from spectrum_notices(dataset)
    yield from _about_validation(scheme, split)


def _copies_are_parted(dataset: Dataset, split: Split, hashes: IntArray) -> bool:
    """As where the user has named the groups or the time order, or has turned the repair off."""
    order = np.argsort(hashes)
    parted = (np.diff(hashes[order]) == 0) & (np.diff(split.units[order]) != 0)
    return bool(parted.any()) and exact_copies([*dataset.x.T, dataset.y]) is not None


def _about_classes(dataset: Dataset, split: Split) -> Iterator[Message]:
    classes, labels = dataset.classes, dataset.y.astype(np.int64)
    sizes = np.bincount(labels)
    yield from twin_notices(dataset.response.name, classes)
    folds = Scheme.folds if split.method is Method.LEAVE_ONE_OUT else split.folds // len(split.held_in)
    if len(tiny := np.flatnonzero(sizes < max(folds, 3))):
        yield message(
            "tiny-classes",
            "These classes have too few rows to be learned and scored reliably: {classes}.",
            classes=listing((f"{classes[label]} ({sizes[label]})" for label in tiny), 10),
        )
    scored = np.bincount(labels[split.rows[(split.held_in >= 0).any(axis=0)]], minlength=len(classes))
    if not scored.all():
        yield message(
            "unscored-classes",
            "No row of these classes is held out, so the validation scores say nothing about them: {classes}.",
            classes=listing((classes[label] for label in np.flatnonzero(scored == 0)), 10),
        )
    if sizes.max() >= _LOPSIDED * len(dataset):
        yield message(
            "imbalance",
            "Always guessing “{label}” is right for {percent}% of the rows. Judge models by balanced accuracy or by "
            "each class's recall, and consider balancing the classes.",
            label=classes[sizes.argmax()],
            percent=math.floor(1000 * sizes.max() / len(dataset)) / 10,
        )


def _about_predictors(dataset: Dataset) -> Iterator[Message]:
    gaps = np.isnan(dataset.x)
    if gaps.any():
        yield message(
            "predictor-gaps",
            "Some rows have gaps ({count} of {total}), in {columns}. No row is lost: a blank category is a level "
            "of its own, and a missing number is filled from the training rows of each fold.",
            count=int(gaps.any(axis=1).sum()),
            total=len(dataset),
            columns=listing(dataset.names[index] for index in np.flatnonzero(gaps.any(axis=0))[:6]),
        )
    if constant := [
        v.name
        for v, blank in zip(dataset.predictors, gaps.T, strict=True)
        if v.low == v.high and (blank.all() or not blank.any())
    ]:
        yield message(
            "constant-predictors",
            "These predictors never vary, so models can learn nothing from them: {columns}.",
            columns=listing(constant),
        )
    if crowded := [v.name for v in dataset.predictors if len(v.levels) >= _MANY_LEVELS]:
        yield message(
            "many-levels",
            "These predictors have very many categories, so the rare ones are pooled: {columns}.",
            columns=listing(crowded),
        )


def _about_validation(scheme: Scheme, split: Split) -> Iterator[Message]:
    folds = split.folds // len(split.held_in)
    if scheme.method in (Method.KFOLD, Method.REPEATED, Method.GROUPED, Method.TIME) and folds < scheme.folds:
        yield message(
            "fewer-folds", "The data allow only {folds} of the {asked} folds.", folds=folds, asked=scheme.folds
        )
    if scheme.method is Method.RESUBSTITUTION:
        yield message(
            "no-validation", "Models are scored on the rows they learned from, so the scores are too good to trust."
        )


def _leaks(dataset: Dataset, distinct: IntArray) -> Iterator[Message]:
    if len(dataset.predictors) < 2:
        return
    rows = np.random.default_rng(0).permutation(np.sort(distinct))[:_LEAK_SAMPLE]
    x, y = dataset.x[rows], dataset.y[rows]
    if y.min() == y.max():
        return
    order = np.argsort(x, axis=0, kind="stable")
    x_sorted, y_sorted = np.take_along_axis(x, order, axis=0), y[order]
    changes = y_sorted[1:] != y_sorted[:-1]
    sizes = np.unique(y, return_counts=True)[1]
    # Among many columns, a small table would show either pattern by luck.
    luck = math.log(len(dataset.predictors)) + 7
    ties = (x_sorted[1:] == x_sorted[:-1]) | np.isnan(x_sorted[:-1])
    expected = ties.sum(axis=0) * (1 - ((sizes / len(y)) ** 2).sum())
    decides = (ties.mean(axis=0) >= 0.8) & (expected >= luck) & ((changes & ties).sum(axis=0) <= 0.05 * expected)
    if dataset.task is Task.CLASSIFICATION:
        arrangements = math.lgamma(len(y) + 1) - sum(math.lgamma(size + 1) + math.log(len(sizes)) for size in sizes)
        follows = (changes.sum(axis=0) < len(sizes) + 0.02 * (len(y) - sizes.max())) & (arrangements >= luck)
    else:
        follows = _in_step(x, y, y_sorted) & (len(y) >= luck)
    ordered = np.array([variable.kind is not Kind.CATEGORY for variable in dataset.predictors])
    if len(found := np.flatnonzero(decides | (follows & ordered))):
        yield message(
            "leak",
            "The response can be read almost exactly from each of these predictors alone: {columns}. Leave out any "
            "that is worked out from the response, or that will not be known for new rows.",
            columns=listing((dataset.names[index] for index in found[:11]), 10),
        )


def _in_step(x: FloatArray, y: FloatArray, y_sorted: FloatArray) -> BoolArray:
    """Which columns rise or fall with the response throughout, or lie on a line with it."""
    steps = np.sign(np.diff(y_sorted, axis=0))
    present = ~np.isnan(x)
    steps[np.arange(1, len(y))[:, np.newaxis] >= present.sum(axis=0)] = 0
    monotonic = np.abs(steps.sum(axis=0)) >= 0.98 * np.maximum(np.abs(steps).sum(axis=0), 10)
    with np.errstate(all="ignore"):
        a, b = (np.where(present, v, 0) for v in (x, y[:, np.newaxis]))
        a, b = (np.where(present, v - v.sum(axis=0) / present.sum(axis=0), 0) for v in (a, b))
        explained = (a * b).sum(axis=0) ** 2 / ((a * a).sum(axis=0) * (b * b).sum(axis=0))
    return (monotonic | (explained >= 0.998)) & (present.mean(axis=0) >= 0.5)
