import numpy as np
import pandas as pd
import pytest

from learnerapp.api.inputs import as_table, choose_columns
from learnerapp.data.overview import overview
from learnerapp.data.steps.join import Join
from learnerapp.data.summary import summarize
from learnerapp.study.planning import Choices, plan_session


def table_of(names, **own):
    random = np.random.default_rng(0)
    return as_table(pd.DataFrame({name: own.get(name, random.normal(size=40)) for name in names}))


def suggested(table):
    return plan_session(table, (), Choices()).setup.response


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("Target,a,b", "Target"),
        ("a,ClassLabel,b", "ClassLabel"),
        ("Y,x1,x2", "Y"),
        ("温度,产率（%）,压力", "产率（%）"),
        ("是否违约,收入,年龄", "是否违约"),
        ("类别,收入,是否违约", "是否违约"),
        ("outcome,class,b", "outcome"),
        ("Class,age,Survived", "Survived"),
        ("x,y,depth", "depth"),
        ("Pclass,response time,fare", "fare"),
        ("是否吸烟,是否饮酒,血压", "血压"),
    ],
)
def test_the_window_suggests_by_name_and_programs_get_the_last_column(names, expected):
    table = table_of(names.split(","))
    assert suggested(table) == expected
    assert list(choose_columns(table).responses) == [table.names[-1]]


def test_a_column_that_never_varies_is_not_suggested_for_its_name():
    assert suggested(table_of(["label", "a", "b"], label=["same"] * 40)) == "b"


@pytest.mark.parametrize(("measurements", "expected"), [(12, "variety"), (3, "c")])
def test_a_lone_column_of_labels_before_many_measurements_is_suggested(measurements, expected):
    assert suggested(table_of(["variety", *"abcdefghijkl"[:measurements]], variety=["red", "white"] * 20)) == expected


def test_a_mean_shows_no_rounding_error_but_small_numbers_stay():
    table = table_of(["centered", "tiny"], centered=[0.1, 0.2, -0.3, 0.0] * 10, tiny=[1e-17, 3e-17] * 20)
    found = overview(summarize(table), dict.fromkeys(table.names, ""), True)
    assert found.column("Mean").values.tolist() == [0, pytest.approx(2e-17, rel=1e-9, abs=0)]


@pytest.mark.parametrize(("joined", "expected"), [("growth", "strength"), ("label", "label")])
def test_a_joined_column_is_suggested_only_if_its_name_says_so(joined, expected):
    sites = [f"site {row % 4}" for row in range(24)]
    table = as_table(pd.DataFrame({"site": sites, "strength": [row * 7 % 24 / 3 for row in range(24)]}))
    other = as_table(pd.DataFrame({"site": sites[:4], joined: [1.5, 0.2, 3.1, 2.4]}))
    join = Join(other=other, on=("site",)).bound(table)
    assert plan_session(table, (join,), Choices()).setup.response == expected


def test_a_weekday_before_counts_and_one_measurement_is_not_suggested():
    counts = {f"item {number}": [row * number % 3 for row in range(40)] for number in range(1, 13)}
    assert suggested(table_of(["day", *counts, "minutes"], day=["Mon", "Tue"] * 20, **counts)) == "minutes"
