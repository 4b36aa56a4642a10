from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from learnerapp.common.errors import InputError
from learnerapp.common.tasks import Task
from learnerapp.data.assembly import blank_response_rows, make_problem
from learnerapp.data.checks.followers import closest_followers
from learnerapp.data.io.frames import from_frame
from learnerapp.data.problem import Setup
from learnerapp.data.splits.split import Method, Scheme
from tests.data.tables import ids, said, table_of

RANDOM = np.random.default_rng(0)
X, Z = RANDOM.normal(size=(2, 100))
LABELS = RANDOM.choice(["a", "b", "c"], 100)


def problem_or_none(task=Task.CLASSIFICATION, scheme=None, **columns):
    predictors = tuple(name for name in columns if name != "y")
    return make_problem(table_of(**columns), Setup("y", task, predictors, scheme or Scheme()))


def test_an_ordinary_table_has_no_notices():
    problem = problem_or_none(x=X, z=Z, y=LABELS)
    assert not problem.notices
    np.testing.assert_array_equal(problem.dataset.x, np.column_stack([X, Z]))
    assert [problem.dataset.classes[int(label)] for label in problem.dataset.y] == list(LABELS)
    assert (problem.dataset.predictors[0].low, problem.dataset.predictors[0].high) == (X.min(), X.max())


def test_blank_labels_are_left_out_and_levels_are_in_natural_order():
    table = table_of(c=["S10", "gone", "S2", "S1", "gone", "S2", "S1"], y=[10, None, 2, -1, "NA", 2, 10])
    setup = Setup("y", Task.CLASSIFICATION, ("c",))
    problem = make_problem(table, setup)
    assert problem.dataset.classes == ("-1", "2", "10")
    assert problem.dataset.predictors[0].levels == ("S1", "S2", "S10")
    assert problem.dataset.table_rows.tolist() == [0, 2, 3, 5, 6]
    assert blank_response_rows(table, setup).tolist() == [1, 4]
    assert "2 of 7" in said(problem.notices, "blank-labels")


@pytest.mark.parametrize(
    ("task", "y", "id"),
    [
        (Task.CLASSIFICATION, ["a"] * 9, "one-class"),
        (Task.REGRESSION, [2.5] * 9, "constant-response"),
        (Task.CLASSIFICATION, ["a", "b", "a"], "too-few-rows"),
        (Task.REGRESSION, [np.nan] * 9, "too-few-rows"),
        (Task.REGRESSION, ["a", "b"] * 5, "response-not-numeric"),
        (Task.CLASSIFICATION, list(range(501)) * 2, "too-many-classes"),
        (Task.CLASSIFICATION, X, "all-classes-differ"),
    ],
)
def test_refusals(task, y, id):
    with pytest.raises(InputError) as caught:
        problem_or_none(task, x=np.arange(len(y)), y=y)
    assert caught.value.message.id == id


@pytest.mark.parametrize(
    ("change", "id"),
    [
        ({"predictors": ()}, "no-predictors"),
        ({"predictors": ("x", "y")}, "response-is-predictor"),
        ({"predictors": ("w",)}, "unknown-column"),
        ({"scheme": Scheme(Method.GROUPED, column="y")}, "key-is-response"),
        ({"scheme": Scheme(Method.GROUPED, column="c")}, "too-few-groups"),
        ({"scheme": Scheme(Method.TIME, column="c")}, "time-not-ordered"),
        ({"test_share": 1.0}, "bad-test-share"),
        ({"seed": -1}, "bad-seed"),
    ],
)
def test_refused_setups(change, id):
    with pytest.raises(InputError) as caught:
        make_problem(table_of(x=X, c=["k"] * 100, y=LABELS), replace(Setup("y", Task.CLASSIFICATION, ("x",)), **change))
    assert caught.value.message.id == id


def test_tiny_classes_imbalance_gaps_and_duplicates():
    assert "rare (1)" in said(problem_or_none(x=X, y=["rare", *LABELS[1:]]).notices, "tiny-classes")
    assert "95%" in said(problem_or_none(x=X, y=["a"] * 95 + ["b"] * 5).notices, "imbalance")
    assert "2 of 100" in said(problem_or_none(x=[None, None, *X[2:]], y=LABELS).notices, "predictor-gaps")
    assert "10 of 110" in said(problem_or_none(x=[*X, *X[:10]], y=[*LABELS, *LABELS[:10]]).notices, "duplicate-rows")
    assert "duplicate-rows" not in ids(problem_or_none(x=1.7e12 + np.arange(100), y=LABELS).notices)


@pytest.mark.parametrize(
    ("task", "y", "copy"),
    [
        (Task.CLASSIFICATION, LABELS, np.char.upper(LABELS)),
        (Task.CLASSIFICATION, LABELS, (LABELS == "a") * 5 + (LABELS == "c") * 9),
        (Task.CLASSIFICATION, np.where(Z > 0, "pass", "fail"), Z),
        (Task.REGRESSION, Z, Z * 1.8 + 32 + X / 100),
        (Task.REGRESSION, Z, np.exp(-3 * Z)),
    ],
)
def test_a_column_that_gives_the_response_away_is_named(task, y, copy):
    assert ": copy." in said(problem_or_none(task, x=X, copy=copy, y=y).notices, "leak")


@pytest.mark.parametrize("y", [["a", "b"] * 15, ["a"] * 29 + ["b"], Z[:30]])
def test_noise_is_not_taken_for_a_leak(y):
    noise = np.random.default_rng(1).normal(size=(30, 400))
    table = from_frame(pd.DataFrame(np.hstack([noise, noise > 1])).assign(y=y))
    task = Task.CLASSIFICATION if isinstance(y, list) else Task.REGRESSION
    assert "leak" not in ids(make_problem(table, Setup("y", task, table.names[:-1])).notices)


def test_the_group_column_is_no_predictor_and_rows_without_a_group_are_left_out():
    problem = problem_or_none(scheme=Scheme(Method.GROUPED, column="g"), x=X, g=[None, *np.arange(99) % 3], y=LABELS)
    assert (problem.dataset.names, len(problem.dataset), problem.split.folds) == (("x",), 99, 3)
    assert ids(problem.notices) == ["group-not-predictor", "blank-keys", "fewer-folds"]


def test_a_table_without_a_response_keeps_every_row():
    assert make_problem(table_of(x=X, z=Z), Setup(None, Task.REGRESSION, ("x", "z"))).dataset.x.shape == (100, 2)


def test_the_closest_followers_of_the_response_are_named_with_their_strength():
    near = X + np.random.default_rng(1).normal(0, X.std() / 2, 100)
    band = np.where(np.median(X) < X, "high", "low")
    columns = {"noise": Z, "band": band, "near": near, "tag": [f"t{row // 2}" for row in range(100)], "y": X}
    text = str(closest_followers(problem_or_none(Task.REGRESSION, **columns).dataset))
    adjusted = 1 - (1 - np.corrcoef(X, band == "high")[0, 1] ** 2) * 99 / 98
    assert f"near ({np.corrcoef(X, near)[0, 1]:.2f}), band ({adjusted**0.5:.2f})" in text
    assert "noise" not in text
