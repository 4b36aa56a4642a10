import numpy as np
import pytest
from sklearn import datasets

from learnerapp.common.tasks import Task
from learnerapp.data.assembly import make_problem
from learnerapp.data.checks.roles import suggest
from learnerapp.data.io.read import read_table
from learnerapp.data.samples import SAMPLES
from tests.data.tables import table_of

RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=60)
CLASSES = ["a"] * 30 + ["b"] * 30
COUNT = np.arange(1, 61)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("q", COUNT),
        ("q", RANDOM.permutation(COUNT) + 1000),
        ("q", RANDOM.choice(120, 60, replace=False)),
        ("q", [f"S{number:03}" for number in COUNT]),
        ("SampleID", RANDOM.choice(10**6, 60, replace=False)),
        ("No.", COUNT * 10),
        ("样品编号", COUNT * 7),
        ("subject_id", COUNT // 3),
        ("q", [None] * 60),
    ],
)
def test_identifiers_are_left_out_with_the_reason(name, values):
    suggestion = suggest(table_of(**{name: values}, x=NOISE, y=CLASSES))
    assert suggestion.setup.predictors == ("x",)
    assert name in str(suggestion.left_out[name])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("q", np.sort(NOISE)),
        ("q", np.sort(RANDOM.choice(5000, 60, replace=False))),
        ("q", COUNT * 5),
        ("Temperature", COUNT + 19),
        ("温度", COUNT + 19),
        ("NO", NOISE + 5),
        ("acid", COUNT // 3),
        ("Refractive index", RANDOM.choice(5000, 60, replace=False)),
        ("q", np.datetime64("2024-01-01") + COUNT),
    ],
)
def test_measurements_stay(name, values):
    assert not suggest(table_of(**{name: values}, x=NOISE, y=CLASSES)).left_out


def test_time_in_regression_and_a_sole_predictor_stay():
    assert suggest(table_of(Year=COUNT + 1960, Day=COUNT, ID=COUNT, y=NOISE)).setup.predictors == ("Year", "Day")
    assert suggest(table_of(ID=COUNT, y=CLASSES)).setup.predictors == ("ID",)


@pytest.mark.parametrize(
    ("y", "task"),
    [
        (COUNT % 3 + 1, Task.CLASSIFICATION),
        (COUNT % 10, Task.CLASSIFICATION),
        (COUNT % 11, Task.REGRESSION),
        (COUNT % 3 / 2, Task.REGRESSION),
        ([3, 9, 14, 20, 31, 45], Task.REGRESSION),
    ],
)
def test_the_task(y, task):
    assert suggest(table_of(x=NOISE[: len(y)], y=y)).setup.task is task


def test_the_response_is_the_last_usable_column():
    table = table_of(x=NOISE, y=CLASSES, ID=COUNT, Remark=["odd", "late"] + [None] * 58, Empty=[None] * 60)
    assert suggest(table).setup.response == "y"
    assert suggest(table, "x").setup.task is Task.REGRESSION


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.id)
def test_samples_open_as_described(sample):
    table = read_table(sample.path).table
    setup = suggest(table).setup
    assert (setup.response, setup.task, table.notices) == (sample.response, sample.task, ())
    assert str(len(table)) in sample.description
    originals = {
        "iris": datasets.load_iris,
        "wine": datasets.load_wine,
        "breast-cancer": datasets.load_breast_cancer,
        "diabetes": lambda: datasets.load_diabetes(scaled=False),
    }
    if sample.id in originals:
        np.testing.assert_allclose(make_problem(table, setup).dataset.x, originals[sample.id]().data)


@pytest.mark.parametrize(("name", "left_out"), [("watermelon3.csv", ["编号"]), ("carbig.csv", []), ("abalone.csv", [])])
def test_public_tables(public_table, name, left_out):
    table = read_table(public_table(name)).table
    suggestion = suggest(table)
    assert (suggestion.setup.response, list(suggestion.left_out)) == (table.names[-1], left_out)
