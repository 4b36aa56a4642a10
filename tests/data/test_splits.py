import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learnerapp.common.errors import InputError
from learnerapp.data.dataset import Dataset, Variable
from learnerapp.data.splits.dealing import make_split
from learnerapp.data.splits.schemes import METHODS, describe_scheme, parse_scheme
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.data.table import Kind


def dataset_of(y, kind=Kind.CATEGORY):
    rows = np.arange(len(y))
    return Dataset((), Variable("y", kind), np.empty((len(y), 0)), np.array(y, dtype=float), rows)


@settings(max_examples=400)
@given(
    st.lists(st.tuples(st.sampled_from([0, 0, 0, 1, 1, 2]), st.integers(0, 9)), min_size=5, max_size=40),
    st.sampled_from(Method),
    st.integers(2, 12),
    st.sampled_from([0, 0.1, 0.3]),
    st.sampled_from([Kind.CATEGORY, Kind.NUMBER]),
)
def test_every_split_is_sound(rows, method, folds, test_share, kind):
    y, key = np.array(rows).T
    y[:2] = 0, 1
    keyed = method in (Method.GROUPED, Method.TIME)
    try:
        split = make_split(
            dataset_of(y, kind), Scheme(method, folds, column="k"), test_share, 1, key if keyed else None
        )
    except InputError:
        assert method in (Method.GROUPED, Method.TIME) or test_share
        return
    assert sorted([*split.rows, *split.test_rows]) == list(range(len(y)))
    assert bool(len(split.test_rows)) == bool(test_share)
    assert split.folds % len(split.held_in) == 0
    pairs = [split.fold(index) for index in range(split.folds)]
    for training, held in pairs + [(split.rows, split.test_rows)] * bool(test_share):
        assert len(held) > 0
        assert len(set(y[training])) >= 2 if kind is Kind.CATEGORY else len(training) >= 2
        if method is not Method.RESUBSTITUTION:
            assert not set(training) & set(held)
        if method is Method.GROUPED:
            assert not set(key[training]) & set(key[held])
        if method is Method.TIME:
            assert key[training].max() < key[held].min()


@given(st.lists(st.integers(2, 30), min_size=2, max_size=5), st.integers(2, 4), st.integers(0, 99))
def test_folds_are_stratified_and_hold_every_row_once(sizes, folds, seed):
    y = np.repeat(np.arange(len(sizes)), sizes)
    split = make_split(dataset_of(y), Scheme(Method.REPEATED, folds, 2), seed=seed)
    held = [split.fold(index)[1] for index in range(2 * folds)]
    assert np.bincount(np.concatenate(held)).tolist() == [2] * len(y)
    assert np.ptp([np.bincount(y[rows], minlength=len(sizes)) for rows in held], axis=0).max() <= 1
    assert np.ptp([len(rows) for rows in held]) <= 1


def test_shares_are_stratified_and_seeded():
    y = np.repeat([0, 1], [80, 20])
    first, same, other = (make_split(dataset_of(y), Scheme(Method.HOLDOUT), 0.2, seed) for seed in (3, 3, 4))
    assert np.bincount(y[first.test_rows]).tolist() == [16, 4]
    assert np.bincount(y[first.fold(0)[1]]).tolist() == [16, 4]
    assert first.test_rows.tolist() == same.test_rows.tolist() != other.test_rows.tolist()


def test_groups_are_balanced_by_class():
    subjects = np.repeat(np.arange(20), 10)
    split = make_split(dataset_of(subjects % 2), Scheme(Method.GROUPED, column="s"), key=subjects.astype(float))
    assert [np.bincount(subjects[split.fold(index)[1]] % 2).tolist() for index in range(5)] == [[20, 20]] * 5
    assert split.units.tolist() == subjects.tolist()


def test_time_runs_forward_in_equal_blocks():
    split = make_split(dataset_of(range(15), Kind.NUMBER), Scheme(Method.TIME, 3), 0.2)
    assert split.held_in.tolist() == [[-1, -1, -1, 0, 0, 0, 1, 1, 1, 2, 2, 2]]
    assert split.test_rows.tolist() == [12, 13, 14]


def test_the_only_row_of_a_second_class_always_trains():
    split = make_split(dataset_of([0] * 9 + [1]), Scheme(Method.LEAVE_ONE_OUT))
    assert split.held_in.tolist() == [[*range(9), -1]]


@pytest.mark.parametrize(
    ("text", "scheme", "words"),
    [
        ("kfold:10", Scheme(folds=10), "10-fold"),
        ("repeated:4x2", Scheme(Method.REPEATED, 4, 2), "2 times"),
        ("holdout:0.3", Scheme(Method.HOLDOUT, share=0.3), "30%"),
        ("LOO", Scheme(Method.LEAVE_ONE_OUT), "one-out"),
        ("group:Lot: {no}", Scheme(Method.GROUPED, column="Lot: {no}"), "Lot: {no}"),
        ("time", Scheme(Method.TIME), "row order"),
        ("time:Day", Scheme(Method.TIME, column="Day"), "Day"),
        ("none", Scheme(Method.RESUBSTITUTION), "no validation"),
    ],
)
def test_schemes_in_words(text, scheme, words):
    assert parse_scheme(text) == scheme
    assert words in describe_scheme(scheme)


@pytest.mark.parametrize(
    "text", ["", "kfold:1", "kfold:x", "holdout:1", "holdout:nan", "group", "loo:2", "repeated:5x0"]
)
def test_bad_schemes(text):
    with pytest.raises(InputError):
        parse_scheme(text)


def test_the_catalogue_has_every_method():
    assert [entry.method for entry in METHODS] == list(Method)
