"""learnerapp cluster, on Fisher's irises with their species and a row number."""

import json

import pandas as pd
import pytest
from sklearn.datasets import load_iris

from learnerapp.cli.main import main


@pytest.fixture
def iris(tmp_path):
    data, path = load_iris(), tmp_path / "iris.csv"
    frame = pd.DataFrame(data.data, columns=list("abcd"), index=pd.RangeIndex(1, 151, name="ID"))
    frame.assign(Species=data.target_names[data.target]).to_csv(path)
    return path


@pytest.fixture
def run(iris, capsys):
    def command(*arguments, status=0):
        with pytest.raises(SystemExit) as end:
            main(["--language", "en", "cluster", str(iris), *map(str, arguments)])
        assert end.value.code == status
        return capsys.readouterr()

    return command


def test_labels_and_row_numbers_take_no_part_unless_they_are_named(run):
    result = json.loads(run("--json").out)
    assert (result["clusters"], result["silhouette"]) == pytest.approx((2, 0.5818), abs=1e-4)
    assert result["columns"] == list("abcd")
    assert len(result["notices"]) == 2
    assert "Species = setosa" in json.loads(run("--predictors", "a,Species", "--json").out)["columns"]
    assert json.loads(run("--exclude", "a", "--response", "b", "--json").out)["columns"] == ["c", "d"]


def test_the_table_is_saved_with_its_clusters(run, tmp_path):
    printed = run("--clusters", 3, "--scaling", "none", "--output", tmp_path / "out.csv").out
    assert "mean silhouette: 0.553" in printed
    saved = pd.read_csv(tmp_path / "out.csv")
    assert list(saved) == ["ID", *"abcd", "Species", "cluster"]
    assert saved["cluster"].value_counts().to_dict() == {1: 62, 2: 50, 3: 38}


def test_an_option_of_one_method_chooses_it_and_no_silhouette_is_null(run):
    result = json.loads(run("--radius", 100, "--json").out)
    assert (result["method"], result["clusters"], result["silhouette"]) == ("dbscan", 1, None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--clusters", "1"], "from 2 to 100"),
        (["--method", "dbscan", "--clusters", "3"], "--clusters does not apply"),
        (["--distance", "far"], "euclidean"),
        (["--exclude", "e"], "no column named"),
        (["--exclude", "a,b,c,d,Species"], "varies"),
    ],
)
def test_bad_input_names_its_cause(run, arguments, cause):
    assert cause in run(*arguments, status=2).err


def test_the_input_is_never_replaced(run, iris):
    assert "would replace" in run("--output", iris, status=2).err
