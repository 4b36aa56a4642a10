"""Optimizing models that fit known functions exactly, so that the optimum is known too."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from learnerapp import LearnerError, load_model
from learnerapp.learn.optimization.candidates import optimize
from learnerapp.learn.optimization.goal import Goal
from tests.learn.finished import model_of
from tests.storage.saved import CURRENT, RELEASES

INPUTS = ["a", "b", "c"]


def box(rows=300):
    return pd.DataFrame(np.random.default_rng(0).uniform(0, 10, (rows, 3)), columns=INPUTS)


def formulas(**columns):
    return [{"step": "formula", "name": name, "formula": formula} for name, formula in columns.items()]


@pytest.fixture(scope="module")
def hill():
    """y peaks at a = 3.3, b = 6.6, c = 5 with nickel. The model sees squares, which steps make."""
    frame = box().assign(metal=np.resize(["铜", "nickel", "tin"], 300))
    frame["y"] = 200 - ((frame[INPUTS] - [3.3, 6.6, 5]) ** 2).sum(axis=1) + np.resize([0, 9, 4], 300)
    frame["cost"] = frame["a"] + 2 * frame["b"]
    return model_of(frame, ["y", "cost"], "linear", steps=formulas(a2="[a]^2", b2="[b]^2", c2="[c]^2"))


def best(model, *goal, **options):
    return model.optimize(*goal, **options, candidates=1).iloc[0]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [3.3, 6.6, 5]),
        ({"fixed": {"A": 8}, "ranges": {"b": (None, 2)}}, [8, 2, 5]),
        ({"ranges": {"c": (12, 15)}}, [3.3, 6.6, 12]),
        ({"whole": ["a", "b"]}, [3, 7, 5]),
        ({"constraints": "[a] + [b] <= 7.9"}, [2.3, 5.6, 5]),
        ({"constraints": "SUM([a]:[c]) = 17.9"}, [4.3, 7.6, 6]),
        ({"constraints": "AND([a] = [c], [b] >= 8)"}, [4.15, 8, 4.15]),
        ({"constraints": "[a] + [b] + [c] = 18", "whole": INPUTS}, [4, 8, 6]),
        ({"constraints": "[a2] + [b2] = 13.6125"}, [1.65, 3.3, 5]),
        ({"constraints": 'OR([a] > 6, [metal] = "铜")'}, [6, 6.6, 5]),
        ({"ranges": {"cost": (None, 11.5)}}, [2.3, 4.6, 5]),
        ({"fixed": {"a2": 4}}, [2, 6.6, 5]),
    ],
)
def test_the_known_optimum_is_found(hill, options, expected):
    found = best(hill, **options)
    assert list(found[INPUTS]) == pytest.approx(expected, abs=0.04) and found["metal"] == "nickel"


def test_candidates_are_distinct_in_order_and_what_predicting_gives(hill):
    found = hill.optimize(ranges={"metal": ["铜", "tin"]}, constraints="[a] + [b] + [c] = 12", candidates=4)
    assert list(found.columns[:4]) == [*INPUTS, "metal"] and len(found) == 4
    assert found["predicted_y"].is_monotonic_decreasing and found["metal"][0] == "tin"
    assert list(found[INPUTS].sum(axis=1)) == pytest.approx([12] * 4, abs=1e-9)
    assert pdist(found[INPUTS].assign(metal=10.0 * (found["metal"] == "tin")), "chebyshev").min() > 0.95
    again = hill.predict(found[[*INPUTS, "metal"]])
    for name in ("predicted_y", "lower_y", "upper_y", "predicted_cost"):
        assert list(again[name]) == pytest.approx(list(found[name]))


def test_a_target_is_hit_or_said_to_be_out_of_reach(hill, caplog):
    assert best(hill, target=180)["predicted_y"] == pytest.approx(180, abs=0.02) and "closest" not in caplog.text
    assert best(hill, target=300)["predicted_y"] == pytest.approx(209, abs=0.02) and "closest" in caplog.text
    assert best(hill, "minimize", response="cost", fixed={"y": 200})["predicted_y"] == pytest.approx(200, abs=0.1)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"constraints": ["[c] > 1", "[a] + [b] > 25"]}, r"still breaks: \[a\] \+ \[b\] > 25\. "),
        ({"constraints": "[a] + [b] = 7.5", "whole": ["a", "b"]}, "No inputs"),
        ({"ranges": {"cost": (None, -5)}}, r"\[cost\] ≤ -5"),
        ({"constraints": "[a] + [b]"}, "must compare"),
        ({"constraints": "[d] < 1"}, "no column named “d”"),
        ({"fixed": {"d": 1}}, "does not use a column “d”"),
        ({"fixed": {"a": "hot"}}, "cannot be “hot”"),
        ({"fixed": {"metal": "gold"}}, "never “gold”"),
        ({"fixed": {"a": 1}, "ranges": {"a": (0, 2)}}, "either one value or one range"),
        ({"ranges": {"a": (5, 2)}}, "above its highest"),
        ({"ranges": {"a": (0.2, 0.8)}, "whole": "a"}, "none from"),
        ({"fixed": {"a": 1, "b": 1, "c": 1, "metal": "tin"}}, "free to vary"),
    ],
)
def test_what_cannot_be_done_is_said(hill, options, said):
    with pytest.raises(LearnerError, match=said):
        best(hill, **options)


def test_each_of_three_valleys_is_listed():
    frame = box()[["a", "b"]] * 1.5 - [5, 0]
    steps = formulas(
        u="([b] - 5.1 / 39.4784176 * [a]^2 + 5 / 3.14159265 * [a] - 6)^2", v="([a]^2 - 9.8696)^2 * ([a] - 9.4248)^2"
    )
    frame["y"] = (frame["b"] - 5.1 / (4 * np.pi**2) * frame["a"] ** 2 + 5 / np.pi * frame["a"] - 6) ** 2
    frame["y"] += (frame["a"] ** 2 - 9.8696) ** 2 * (frame["a"] - 9.4248) ** 2 / 500
    found = model_of(frame, "y", "linear", steps=steps).optimize("minimize", candidates=3, near_data=False)
    expected = [[-np.pi, 12.275], [np.pi, 2.275], [9.4248, 2.475]]
    np.testing.assert_allclose(found.sort_values("a")[["a", "b"]], expected, atol=0.1)


def test_it_stays_near_the_rows_unless_told_otherwise(caplog):
    frame = box().assign(b=lambda f: f["a"] + np.random.default_rng(1).normal(0, 0.3, len(f)))
    model = model_of(frame.assign(y=50 + frame["a"] - frame["b"] + frame["c"]), "y", "linear")
    near, anywhere = best(model), best(model, near_data=False)
    assert 0.5 < near["a"] - near["b"] < 1.5 and not near["notes"]
    assert anywhere["a"] - anywhere["b"] > 9 and "unlike" in anywhere["notes"]
    forced = best(model, constraints="[a] - [b] >= 4")
    assert 4 <= forced["a"] - forced["b"] < 5 and "as near to them as" in caplog.text


def test_a_mixture_keeps_its_total_and_a_column_is_given_as_it_was_before_its_formula():
    frame = pd.DataFrame(100 * np.random.default_rng(0).dirichlet([1, 1, 1], 200), columns=INPUTS).round(1)
    frame["days"] = np.resize([1, 3, 7, 28, 90], 200)
    frame["y"] = frame["a"] + 0.5 * frame["b"] + np.log(frame["days"])
    model = model_of(frame, "y", "linear", steps=formulas(days="LN([days])"))
    found = best(model, ranges={"a": (0, 40), "days": (1, 20.5)})
    assert list(found[[*INPUTS, "days"]]) == pytest.approx([40, 60, 0, 20], abs=0.5)
    assert found[INPUTS].sum() == pytest.approx(100, abs=1e-6)


def test_a_class_is_made_most_likely():
    frame = box().assign(y=lambda f: pd.cut(f["a"], [0, 3, 7, 10], labels=["low", "mid", "high"]))
    for preset in ("linear-discriminant", "linear-svm"):
        model = model_of(frame, "y", preset)
        found = best(model, target="mid")
        assert found["predicted_y"] == "mid" and found["a"] == pytest.approx(5, abs=0.7)
    assert best(model, "minimize", target="low")["predicted_y"] == "high"
    with pytest.raises(LearnerError, match="which class"):
        model.optimize()


def test_progress_runs_forward_and_a_seed_repeats_the_result(hill):
    shares = []
    first, second = (optimize(hill.record, Goal(count=2), own) for own in (shares.append, lambda share: None))
    assert shares == sorted(shares) and 0 < shares[0] < shares[-1] <= 1
    assert first.for_reading.column("a").values.tolist() == second.for_reading.column("a").values.tolist()


@pytest.mark.parametrize("file", [RELEASES[0] / "regression-2.1.lmodel", CURRENT / "steps-2.1.lmodel"])
def test_older_files_and_models_with_every_kind_of_step_can_be_optimized(file):
    model = load_model(file)
    high, low = (best(model, goal)["predicted_Yield"] for goal in ("maximize", "minimize"))
    assert high > low
