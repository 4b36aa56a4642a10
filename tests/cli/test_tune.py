import pytest

from learnerapp.data.samples import SAMPLES

IRIS = next(sample.path for sample in SAMPLES if sample.id == "iris")
KNN = ("tune", IRIS, "--response", "Species", "--model", "medium-knn")


def test_the_json_has_the_winner_its_corrected_scores_and_every_candidate(command):
    result = command(*KNN, "--grid", "neighbors=1,9,120", "weight=equal,inverse", "--json")
    scores = [candidate["validation"]["accuracy"] for candidate in result["candidates"]]
    assert len(scores) == 6
    assert scores[4] == pytest.approx(1 / 3)
    assert result["best"]["parameters"] == result["candidates"][scores.index(max(scores))]["parameters"]
    assert 0.9 < result["corrected"]["accuracy"] <= result["best"]["validation"]["accuracy"] == max(scores)
    assert result["corrected"].keys() == result["best"]["validation"].keys()


def test_the_number_of_predictors_is_searched_with_nesting_and_the_winner_exported(command, tmp_path, caplog):
    printed = command(*KNN, "--select", "mrmr:2", "--grid", "top=1,2,4", "--nested", "--export", tmp_path / "m.lmodel")
    assert "Tuned Medium KNN" in printed.out
    assert "contains training rows" in caplog.text
    assert (
        command("predict", tmp_path / "m.lmodel", IRIS, "--output", tmp_path / "p.csv", "--json")["test"]["accuracy"]
        > 0.94
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--grid", "box=1,2"], "neighbors"),
        (["--grid", "neighbors=0,1"], "from 1 to"),
        (["--grid", "neighbors=9:1:3"], "upward"),
        (["--grid", "neighbors"], "NAME=VALUE"),
        (["--grid", "top=1,2"], "change nothing"),
        (["--grid", "neighbors=1:5000:5000", "weight=equal,inverse"], "limit is 5000"),
        (["--validation", "time", "--nested"], "Search without nesting"),
        (["--metric", "rmse"], "accuracy"),
        (["--time-limit", "1e-9"], "time limit"),
    ],
)
def test_a_search_that_cannot_run_names_the_cause(command, arguments, cause):
    assert cause in command(*KNN, *arguments, status=2).err
