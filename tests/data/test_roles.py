import numpy as np
import pytest
from sklearn import datasets

from learnerapp.api.inputs import choose_columns
from learnerapp.common.tasks import Task
from learnerapp.data.assembly import make_problem
from learnerapp.data.checks.examination import examine
from learnerapp.data.io.read import read_table
from learnerapp.data.samples import SAMPLES
from tests.data.tables import examined, table_of

RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=60)
CLASSES = ["a"] * 30 + ["b"] * 30
COUNT = np.arange(1, 61)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Column1", COUNT - 1),
        ("patid", RANDOM.permutation(COUNT) + 1000),
        ("Index", RANDOM.choice(120, 60, replace=False)),
        ("q", [f"S{number:03}" for number in COUNT]),
        ("SampleID", RANDOM.choice(10**6, 60, replace=False)),
        ("No.", COUNT * 10),
        ("样品编号", COUNT * 7),
        ("subject_id", COUNT // 3),
        ("q", [None] * 60),
    ],
)
def test_identifiers_are_left_out_with_the_reason(name, values):
    found = examined(table_of(**{name: values}, x=NOISE, y=CLASSES))
    assert found.setup.predictors == ("x",)
    assert name in str(found.notices[0])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("q", np.sort(NOISE)),
        ("q", np.sort(RANDOM.choice(5000, 60, replace=False))),
        ("q", COUNT * 5),
        ("Temperature", COUNT + 19),
        ("温度", COUNT + 19),
        ("NO", NOISE + 5),
        ("NO", RANDOM.choice(900, 60, replace=False)),
        ("Year", COUNT + 1960),
        ("acid", COUNT // 3),
        ("Refractive index", RANDOM.choice(5000, 60, replace=False)),
        ("q", np.datetime64("2024-01-01") + COUNT),
    ],
)
def test_measurements_stay(name, values):
    found = examined(table_of(**{name: values}, x=NOISE, y=CLASSES))
    assert (found.setup.predictors, found.doubts) == ((name, "x"), ())


def test_whole_numbers_that_repeat_as_often_as_chance_has_it_are_measurements():
    random = np.random.default_rng(1)
    sales = table_of(
        Umsatz=random.normal(90_000, 9_000, 2_000).round(), y=random.normal(size=2_000), z=np.arange(2_000) % 2
    )
    bands = table_of(**{f"b{n}": random.integers(300, size=60) for n in range(3_000)}, y=CLASSES)
    for table in (sales, bands):
        found = examined(table)
        assert (found.setup.predictors, found.doubts) == (table.names[:-1], ())


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("厚度", COUNT),
        ("acid", COUNT - 1),
        ("q", RANDOM.permutation(COUNT) + 1000),
        ("q", RANDOM.choice(120, 60, False)),
    ],
)
def test_a_column_that_counts_the_rows_without_saying_so_is_asked_about(name, values):
    table = table_of(x=NOISE, **{name: values}, y=CLASSES)
    assert [(doubt.id, doubt.columns) for doubt in examined(table).questions] == [("counts-rows", (name,))]
    for answer, predictors in (("measurement", ("x", name)), ("row-number", ("x",))):
        found = examine(table, (), {"counts-rows": answer}, choose_columns)
        assert (found.questions, found.setup.predictors) == ((), predictors)
    assert not examined(table, "y", None, ["x", name]).doubts
    assert not examined(table, "y", None, None, [name]).doubts


def test_an_identifier_comes_back_when_its_repair_is_off():
    found = examine(table_of(ID=COUNT, x=NOISE, y=CLASSES), (), {"identifier:ID": "off"}, choose_columns)
    assert (found.setup.predictors, found.notices) == (("ID", "x"), ())


def test_time_in_regression_and_a_sole_predictor_stay():
    assert examined(table_of(Year=COUNT + 1960, Day=COUNT, ID=COUNT, y=NOISE)).setup.predictors == ("Year", "Day")
    assert examined(table_of(ID=COUNT, y=CLASSES)).setup.predictors == ("ID",)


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
    assert examined(table_of(x=NOISE[: len(y)], y=y)).setup.task is task


def test_the_response_is_the_last_usable_column():
    table = table_of(x=NOISE, y=CLASSES, ID=COUNT, Remark=["odd", "late"] + [None] * 58, Empty=[None] * 60)
    assert examined(table).setup.response == "y"
    assert examined(table, "x").setup.task is Task.REGRESSION


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.id)
def test_samples_open_as_described(sample):
    table = read_table(sample.path).table
    setup = examined(table).setup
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
    found = examined(table)
    assert (found.setup.response, [doubt.columns[0] for doubt in found.doubts]) == (table.names[-1], left_out)
